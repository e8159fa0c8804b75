"""A group photo with every face boxed and labelled. A click chooses a face, and only a form enrols one."""

from collections import Counter
from collections.abc import Callable, Sequence

import cv2
import streamlit as st

from facelib.files.collections import tidy_name
from facelib.recognition.gallery import Gallery
from facelib.recognition.naming import Answer, Decision
from facelib.ui.state.scan_shots import ScanShot
from facelib.ui.state.shots import Shot
from facelib.ui.state.workspace import workspace
from facelib.ui.widgets.answers import TONES, answer, headline, say_who, steps
from facelib.ui.widgets.cells import Tile, aside, data_address, notice, pictures
from facelib.ui.widgets.components import Label, labelled_faces
from facelib.ui.widgets.controls import YOURS, menu, rerun_with
from facelib.ui.widgets.pickers import look_at

SHOWN_SIDE = 1400
FEW = 3
"""So many of the faces that were named at once are sought among the other people."""


def _show(
    faces: Sequence[Shot], labels: Sequence[Label], chosen: int, on_click: Callable[[int], None], key: str
) -> None:
    space, first = workspace(), faces[0]
    photo = space.photo(first)

    def address() -> str:
        factor = min(SHOWN_SIDE / max(photo.size), 1)
        return data_address(
            cv2.resize(photo.pixels, None, fx=factor, fy=factor, interpolation=cv2.INTER_AREA)
        )

    picture = space.remember(("shown", first.digest), address)
    labelled_faces(picture, photo.size, first.boxes, labels, chosen, on_click, key=key)


def _label(face: Shot, decision: Decision) -> Label:
    short = decision.person or (
        f"{' or '.join(decision.perhaps)}?" if decision.answer is Answer.UNSURE else ""
    )
    return Label(headline(decision), short or str(face.face), TONES[decision.answer])


def point_out_misnamed(keys: Sequence[str]) -> None:
    """A name that is given by hand stands, so the visitor is told if the faces are against it."""
    if shots := workspace().misnamed(keys):
        lines = (
            f"{shot.title} shows someone other than the rest of {shot.person}'s files." for shot in shots
        )
        notice(" ".join([*lines, "Two people need two names."]))
    space = workspace()
    for shot in (space.photos[key] for key in keys[:FEW] if key in space.photos):
        if other := space.double(shot):
            notice(f"{shot.title} is enrolled as {shot.person}, but has {other}'s face. Give them one name.")


def enrol_form(shot: Shot, *, key: str) -> None:
    """Ask for the name of this face or scan."""
    kind = "scan" if isinstance(shot, ScanShot) else "face"
    which = "this scan" if kind == "scan" else f"face {shot.face}"
    if shot.fit and shot.fit.doubt:
        notice(f"{which.capitalize()} cannot be enrolled, because {shot.fit.doubt}.")
        return
    space = workspace()
    with st.form(f"{key}-{shot.key}-{shot.person}", border=False):
        name = st.text_input(f"Who is {which}?", shot.person or shot.sought, placeholder="A name")
        with st.container(horizontal=True):
            if st.form_submit_button(f"Enrol this {kind}", type="primary") and tidy_name(name):
                space.name([shot.key], name)
                rerun_with({"people": YOURS})
            if shot.person and st.form_submit_button("Take the name off"):
                space.name([shot.key], "")
                st.rerun()
    point_out_misnamed([shot.key])


def recognise(shot: Shot, gallery: Gallery) -> None:
    """The answer for a face, step by step. For a group, first the photo with an answer on every face."""
    if not shot.in_group:
        answer(shot, gallery)
        return
    space = workspace()
    faces = space.faces(shot)
    picture, side = st.columns([5, 3], gap="medium")
    with picture:
        with st.spinner("Naming the faces"):
            decisions = [gallery.decide(space.probe(face)) for face in faces]
        labels = [_label(*each) for each in zip(faces, decisions)]
        _show(faces, labels, shot.face, lambda number: look_at(faces[number - 1]), "recognised")
        count = Counter(decision.answer for decision in decisions)
        st.caption(
            f"{len(faces)} faces: {count[Answer.NAMED]} named (blue), {count[Answer.UNSURE]} not sure "
            f"(orange), {count[Answer.NOT_ENROLLED]} not enrolled (grey). Click one to see why."
        )
    with side:
        aside(f"Face {shot.face} of {len(faces)}, ringed in the photo:")
        say_who(shot, gallery)
        if not shot.synthetic:
            enrol_form(shot, key="enrol-recognised")
    steps(shot, gallery)


def name_faces() -> None:
    """The group photos that were brought for enrolling, one at a time. No face is chosen for the visitor."""
    space = workspace()
    groups = {shot.digest: shot for shot in space.shots.values() if shot.in_group and shot.to_enrol}
    if not groups:
        return
    if len(groups) > 1:
        words = {key: f"{n}. {shot.name}" for n, (key, shot) in enumerate(groups.items(), 1)}
        shown = groups[menu("Group photo", list(groups), key="group-photo", words=words.__getitem__)]
    else:
        (shown,) = groups.values()
    faces, state = space.faces(shown), f"face-to-name-{shown.digest}"
    chosen = st.session_state.get(state, 0)
    labels = [
        Label(face.person, face.person, "good")
        if face.enrolled
        else Label("No name", str(face.face), "plain")
        for face in faces
    ]
    picture, side = st.columns([5, 3], gap="medium")
    with picture:
        _show(faces, labels, chosen, lambda number: st.session_state.update({state: number}), "to-name")
    with side:
        if shown.sought:
            notice(f"{shown.name} shows {len(faces)} faces. Which is {shown.sought}? Click it.")
        else:
            notice("Click a face to give it a name. Only the faces that you name are enrolled.", good=True)
        if chosen:
            face = faces[chosen - 1]
            pictures([Tile(face.thumbnail)], across=3)
            enrol_form(face, key="enrol-named")
