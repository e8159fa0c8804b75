"""Uploading, naming, removing and saving."""

import io
import zipfile
from html import escape

import numpy as np
import pytest

from facelib.files.photos import decode_photo, encode_picture
from facelib.recognition import store
from facelib.recognition.gallery import Gallery
from facelib.ui.lessons import roster
from facelib.ui.server.networks import why_missing
from facelib.ui.state import gallery_file

TWO = {"ada_1.jpg": "Hazel/train-01", "ada_2.jpg": "Hazel/train-02", "bob_1.jpg": "Oak/train-01"}
BLANK = encode_picture(np.full((200, 200, 3), 128, np.uint8))
PAGES = ("start", "face_model", "pose_matching", "synthesis", "recognition", "upload")
PAGES += ("delighting", "fisherfaces", "skin")


def counts(gallery):
    return {name: len(person.views) for name, person in gallery.people.items()}


def edit(visitor, file, **cells):
    table = roster._table(visitor.workspace.listed)
    roster.apply_edits(visitor.workspace, table, {list(table["File"]).index(file): cells})


def test_uploads_serve_every_page_and_no_other_visitor(visit):
    visitor = visit().enrol(TWO)
    for page in PAGES:
        assert "Unsaved work" in str(visitor.open(page).app.get("page_link")[0].proto)
    assert "<strong>bob</strong>" in visitor.open("start").send({"who.jpg": "Oak/right-25-1"}).html
    assert counts(visitor.workspace.gallery) == {"ada": 2, "bob": 1}
    assert not visitor.app.query_params
    assert not visit().workspace.shots


def test_one_bad_file_never_loses_the_rest(visitor):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("people/Cy/a.jpg", visitor.content("Alder/train-01"))
        archive.writestr("people/Di/cut.jpg", visitor.content("Elm/train-01")[:900])
    bad = {"empty.jpg": b"", "broken.zip": b"PK", "notes.txt": b"hello"}
    visitor.enrol({**bad, "wall_1.png": BLANK, "bob_1.jpg": "Oak/train-01", "people.zip": packed.getvalue()})
    assert counts(visitor.workspace.gallery) == {"bob": 1, "Cy": 1}
    assert all(f"{name}: " in visitor.html for name in [*bad, "cut.jpg"])
    assert "no face found" in visitor.html


@pytest.mark.parametrize(
    "page", ["start", "pose_matching", "recognition", "delighting", "fisherfaces", "skin"]
)
def test_a_picture_without_a_face_gets_no_name(visitor, page):
    visitor.enrol(TWO).open(page).send({"wall.png": BLANK})
    assert visitor.html.count("<strong>") == visitor.html.count("<strong>No face</strong>") == 1


def test_the_largest_face_is_taken_until_another_is_chosen(visitor):
    if why_missing():
        pytest.skip("the face-finding networks are missing")
    large, small = (
        decode_photo(visitor.content(f"{name}/front-1"), name).pixels for name in ("Oak", "Hazel")
    )
    pair = np.hstack(
        [large.repeat(2, 0).repeat(2, 1), np.pad(small, ((0, len(small)), (0, 0), (0, 0)), "edge")]
    )
    assert (
        "<strong>bob</strong>"
        in visitor.enrol(TWO).open("start").send({"two.png": encode_picture(pair)}).html
    )
    next(box for box in visitor.app.selectbox if box.label.startswith("Face")).select(2)
    assert "<strong>ada</strong>" in visitor.run().html


def test_a_name_stays_text(visitor):
    name = "<b>x</b> =1+1 *x* :red[x] ![](http://x) $x$"
    visitor.app.text_input[0].set_value(name)
    visitor.run().send({"IMG_1.jpg": "Oak/train-01"})
    for page in ("start", "synthesis", "recognition", "delighting", "fisherfaces", "skin", "upload"):
        assert "<b>x</b> =" not in visitor.open(page).html
        assert not any("=1+1" in text.value for text in [*visitor.app.markdown, *visitor.app.caption])
    assert escape(name) in visitor.html


def test_the_table_names_photos_and_keeps_them_back_for_testing(visitor):
    visitor.enrol({**TWO, "IMG_7.jpg": "Oak/front-1"})
    assert "needs a name" in visitor.html and "No. 1<" in visitor.html
    edit(visitor, "IMG_7.jpg", Person=" bob ")
    assert counts(visitor.workspace.gallery) == {"ada": 2, "bob": 2}
    edit(visitor, "IMG_7.jpg", Enrol=False)
    study = visitor.workspace.study()
    assert [case.view.name for case in study.cases] == ["IMG_7.jpg"] and len(study.enrolments) == 3


def test_a_photo_that_is_held_back_is_not_trained_on(visitor):
    study = visitor.enrol(TWO).workspace.study()
    assert [case.view.name for case in study.cases] == ["ada_2.jpg"]
    assert counts(study.gallery) == {"ada": 1, "bob": 1}


def test_a_gallery_file_loads_and_a_wrong_one_is_refused(visit):
    saved, visitor = visit().enrol(TWO).workspace.gallery.to_bytes(), visit()
    assert "not a facelib gallery" in visitor.send({"x.gallery": b"rubbish" * 99}, uploader=1).html
    visitor.send({"people.gallery": saved}, uploader=1)
    assert counts(visitor.workspace.gallery) == {"ada": 2, "bob": 1} and not visitor.workspace.unsaved
    assert not visitor.press("Yes, remove every file").workspace.shots


@pytest.fixture
def path(monkeypatch, tmp_path):
    monkeypatch.setenv("FACELIB_GALLERY", str(tmp_path / "people.gallery"))
    monkeypatch.setattr(gallery_file, "_on_loopback", lambda: True)
    return tmp_path / "people.gallery"


def test_two_tabs_save_as_they_go_and_lose_nothing(visit, path):
    first, second = visit(), visit()
    first.enrol(TWO)
    second.enrol({"cy_1.jpg": "Alder/train-01"})
    edit(first, "ada_2.jpg", Person="eve")
    assert counts(Gallery.load(path)) == {"ada": 1, "bob": 1, "cy": 1, "eve": 1}
    assert not first.workspace.unsaved
    first.run()
    second.enrol({"di_1.jpg": "Elm/train-01"})
    first.press("Yes, remove every file")
    assert counts(visit().workspace.gallery) == {"di": 1}


def test_beyond_loopback_the_file_is_only_read(visit, path, monkeypatch):
    visit().enrol({"cy_1.jpg": "Alder/train-01"})
    monkeypatch.setattr(gallery_file, "_on_loopback", lambda: False)
    visitor = visit().enrol(TWO)
    assert len(visitor.workspace.gallery.people) == 3 and visitor.workspace.unsaved
    assert counts(Gallery.load(path)) == {"cy": 1}


def test_a_file_that_is_no_gallery_is_left_alone(visit, path):
    path.write_text("my thesis" * 99)
    assert "is not being saved" in visit().enrol(TWO).html
    assert path.read_text() == "my thesis" * 99


def zipped(visitor, files):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for name, data in files.items():
            archive.writestr(name, visitor.content(data))
    return packed.getvalue()


CLASS = {"class/ada.jpg": "Hazel/train-01", "class/bob.jpg": "Oak/train-01", "class/cy.jpg": "Elm/train-01"}


def test_a_class_that_is_sent_again_with_one_more_pupil_gives_no_one_its_name(visitor):
    visitor.enrol({"all.zip": zipped(visitor, CLASS | {"class/eve.png": BLANK})})
    visitor.enrol({"all.zip": zipped(visitor, CLASS | {"class/di.jpg": "Alder/train-01"})})
    assert visitor.workspace.names == {"ada", "bob", "cy", "di"}


def test_a_zip_is_read_as_the_command_line_reads_it(visitor):
    files = {"beach.jpg": "Hazel/train-01", "party.jpg": "Hazel/front-1", "Di/head.fbx": b"Kaydara"}
    assert "Di/head.fbx: " in visitor.enrol({"Ada.zip": zipped(visitor, files)}).html
    assert counts(visitor.workspace.gallery) == {"Ada": 2}


def test_a_name_in_other_capitals_is_checked_against_its_owner(visitor, sface):
    visitor.enrol({"Ada_1.jpg": "Alder/train-01", "Ada_2.jpg": "Alder/front-1"})
    assert "two people" not in visitor.enrol({"all.zip": zipped(visitor, CLASS)}).html
    assert counts(visitor.workspace.gallery) == {"Ada": 2, "bob": 1, "cy": 1}


def test_giving_a_stranger_someone_s_name_by_hand_is_pointed_out(visitor, monkeypatch):
    monkeypatch.setattr("facelib.ui.state.workspace.differ", lambda sources, keys, others: bool(others))
    visitor.enrol({**TWO, "IMG_7.jpg": "Elm/front-1"})
    next(box for box in visitor.app.text_input if box.label == "They show").set_value("bob")
    assert "IMG_7.jpg shows someone other than the rest of bob" in visitor.press("Enrol them").html


def test_one_face_under_a_second_name_is_pointed_out(visitor):
    visitor.enrol({"ada.jpg": "Alder/train-01", "bob.jpg": "Oak/train-01", "IMG_7.jpg": "Alder/front-1"})
    visitor.workspace.name(
        [key for key, shot in visitor.workspace.shots.items() if shot.name == "IMG_7.jpg"], "cy"
    )
    doubles = {shot.person: visitor.workspace.double(shot) for shot in visitor.workspace.shots.values()}
    assert doubles == {"ada": "cy", "bob": None, "cy": "ada"}


def test_a_namesake_from_another_gallery_stays_another_person(visitor, sample, sface):
    space = visitor.enrol({"Ada_1.jpg": "Alder/train-01", "Bob_1.jpg": "Oak/train-01"}).workspace
    other = Gallery().enrol("ada", sample("Willow", "train-01")).enrol("bob", sample("Oak", "front-1"))
    space.load(store.from_bytes(other.to_bytes(), "other").sources())
    assert counts(space.gallery) == {"Ada": 1, "ada (2)": 1, "Bob": 2}


def test_an_undo_after_a_rename_does_not_bring_the_old_name_back(visitor):
    space = visitor.enrol(TWO).workspace
    space.remove([next(iter(space.shots))])
    space.rename("ada", "eve")
    space.undo()
    assert counts(space.gallery) == {"eve": 2, "bob": 1}
