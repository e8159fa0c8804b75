"""Bringing in photos and scans, saying who is who, and keeping the gallery."""

from functools import partial

import streamlit as st

from facelib.errors import Refused
from facelib.recognition import store
from facelib.recognition.network.method import Network
from facelib.ui.lessons import people, roster
from facelib.ui.state import samples
from facelib.ui.state.workspace import workspace
from facelib.ui.widgets import groups, intake, saving
from facelib.ui.widgets.cells import cell, notice, opening
from facelib.ui.widgets.controls import YOURS, rerun_with, switch
from facelib.ui.widgets.pickers import choose_face

space = workspace()
opening(
    "Upload",
    """
    Add a photo or two of each person, with their consent. One from the front and one from each side work
    best. A group photo will do, and so will a 3D scan (OBJ, PLY, GLB, STL and more) with its MTL and
    pictures. The files go to the computer that runs this app and no further, and no other visitor sees them.
    """,
)

with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
    source = switch("From", ["Files or a ZIP", "A folder", "The camera"], key="source", linked=False)
    name = st.text_input(
        "Who is in them?", placeholder="A name, or leave it to the file names", key=intake.fresh_key("name")
    )
if source == "The camera":
    taken = st.camera_input(
        "Look at the camera", key=intake.fresh_key("camera"), resolution="720p", width=640
    )
    files = [taken] if taken else []
else:
    files = st.file_uploader(
        "A subfolder for each person names them, and so does a file name such as `ada_01.jpg`.",
        accept_multiple_files="directory" if source == "A folder" else True,
        key=intake.fresh_key(source),
    )
if files:
    keys = intake.take(files, person=name)
    # Turning for the next snapshot should not mean typing the name again.
    same_name = {intake.fresh_key("name"): name} if source == "The camera" else {}
    rerun_with(same_name | ({"people": YOURS} if keys else {}) | intake.choosing(keys))
intake.show_refusals()
for scan in [scan for scan in space.scans.values() if scan.missing][:3]:
    intake.ask_for_missing(scan)


@cell("Who is who", whole_page=True)
def who_is_who() -> None:
    """A face is enrolled as soon as it has a name and a good fit. The lines should lie on it: if they do
    not, mend the fit on the Pose matching page, or for a scan on the 3D scan page."""
    if not space.shots:
        people.undo(space, key="undo-above")
        example = [
            space.sample(person, photo)
            for person in samples.names()[:2]
            for photo in samples.photos(person, "enrol")[:3]
        ]
        notice("An example, with two synthetic people. Your own photos will take its place.", good=True)
        roster.thumbnails(example)
        roster.show_table(example)
        return
    listed = space.listed
    photos = {key: shot for key, shot in space.photos.items() if key in listed}
    counts = [
        f"{kind} enrolled: {sum(shot.enrolled for shot in shots.values())} of {len(shots)}."
        for kind, shots in (("Photos", photos), ("Scans", space.scans))
        if shots
    ]
    enrolled = len(space.gallery.people)
    notice(" ".join([f"People enrolled: {enrolled}.", *counts]), good=enrolled > 0)
    with st.container():  # What comes and goes in here does not move the table back to its top.
        groups.name_faces()
        roster.name_the_rest(space)
        people.cards(space)
        people.undo(space, key="undo-above")
        roster.thumbnails(list(listed.values()))
    roster.edit_table(space)
    people.undo(space, key="undo-below")


@cell("Who is this?", whole_page=True)
def recognise() -> None:
    """Try another photo of your people, or of someone else. Each face in it is compared with everyone above,
    and none is enrolled unless you give it a name."""
    if not space.gallery.people:
        notice("Enrol someone first: add a photo at the top of this page, and give it a name.", good=True)
        return
    if source == "The camera":
        file = st.camera_input("A snapshot", key=intake.fresh_key("snapshot"), resolution="720p", width=400)
    else:
        file = st.file_uploader("A photo to recognise", key=intake.fresh_key("probe"))
    if file:
        keys = intake.take([file], to_enrol=False, only="photo", place="probe")
        rerun_with(intake.choosing(keys) | {"tried": keys})
    intake.show_refusals("probe")
    for key in st.session_state.get("tried", [])[-1:]:
        if shot := space.photos.get(key):
            groups.recognise(shot := choose_face(shot), space.gallery)
            if shot.fit and st.button("See how it decided", icon=":material/arrow_forward:"):
                st.session_state["next-values"] = intake.choosing([key]) | {"people": YOURS}
                st.switch_page("pages/network.py" if Network.available() else "pages/skin.py")


@cell("Save and load", whole_page=True)
def save_and_load() -> None:
    """A gallery file holds the photos and scans above, cut down to the head, with their names and fits. A
    photo that you only asked about is never saved, nor a face in a group that you did not name. The command
    line reads the same file."""
    saving.status()
    load, save = st.columns([2, 1], gap="medium", vertical_alignment="center")
    save.download_button(
        "Save the gallery",
        partial(store.to_bytes, space.sources),
        "people.gallery",
        on_click=partial(space.saving.mark_saved, space.sources),
        disabled=not space.sources,
        type="primary",
        width="stretch",
        icon=":material/download:",
    )
    if file := load.file_uploader("Add the people in a gallery file", key=intake.fresh_key("gallery")):
        try:
            loaded = store.from_bytes(file.getvalue(), file.name)
            known, remarks = space.load(loaded.sources(), file.name), list(loaded.damaged.values())
            if known:
                remarks.append(Refused(file.name, f"{known} of its files were here, and keep their names"))
        except Refused as refusal:
            remarks = [refusal]
        intake.finish([file], remarks, "gallery")
        rerun_with({"people": YOURS})
    intake.show_refusals("gallery")
