"""The five-minute tour through both papers. Each stop is a page, a cell and a setting of its controls."""

from collections.abc import Mapping
from typing import NamedTuple

import streamlit as st

from facelib.ui.state.workspace import workspace
from facelib.ui.widgets import links
from facelib.ui.widgets.controls import scroll_to, set_scene


class Stop(NamedTuple):
    page: str
    cell: str
    words: str
    values: Mapping[str, object] = {}


STOPS = (
    Stop(
        "start",
        "",
        "**The problem.** Turning a head changes a photo more than changing the person does. "
        "Both papers answer that with 3D. Here is the result, and the next stops show how.",
        {"photo": "left-50-1"},
    ),
    Stop(
        "face_model",
        "bending",
        "**Lee and Ranganath** start from one head that bends to any face. Move a slider, and drag the head.",
    ),
    Stop(
        "pose_matching",
        "iterations",
        "**Match it to the photo.** Edges and colours pull the model into place. Press **Play**.",
    ),
    Stop(
        "synthesis",
        "strip",
        "**Synthesise.** From a single photo we can draw views that no one took. "
        "Blue stripes mark skin that had to be made up.",
        {"training-photos": 1},
    ),
    Stop(
        "recognition",
        "candidates",
        "**Recognise.** Everyone is drawn in the photo's pose and light, and the smallest difference wins. "
        "Choose test **B** to see them without the light.",
        {"photo": "lit-left-1"},
    ),
    Stop(
        "scan",
        "icp",
        "**Kittler and others** start from a 3D scan. Stray points drag plain ICP away, "
        "while LM-ICP lets them go. Press **Play**.",
    ),
    Stop(
        "delighting",
        "lamp",
        "**Take the light off.** The shape tells the shading from the skin. Now move the lamp.",
    ),
    Stop(
        "fisherfaces",
        "verify",
        "**Verify.** Fisherfaces learn what tells people apart. This photo of Hazel claims to be Oak. "
        "Lower the threshold until it gets in.",
        {"claim": "Oak"},
    ),
    Stop(
        "network",
        "alignment",
        "**Beyond the papers.** Today's 2D recogniser is a neural network, and 3D assists it too. "
        "Compare the turned face as 2D landmarks place it, and as the fitted head does.",
    ),
    Stop(
        "skin",
        "evidence",
        "**A second opinion.** Where the network leaves doubt, we match the skin's own fine detail. "
        "Blue skin speaks for the match, and orange against.",
    ),
    Stop(
        "network",
        "deciding",
        "**One decision.** The evidence adds up to a name, *not sure* or *not enrolled*. "
        "That is the tour: now try your own photos on the Upload page.",
    ),
)


def go_to(number: int) -> None:
    """Open a stop, counted from 1."""
    stop = STOPS[number - 1]
    set_scene({**stop.values, "tour": number}, stop.cell, next_page=True)
    st.switch_page(f"pages/{stop.page}.py")


def _offer_automatic_fits() -> None:
    """The stops' words are about the samples as they come."""
    corrected = workspace().corrected_samples
    if any(shot.by_hand for shot in corrected.values()):
        st.markdown(":orange-badge[Samples changed by hand]", width="content")
        st.button("Undo my changes", on_click=corrected.clear, help="The tour expects the automatic fits.")


def guide(page: str) -> None:
    """While a tour is on, a bar at the foot of the window with the stop's words and the way on."""
    arriving = "tour" in st.session_state["asked"]
    links.link("tour", 0, links.between(0, len(STOPS)))
    if not (number := st.session_state.get("tour", 0)):
        return
    stop = STOPS[number - 1]
    here = stop.page == page
    if arriving and here:
        scroll_to(stop.cell)
    with st.container(key="tour-bar", horizontal=True, vertical_alignment="center"):
        words = stop.words if here else "The tour waits while you look around."
        st.markdown(f":blue-badge[{number} of {len(STOPS)}] {words}", width="stretch")
        _offer_automatic_fits()
        if st.button("Back", disabled=number == 1):
            go_to(number - 1)
        if (number < len(STOPS) or not here) and st.button("Next" if here else "Resume", type="primary"):
            go_to(number + here)
        st.button("End the tour", type="tertiary", on_click=st.session_state.update, args=({"tour": 0},))
