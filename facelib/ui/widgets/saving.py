"""Telling the visitor what is saved and what is not, on every page."""

import streamlit as st
from streamlit.components.v2 import component

from facelib.ui.state.workspace import workspace
from facelib.ui.widgets.cells import notice
from facelib.ui.widgets.components import WEB

WATCH_SECONDS = 3
MOST_NAMED = 5


@st.fragment(run_every=WATCH_SECONDS)
def _watch() -> None:
    """Show what another tab or the command line has changed, without waiting for a click."""
    if workspace().refresh():
        st.rerun()


def _some(lines: list[str], joint: str) -> str:
    more = [f"and {len(lines) - MOST_NAMED} more"] if len(lines) > MOST_NAMED else []
    return joint.join(lines[:MOST_NAMED] + more)


def news() -> None:
    saving = workspace().saving
    if saving.automatic:
        _watch()
    if saving.problem:
        notice(f"The gallery file is not being saved. {saving.problem}")
        if saving.file and saving.file.writable:
            st.button("Try saving again", on_click=saving.retry)
    if damaged := saving.store.damaged:
        notice(_some([str(refusal) for refusal in damaged.values()], "\n"))
    if saving.unsaved:
        st.page_link(
            "pages/upload.py", label=":orange-badge[Unsaved work] Save your gallery on the Upload page"
        )
        component("facelib_unsaved", js=(WEB / "unsaved.js").read_text("utf-8"))(key="unsaved")


def status() -> None:
    space = workspace()
    saving, left = space.saving, [shot.name for shot in space.unsavable]
    if saving.file and saving.automatic:
        what = "Everything else" if left else "Every change"
        notice(f"{what} is saved to {saving.file.store.name}.", good=True)
    elif saving.unsaved:
        notice("Your changes are only in memory. They are lost when you reload or close this tab.")
    if left:
        notice(f"Not saved until a face in it is found and chosen: {_some(left, ', ')}.")
