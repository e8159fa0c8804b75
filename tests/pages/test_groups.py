"""Group photos: looking at a face, and enrolling it."""

import re

import cv2
import numpy as np
import pytest

from facelib import SAMPLES, Gallery, find_faces
from facelib.files.photos import Photo, encode_picture, read_photo
from facelib.matching import faces
from facelib.ui.server.networks import why_missing
from facelib.ui.state import gallery_file


@pytest.fixture(autouse=True)
def path(monkeypatch, tmp_path):
    if why_missing():
        pytest.skip("the face-finding networks are missing")
    monkeypatch.setenv("FACELIB_GALLERY", str(tmp_path / "people.gallery"))
    monkeypatch.setattr(gallery_file, "_on_loopback", lambda: True)
    return tmp_path / "people.gallery"


def pair(scale=0.8):
    """Oak is face 1, and Hazel, at this scale and close beside him, is face 2."""
    oak, hazel = (read_photo(SAMPLES / f"photos/{name}/front-1.jpg").pixels for name in ("Oak", "Hazel"))
    hazel = cv2.resize(hazel, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    hazel = np.pad(hazel, ((0, len(oak) - len(hazel)), (0, 0), (0, 0)), "edge")
    return encode_picture(np.hstack([oak[:, : -oak.shape[1] // 5], hazel[:, hazel.shape[1] // 5 :]]), "PNG")


def look_at(visitor, number):
    next(box for box in visitor.app.selectbox if box.label.startswith("Face")).select(number)
    return visitor.run()


def enrol(visitor, number, name):
    next(box for box in visitor.app.text_input if box.label == f"Who is face {number}?").set_value(name)
    return visitor.press("Enrol this face")


def saved_as(path, sample):
    return Gallery.load(path).identify(SAMPLES / f"photos/{sample}/front-2.jpg").person


def test_looking_at_a_face_changes_no_enrolment(visitor, path):
    enrol(visitor.open("start").send({"us.png": pair()}), 1, "Dan")
    before, gallery = path.read_bytes(), visitor.workspace.gallery
    assert "<strong>Dan<" in visitor.html and "<strong>Dan<" not in look_at(visitor, 2).html
    assert "Face 2 of 2, ringed" in visitor.html
    for page in ("skin", "pose_matching", "recognition"):
        assert "<strong>Dan<" not in visitor.open(page).html
    assert visitor.workspace.gallery is gallery and path.read_bytes() == before


def test_two_people_from_one_photo_come_back_as_themselves(visit, path):
    visitor = enrol(visit().open("start").send({"us.png": pair()}), 1, "Dan")
    enrol(look_at(visitor, 2), 2, "Eve")
    assert (saved_as(path, "Oak"), saved_as(path, "Hazel")) == ("Dan", "Eve")
    later = visit().open("start").send({"us.png": pair()})
    assert "<strong>Dan<" in later.html and "<strong>Eve<" in look_at(later, 2).html
    visitor.press("Take the name off")
    assert list(Gallery.load(path).people) == ["Dan"]


def test_a_neighbour_is_not_saved(visitor, path):
    enrol(visitor.open("start").send({"us.png": pair()}), 1, "Dan")
    ((_, view),) = Gallery.load(path).enrolments()
    assert len(find_faces(Photo("saved", view.photo.pixels))) == 1


@pytest.mark.parametrize(("typed", "file", "scale"), [("Eve", "IMG_1.png", 0.4), ("", "Eve_1.png", 0.8)])
def test_a_name_for_a_group_waits_for_a_face(visitor, path, typed, file, scale):
    visitor.app.text_input[0].set_value(typed)
    assert "Which is Eve?" in visitor.run().send({file: pair(scale)}).html
    assert not visitor.workspace.gallery.people and not path.exists()
    visitor.app.session_state[f"face-to-name-{next(iter(visitor.workspace.shots.values())).digest}"] = 2
    assert "Which is" not in visitor.run().press("Enrol this face").html
    assert [(shot.face, shot.person) for shot in visitor.workspace.listed.values()] == [(2, "Eve")]
    assert not visitor.press("Yes, remove every file").workspace.shots


def test_a_bystander_does_not_hold_up_a_named_file(visitor, path):
    assert len(visitor.send({"Dan_1.png": pair(0.4)}).workspace.shots) == 2
    assert saved_as(path, "Oak") == "Dan"


def test_a_photo_is_searched_once(visitor, monkeypatch):
    searched, search = [], faces.default_fits
    monkeypatch.setattr(faces, "default_fits", lambda photo: searched.append(photo.name) or search(photo))
    enrol(look_at(visitor.open("start").send({"us.png": pair()}), 2), 2, "Eve").open("upload")
    assert searched.count("us.png") == 1


def test_the_sample_group_has_an_answer_for_each_face(visitor):
    visitor.open("start").press("Show it a group")
    assert re.match("3 faces: 3 named", visitor.app.caption[0].value) and "<strong>Hazel<" in visitor.html
    visitor.app.selectbox(key="sample").select("Oak")
    assert "<strong>Oak<" in visitor.run().open("skin").html
