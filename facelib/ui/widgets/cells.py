"""What a page is written with.

Prose is Markdown and is ours. Whatever may hold a user's text (a name, a file, an error) goes through
`notice`, `verdict`, a `Tile`, a table or a select box, all of which show it letter for letter.
"""

import base64
import inspect
from collections.abc import Callable, Iterable, Mapping
from functools import wraps
from html import escape
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np
import pandas  # noqa: F401  Plotly fails if it finds pandas half imported by another visitor's thread.
import plotly.graph_objects as go
import streamlit as st

from facelib.errors import FacelibError
from facelib.files.photos import encode_picture
from facelib.ui.widgets.controls import set_scene
from facelib.ui.widgets.recipes import recipes

Body = Callable[[], None]
Tone = Literal["good", "bad", "plain"]
"""Blue, orange or grey."""


def opening(title: str, prose: str) -> None:
    st.title(title, anchor=False)
    st.markdown(inspect.cleandoc(prose))


def cell(title: str, *formulas: str, whole_page: bool = False) -> Callable[[Body], None]:
    """Show the decorated function here and now: a heading, its docstring as prose, formulas, its body.

    Under it go its lines from the page's file in `pages/recipes`, if it has any there.

    A control in a cell runs that cell alone again, unless later cells depend on it and it asks for the
    `whole_page`. An error that the user can mend is shown in the cell, and the page goes on.
    """

    def show(body: Body) -> None:
        @wraps(body)
        def guarded() -> None:
            try:
                body()
            except FacelibError as error:
                notice(str(error))

        with st.container(key=f"cell-{body.__name__}"):
            st.header(title, anchor=False)
            st.markdown(inspect.getdoc(body))
            for formula in formulas:
                st.latex(formula)
            (guarded if whole_page else st.fragment(guarded))()
            recipe(body.__code__.co_filename, body.__name__)

    return show


def code(lines: str) -> None:
    """A fold-out with the lines of `facelib` that reproduce the figure above it."""
    with st.expander("The code for this figure", icon=":material/code:"):
        st.code(inspect.cleandoc(lines), wrap_lines=True)
        st.caption("Paste it into a notebook. It runs on the samples, and its last line gives the figure.")


def recipe(page: str, name: str) -> None:
    """The fold-out for one part of the recipes of the `page` at this path."""
    if lines := recipes(Path(page)).get(name):
        code(lines)


class Try(NamedTuple):
    """A thing to try: a button, and what to look for once it is pressed."""

    label: str
    look_for: str
    values: Mapping[str, object]
    """By the key of the control. All other controls go back to their defaults."""
    cell: str = ""
    """The name of the function of the cell to scroll to. By default, the top of the page."""

    def begin(self) -> None:
        """The page scrolls away from the button, so what to look for goes along."""
        set_scene(self.values, self.cell)
        st.toast(inspect.cleandoc(self.look_for), duration=20)


def ending(*tries: Try, breaks: str) -> None:
    """How every lesson ends: things to try, and where the method `breaks`."""
    st.header("Things to try", anchor=False)
    for column, each in zip(st.columns(len(tries), border=True), tries):
        column.button(each.label, key=f"try-{each.label}", on_click=each.begin, wrap=True)
        column.markdown(inspect.cleandoc(each.look_for))
    st.caption("Each sets the controls, on the samples. The address follows them, so you can share it.")
    st.header("Where it breaks", anchor=False)
    st.markdown(inspect.cleandoc(breaks))


def notice(text: str, *, good: bool = False) -> None:
    st.html(f'<div class="notice {"good" if good else "bad"}" role="status">{escape(text)}</div>')


def aside(text: str) -> None:
    """A line of small type."""
    st.html(f'<div class="aside">{escape(text)}</div>')


class Meter(NamedTuple):
    """A bar that is filled to a `share` of its length, with labelled `marks` at other shares."""

    share: float
    marks: Mapping[str, float]

    @property
    def html(self) -> str:
        marks = "".join(f'<i style="left: {at:.0%}">{escape(text)}</i>' for text, at in self.marks.items())
        return f'<div class="meter" aria-hidden="true"><b style="width: {self.share:.0%}"></b>{marks}</div>'


def verdict(answer: str, reason: str, *, tone: Tone = "bad", meter: Meter | None = None) -> None:
    """An answer in letters large enough for the back row."""
    content = f"<strong>{escape(answer)}</strong><span>{escape(reason)}</span>{meter.html if meter else ''}"
    st.html(f'<div class="verdict {tone}" role="status">{content}</div>')


def data_address(picture: np.ndarray) -> str:
    """A picture inside its own address. `st.image` would give it one that any visitor could open."""
    jpeg = encode_picture(picture, "JPEG", quality=90, subsampling=0)
    return f"data:image/jpeg;base64,{base64.b64encode(jpeg).decode()}"


class Tile(NamedTuple):
    picture: np.ndarray
    title: str = ""
    detail: str = ""


def pictures(tiles: Iterable[Tile], *, across: int | None = None, arrows: bool = False) -> None:
    """Captioned pictures that fill the width: in one row, or so many `across`."""
    figures = [
        f'<figure><img src="{data_address(picture)}" alt="{escape(title or detail)}">'
        f"<figcaption><b>{escape(title)}</b><span>{escape(detail)}</span></figcaption></figure>"
        for picture, title, detail in tiles
    ]
    kind = "pictures steps" if arrows else "pictures"
    st.html(f'<div class="{kind}" style="--across: {across or len(figures)}">{"".join(figures)}</div>')


def plot(figure: go.Figure, *, key: str) -> None:
    st.plotly_chart(figure, key=key, config={"displayModeBar": False, "showSendToCloud": False})
