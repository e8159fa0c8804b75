"""Settings in the address, so that a lesson on the samples is a link.

Only controls whose key and options are ours take part: nothing of a visitor's own ever goes there.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar

import streamlit as st

T = TypeVar("T")
Parser = Callable[[str], Any]
"""Gives the value that a text stands for, or raises `ValueError`."""


def as_text(value: object) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    if isinstance(value, list | tuple):
        return ",".join(map(as_text, value))
    return f"{value:g}" if isinstance(value, float) else str(value)


def one_of(options: Sequence[T]) -> Callable[[str], T]:
    return lambda text: options[[as_text(option) for option in options].index(text)]


def some_of(options: Sequence[T]) -> Callable[[str], list[T]]:
    return lambda text: [one_of(options)(part) for part in dict.fromkeys(text.split(","))]


def between(low: float, high: float) -> Parser:
    def parse(text: str) -> float:
        if not low <= (number := type(low)(text)) <= high:
            raise ValueError(text)
        return number

    return parse


def arrive() -> None:
    """Note what the address asks for. Call on coming to a page: after that, the controls lead."""
    st.session_state["asked"] = st.session_state.pop("asked-next", {}) | st.query_params.to_dict()


def ask(values: Mapping[str, object], *, next_page: bool = False) -> None:
    """Give the linked controls these values when they are next drawn, and the others their defaults."""
    blanks = dict.fromkeys(st.session_state.get("linked-defaults", ()), "")
    texts = {key: as_text(value) for key, value in values.items()}
    st.session_state["asked-next" if next_page else "asked"] = blanks | texts
    st.query_params.clear()  # A control that is no longer drawn could not take its value out.
    if next_page:
        st.session_state.pop("last-page", None)  # The next page may be this one, come to afresh.


def link(key: str, default: object, parse: Parser) -> None:
    """Tie the control with this key to the address. Call just before drawing it."""
    state = st.session_state
    defaults = state.setdefault("linked-defaults", {})
    if defaults.get(key, default) != default and state.get(key) == defaults[key]:
        state[key] = default  # A control that was left alone follows its default.
    defaults[key] = default
    if key in state.get("asked", ()):
        try:
            state[key] = parse(state["asked"].pop(key))
        except ValueError:
            state[key] = default
    show(key, state.get(key, default), default)


def hide(*keys: str) -> None:
    """Take out of the address the controls that are not drawn just now."""
    for key in keys:
        st.query_params.pop(key, None)


def show(key: str, value: object, default: object) -> None:
    """Put a value in the address, unless it is the default."""
    if (text := as_text(value)) == as_text(default):
        hide(key)
    elif st.query_params.get(key) != text:
        st.query_params[key] = text
