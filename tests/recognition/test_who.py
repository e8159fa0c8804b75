import json
import os
import shutil

import numpy as np
import pytest
from typer.testing import CliRunner

from facelib import Gallery
from facelib.cli.commands import app
from facelib.experiments.bench import Bench
from facelib.experiments.progress import quietly
from facelib.experiments.splits import split
from facelib.files.collections import Entry, read_collection
from facelib.files.photos import Photo, encode_picture, read_photo
from facelib.files.protocols import read_rows
from facelib.matching.faces import find_faces
from facelib.recognition import roster, who
from facelib.recognition.sightings import Sighting
from facelib.recognition.who import place_files, place_sightings
from facelib.settings import Experiment

OAK, OAK2, OAK3 = "Oak/train-01", "Oak/front-1", "Oak/front-2"
ELM, ELM2, FIR, HAZEL = "Elm/train-01", "Elm/front-1", "Fir/train-01", "Hazel/train-01"


@pytest.fixture(params=["skin", "sface"])
def either(request):
    if request.param == "sface":
        request.getfixturevalue("sface")


@pytest.fixture
def picture(sample):
    """Gives sample photos side by side."""
    return lambda *names: np.hstack([read_photo(sample(*name.split("/"))).pixels for name in names])


@pytest.fixture
def lay_out(tmp_path, sample, picture):
    def folder(files, name="Source"):
        for path, content in files.items():
            (file := tmp_path / name / path).parent.mkdir(parents=True, exist_ok=True)
            if isinstance(content, str):
                shutil.copy(sample(*content.split("/")), file)
            else:
                file.write_bytes(content if isinstance(content, bytes) else encode_picture(picture(*content)))
        return tmp_path / name

    return folder


def placed(folder, people=who.NO_ONE):
    return {each.entry.path: each for each in place_files(read_collection(folder), people)}


def check(lay_out, layout):
    found = placed(lay_out({path: photo for path, (photo, _) in layout.items()}))
    assert {path: each.person for path, each in found.items()} == {p: name for p, (_, name) in layout.items()}
    assert all(bool(each.view) != bool(each.reason) for each in found.values())


@pytest.mark.parametrize(
    "layout",
    [
        {"beach.jpg": (OAK, "Source"), "party hat.jpg": (OAK2, "Source")},
        {"Bild_0041.jpg": (OAK, "Source"), "Bild_0042.jpg": (OAK2, "Source")},
        {"IMG_0041.jpg": (OAK, "Source"), "IMG_0042.jpg": (OAK2, "Source")},
        {"P/Oak/front.jpg": (OAK, "Oak"), "P/Oak/side.jpg": (OAK2, "Oak")},
        {"oak1.jpg": (OAK, "oak"), "oak2.jpg": (OAK2, "oak")},
        {"oak.jpg": (OAK, "oak"), "elm.jpg": (ELM, "elm"), "IMG_1.jpg": (FIR, "")},
        {"oak/work/1.jpg": (OAK, "oak"), "oak/home/1.jpg": (OAK2, "oak"), "elm/1.jpg": (ELM, "elm")},
        {"Foto 04.01.27 um 15.31.jpg": (OAK, ""), "Foto 04.01.27 um 15.32.jpg": (ELM, "")},
        {"oak/1.MPO": (OAK, "oak"), "elm/1.jpe": (ELM, "elm"), "fir/portrait": (FIR, "fir")},
        {
            "oak/1.jpg": (OAK, "oak"),
            "oak/2.jpg": (OAK2, "oak"),
            "oak/3.jpg": (ELM2, ""),
            "e/1.jpg": (ELM, "e"),
        },
    ],
)
def test_layouts_that_need_no_network(either, lay_out, layout):
    check(lay_out, layout)


@pytest.mark.parametrize(
    "layout",
    [
        {"class/oak.jpg": (OAK, "oak"), "class/elm.jpg": (ELM, "elm"), "class/fir.jpg": (FIR, "fir")},
        {"A/oak/1.jpg": (OAK, "oak"), "A/elm/1.jpg": (ELM, "elm"), "B/fir/1.jpg": (FIR, "B")},
        {"all/oak/1.jpg": (OAK, "oak"), "all/elm/1.jpg": (ELM, "elm"), "IMG_1.jpg": (FIR, "")},
        {"pupil1.jpg": (OAK, "pupil1"), "pupil2.jpg": (ELM, "pupil2"), "pupil3.jpg": (FIR, "pupil3")},
        {"oak/1.jpg": (OAK, "oak"), "oak/2.jpg": (OAK2, "oak"), "oak/wrong.jpg": (ELM, "")},
        {"x/1.jpg": (OAK, ""), "x/2.jpg": (OAK2, ""), "x/3.jpg": (ELM, ""), "x/4.jpg": (ELM2, "")},
    ],
)
def test_layouts_that_the_network_settles(sface, lay_out, layout):
    check(lay_out, layout)


def test_what_cannot_be_told_is_said_and_not_enrolled(lay_out):
    found = placed(lay_out({"class/oak.jpg": OAK, "class/elm.jpg": ELM}))
    assert all("unclear whether “class”" in each.reason for each in found.values())


def test_hard_photos_stay_in_their_folder(either, lay_out):
    photos = ["Oak/left-50-1", "Oak/lit-right-1", "Oak/small-1", "Oak/down-1"]
    check(lay_out, {f"Oak/{n}.jpg": (photo, "Oak") for n, photo in enumerate(photos)})


def test_the_right_face_is_chosen_or_none(either, lay_out):
    found = placed(lay_out({"oak/1.jpg": OAK, "oak/2.png": (ELM, OAK2), "fir/1.png": (FIR, HAZEL)}))
    faces = find_faces(found["oak/2.png"].entry.photo())
    assert found["oak/2.png"].face == max(faces, key=lambda face: face.box.left).number
    assert "several faces" in found["fir/1.png"].reason


def test_two_faces_of_one_photo_may_be_two_people(either, lay_out):
    both = (ELM2, OAK2)
    layout = {"oak/1.jpg": (OAK, "oak"), "elm/1.jpg": (ELM, "elm")}
    check(lay_out, layout | {"oak/2.png": (both, "oak"), "elm/2.png": (both, "elm")})


def test_a_second_name_is_pointed_out(either, lay_out, monkeypatch):
    monkeypatch.setattr(who, "AT_ONCE", 1)
    people = Gallery.from_folder(lay_out({"Oak/1.jpg": OAK, "Elm/1.jpg": ELM}, "old")).people
    found = placed(lay_out({"Copy/1.jpg": OAK, "Quercus/1.jpg": OAK2, "elm/1.jpg": FIR}), people)
    assert "enrolled as Oak" in found["Copy/1.jpg"].reason
    assert "same face as Oak" in found["Quercus/1.jpg"].notes[0]
    assert "only in capitals" in found["elm/1.jpg"].notes[0]


def test_among_many_people_embeddings_find_a_second_name(sface, lay_out, gallery, monkeypatch):
    monkeypatch.setattr(roster, "FEW_PEOPLE", 1)
    found = placed(lay_out({"Quercus/1.jpg": OAK2, "Hazel/1.jpg": HAZEL}), gallery.people)
    assert "same face as Oak" in found["Quercus/1.jpg"].notes[0] and not found["Hazel/1.jpg"].notes


def test_new_photos_are_checked_against_the_gallery(sface, lay_out, gallery):
    found = placed(lay_out({"Oak/1.jpg": FIR, "Elm/1.jpg": ELM2}), gallery.people)
    assert "enrolled already" in found["Oak/1.jpg"].reason and found["Elm/1.jpg"].view


def test_faces_that_were_found_elsewhere(gallery, picture):
    shown = [find_faces(Photo("a.png", picture(*names))) for names in ([FIR, OAK3], [HAZEL])]
    entries = [Entry("a.png", bytes, name) for name in ("Oak", "Hazel")]
    oak, hazel = place_sightings(map(Sighting.of, entries, shown), gallery.people)
    assert gallery.decide(shown[0][oak.face - 1]).person == oak.person == "Oak"
    assert hazel.person == "Hazel"


def test_evaluating_names_people_as_enrolling_does(lay_out):
    rows = read_rows(lay_out({"beach.jpg": OAK, "party.jpg": OAK2}, "Oak"))
    assert {row.entry.person for row in split(rows, Experiment(), Bench(), quietly)[0]} == {"Oak"}


def test_no_one_vanishes_in_silence(lay_out, tmp_path, monkeypatch):
    clutter = dict.fromkeys(["oak/Thumbs.db", "oak/notes.txt", "README.md", ".git/HEAD"], b"x")
    folder = lay_out({"oak/1.jpg": OAK, "eve/head.fbx": b"x", "cy/cv.pdf": b"x", "shut/1.jpg": FIR} | clutter)
    (folder / "elm").symlink_to(lay_out({"1.jpg": ELM}, "elsewhere"))
    (folder / "gone").symlink_to(tmp_path / "nowhere")
    (folder / "oak" / "loop").symlink_to(folder)
    listed = type(folder).iterdir

    def iterdir(path):
        if path.name == "shut":
            raise PermissionError(13, os.strerror(13))
        return listed(path)

    monkeypatch.setattr(type(folder), "iterdir", iterdir)
    done = CliRunner().invoke(app, ["enrol", str(tmp_path / "g"), str(folder), "--json"])
    lines = [json.loads(line) for line in done.stdout.splitlines()]
    assert {line["file"] for line in lines if "error" in line} == {
        "eve/head.fbx",
        "cy/cv.pdf",
        "gone",
        "shut",
    }
    assert (done.exit_code, {line["person"] for line in lines if "person" in line}) == (1, {"oak", "elm"})
