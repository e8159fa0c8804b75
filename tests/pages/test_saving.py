"""One store behind every tab: what is shown as saved comes back, and nothing else goes to disk."""

import io
import zipfile
from dataclasses import replace

import numpy as np
import pytest

from facelib import SAMPLES, Gallery, Refused
from facelib.files.photos import encode_picture
from facelib.recognition.store import FileStore, to_bytes
from facelib.ui.server.networks import why_missing
from facelib.ui.state import gallery_file

TWO = {"ada_1.jpg": "Hazel/train-01", "ada_2.jpg": "Hazel/train-02", "bob_1.jpg": "Oak/train-01"}
ALL_SAVED = "Every change is saved"


@pytest.fixture(autouse=True)
def path(monkeypatch, tmp_path):
    monkeypatch.setenv("FACELIB_GALLERY", str(tmp_path / "people.gallery"))
    monkeypatch.setattr(gallery_file, "_on_loopback", lambda: True)
    return tmp_path / "people.gallery"


@pytest.fixture
def restart(visit):
    return lambda: gallery_file._shared.cache_clear() or visit()


def saved(path):
    return {source.view.name: source.person for source in FileStore(path).sources().values()}


def shown(visitor):
    return {shot.name: (shot.person, shot.status) for shot in visitor.workspace.shots.values()}


def shot_of(visitor, name):
    return next(shot for shot in visitor.workspace.shots.values() if shot.name == name)


def rename(visitor, person, name):
    visitor.app.text_input(key=f"name-of-{person}").set_value(name)
    visitor.app.button(key=f"FormSubmitter:rename-{person}-Rename").click()
    return visitor.run()


def test_what_is_shown_as_saved_comes_back_after_a_restart(visitor, restart, path):
    space = visitor.enrol(TWO).enrol({"IMG_7.jpg": "Alder/front-1"}).workspace
    space.label([shot_of(visitor, "ada_2.jpg").key], to_enrol=False)
    bob = shot_of(visitor, "bob_1.jpg")
    automatic = bob.view.fit.pose
    space.put(bob, bob.corrected(bob.fit.moved(replace(bob.fit.pose, slant=9, x=bob.fit.pose.x + 4))))
    assert ALL_SAVED in visitor.run().html
    later = restart()
    assert shown(later) == shown(visitor)
    assert shown(later) == {
        "ada_1.jpg": ("ada", "enrolled"),
        "ada_2.jpg": ("ada", "kept for testing"),
        "bob_1.jpg": ("bob", "enrolled, fitted by hand"),
        "IMG_7.jpg": ("", "needs a name"),
    }
    bob = shot_of(later, "bob_1.jpg")
    later.workspace.put(bob, bob.uncorrected())
    bob = shot_of(restart(), "bob_1.jpg")
    assert not bob.by_hand and bob.fit.pose.slant == automatic.slant
    assert (bob.fit.pose.x, bob.fit.pose.y) == pytest.approx((automatic.x, automatic.y), abs=1.5)


def test_a_photo_that_was_only_asked_about_is_never_saved(visitor, path):
    visitor.enrol(TWO).open("start").send({"who.jpg": "Oak/front-1"})
    asked = shot_of(visitor, "who.jpg")
    visitor.workspace.put(asked, asked.corrected(asked.fit))
    visitor.open("upload").press("Yes, remove every file").press("Undo")
    assert set(saved(path)) == set(TWO) and "who.jpg" in shown(visitor)


def test_a_file_that_cannot_be_kept_is_named(visitor):
    html = visitor.enrol({**TWO, "cy_1.png": encode_picture(np.full((200, 200, 3), 128, np.uint8))}).html
    assert ALL_SAVED not in html and "found and chosen: cy_1.png" in html


def test_a_failed_save_says_so_and_can_be_tried_again(visitor, path, monkeypatch):
    def full(*_):
        raise Refused(str(path), "the disk is full")

    visitor.enrol(TWO)
    with monkeypatch.context() as patch:
        patch.setattr(FileStore, "_label", full)
        html = rename(visitor, "ada", "eve").html
    assert ALL_SAVED not in html and "the disk is full" in html and visitor.workspace.unsaved
    assert "eve" in visitor.workspace.gallery.people and saved(path)["ada_1.jpg"] == "ada"
    FileStore(path).rename("bob", "cy")
    assert ALL_SAVED in visitor.press("Try saving again").html
    assert set(saved(path).values()) == set(visitor.workspace.gallery.people) == {"eve", "cy"}


def test_a_stale_tab_brings_nobody_back_and_doubles_nobody(visit, path):
    first, second = visit().enrol(TWO), visit()
    one, two = (shot_of(first, name).key for name in ("ada_1.jpg", "ada_2.jpg"))
    first.workspace.name([one, two], "cy")
    second.workspace.remove([one])
    first.workspace.name([two], "di")
    second.workspace.name([two], "eve")
    first.app.button(key="remove-bob").click()
    first.run()
    rename(second, "bob", "fay")
    assert saved(path) == {"ada_2.jpg": "eve"}
    assert shown(first.run()) == shown(second) == {"ada_2.jpg": ("eve", "enrolled")}


def test_cards_rename_merge_and_remove_with_an_undo(visitor, path):
    rename(visitor.enrol(TWO), "ada", "Ada")
    assert "Ada is here already" in rename(visitor, "bob", "ADA").html and "bob" in saved(path).values()
    visitor.press("Merge them").press("Remove this person")
    assert not saved(path)
    visitor.press("Undo")
    assert saved(path) == dict.fromkeys(TWO, "Ada")
    assert set(visitor.enrol({"ada_3.jpg": "Hazel/train-03"}).workspace.gallery.people) == {"Ada"}


def test_an_older_save_does_not_enrol_a_photo_under_two_names(visitor, path):
    older = to_bytes(visitor.enrol(TWO).workspace.sources)
    assert "keep their names" in rename(visitor, "ada", "eve").send({"old.gallery": older}, uploader=2).html
    assert list(Gallery.load(path).people) == ["eve", "bob"]


def test_the_camera_names_no_one(visitor):
    visitor.enrol({"camera-input-2027-01-04T17_00_00.000Z.jpg": "Elm/front-1"})
    assert not visitor.workspace.gallery.people and "needs a name" in visitor.html


def test_a_bad_file_is_refused_where_it_was_dropped(visitor):
    html = visitor.enrol(TWO).send({"bad.jpg": b"x"}, uploader=1).html
    assert html.index("People enrolled") < html.index("bad.jpg: ") < html.index(ALL_SAVED)


def test_a_scan_that_is_dropped_again_piece_by_piece_stays_enrolled(visit, path):
    if why_missing():
        pytest.skip("the face-finding networks are missing")
    with zipfile.ZipFile(io.BytesIO((SAMPLES / "scans/Oak/booth.zip").read_bytes())) as archive:
        obj, mtl, skin = (archive.read(name) for name in ("head.obj", "head.mtl", "maps/skin.jpg"))
    visitor = visit().open("scan").send({"head.obj": obj, "head.mtl": mtl, "skin.jpg": skin})
    assert not path.exists()
    next(box for box in visitor.app.text_input if box.label == "Who is this scan?").set_value("James")
    assert "enrolled as James" in visitor.press("Enrol this scan").html
    later = visit().open("scan").send({"head.obj": obj}).send({"head.mtl": mtl, "skin.jpg": skin}, uploader=1)
    assert saved(path) == {"head.obj": "James"} and shown(later) == {"head.obj": ("James", "scan: enrolled")}
