"""Correcting a fit by hand: pin landmarks with clicks, and turn the head with sliders."""

from dataclasses import replace

import streamlit as st

from facelib.figures.overlays import with_landmarks
from facelib.figures.pictures import Frame
from facelib.matching.correction import align, first_guess, pin
from facelib.matching.fit import Fit
from facelib.model.head import head
from facelib.ui.state.shots import Shot
from facelib.ui.state.workspace import workspace
from facelib.ui.widgets.cells import notice
from facelib.ui.widgets.components import clickable

LANDMARKS = {
    "nose_tip": "Tip of the nose",
    "right_eye_outer": "Their right eye, outer corner",
    "right_eye_inner": "Their right eye, inner corner",
    "left_eye_inner": "Their left eye, inner corner",
    "left_eye_outer": "Their left eye, outer corner",
    "mouth_right": "Their mouth, right corner",
    "mouth_left": "Their mouth, left corner",
}
FEWEST_PINS = 3
"""For a photo in which no face was found."""


def turned(fit: Fit, slant: float, tilt: float, roll: float) -> Fit:
    """Turned by so many more degrees, about the tip of the nose, so that the face stays where it is."""
    old, nose = fit.pose, fit.mesh.vertices[head().landmarks["nose_tip"]]
    new = replace(old, slant=old.slant + slant, tilt=old.tilt + tilt, roll=old.roll + roll)
    across, down, _ = old.project(nose) - new.project(nose)
    return fit.moved(replace(new, x=new.x + across, y=new.y + down))


def _automatic(shot: Shot) -> Shot:
    if shot.automatic:
        return shot.uncorrected()
    return replace(shot, fit=None, view=None, by_hand=False, problem="no face found")


def mend(shot: Shot) -> None:
    """The controls and the picture. Nothing changes elsewhere until the user keeps the result."""
    space = workspace()
    pixels = space.photo(shot).pixels
    fit = shot.fit or first_guess(*pixels.shape[:2])
    draft = f"{shot.key}-{space.revision}"
    pins: dict[str, tuple[float, float]] = st.session_state.setdefault(f"pins-{draft}", {})
    picture, controls = st.columns([6, 5], gap="large")
    with controls:
        landmark = st.selectbox("Point to place", list(LANDMARKS), format_func=LANDMARKS.__getitem__)
        turns = [
            st.slider(f"Add {name}", -45, 45, 0, format="%d°", key=f"{name}-{draft}")
            for name in ("slant", "tilt", "roll")
        ]
        whole = not shot.fit or st.toggle("Show the whole photo")
        mended, changed = turned(fit, *turns), bool(pins or any(turns))
        if pins:  # After the turns, so that each point ends where it was clicked.
            mended = pin(mended if shot.fit else align(mended, pins), pins)
        ready = (changed or fit.doubt) if shot.fit else len(pins) >= FEWEST_PINS
        with st.container(horizontal=True):
            if st.button("Keep this fit", type="primary", disabled=not ready):
                space.put(shot, shot.corrected(mended))
                st.rerun()
            if st.button("Back to the automatic fit", disabled=not (changed or shot.by_hand)):
                space.put(shot, _automatic(shot))
                st.rerun()
        if shot.by_hand:
            notice("Every page now uses your fit of this photo.", good=True)
    frame = Frame.of(pixels, None if whole else fit.pose, size=640)

    def place(across: float, down: float) -> None:
        pins[landmark] = frame.to_photo(across, down)

    with picture:
        clickable(with_landmarks(frame, mended, landmark), "The photo with its fit", place, key="mend")
