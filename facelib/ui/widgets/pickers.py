"""Choosing a photo and choosing people. A choice made on one page holds on the others."""

import streamlit as st

from facelib.errors import FacelibError
from facelib.recognition.gallery import Gallery
from facelib.recognition.person import Person
from facelib.ui.state import samples
from facelib.ui.state.shots import Shot
from facelib.ui.state.workspace import workspace
from facelib.ui.widgets import intake, links
from facelib.ui.widgets.cells import aside
from facelib.ui.widgets.controls import YOURS, menu, rerun_with, slider, yours

FIRST_PERSON, FIRST_PHOTO = "Hazel", "left-25-1"


def _sample_name(label: str, names: list[str] | None = None) -> str:
    words = "{} (synthetic)".format
    return menu(label, names or samples.names(), key="sample", default=FIRST_PERSON, words=words, linked=True)


def _photo_words(photo: str) -> str:
    """`left-25-1` reads as "left 25°, photo 1"."""
    if photo == samples.GROUP:
        return "a group photo"
    condition, number = photo.rsplit("-", 1)
    return f"{condition.replace('-', ' ')}{'°' * condition[-1].isdigit()}, photo {int(number)}"


def _sample_shot(key: str, first: str) -> Shot:
    """In the group photo, choosing a person chooses their face."""
    person_menu, photo_menu = st.container(), st.container()
    photos = [samples.GROUP, *samples.photos(FIRST_PERSON, "probe"), *samples.photos(FIRST_PERSON, "enrol")]
    with photo_menu:
        photo = menu("Photo", photos, key=key, default=first, words=_photo_words, linked=True)
    with person_menu:
        if photo != samples.GROUP:
            return workspace().sample(_sample_name("Person"), photo)
        if not (faces := {face.person: face for face in workspace().sample_group()}):
            raise FacelibError("No face is found in the group photo without the face-finding networks.")
        return faces[_sample_name("Person", sorted(faces))]


def look_at(shot: Shot) -> None:
    """Make this face of its group photo the one that every page shows. Call it from a callback."""
    st.session_state.update({"sample": shot.person} if shot.synthetic else {f"face-{shot.digest}": shot.face})


def choose_face(shot: Shot) -> Shot:
    """The face of this shot's photo that the visitor is looking at. Looking changes no enrolment."""
    if not shot.in_group:
        return shot
    faces = workspace().faces(shot)
    return faces[menu("Face, largest first", [face.face for face in faces], key=f"face-{shot.digest}") - 1]


def _own_shot() -> Shot:
    photos = {key: shot for key, shot in workspace().photos.items() if shot.face == 1}
    numbered = {key: f"{number}. {shot.name}" for number, (key, shot) in enumerate(photos.items(), 1)}
    return choose_face(photos[menu("Photo", list(numbered), key="own-photo", words=numbered.__getitem__)])


def _people_follow_photos() -> None:
    """A visitor's photo is most likely of one of their people, and a sample is of a sample person."""
    st.session_state["people"] = st.session_state["photos"]


def choose_shot(*, key: str = "photo", first: str = FIRST_PHOTO, many: bool = False) -> Shot:
    """A sample, one of the visitor's photos, or a new one that is dropped here, or the last of `many`.

    A page whose lesson needs another `first` photo of the sample person keeps its choice under its own `key`.
    """
    chooser, drop = st.columns([3, 2], gap="medium", vertical_alignment="bottom")
    with chooser, st.container(horizontal=True, vertical_alignment="bottom"):
        own = workspace().photos and yours("Photos", key="photos", on_change=_people_follow_photos)
        if own:
            links.hide(key, "sample")
        shot = _own_shot() if own else _sample_shot(key, first)
    with drop:
        label = "Or try a few photos of one person" if many else "Or try a photo of your own"
        if sent := st.file_uploader(label, accept_multiple_files=many, key=intake.fresh_key("probe")):
            keys = intake.take(sent if isinstance(sent, list) else [sent], to_enrol=False, only="photo")
            rerun_with(intake.choosing(keys) | ({"people": YOURS} if keys else {}))
    intake.show_refusals()
    if shot.synthetic and shot.by_hand:
        aside("This sample has the fit that you made by hand. Pose matching can take it back.")
    return shot


def own_people_chosen() -> bool:
    return bool(workspace().gallery.people) and st.session_state.get("people", YOURS) == YOURS


def choose_people() -> None:
    if workspace().gallery.people:
        yours("People", key="people")


def choose_training_photos() -> int:
    most = samples.TRAINING_PHOTOS
    return slider("Training photos a person", 1, most, most, key="training-photos")


def chosen_gallery(training_photos: int) -> Gallery:
    """The visitor's people, or the samples as known from so many photos each."""
    if own_people_chosen():
        return workspace().gallery
    with st.spinner("Enrolling the sample people"):
        return workspace().sample_gallery(training_photos)


def choose_person() -> Person:
    space = workspace()
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        choose_people()
        if own_people_chosen():
            links.hide("sample", "training-photos")
            return space.gallery.people[menu("Person", list(space.gallery.people), key="own-person")]
        person = space.sample_person(_sample_name("Person"), choose_training_photos())
    if not person.views:
        raise FacelibError(f"None of these photos of {person.name} could be fitted. Take more of them.")
    return person
