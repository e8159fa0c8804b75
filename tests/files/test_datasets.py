"""Trees that look like the public sets, made of sample photos."""

import io
import shutil
import zipfile

import pytest
from PIL import Image

from facelib import Gallery, delight_photo, match
from facelib.files.collections import Entry, label, read_collection
from facelib.files.datasets import Conditions, published


@pytest.fixture
def tree(tmp_path, sample):
    """Writes each path: a sample photo such as "Oak/front-1" in the suffix's format, or bytes as they are."""

    def write(files):
        for path, content in files.items():
            (file := tmp_path / "set" / path).parent.mkdir(parents=True, exist_ok=True)
            if isinstance(content, bytes):
                file.write_bytes(content)
            else:
                Image.open(sample(*content.split("/"))).convert("L" if ".pgm" in path else "RGB").save(file)
        return tmp_path / "set"

    return write


@pytest.fixture(params=["folder", "zip"])
def load(request, tree):
    def read(files):
        folder = tree(files)
        packed = shutil.make_archive(folder, "zip", folder.parent, folder.name)
        return read_collection(folder if request.param == "folder" else packed)

    return read


def assert_poses_agree_with_fits(entries):
    for entry in entries:
        pose = match(entry.photo()).pose
        assert (pose.slant, pose.tilt) == pytest.approx(entry.conditions[:2], abs=15)


def test_london(load):
    files = {"neutral_front/001_03.jpg": "Oak/front-1", "neutral_left_3quarter/001_02.jpg": "Oak/left-50-1"}
    files |= {"smiling_right_3quarter/003_09.jpg": "Elm/right-50-1", "neutral_front/001_03.tem": b"189"}
    entries = load(files | {"london_faces_ratings.csv": b"1,2,3\n" * 900})
    assert [(e.person, e.conditions.slant) for e in entries] == [("001", 0), ("001", 45), ("003", -45)]
    assert_poses_agree_with_fits(entries)


@pytest.mark.parametrize("folder", ["", "smiling_left_profile/"])
def test_london_as_a_zip_of_zips(load, folder):
    with zipfile.ZipFile(inner := io.BytesIO(), "w") as archive:
        for path in f"{folder}001_06.jpg", f"{folder}003_06.jpg", f"__MACOSX/{folder}._001_06.jpg":
            archive.writestr(path, "content")
    entries = load({"smiling_left_profile.zip": inner.getvalue()})
    assert [(e.person, e.conditions.slant) for e in entries] == [("001", 90), ("003", 90)]
    assert entries[0].read() == b"content"


def test_pointing_has_tilt_first_and_upwards(load):
    files = {"Front/personne02146+0+0.jpg": "Elm/front-1", "Person01/person01143+0-45.jpg": "Oak/right-50-1"}
    files |= {"Person01/person01148+0+30.jpg": "Oak/left-25-1", "Person01/person01159+15+0.jpg": "Oak/up-1"}
    entries = load(files | {"Person01/person01159+15+0.txt": b"Face\n1\n2\n3\n4\n"})
    assert [entry.person for entry in entries] == ["Person02", "Person01", "Person01", "Person01"]
    assert [entry.conditions[:2] for entry in entries] == [(0, 0), (-45, 0), (30, 0), (0, -15)]
    assert_poses_agree_with_fits(entries)


def test_yale_knows_its_lights_and_passes_over_strays(load):
    files = {"yaleB01/yaleB01_P00A+060E+20.pgm": "Oak/lit-left-1", "yaleB01/yaleB01_P00.info": b"x"}
    files |= {"yaleB02/yaleB02_P00A-060E-20.pgm": "Elm/lit-right-1", "yaleB02/WS_FTP.LOG": b"x"}
    entries = load(files | {"yaleB01/yaleB01_P00_Ambient.pgm": "Oak/front-1", "yaleB02/DEADJOE": b"x"})
    assert [(entry.person, entry.conditions) for entry in entries] == [
        ("yaleB01", Conditions(0, 0, 60, 20, "subset4")),
        ("yaleB02", Conditions(0, 0, -60, -20, "subset4")),
    ]
    for entry in entries:
        assert delight_photo(entry.photo()).light.angles[0] / entry.conditions.light_left > 0.3


@pytest.mark.parametrize(
    ("light", "subset"), [("+005E+10", 1), ("+025E+00", 2), ("-020E-40", 3), ("+070E+45", 4), ("+000E+90", 5)]
)
def test_yale_subsets(light, subset):
    assert published(f"yaleB01_P00A{light}.pgm").conditions.group == f"subset{subset}"


def test_att_is_enrolled_as_it_is(tree):
    folder = tree(
        {"README": b"x", "s1/1.pgm": "Oak/front-1", "s1/10.pgm": "Oak/up-1", "s2/1.pgm": "Elm/up-1"}
    )
    people = Gallery.from_folder(folder).people
    assert {name: len(person.views) for name, person in people.items()} == {"s1": 2, "s2": 1}


@pytest.mark.parametrize(
    "expected",
    [
        {"set/ada_01.jpg": "ada", "set/ada_02.jpg": "ada", "set/bob_01.jpg": "bob"},
        {"set/subject1_01.jpg": "subject1", "set/subject2_01.jpg": "subject2"},
        {"001_03.jpg": "001", "003_03.jpg": "003", "20260101_1200.jpg": ""},
    ],
)
def test_a_flat_folder(expected):
    assert {entry.path: entry.person for entry in label(Entry(path, bytes) for path in expected)} == expected
