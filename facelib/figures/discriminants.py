"""The Fisherfaces, the space that they span, and the scores in it (Kittler et al., §4)."""

from collections.abc import Mapping

import numpy as np
import plotly.graph_objects as go

from facelib.figures.charts import SYMBOLS, mark_threshold
from facelib.figures.pictures import face_only, signed
from facelib.figures.style import BLUE, GREEN, GREY, ORANGE, PINK, SKY, VERMILION, chart, css, literal
from facelib.model.atlas import atlas
from facelib.recognition.fisherfaces import Fisherfaces, as_picture
from facelib.settings import Score

LEADER_COLOURS = (BLUE, ORANGE)
SCORE_COLOURS = {Score.EUCLIDEAN: SKY, Score.CORRELATION: GREEN, Score.GRADIENT: PINK, Score.COMBINED: BLUE}


def fisherface(axis: np.ndarray) -> np.ndarray:
    """One axis in the atlas: orange where bright skin moves a face along it, and blue where dark does."""
    picture = as_picture(axis / (np.percentile(np.abs(axis), 99) + 1e-12))
    return face_only(signed(picture), atlas(len(picture)).face)


def plane_through(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """(d, 2): one axis from the `second` point to the `first`, and one from the origin out to that line."""
    axes, lengths = np.linalg.qr(np.c_[first - second, first + second])
    return axes * np.where(np.diag(lengths) < 0, -1, 1)


def space(
    method: Fisherfaces, point: np.ndarray, means: np.ndarray, leaders: list[int], *, towards_leaders: bool
) -> go.Figure:
    """Everyone's samples round their `means` (c, d), and a probe's `point` (d,), seen in one plane."""
    leaders, clouds = leaders[:2], method.space.project(method.samples)
    clouds += means[:, None] - clouds.mean(1, keepdims=True)
    names = [literal(person.name) for person in method.people]
    plane, titles = np.eye(len(point))[:, :2], ["Fisherface 1", "Fisherface 2"]
    if len(point) == 1:
        plane, titles[1] = np.array([[1.0, 0]]), "Two people give only one axis"
    elif towards_leaders:
        plane = plane_through(*means[leaders])
        titles = [f"From {names[leaders[1]]} to {names[leaders[0]]}", "From the average face to those two"]
    figure = chart(*titles, height=520)
    for index, cloud in enumerate(clouds @ plane):
        rank = leaders.index(index) if index in leaders else None
        colour = GREY if rank is None else LEADER_COLOURS[rank]
        marker = {"color": css(colour, 0.6), "size": 10, "symbol": SYMBOLS[0 if rank is None else rank + 1]}
        x, y = cloud.T
        figure.add_scatter(x=x, y=y, mode="markers", marker=marker, name=names[index], hoverinfo="name")
    # In the leaders' plane everyone else falls into one heap, where names could not be read.
    named = leaders if towards_leaders else list(range(len(names)))
    labels = [
        {"x": x, "y": y, "text": names[i], "showarrow": False, "yshift": 18}
        for i, x, y in zip(named, (means[named] @ plane)[:, 0], (clouds[named] @ plane)[..., 1].max(1))
    ]
    x, y = point @ plane
    star = {"symbol": "star", "size": 26, "color": css(VERMILION)}
    figure.add_scatter(x=[x], y=[y], mode="markers", marker=star, name="The photo", hoverinfo="name")
    labels.append({"x": x, "y": y, "text": "<b>The photo</b>", "showarrow": False, "yshift": -26})
    return figure.update_layout(
        showlegend=False, annotations=labels, xaxis_zeroline=False, yaxis_zeroline=False
    )


def scores(candidates: Mapping[str, Mapping[Score, float]], threshold: float) -> go.Figure:
    """Each candidate's three scores, and their combination."""
    figure = chart("Score (1 is a perfect match)", "Candidate", height=130 + 110 * len(candidates))
    for score, colour in SCORE_COLOURS.items():
        figure.add_bar(
            x=[each[score] for each in candidates.values()],
            y=[literal(name) for name in candidates],
            name=score.capitalize(),
            orientation="h",
            marker_color=css(colour),
            texttemplate=f"{score} %{{x:.2f}}",
            textposition="outside",
            cliponaxis=False,
            hoverinfo="skip",
        )
    lowest = min(min(each.values()) for each in candidates.values())
    return mark_threshold(figure, threshold).update_layout(
        showlegend=False,
        xaxis_range=[lowest - 0.45 if lowest < 0 else 0, 1.5],
        yaxis={"type": "category", "autorange": "reversed"},
    )
