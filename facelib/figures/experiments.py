"""Charts of a run. A method has the same colour and symbol in all of them."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np
import plotly.graph_objects as go

from facelib.experiments import rates
from facelib.experiments.methods import every_method, name_of
from facelib.experiments.results import Results
from facelib.experiments.sweep import Point, Run
from facelib.experiments.table1 import TESTS
from facelib.experiments.trials import ALL, Level
from facelib.figures.charts import SYMBOLS
from facelib.figures.style import GREY, INK, ORANGE, SERIES, SKY, chart, css, literal
from facelib.recognition.methods import AnyMethod

NO_ONE = "(no answer)"
PALE = (236, 240, 245)


def level_name(level: Level) -> str:
    return level if isinstance(level, str) else f"{level:g}"


def title(method: AnyMethod) -> str:
    """Its name in words, after its letter if it is one of the paper's tests."""
    letter = "".join(f"{test}: " for test, each in TESTS.items() if each == method)
    return letter + name_of(method).replace("-", " ")


def _look(method: AnyMethod, among: Iterable[AnyMethod], *, pinned: bool = False) -> dict:
    """The paper's tests come first, as in its table, and users' classes after the built-in methods."""
    number = list(dict.fromkeys([*TESTS.values(), *every_method(), *among])).index(method)
    symbol, colour = SYMBOLS[number % len(SYMBOLS)], css(SERIES[number % len(SERIES)])
    return {
        "name": literal(title(method)) + " (pinned)" * pinned,
        "line": {"color": colour, "width": 3, "dash": "dot" if pinned else "solid"},
        "marker": {"color": colour, "symbol": symbol + "-open" * pinned, "size": 11},
        "showlegend": True,
    }


def _drawn_levels(run: Run) -> list[Level]:
    """Numbers if it has any, so that "all" stays off an axis of angles."""
    return [level for level in run.levels if not isinstance(level, str)] or run.levels


def curves(run: Run, pinned: Run | None = None) -> go.Figure:
    """Each level's rate with its confidence interval. A `pinned` run of the same factor is dotted."""
    runs = [run, pinned] if pinned else [run]
    levels = list(dict.fromkeys(level for each in runs for level in _drawn_levels(each)))
    named = any(isinstance(level, str) for level in levels)
    places = {level: i if named else float(level) for i, level in enumerate(levels)}
    series = [(each, method) for each in runs for method in each.methods]
    # Series stand a little apart, or their error bars would hide each other.
    apart = 0.6 / len(series) if named else 0.009 * np.ptp(list(places.values()) or [0])

    synthetic = "<br>on synthetic photos" if any(each.caveats for each in runs) else ""
    figure = chart(run.factor.axis, f"Right person first (%){synthetic}", height=440)
    for number, (each, method) in enumerate(series):
        points = [point for level, point in each.curve(method).items() if level in places]
        value, low, high = np.reshape([point.rate for point in points], (-1, 3)).T
        look = _look(method, [other for _, other in series], pinned=each is not run)
        figure.add_scatter(
            x=[places[point.level] + (number - (len(series) - 1) / 2) * apart for point in points],
            y=value,
            error_y={"array": high - value, "arrayminus": value - low, "color": look["line"]["color"]},
            text=[f"{literal(level_name(point.level))}: {point.rate}" for point in points],
            hoverinfo="text+name",
            mode="markers" if named else "lines+markers",
            **look,
        )
    ticks = {"tickvals": list(places.values()), "ticktext": [literal(level_name(n)) for n in levels]}
    ends = {"range": [-0.6, len(levels) - 0.4], "showgrid": False} if named else {}
    figure.update_traces(error_y={"thickness": 2, "width": 0})
    return figure.update_layout(xaxis=ticks | ends | {"zeroline": False}, yaxis_range=[-3, 104])


def cmc(points: Mapping[AnyMethod, Point]) -> go.Figure:
    figure = chart("Candidates looked at (rank)", "Right person among them (%)")
    for method, point in points.items():
        curve = rates.cmc(point.results)
        mode = "lines+markers" if len(curve) <= 20 else "lines"
        figure.add_scatter(x=np.arange(len(curve)) + 1, y=curve.round(1), mode=mode, **_look(method, points))
    few = all(len(point.results.people) <= 12 for point in points.values())
    return figure.update_layout(xaxis_dtick=1 if few else None, yaxis_range=[-3, 104])


def roc(points: Mapping[AnyMethod, Point]) -> go.Figure:
    """On a logarithmic axis, since it is the rare false accept that matters."""
    figure = chart("False accepts (%)", "True accepts (%)")
    for method, point in points.items():
        if point.claims:
            accepts, rejects = (each[::-1] for each in point.claims.curve)
            allowed = np.geomspace(100 / len(point.claims.impostor), 100, 150)
            passed = 100 - rejects[np.searchsorted(accepts, allowed + 1e-9) - 1]
            figure.add_scatter(
                x=allowed, y=passed.round(1), mode="lines", line_shape="hv", **_look(method, points)
            )
    axis = {"type": "log", "tickvals": [0.001, 0.01, 0.1, 1, 10, 100], "tickformat": "~g"}
    return figure.update_layout(xaxis=axis | {"autorangeoptions": {"include": 110}}, yaxis_range=[-3, 104])


def _grid(figure: go.Figure, columns: Sequence[str], rows: Sequence[str], cells: list[tuple]) -> go.Figure:
    """Coloured squares, each given as its column, row, value in -1..1, label and hint.

    A heat map cannot be clicked, so a clear marker lies on each square, in the order of the `cells`.
    """
    values = np.full((len(rows), len(columns)), np.nan)
    x, y, z, labels, hints = zip(*cells) if cells else ((),) * 5
    values[list(y), list(x)] = z
    scale = [[0, css(ORANGE)], [0.5, css(PALE)], [1, css(SKY)]]
    figure.add_heatmap(
        z=values, zmin=-1, zmax=1, colorscale=scale, showscale=False, xgap=2, ygap=2, hoverinfo="skip"
    )
    figure.add_scatter(
        x=x,
        y=y,
        text=labels,
        hovertext=hints,
        hoverinfo="text",
        mode="markers+text" if len(columns) <= 24 else "markers",
        textfont={"color": css(INK), "size": 17 if len(columns) <= 12 else 12},
        marker={"color": css(GREY, 0), "symbol": "square", "size": min(320 / max(len(columns), 1), 44)},
        unselected={"textfont": {"color": css(INK)}},
    )

    def axis(names: Sequence[str], ends: list[float]) -> dict:
        ticks = {"tickvals": list(range(len(names))), "ticktext": [literal(name) for name in names]}
        small = {"tickfont": {"size": 10}} if len(names) > 24 else {}
        return ticks | small | {"range": ends, "showgrid": False, "zeroline": False}

    return figure.update_layout(
        xaxis=axis(columns, [-0.5, len(columns) - 0.5]),
        yaxis=axis(rows, [len(rows) - 0.5, -0.5]),
        showlegend=False,
        margin_t=10,
        hoverdistance=40,
    )


def _height(results: Results) -> int:
    return int(np.clip(220 + 16 * len(results.people), 400, 900))


def pose_map(results: Results) -> go.Figure:
    """The rate at each slant and tilt. Blue is above 50%, and orange below."""
    found = rates.pose_map(results)
    slants, tilts = sorted({s for s, _ in found}), sorted({t for _, t in found})
    cells = []
    for (slant, tilt), cases in found.items():
        share = results.hits[cases].mean()
        hint = f"slant {slant}°, tilt {tilt}°: {results.hits[cases].sum()} right of {len(cases)}"
        cells.append((slants.index(slant), tilts.index(tilt), 2 * share - 1, f"{share:.0%}", hint))
    figure = chart("Slant (°, nose to the picture's left)", "Tilt (°, down)", height=_height(results))
    return _grid(figure, list(map(str, slants)), list(map(str, tilts)), cells)


def confusion(results: Results) -> go.Figure:
    """Who was taken for whom: blue if rightly, and orange if not."""
    found = rates.confusion(results)
    shown = rates.places(case.person for case in results.cases)
    rows = [*(name for name in results.people if name in shown), *sorted(shown.keys() - set(results.people))]
    columns = [*results.people, *[None] * (None in results.answers)]
    cells = []
    for (person, answer), cases in found.items():
        depth = (0.3 + 0.7 * len(cases) / len(shown[person])) * (1 if person == answer else -1)
        hint = literal(f"{person} taken for {answer or 'no one'}: {len(cases)} of {len(shown[person])}")
        cells.append((columns.index(answer), rows.index(person), depth, str(len(cases)), hint))
    figure = chart("Taken for", "Test photos of", height=_height(results))
    return _grid(figure, [name or NO_ONE for name in columns], rows, cells)


def usual_level(run: Run) -> Level:
    """The level to look into first: all the probes together, or else where the methods differ most."""
    if ALL in run.levels:
        return ALL
    return max(run.levels, key=lambda level: np.ptp([each.rate.value for each in run.at(level).values()]))


def describe(run: Run) -> str:
    """Who and what, in a line. It may hold a user's text."""
    results = max((point.results for point in run.points), key=lambda each: len(each.cases))
    training = max(len(person.views) for point in run.points for person in point.gallery.people.values())
    misses = (
        f" Test photos with no face found, and so no angle: {run.misses_without_angle}. "
        "They count as misses in the rate for all photos, and are in none of the rates by angle."
    )
    return (
        f"From {run.source}: {len(results.people)} people, {len(results.cases)} test photos. "
        f"Training photos a person: {'up to ' * (training > 1)}{training}. Seed {run.experiment.seed}."
        + misses
        * bool(run.misses_without_angle)
    )


def rates_by_level(run: Run) -> dict[str, dict[str, str]]:
    """A small table: for each method, each level's rate and interval in words."""
    return {
        title(method): {level_name(level): str(point.rate) for level, point in run.curve(method).items()}
        for method in run.methods
    }
