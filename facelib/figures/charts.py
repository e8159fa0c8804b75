"""Charts of energies, scores and rates."""

from collections.abc import Mapping, Sequence

import numpy as np
import plotly.graph_objects as go

from facelib.experiments.agreement import between_photos
from facelib.experiments.study import Results
from facelib.experiments.table1 import Table
from facelib.figures.style import BLUE, GREY, INK, ORANGE, SERIES, SKY, VERMILION, WHITE, chart, css, literal
from facelib.geometry.solver import Step
from facelib.recognition.methods import AnyMethod, method_class
from facelib.recognition.naming import Match
from facelib.settings import Method

TEST_NAMES = {"A": "A: synthesis", "B": "B: mean texture", "C": "C: eigenfaces"}
SYMBOLS = ("circle", "square", "diamond", "triangle-up", "x", "star", "triangle-down", "cross", "hexagon")
"""So that no series is told from another by its colour alone."""


def _series(figure: go.Figure, number: int, name: str, x: Sequence[float], y: Sequence[float]) -> None:
    line = {"color": css(SERIES[number % len(SERIES)]), "width": 3}
    marker = {"symbol": SYMBOLS[number % len(SYMBOLS)], "size": 9}
    figure.add_scatter(x=list(x), y=list(y), name=name, mode="lines+markers", line=line, marker=marker)


def energies(history: Sequence[Step], iteration: int) -> go.Figure:
    """Each term of the objective through a fit, with a line at one iteration."""
    figure = chart("Iteration", "Energy (no unit)", height=440)
    for number, name in enumerate(history[-1].energies):
        values = [step.energies.get(name, np.nan) for step in history]
        _series(figure, number, name, range(len(history)), values)
    return _at_iteration(figure, iteration, len(history))


def costs(histories: Mapping[str, Sequence[Step]], iteration: int) -> go.Figure:
    """Each method's cost. They measure it differently, so it is shown as a share of the first."""
    figure = chart("Iteration", "Own cost (% of the start)", height=380)
    for number, (name, history) in enumerate(histories.items()):
        shares = [100 * step.energy / history[0].energy for step in history]
        _series(figure, number, name, range(len(history)), shares)
    return _at_iteration(figure, iteration, max(map(len, histories.values())))


def _at_iteration(figure: go.Figure, iteration: int, count: int) -> go.Figure:
    now = {"x0": iteration, "x1": iteration, "y0": 0, "y1": 1, "yref": "paper"}
    return figure.update_layout(
        shapes=[now | {"type": "line", "line": {"color": css(GREY), "width": 3, "dash": "dot"}}],
        xaxis={"dtick": 1 if count < 12 else 5},
        yaxis={"rangemode": "tozero"},
    )


def mark_threshold(figure: go.Figure, threshold: float) -> go.Figure:
    line = {"color": css(VERMILION), "width": 3, "dash": "dash"}
    figure.add_shape(type="line", x0=threshold, x1=threshold, y0=0, y1=1, yref="paper", line=line, opacity=1)
    return figure.add_annotation(
        x=threshold, y=1, yref="paper", yanchor="bottom", text="threshold", showarrow=False
    )


def score_title(method: AnyMethod) -> str:
    return f"Score ({method_class(method).scale})"


def ranking(match: Match, *, most: int = 15, method: AnyMethod = Method.SYNTHESIS) -> go.Figure:
    """One method's leading scores. No threshold is drawn, as a method ranks and does not name."""
    leaders = match.ranking[:most]
    figure = chart(score_title(method), "Candidate", height=110 + 28 * len(leaders))
    figure.add_bar(
        x=[score for _, score in leaders],
        y=[literal(person) for person, _ in leaders],
        orientation="h",
        marker_color=[css(BLUE if person == match.person else GREY) for person, _ in leaders],
        texttemplate="%{x:.2f}",
        hoverinfo="skip",
    )
    # The method's threshold only sets the scale, so that a stranger's short bars stay short.
    lowest, highest = min(0, leaders[-1].score), max(1, leaders[0].score, match.threshold)
    room = 0.12 * (highest - lowest)
    return figure.update_layout(
        xaxis_range=[lowest - room * (lowest < 0), highest + room * (highest > 1)],
        yaxis={"type": "category", "autorange": "reversed"},
        margin_t=10,
    )


def similarity(results: Results) -> go.Figure:
    """Someone with no test photo has a column but no row."""
    names, scores = [literal(name) for name in results.people], results.similarity()
    tested = np.flatnonzero(np.isfinite(scores).any(1))
    figure = chart("Compared with", "Test photos of", height=min(260 + 24 * len(names), 760))
    figure.add_heatmap(
        z=scores[tested],
        x=names,
        y=[names[row] for row in tested],
        colorscale="Cividis",
        colorbar={"title": {"text": "Mean score"}},
        hovertemplate="%{y} against %{x}: %{z:.2f}<extra></extra>",
        xgap=1,
        ygap=1,
    )
    axis = {"type": "category", "showgrid": False}
    return figure.update_layout(xaxis=axis, yaxis=axis | {"autorange": "reversed"})


def correlations(matrices: Mapping[str, np.ndarray]) -> go.Figure:
    """Small similarity matrices side by side, on one scale from 0 to 1, each under its name and mean."""
    figure, share = chart("", "", height=250), 1 / len(matrices)
    for number, (name, matrix) in enumerate(matrices.items(), 1):
        axis = str(number) if number > 1 else ""
        figure.add_heatmap(
            z=matrix,
            xaxis=f"x{axis}",
            zmin=0,
            zmax=1,
            colorscale=[[0, css(ORANGE)], [0.55, css(WHITE)], [1, css(SKY)]],
            showscale=False,
            texttemplate="%{z:.2f}",
            textfont={"size": 18, "color": css(INK)},
            hoverinfo="skip",
            xgap=2,
            ygap=2,
        )
        domain = [(number - 0.96) * share, (number - 0.04) * share]
        figure.layout[f"xaxis{axis}"] = {"domain": domain, "visible": False, "fixedrange": True}
        title = f"<b>{name}</b><br>mean {between_photos(matrix):.3f}"
        above = {"xref": "paper", "yref": "paper", "xanchor": "center", "yanchor": "bottom", "y": 1}
        figure.add_annotation(x=(number - 0.5) * share, text=title, showarrow=False, **above)
    margin = {"t": 56, "l": 0, "r": 0, "b": 0}
    return figure.update_layout(yaxis={"visible": False, "autorange": "reversed"}, margin=margin)


def rates(table: Table) -> go.Figure:
    """Table 1 as one curve a test."""
    figure = chart("Training photos a person", "Right person first (%)")
    for number, (test, row) in enumerate(table.items()):
        _series(figure, number, TEST_NAMES[test], list(row), [round(rate, 1) for rate in row.values()])
    counts = sorted({count for row in table.values() for count in row})
    return figure.update_layout(xaxis={"tickvals": counts}, yaxis={"range": [0, 104]})
