"""A run as one HTML file that needs nothing else. It holds names and numbers, and no picture of anyone."""

from collections.abc import Iterator
from html import escape
from importlib.metadata import version
from pathlib import Path
from string import Template

import pandas as pd
import plotly.graph_objects as go
from plotly.offline import get_plotlyjs

from facelib.experiments.sweep import Run
from facelib.experiments.table1 import PAPER, TESTS
from facelib.figures import charts, experiments
from facelib.settings import Vary

CONFIG = {"displayModeBar": False, "showSendToCloud": False, "responsive": True}


def _tag(name: str, text: object, kind: str = "") -> str:
    return f'<{name} class="{kind}">{escape(str(text))}</{name}>'


def _table(columns: dict, rows: str = "") -> str:
    """It has a header only if it says what its `rows` are."""
    with pd.option_context("display.max_colwidth", None):
        return (
            pd.DataFrame(columns)
            .rename_axis(columns=rows or None)
            .to_html(escape=True, na_rep="", header=bool(rows))
        )


def _figures(figures: dict[str, go.Figure]) -> str:
    """Side by side, each under its title."""
    parts = (
        _tag("h3", title)
        + figure.update_yaxes(title_standoff=18).to_html(CONFIG, include_plotlyjs=False, full_html=False)
        for title, figure in figures.items()
    )
    return f'<div class="figures">{"".join(f"<div>{part}</div>" for part in parts)}</div>'


def _rates(run: Run, pinned: Run | None) -> Iterator[str]:
    yield _tag("p", run.factor.about)
    yield from (_tag("p", caveat, "caveat") for caveat in run.caveats)
    yield from (
        _tag("p", f"{experiments.title(method)} could not run. {why}", "caveat")
        for method, why in run.failures
    )
    if run.points:
        yield _tag("p", experiments.describe(run))
        yield _figures({"How often the right person comes first": experiments.curves(run, pinned)})
        yield _tag("p", "In percent, with 95% confidence intervals that resample people.")
        yield _table(experiments.rates_by_level(run), run.factor.axis)
    yield _tag("h3", "Settings")
    yield _tag("p", "By the names of the options of facelib evaluate. A count of 0 sets no limit.")
    settings = run.settings | {"facelib": version("facelib")}
    yield _table({"": {name: str(value) for name, value in settings.items()}})


def _details(run: Run) -> Iterator[str]:
    points = run.at(level := experiments.usual_level(run))
    yield _tag("h2", f"In detail. {run.factor.axis}: {experiments.level_name(level)}")
    yield _figures({"Cumulative match (CMC)": experiments.cmc(points), "ROC": experiments.roc(points)})
    for method, point in points.items():
        yield _tag("h2", experiments.title(method))
        figures = {
            "Rate by slant and tilt": experiments.pose_map(point.results),
            "Confusion": experiments.confusion(point.results),
            "Similarity": charts.similarity(point.results),
        }
        yield _figures(figures)


def _sections(run: Run, pinned: Run | None) -> Iterator[str]:
    alike = pinned and pinned.experiment.vary == run.experiment.vary
    yield from _rates(run, pinned if alike else None)
    if run.experiment.vary == Vary.TRAINING:
        yield _tag("h2", "Lee and Ranganath's Table 1, on their own people")
        yield _table({experiments.title(TESTS[test]): row for test, row in PAPER.items()}, run.factor.axis)
    if run.points:
        yield from _details(run)
    if run.refusals:
        yield _tag("h2", "Files that could not be used")
        yield _table({"": {each.name: each.reason for each in run.refusals}})
    if pinned:
        yield _tag("h2", f"The pinned run: varying {pinned.experiment.vary}")
        yield from _rates(pinned, None)


def report(run: Run, pinned: Run | None = None) -> bytes:
    """The rates with their settings and seed, the charts of one level, and a `pinned` run to compare with."""
    page = Template(Path(__file__).with_suffix(".html").read_text("utf-8"))
    title = "facelib experiment" + f": {run.factor.title}" * (run.experiment.vary != Vary.NOTHING)
    body = "\n".join(_sections(run, pinned))
    return page.substitute(title=escape(title), plotly=get_plotlyjs(), body=body).encode(errors="replace")
