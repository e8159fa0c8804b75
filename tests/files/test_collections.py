import io
import zipfile
from functools import partial

import numpy as np
import pytest

from facelib.errors import Refused
from facelib.files import archives
from facelib.files.collections import Entry, label, read_collection, unpack
from facelib.files.photos import encode_picture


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
    monkeypatch.setattr(archives, limit, 1)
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


OBJ = b"mtllib head.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl skin\nf 1/1 2/1 3/1\n"
MTL = b"newmtl skin\nmap_Kd C:\\export\\Skin.png\nmap_Bump -bm 0.5 bumps.png\n"
CLOUD = "".join(f"{n % 30} {n // 30} 0.5\n" for n in range(900)).encode()


def picture(grey):
    return encode_picture(np.full((40, 40, 3), grey, np.uint8))


def labelled(files):
    return {entry.path: entry for entry in label(Entry(path, partial(bytes, files[path])) for path in files)}


def test_scans_find_their_own_textures_which_are_not_photos():
    files = {
        "Ash/front.png": picture(0),
        "Oak/skin.png": picture(0),
        "Elm/head.obj": OBJ,
        "Elm/head.mtl": MTL,
    }
    for person, grey in ("Ash", 50), ("Yew", 200):
        files |= {f"{person}/3d/head.obj": OBJ, f"{person}/3d/head.mtl": MTL}
        files |= {f"{person}/maps/skin.png": picture(grey), f"{person}/3d/bumps.png": picture(1)}
    entries = labelled(files)
    assert [path for path in entries if not entries[path].is_scan] == ["Ash/front.png", "Oak/skin.png"]
    scans = {entry.person: entry.scan() for entry in entries.values() if entry.is_scan}
    assert (scans["Ash"].colours == 50).all() and (scans["Yew"].colours == 200).all()
    assert scans["Elm"].missing == ("Skin.png",)


def test_textures_of_ply_and_gltf_are_not_photos():
    files = {"Ash/a.ply": b"ply\ncomment TextureFile a.png\nend_header\n", "Ash/a.png": b""}
    files |= {"Yew/b.gltf": b'{"images": [{"uri": "../maps/b%201.png"}]}', "maps/b 1.png": b""}
    assert list(labelled(files | {"Yew/c.glb": b"glTF"})) == ["Ash/a.ply", "Yew/b.gltf", "Yew/c.glb"]


def test_text_is_a_scan_only_if_it_is_a_long_table_of_numbers():
    files = {"Ash/points.txt": CLOUD, "Ash/notes.txt": b"Scanned in 2026\n" * 900, "Ash/empty.csv": b""}
    files |= {"Yew/landmarks.csv": b"1,2,3\n" * 68, "Yew/log.csv": b"a.jpg,1,2,3\n" * 900, "Yew/1.jpg": b""}
    entries = labelled(files)
    assert list(entries) == ["Ash/points.txt", "Yew/1.jpg"]
    assert len(entries["Ash/points.txt"].scan().vertices) == 900


def test_a_zip_in_a_folder_may_hold_a_scan(tmp_path):
    (tmp_path / "Ash").mkdir()
    (tmp_path / "Ash/letters.zip").write_bytes(zipped("letter.txt"))
    with zipfile.ZipFile(tmp_path / "Ash/export.zip", "w") as archive:
        for path, content in {"x/head.obj": OBJ, "x/head.mtl": MTL, "x/skin.png": picture(9)}.items():
            archive.writestr(path, content)
    entry, letters = read_collection(tmp_path)
    assert letters.problem
    assert entry.person == "Ash" and entry.is_scan and (entry.scan().colours == 9).all()
