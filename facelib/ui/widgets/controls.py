"""Controls that keep their values from page to page, and in the address.

Pass `linked=False` wherever a key or an option comes from a visitor's own files. A `menu` assumes so.
"""

import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import fields
from typing import Any, NoReturn, TypeVar

import streamlit as st
from streamlit.delta_generator import DeltaGenerator
from streamlit.errors import StreamlitAPIException

from facelib.ui.widgets import links

T = TypeVar("T")
FRAME_SECONDS = 0.25
LAST_SEED = 999_999
YOURS, SAMPLES = "Yours", "Samples"
WHOSE = ("photos", "people", "scans")
"""The keys of the switches between a visitor's own and the samples."""


def _kept(key: str) -> dict[str, Any]:
    st.session_state.setdefault("kept-keys", set()).add(key)
    return {"key": key, "persist_state": "session"}


def slider(label: str, low: float, high: float, default: float, *, key: str, **options: Any) -> Any:
    links.link(key, default, links.between(low, high))
    return st.slider(label, low, high, default, **_kept(key), **options)


def toggle(label: str, default: bool, *, key: str, **options: Any) -> bool:
    links.link(key, default, links.one_of([False, True]))
    return st.toggle(label, default, **_kept(key), **options)


def seed(label: str = "Seed", *, key: str = "seed", **options: Any) -> int:
    """The number that every random draw follows from."""
    links.link(key, 0, links.between(0, LAST_SEED))
    return st.number_input(label, 0, LAST_SEED, 0, **_kept(key), **options)


def angle(label: str, limit: int, default: int = 0, *, key: str, **options: Any) -> int:
    return slider(label, -limit, limit, default, key=key, format="%d°", **options)


def _choose(key: str, options: Sequence[T], default: T | None, linked: bool) -> None:
    first = default if default in options else options[0]
    if st.session_state.get(key) not in options:
        st.session_state[key] = first
    if linked:
        links.link(key, first, links.one_of(options))


def switch(
    label: str, options: Sequence[T], *, key: str, default: T | None = None, linked: bool = True, **look: Any
) -> T:
    """One of a few options, side by side. They are read as Markdown, so never offer a user's text."""
    _choose(key, options, default, linked)
    return st.segmented_control(label, options, required=True, wrap=True, **_kept(key), **look)


def yours(label: str, *, key: str, **look: Any) -> bool:
    """Whether a visitor wants their own or the samples. The address says so if it is the samples."""
    choice = switch(label, [YOURS, SAMPLES], key=key, linked=False, **look)
    links.show(key, choice, YOURS)
    return choice == YOURS


def tabs(labels: Sequence[str], *, key: str) -> Sequence[DeltaGenerator]:
    links.link(key, labels[0], links.one_of(labels))
    return st.tabs(labels, key=key, on_change="rerun")


def several(label: str, options: Sequence[T], default: Sequence[T], *, key: str, **look: Any) -> list[T]:
    """Any of a few options of ours, side by side."""
    links.link(key, list(default), links.some_of(options))
    return st.pills(
        label, options, selection_mode="multi", default=list(default), wrap=True, **_kept(key), **look
    )


def menu(
    label: str,
    options: Sequence[T],
    *,
    key: str,
    default: T | None = None,
    words: Callable[[T], str] = str,
    linked: bool = False,
) -> T:
    """One of many options, which may be a user's text."""
    _choose(key, options, default, linked)
    return st.selectbox(label, options, format_func=words, **_kept(key))


def _fields(kind: type) -> dict[str, Any]:
    return {each.name: each for each in fields(kind)}


def key_of(kind: type, name: str) -> str:
    """The key of the control for one field of a settings dataclass, such as `comparing-slide`."""
    return f"{kind.__name__.lower()}-{name.replace('_', '-')}"


def current(kind: type[T]) -> T:
    """A settings dataclass as its controls stand."""
    return kind(**{n: st.session_state.get(key_of(kind, n), f.default) for n, f in _fields(kind).items()})


def sliders(kind: type[T], *names: str, **labels: str) -> T:
    """A row of sliders for the named fields of a settings dataclass, and the settings that result.

    A field whose name would make a poor label is given as a keyword, with a better one.
    """
    labels = {name: name.replace("_", " ").capitalize() for name in names} | labels
    for column, (name, label) in zip(st.columns(len(labels), gap="medium"), labels.items()):
        each = _fields(kind)[name]
        low, high, words = (each.metadata[key] for key in ("low", "high", "help"))
        with column:
            slider(label, low, high, each.default, key=key_of(kind, name), help=words)
    return current(kind)


def toggles(kind: type[T], **labels: str) -> T:
    """A row of toggles for the named fields of a settings dataclass, and the settings that result."""
    with st.container(horizontal=True, gap="large"):
        for name, label in labels.items():
            each = _fields(kind)[name]
            toggle(label, each.default, key=key_of(kind, name), help=each.metadata["help"])
    return current(kind)


def reset_button(values: Mapping[str, object], *, key: str, label: str = "Reset") -> None:
    """A button that gives these values to the controls with these keys."""
    st.button(label, key=key, on_click=lambda: st.session_state.update(values))


def rerun_with(values: Mapping[str, object]) -> NoReturn:
    """Run the page again with these values in its controls, even in those that are drawn already."""
    st.session_state["next-values"] = dict(values)
    st.rerun()


def scroll_to(cell: str) -> None:
    """Ask for a cell, by the name of its function, or with no name for the top of the page."""
    st.session_state["scroll"] = cell, time.time()


def set_scene(values: Mapping[str, object], cell: str = "", *, next_page: bool = False) -> None:
    """Go to the samples, with these values in the controls and defaults in the rest, and show one `cell`."""
    links.ask(values, next_page=next_page)
    st.session_state["next-values"] = dict.fromkeys(WHOSE, SAMPLES)
    scroll_to(cell)


def prepare_controls(page: str) -> None:
    """Call before any control is drawn."""
    state = st.session_state
    if state.get("last-page") != page:
        # A control that two pages share would show its default for one run, unless it is set afresh.
        state.update({key: state[key] for key in state.get("kept-keys", ()) if key in state})
        # A link is a lesson on the samples, whoever is in the gallery that the visit starts with.
        by_link = "asked" not in state and bool(st.query_params)
        state.update({key: SAMPLES for key in WHOSE if by_link or st.query_params.get(key) == SAMPLES})
        state["last-page"] = page
        links.arrive()
    state.update(state.pop("next-values", {}))


@contextmanager
def player(label: str, last: int, *, key: str) -> Iterator[int]:
    """A slider from 0 to `last` with Play and Pause. Draw the step that it gives inside the block."""
    state, following = st.session_state, f"{key}-next"

    def play() -> None:
        state[following] = state[key] + 1 if state[key] < last else 0

    def pause() -> None:
        state.pop(following, None)

    if state.get(f"{key}-last") != last:
        state[key] = state[f"{key}-last"] = last
    if (upcoming := state.pop(following, None)) is not None:
        state[key] = min(upcoming, last)
    playing = upcoming is not None and upcoming < last
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        word, icon, action = ("Pause", "pause", pause) if playing else ("Play", "play_arrow", play)
        st.button(
            word, f"{key}-{icon}", on_click=action, type="primary", icon=f":material/{icon}:", width=110
        )
        step = min(slider(label, 0, max(last, 1), last, key=key), last)
    yield step
    if playing:
        time.sleep(FRAME_SECONDS)
        state[following] = step + 1
        with suppress(StreamlitAPIException):  # Raised if the whole page is running, which ends the show.
            st.rerun(scope="fragment")
        pause()
