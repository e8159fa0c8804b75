"""Overruling what registration assumed: the unit with a switch, and the landmarks with clicks."""

from collections.abc import Mapping

import numpy as np
import streamlit as st

from facelib.figures.registrations import view, with_marks
from facelib.figures.scans import framing
from facelib.geometry.similarity import Similarity
from facelib.registration.cloud import Cloud, Surface
from facelib.registration.register import FIVE_LANDMARKS
from facelib.registration.snapshot import snapshot
from facelib.settings import Unit
from facelib.ui.lessons.manual_fit import LANDMARKS
from facelib.ui.state.scan_shots import ScanShot
from facelib.ui.state.workspace import workspace
from facelib.ui.widgets.cells import notice
from facelib.ui.widgets.components import clickable
from facelib.ui.widgets.controls import switch

SIZE = 560


def _on_show(shot: ScanShot) -> tuple[Cloud, Similarity, dict[str, np.ndarray]]:
    """The points to click on, the way from them to the file's coordinates, and the landmarks so far."""
    if found := shot.registration:
        return found.cloud, found.to_file, found.landmarks()
    scan = shot.scan
    return Surface(scan).cloud(90_000).moved(framing(scan).inverse()), framing(scan), {}


def _register_again(shot: ScanShot, unit: Unit, pins: Mapping[str, np.ndarray]) -> None:
    with st.spinner("Registering the scan"):
        workspace().put(shot, shot.overruled(unit, pins))
    st.rerun()


def overrule(shot: ScanShot) -> None:
    """The controls and the picture. Clicks change nothing elsewhere until the user registers again."""
    space = workspace()
    draft = f"{shot.digest}-{space.revision}"
    cloud, to_file, found = space.remember(("on show", shot), lambda: _on_show(shot))
    clicks: dict[str, np.ndarray] = st.session_state.setdefault(f"pins-{draft}", {})
    pins = {**shot.pins, **clicks}
    picture, controls = st.columns([5, 6], gap="large")
    with controls:
        if not shot.entry:
            notice("A gallery keeps only the head's points, upright and at an average size.", good=True)
        elif shot.registration:
            notice("\n".join(shot.registration.notes), good=True)
        unit = switch(
            "Unit", list(Unit), key=f"unit-{draft}", default=shot.unit, linked=False, disabled=not shot.entry
        )
        if unit != shot.unit:
            _register_again(shot, Unit(unit), pins)
        landmark = st.selectbox("Point to place", FIVE_LANDMARKS, format_func=LANDMARKS.__getitem__)
        slant, tilt, roll = (
            column.slider(name, -180, 180, 0, 5, format="%d°", key=f"{name}-{draft}")
            for column, name in zip(st.columns(3, gap="medium"), ("Slant", "Tilt", "Roll"))
        )
        ready = bool(clicks) and (bool(found) or len(pins) == len(FIVE_LANDMARKS))
        with st.container(horizontal=True):
            if st.button("Register again", type="primary", disabled=not ready):
                _register_again(shot, shot.unit, pins)
            if st.button("Back to the automatic points", disabled=not (pins or shot.by_hand)):
                _register_again(shot, shot.unit, {})
        st.caption(f"Points given: {len(pins)} of {len(FIVE_LANDMARKS)}.")
    pose = view(slant, tilt, roll, size=SIZE, mm=250 if found else 340)

    def place(across: float, down: float) -> None:
        (point,), (facing,) = snapshot(cloud, pose, SIZE).lift(SIZE * np.array([[across, down]]) - 0.5)
        if facing:
            clicks[landmark] = to_file(point)

    marks = {
        name: to_file.inverse()(point) for name, point in (found | pins).items() if name in FIVE_LANDMARKS
    }
    with picture:
        clickable(
            with_marks(cloud, pose, marks, landmark, SIZE), "The scan with its points", place, key="pin"
        )
