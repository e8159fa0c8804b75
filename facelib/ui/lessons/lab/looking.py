"""Looking into a run: its table, and the photos behind a square or a mistake."""

from collections.abc import Sequence
from functools import partial

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from facelib.experiments import rates
from facelib.experiments.results import Results
from facelib.experiments.sweep import Point, Run
from facelib.figures import experiments, mistakes
from facelib.figures.experiments import level_name, title
from facelib.ui.widgets.cells import Tile, notice, pictures
from facelib.ui.widgets.controls import menu, switch
from facelib.ui.widgets.intake import MOST_LISTED

ACROSS = 10


def show_table(columns: dict) -> None:
    """One method a row. Unlike `st.table`, this shows a user's text letter for letter."""
    table = pd.DataFrame(columns)
    table = table if len(table) > 8 else table.T
    style = """<style>
        table.rates { width: 100%; border-collapse: collapse; font-variant-numeric: tabular-nums; }
        table.rates :is(th, td) { padding: 0.35rem 0.6rem; text-align: right;
            border: 0; border-bottom: 1px solid rgba(135, 143, 156, 0.35); }
        table.rates tbody th { text-align: left; white-space: nowrap; }
    </style>"""
    html = table.to_html(escape=True, na_rep="", border=0, classes="rates")
    st.html(f'{style}<div style="overflow-x: auto">{html}</div>')


def show_problems(run: Run) -> None:
    lines = [f"{title(method)} could not run. {why}" for method, why in run.failures]
    lines += map(str, run.refusals[:MOST_LISTED])
    if len(run.refusals) > MOST_LISTED:
        lines.append(f"The report lists {len(run.refusals) - MOST_LISTED} more.")
    if lines:
        notice("\n".join(lines))


def choose_point(run: Run) -> Point:
    first, second = st.columns([2, 1], gap="medium")
    with first:
        method = switch("Method", run.methods, key="lab-method", format_func=title)
    with second:
        curve, usual = run.curve(method), experiments.usual_level(run)
        key = f"lab-level-{run.experiment.vary}"
        return curve[menu(run.factor.axis, list(curve), key=key, default=usual, words=level_name)]


def _clickable(figure: go.Figure, squares: Sequence[list[int]], *, key: str, scope: str) -> None:
    def picked() -> None:
        clicks = st.session_state[f"{key}-{scope}"].selection.points
        st.session_state["lab-picked"] = scope, squares[clicks[0]["point_index"]] if clicks else None

    config = {"displayModeBar": False, "showSendToCloud": False}
    st.plotly_chart(figure, key=f"{key}-{scope}", config=config, on_select=picked, selection_mode="points")


def pick_cases(results: Results, scope: str) -> list[int]:
    """The two maps, and the cases in the square that was clicked last, or else every mistake."""
    maps = (
        ("pose-map", experiments.pose_map, list(rates.pose_map(results).values())),
        ("confusion", experiments.confusion, list(rates.confusion(results).values())),
    )
    for column, (key, draw, squares) in zip(st.columns(2, gap="large"), maps):
        with column:
            _clickable(draw(results), squares, key=key, scope=scope)
    picked_in, picked = st.session_state.get("lab-picked", (None, None))
    hits = results.hits
    if picked and picked_in == scope:
        notice(f"In the square that you picked: {hits[picked].sum()} right of {len(picked)}.", good=True)
        return sorted(picked, key=hits.__getitem__)
    wrong = [place for place, hit in enumerate(hits) if not hit]
    notice(f"Mistakes: {len(wrong)} of {len(hits)}. Click a square to see only its photos.", good=True)
    return wrong or list(range(len(hits)))


def _outcome(results: Results, place: int) -> str:
    if results.hits[place]:
        return "right"
    if not results.cases[place].view:
        return "no face found"
    return f"taken for {results.answers[place] or 'no one'}"


def show_cases(point: Point, chosen: Sequence[int], scope: str) -> None:
    """The first few as thumbnails, and any one of them in full."""
    cases, outcome = point.results.cases, partial(_outcome, point.results)
    first = [Tile(mistakes.framed(cases[i], 160), cases[i].person, outcome(i)) for i in chosen[:ACROSS]]
    pictures(first, across=ACROSS)
    place = menu(
        "Look into",
        chosen,
        key=f"lab-case-{scope}",
        words=lambda i: f"{i + 1}. {cases[i].person}, {outcome(i)}: {cases[i].name}",
    )
    pictures([Tile(*exhibit) for exhibit in mistakes.behind(point, place)], across=6)
