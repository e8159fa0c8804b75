"""Choosing a photo and choosing people. A choice made on one page holds on the others."""

import streamlit as st

from facelib.errors import FacelibError
from facelib.matching.faces import find_faces
from facelib.recognition.gallery import Gallery
from facelib.recognition.person import Person
from facelib.settings import Matcher, Matching
from facelib.ui import intake, samples
from facelib.ui.controls import SAMPLES, YOURS, menu, rerun_with, slider, switch
from facelib.ui.networks import best_matcher
from facelib.ui.shots import Shot
from facelib.ui.workspace import workspace

FIRST_PERSON, FIRST_PHOTO = "Hazel", "left-25-1"
MOST_FACES = 6


def _sample_name(label: str) -> str:
    words = "{} (synthetic)".format
    return menu(label, samples.names(), key="sample", default=FIRST_PERSON, words=words, linked=True)


def _photo_words(photo: str) -> str:
    """`left-25-1` reads as "left 25°, photo 1"."""
    condition, number = photo.rsplit("-", 1)
    return f"{condition.replace('-', ' ')}{'°' * condition[-1].isdigit()}, photo {int(number)}"


def _sample_shot(key: str, first: str) -> Shot:
    name = _sample_name("Person")
    photos = samples.photos(name, "probe") + samples.photos(name, "enrol")
    photo = menu("Photo", photos, key=key, default=first, words=_photo_words, linked=True)
    return workspace().sample(name, photo)


def _face_count(shot: Shot) -> int:
    space = workspace()
    if best_matcher() is Matcher.PAPER or not (shot.fit or shot.face > 1):
        return shot.face
    photo = space.photo(shot)
    return space.remember(("faces", shot.digest), lambda: min(len(find_faces(photo)), MOST_FACES))


def choose_face(shot: Shot) -> None:
    """If the shot has several faces, offer the others."""
    space = workspace()
    if (count := max(_face_count(shot), shot.face)) > 1:
        faces, key = list(range(1, count + 1)), f"face-{shot.digest}-{space.revision}"
        if (
            face := switch("Face, largest first", faces, key=key, default=shot.face, linked=False)
        ) != shot.face:
            space.put(shot, shot.matched(Matching(best_matcher(), face)))
            st.rerun()


def _own_shot() -> Shot:
    photos = workspace().photos
    numbered = {key: f"{number}. {shot.name}" for number, (key, shot) in enumerate(photos.items(), 1)}
    choose_face(shot := photos[menu("Photo", list(numbered), key="own-photo", words=numbered.__getitem__)])
    return shot


def choose_shot(*, key: str = "photo", first: str = FIRST_PHOTO) -> Shot:
    """A sample, one of the visitor's photos, or a new one that is dropped here.

    A page whose lesson needs another `first` photo of the sample person keeps its choice under its own `key`.
    """
    chooser, drop = st.columns([3, 2], gap="medium", vertical_alignment="bottom")
    with chooser, st.container(horizontal=True, vertical_alignment="bottom"):
        own = workspace().photos and switch("Photos", [YOURS, SAMPLES], key="photos", linked=False) == YOURS
        shot = _own_shot() if own else _sample_shot(key, first)
    with drop:
        if file := st.file_uploader("Or try a photo of your own", key=intake.fresh_key("probe")):
            rerun_with(intake.choosing(intake.take([file], to_enrol=False, only="photo")))
    intake.show_refusals()
    return shot


def own_people_chosen() -> bool:
    return bool(workspace().gallery.people) and st.session_state.get("people", YOURS) == YOURS


def choose_people() -> None:
    if workspace().gallery.people:
        switch("People", [YOURS, SAMPLES], key="people", linked=False)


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
            return space.gallery.people[menu("Person", list(space.gallery.people), key="own-person")]
        person = space.sample_person(_sample_name("Person"), choose_training_photos())
    if not person.views:
        raise FacelibError(f"None of these photos of {person.name} could be fitted. Take more of them.")
    return person
