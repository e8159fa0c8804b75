import subprocess
import sys
from functools import partial

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from facelib.errors import Refused
from facelib.files.photos import encode_picture
from facelib.files.scans import MESH_SUFFIXES, decode_scan, encode_mesh, parts, read_scan, reading, texture
from tests.files import scan_files as files
from tests.files.scan_files import COLOURS, COMPANIONS, POINTS, TRIANGLES, lines

EVERY_FILE = files.TEXTURED | files.PAINTED | files.CLOUDS
NORMALS = np.tile([(0.6, 0, 0.8), (0, 0.8, 0.6)], (8, 1))
TABLE = np.hstack([POINTS, COLOURS])


def decode(data, name, companions=COMPANIONS):
    return decode_scan(data, name, {path: partial(bytes, content) for path, content in companions.items()})


def check(scan, *, coloured=True):
    assert scan.vertices.dtype == np.float64 and scan.triangles.dtype == np.int32
    assert len(scan.vertices) == len(POINTS)
    assert np.allclose(scan.vertices[scan.triangles], POINTS[TRIANGLES])
    assert scan.coloured == coloured
    if coloured:
        weights = np.random.default_rng(0).dirichlet((1, 1, 1), len(TRIANGLES))
        truth = files.colour(np.einsum("nc,ncd->nd", weights, POINTS[TRIANGLES]))
        assert np.allclose(scan.colour_at(np.arange(len(TRIANGLES)), weights), truth, atol=1)
        assert np.allclose(scan.colours, files.colour(scan.vertices), atol=1)


@pytest.mark.parametrize("name", files.TEXTURED | files.PAINTED)
def test_meshes_keep_their_shape_and_colour(name):
    scan = decode(EVERY_FILE[name], name)
    check(scan, coloured=name != "painted.stl")
    assert (scan.name, scan.missing, bool(scan.texture)) == (name, (), name in files.TEXTURED)


@pytest.mark.parametrize("name", files.CLOUDS)
def test_clouds_keep_their_shape_and_colour(name):
    scan = decode(files.CLOUDS[name], name)
    assert np.allclose(scan.vertices, POINTS) and scan.triangles.shape == (0, 3)
    assert (scan.colours == COLOURS).all()


@pytest.mark.parametrize(
    ("data", "coloured"),
    [
        (b"\xef\xbb\xbf" + lines(POINTS, between=", ").replace(b"\n", b"\r\n"), False),
        (lines(np.hstack([POINTS, NORMALS]), between="\t"), False),
        (lines(np.hstack([POINTS, COLOURS / 255, NORMALS])), True),
        (lines(np.column_stack([TABLE, np.full(16, 255)])), True),
        (b"16\n" + lines(np.column_stack([POINTS, np.arange(16) * 7, COLOURS])), True),
        (b"A face\n\n//X;Y;Z;R;G;B\n" + lines(TABLE, between=";").replace(b".", b","), True),
        (b"blue,green,red,z (mm),y (mm),x (mm)\n" + lines(TABLE[:, ::-1], between=","), True),
        (lines(np.column_stack([np.arange(16), POINTS])), False),
        (lines(POINTS) + b"nan nan nan\n1 inf 2\n3.4e38 0 0\n\n# end", False),
    ],
)
def test_tables_however_they_were_saved(data, coloured):
    scan = decode(data, "cloud.txt")
    assert np.allclose(scan.vertices, POINTS)
    assert (scan.colours == COLOURS).all() if coloured else not scan.coloured


@pytest.mark.parametrize(
    "data",
    [
        files.obj("{0}/{0}/1"),
        files.obj(faces=files.QUADS - 16) + lines(POINTS, "v ") + b"vt 0 0\n",
        files.obj(faces=[*(TRIANGLES[:2] + 1), *(files.QUADS[1:] + 1)]),
        files.obj().replace(b"\nv ", b" # note\r\n  v\t").replace(b"f 1/1", b"f \\\n1/1").strip(),
        files.obj().replace(b"usemtl skin\n", b""),
    ],
)
def test_obj_however_it_was_written(data):
    check(decode(data, "head.obj"))


def test_each_material_keeps_its_own_picture():
    data = files.obj().replace(b"f 11/11", b"usemtl eye white\nf 11/11")
    mtl = files.MTL + b"newmtl eye white\nmap_Kd -s 1 1 1 -clamp on an eye.png\n"
    white = encode_picture(np.full((1, 1, 3), 255, np.uint8))
    scan = decode(data, "head.obj", COMPANIONS | {"head.mtl": mtl, "an eye.png": white})
    is_white = (scan.colour_at(np.arange(18), np.full((18, 3), 1 / 3)) == 255).all(axis=1)
    assert np.flatnonzero(is_white).tolist() == [16, 17] and len(scan.vertices) == 16


@pytest.mark.parametrize(
    ("name", "companions", "missing"),
    [
        ("head.obj", {}, "head.mtl"),
        ("head.obj", {"head.mtl": files.MTL}, "skin.png"),
        ("head.obj", COMPANIONS | {"skin.png": files.PICTURE[:60]}, "skin.png"),
        ("head.gltf", {}, "skin.png"),
        ("text.ply", {}, "skin.png"),
    ],
)
def test_what_is_missing_is_named(name, companions, missing):
    scan = decode(EVERY_FILE[name], name, companions)
    check(scan, coloured=False)
    assert scan.missing == (missing,) and missing in scan.notes[0]
    assert scan.digest != decode(EVERY_FILE[name], name).digest


def test_a_picture_can_be_supplied_under_its_bare_name():
    data = files.zipped({"a/head.obj": files.obj(), "a/head.mtl": b"newmtl skin\nmap_Kd C:\\My\\SKIN.PNG"})
    assert decode(data, "head.zip", {}).missing == ("SKIN.PNG",)
    assert decode(data, "head.zip").digest == decode(files.obj(), "head.obj").digest


@pytest.mark.parametrize("reference", ["../skin.png", "{}/skin.png", "file://{}/skin.png", "link.png"])
def test_a_scan_reaches_nothing_outside_its_folder(tmp_path, reference):
    (folder := tmp_path / "scan").mkdir()
    (tmp_path / "skin.png").write_bytes(files.PICTURE)
    (folder / "link.png").symlink_to(tmp_path / "skin.png")
    (folder / "head.obj").write_bytes(files.obj())
    (folder / "head.mtl").write_text(f"newmtl skin\nmap_Kd {reference.format(tmp_path)}")
    (folder / "head.gltf").write_bytes(files.gltf(images=[{"uri": reference.format(tmp_path)}]))
    for name in "head.obj", "head.gltf":
        assert (scan := read_scan(folder / name)).missing and not scan.coloured


def test_a_scan_on_disk_finds_files_below_it(tmp_path, monkeypatch):
    (tmp_path / "maps").mkdir()
    for path, content in {
        "a.OBJ": files.obj(),
        "head.mtl": files.MTL,
        "maps/Skin.png": files.PICTURE,
    }.items():
        (tmp_path / path).write_bytes(content)
    monkeypatch.chdir(tmp_path)
    for path in "a.OBJ", tmp_path / "a.OBJ", "maps/../a.OBJ", f"../{tmp_path.name}/a.OBJ":
        check(scan := read_scan(path))
    assert read_scan(scan) is scan


def test_points_that_are_not_finite_go_with_their_triangles():
    scan = decode(files.obj().replace(b"v 8 8", b"v nan 8"), "head.obj")
    assert np.allclose(scan.vertices[scan.triangles], POINTS[TRIANGLES[2:]]) and "finite" in scan.notes[0]
    assert np.allclose(scan.colours, files.colour(scan.vertices), atol=1)


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.ply", b"", "empty"),
        ("a.fbx", b"Kaydara", "not a scan"),
        ("a.txt", b"Dear diary", "not a point cloud"),
        ("a.csv", lines(POINTS) + b"1 two 3\n", "'two'"),
        ("a.csv", lines(POINTS) + b"1 2 3 4\n", "line 17"),
        ("a.obj", files.PICTURE, "no points"),
        ("a.obj", files.obj() + b"f 1 2 99\n", "not in the file"),
        ("a.ply", files.meshlab_ply().rpartition(b"\n3 ")[0], "cut short"),
        ("a.ply", files.meshlab_ply("<").replace(b"face 18", b"face 999999999"), "limit"),
        ("a.stl", files.PAINTED["painted.stl"][:-9], "cut short"),
        ("a.gltf", files.gltf(extensionsRequired=["KHR_draco_mesh_compression"]), "Draco"),
        ("a.gltf", files.gltf(buffers=[{"uri": "shape.bin"}]), "shape.bin"),
        ("a.zip", files.zipped({"notes.txt": "hello"}), "no scan"),
        ("a.zip", files.zipped(files.PAINTED), "several scans"),
        ("a.zip", files.zipped({"b.off": "OFF"}), "b.off"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals_say_why(name, data, cause):
    with pytest.raises(Refused, match=f"^{name}: .*{cause}"):
        decode(data, name)


@pytest.mark.parametrize(
    ("module", "limit", "names"),
    [
        (reading, "MAX_FILE_BYTES", EVERY_FILE),
        (parts, "MAX_POINTS", EVERY_FILE),
        (parts, "MAX_TRIANGLES", files.TEXTURED | files.PAINTED),
        (texture, "MAX_PIXELS", files.TEXTURED),
        (texture, "MAX_TOTAL_PIXELS", files.TEXTURED),
    ],
)
def test_limits(monkeypatch, module, limit, names):
    monkeypatch.setattr(module, limit, 10)
    for name in names:
        with pytest.raises(Refused, match="limit"):
            decode(EVERY_FILE[name], name)


@pytest.mark.parametrize("suffix", MESH_SUFFIXES)
def test_a_mesh_far_from_the_origin_keeps_its_detail(suffix):
    far = POINTS / 1000 + (512_345.678, 5_412_345.678, 300)
    scan = decode(encode_mesh(far, TRIANGLES, suffix), f"far{suffix}")
    assert np.abs(scan.vertices[scan.triangles] - far[TRIANGLES]).max() < 1e-7


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", EVERY_FILE)
@settings(max_examples=30, derandomize=True, deadline=None, database=None)
@given(st.floats(0, 1), st.integers(0, 9) | st.just(10**6), st.binary(max_size=6) | st.just(b"-999999999"))
def test_damage_gives_a_sound_scan_or_one_line(name, place, cut, patch):
    data = EVERY_FILE[name]
    start = int(place * len(data))
    try:
        scan = decode(data[:start] + patch + data[start + cut :], name)
    except Refused as refusal:
        assert refusal.name == name and len(str(refusal).splitlines()) == 1
    else:
        assert np.isfinite(scan.vertices[scan.triangles]).all() and scan.digest
        assert not scan.coloured or scan.colours.shape == scan.vertices.shape


def test_a_fresh_process_reads_many_formats_at_once():
    code = (
        "from concurrent.futures import ThreadPoolExecutor; from facelib.files.samples import SAMPLES;"
        "from facelib.files.scans import read_scan;"
        "assert list(ThreadPoolExecutor(8).map(read_scan, SAMPLES.glob('scans/*/*')))"
    )
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_importing_loads_no_parser():
    code = (
        "import sys, facelib.files.scans; sys.exit(bool({'trimesh', 'pandas', 'pypcd4'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
