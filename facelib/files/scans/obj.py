"""Wavefront OBJ, and the MTL files that name its pictures.

trimesh reads OBJ a line at a time, which is too slow and takes too much memory for a large scan.
"""

import codecs
import re

import numpy as np

from facelib.files.scans.companions import Bundle
from facelib.files.scans.lines import Rows, line_starts, without_comments, words_per_line
from facelib.files.scans.parts import Part, Picture, check_counts, colour_bytes, fan

_MAP_OPTIONS = r"(?:-(?:imfchan|type)\s+\w+\s+|-\w+(?:\s+(?:on|off|[-+.\de]+)(?=\s))+\s+)*"


class _Statements:
    """The lines of an OBJ file, picked out by their first word."""

    def __init__(self, data: bytes) -> None:
        data = data.removeprefix(codecs.BOM_UTF8).replace(b"\\\r\n", b" ").replace(b"\\\n", b" ")
        self.data = re.sub(rb"\n[ \t]+", b"\n", data.lstrip())
        self.bytes = np.frombuffer(self.data, np.uint8)
        self.starts = line_starts(self.data)
        self.lengths = np.diff(self.starts, append=len(self.data))

    def lines(self, word: bytes) -> np.ndarray:
        """The numbers of the lines that start with `word`."""
        lines = np.flatnonzero(self.lengths > len(word))
        for place, letter in enumerate(word):
            lines = lines[self.bytes[self.starts[lines] + place] == letter]
        return lines[self.bytes[self.starts[lines] + len(word)] <= ord(" ")]

    def text(self, word: bytes) -> bytes:
        """What follows `word` on each of its lines."""
        lines = self.lines(word)
        runs = np.column_stack([np.zeros_like(self.lengths), self.lengths])
        runs[lines] += len(word), -len(word)
        keep = np.zeros(runs.shape, bool)
        keep[lines, 1] = True
        return self.bytes[np.repeat(keep.ravel(), runs.ravel())].tobytes()

    def names(self, word: bytes) -> list[str]:
        return [line.strip() for line in self.text(word).decode(errors="replace").split("\n")]

    def places(self, indices: np.ndarray, word: bytes, lines: np.ndarray) -> np.ndarray:
        """OBJ counts from 1, or backwards from the line (`lines`, one for each row) that it is on."""
        return indices + np.where(indices < 0, np.searchsorted(self.lines(word), lines)[:, None], -1)


def read_obj(data: bytes, bundle: Bundle) -> list[Part]:
    file = _Statements(data)
    face_lines = file.lines(b"f")
    check_counts(bundle.name, points=len(file.lines(b"v")), triangles=len(face_lines))
    points = Rows.parse(without_comments(file.text(b"v")))
    part = Part(points.columns(0, 3), colours=colour_bytes(points.columns(3, 3)) if points.reach(6) else None)

    # A corner is "point", "point/uv", "point/uv/normal" or "point//normal".
    text = without_comments(file.text(b"f")).replace(b"//", b"/0/")
    sizes = words_per_line(text)[: len(face_lines)]
    face_lines, sizes = face_lines[sizes > 0], sizes[sizes > 0]
    check_counts(bundle.name, triangles=int((sizes - 2).sum()))
    text = text.replace(b"/", b" ")
    faces = Rows.parse(text, np.int64)
    del text
    if (faces.sizes % sizes).any():
        raise ValueError("the corners of a face are not alike")
    polygons, places = fan(sizes)
    stride, lines = (faces.sizes // sizes)[polygons, None], face_lines[polygons]
    corners = faces.starts[polygons, None] + places * stride
    part.triangles = file.places(faces.values[corners], b"v", lines)

    if len(uv := Rows.parse(without_comments(file.text(b"vt")))):
        indices = np.where(stride > 1, faces.values[corners + (stride > 1)], 0)
        indices = file.places(indices, b"vt", lines)
        mapped = ((indices >= 0) & (indices < len(uv))).all(axis=1)
        part.uv = uv.columns(0, 2).astype(np.float32).take(indices, axis=0, mode="clip")
        part.pictures, picture_of = _pictures(file, lines, bundle)
        part.picture_of = np.where(mapped, picture_of, -1)
    return [part]


def _pictures(file: _Statements, lines: np.ndarray, bundle: Bundle) -> tuple[list[Picture], np.ndarray]:
    """The pictures of the file's materials, and the one in use on each of `lines`, or -1."""
    maps: dict[str, str] = {}
    for names in dict.fromkeys(filter(None, file.names(b"mtllib"))):
        # One name may hold spaces, and spaces may part several names.
        for name in re.split(r"(?<=\.mtl)\s+", names, flags=re.IGNORECASE):
            path = bundle.path_of(name)
            for material, kind, picture in texture_maps(bundle.read(path) or b""):
                if kind == "map_kd":
                    maps[material] = bundle.path_of(picture, bundle.find(path) or path)
    numbers = {material: number for number, material in enumerate(maps)}
    switches = file.lines(b"usemtl")
    at_first = 0 if len(maps) == 1 and not len(switches) else -1
    in_use = np.array([at_first] + [numbers.get(material, -1) for material in file.names(b"usemtl")])
    return list(maps.values()), in_use[np.searchsorted(switches, lines)]


def texture_maps(mtl: bytes) -> list[tuple[str, str, str]]:
    """Each picture that an MTL file names, as (material, kind of map, file name)."""
    material, maps = "", []
    for line in mtl.decode("utf-8-sig", errors="replace").splitlines():
        word, rest = [*line.strip().split(maxsplit=1), "", ""][:2]
        if (word := word.lower()) == "newmtl":
            material = rest
        elif rest and word.startswith(("map_", "bump", "norm", "disp", "decal", "refl")):
            maps.append((material, word, re.sub(f"^{_MAP_OPTIONS}", "", rest)))
    return maps
