"""What a page is written with.

Prose is Markdown and is ours. Whatever may hold a user's text (a name, a file, an error) goes through
`notice`, `verdict`, a `Tile`, a table or a select box, all of which show it letter for letter.
"""

import base64
import inspect
from collections.abc import Callable, Iterable
from functools import wraps
from html import escape
from typing import NamedTuple

import numpy as np
import plotly.graph_objects as go
import streamlit as st

from facelib.errors import FacelibError
from facelib.files.photos import encode_picture

Body = Callable[[], None]


def opening(title: str, prose: str) -> None:
    st.title(title, anchor=False)
    st.markdown(inspect.cleandoc(prose))


def cell(title: str, *formulas: str, whole_page: bool = False) -> Callable[[Body], None]:
    """Show the decorated function here and now: a heading, its docstring as prose, formulas, its body.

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

        st.header(title, anchor=False)
        st.markdown(inspect.getdoc(body))
        for formula in formulas:
            st.latex(formula)
        (guarded if whole_page else st.fragment(guarded))()

    return show


def notice(text: str, *, good: bool = False) -> None:
    st.html(f'<div class="notice {"good" if good else "bad"}" role="status">{escape(text)}</div>')


def verdict(answer: str, reason: str, *, good: bool = False) -> None:
    """An answer in letters large enough for the back row."""
    content = f"<strong>{escape(answer)}</strong><span>{escape(reason)}</span>"
    st.html(f'<div class="verdict {"good" if good else "bad"}" role="status">{content}</div>')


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
