import io
import zipfile

import pytest

from facelib.errors import Refused
from facelib.files import collections
from facelib.files.collections import Entry, label, read_collection, unpack


def zipped(*paths):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for path in paths:
            archive.writestr(path, "content")
    return buffer.getvalue()


@pytest.mark.parametrize(
    "expected",
    [
        {"Ash/1.jpg": "Ash", "Yew/holiday/2.JPG": "Yew"},
        {"People/2026/Ash/1.jpg": "Ash", "People/2026/Yew/1.jpg": "Yew"},
        {"People/Ash/front.jpg": "Ash", "People/Ash/side.jpg": "Ash"},
        {"Ash/IMG_1.jpg": "Ash", "Ash/IMG_2.jpg": "Ash"},
        {"set/red_ash_01.jpg": "red ash", "set/yew (2).png": "yew"},
        {"Ash.jpg": "Ash", "IMG_0042.jpg": "", "20260101.jpg": ""},
        {"Go\u0308k/1.jpg": "Gök", "Gök/2.jpg": "Gök", "b/1.jpg": "b"},
    ],
)
def test_who_is_in_which_file(expected):
    assert {entry.path: entry.person for entry in label(Entry(path, bytes) for path in expected)} == expected


def test_what_a_mac_or_windows_adds_to_a_zip_is_ignored():
    data = zipped("P/Ash/1.jpg", "P\\Yew\\1.jpg", "__MACOSX/P/Ash/._1.jpg", "P/.DS_Store", "P/Ash/Thumbs.db")
    assert [(e.person, e.read()) for e in label(unpack("p.zip", data))] == [
        ("Ash", b"content"),
        ("Yew", b"content"),
    ]


def test_utf8_names_without_their_flag():
    data = zipped("GXXk/1.jpg").replace(b"GXXk", "Gök".encode())
    assert label(unpack("p.zip", data))[0].person == "Gök"


def test_a_damaged_member_is_refused_alone():
    first, second = unpack("p.zip", zipped("a/1.jpg", "b/1.jpg").replace(b"content", b"damaged", 1))
    with pytest.raises(Refused, match=r"a/1\.jpg: damaged"):
        first.read()
    assert second.read() == b"content"


@pytest.mark.parametrize("limit", ["MAX_FILES", "MAX_UNPACKED_BYTES"])
def test_limits_refuse_before_anything_is_inflated(monkeypatch, limit):
    monkeypatch.setattr(collections, limit, 1)
    with pytest.raises(Refused, match="limit"):
        unpack("p.zip", zipped("a/1.jpg", "b/1.jpg"))


def test_sources_with_nothing_to_enrol(tmp_path):
    (tmp_path / "notes.txt").write_text("hello")
    for source, cause in (
        (tmp_path, "holds no"),
        (tmp_path / "notes.txt", "ZIP"),
        (tmp_path / "x", "no such"),
    ):
        with pytest.raises(Refused, match=cause):
            read_collection(source)
