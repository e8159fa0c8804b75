"""PLY: a mesh or a point cloud, as text or binary, with colours or with MeshLab's texture files."""

import io
import re
from collections.abc import Sequence

import numpy as np

from facelib.files.scans.companions import Bundle
from facelib.files.scans.parts import Part, check_counts, colour_bytes, fan

_COLOUR_NAMES = [("red", "green", "blue"), ("diffuse_red", "diffuse_green", "diffuse_blue"), ("r", "g", "b")]
_UV_NAMES = [("texture_u", "texture_v"), ("u", "v"), ("s", "t")]

Element = dict[str, np.ndarray]
"""The vertices or the faces: a column for each property."""


def _header(data: bytes) -> bytes:
    end = re.search(rb"\nend_header[ \t]*\r?\n", data[:100_000])
    return data[: end.end()] if end else b""


def texture_files(data: bytes) -> list[str]:
    return re.findall(r"(?im)^comment\s+TextureFile[ \t]+(.*\S)", _header(data).decode(errors="replace"))


def read_ply(data: bytes, bundle: Bundle) -> list[Part]:
    points, faces = _elements(data, bundle.name)
    if (vertices := _stack(points, [("x", "y", "z")])) is None:
        return []
    part = Part(vertices)
    if (colours := _stack(points, _COLOUR_NAMES)) is not None:
        part.colours = colour_bytes(colours)
    if not faces:
        return [part]

    indices, sizes = _flatten(faces["vertex_indices" if "vertex_indices" in faces else "vertex_index"])
    polygons, places = fan(sizes)
    corners = (np.cumsum(sizes) - sizes)[polygons, None] + places
    part.triangles = indices[corners]
    if part.colours is None and (colours := _stack(faces, _COLOUR_NAMES)) is not None:
        part.colours = np.zeros(vertices.shape, np.uint8)
        part.colours[part.triangles] = colour_bytes(colours)[polygons, None]
    if "texcoord" in faces and len(uv := _flatten(faces["texcoord"])[0]) == 2 * len(indices):
        part.uv = uv.reshape(-1, 2)[corners]
    elif (uv_of_points := _stack(points, _UV_NAMES)) is not None:
        part.uv = uv_of_points[part.triangles]
    part.pictures = [bundle.path_of(name) for name in texture_files(data)]
    if "texnumber" in faces:
        part.picture_of = faces["texnumber"].ravel()[polygons]
    return [part]


def _elements(data: bytes, name: str) -> tuple[Element, Element]:
    """The vertices and the faces. trimesh's own mesh would lose the texture coordinates of corners."""
    from trimesh.exchange.ply import load_ply

    header = _header(data)
    counts = {kind.decode(): int(n) for kind, n in re.findall(rb"\nelement\s+(\w+)\s+(\d+)", header)}
    check_counts(name, points=counts["vertex"], triangles=counts.get("face", 0))
    plain = re.sub(rb"(?m)^(comment.*|obj_info.*|\s*)\n", b"", header)
    loaded = load_ply(io.BytesIO(plain + data[len(header) :]), fix_texture=False, skip_materials=True)
    elements: list[Element] = [{}, {}]
    for element, kind in zip(elements, ("vertex", "face")):
        if counts.get(kind):
            raw = loaded["metadata"]["_ply_raw"][kind]
            element.update({column: raw["data"][column] for column in raw["properties"]})
            if any(len(column) != counts[kind] for column in element.values()):
                raise ValueError("cut short")
    return elements[0], elements[1]


def _stack(element: Element, spellings: Sequence[tuple[str, ...]]) -> np.ndarray | None:
    for names in spellings:
        if all(name in element for name in names):
            return np.column_stack([element[name] for name in names])
    return None


def _flatten(lists: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The items of a list property, one list after another, and the size of each list."""
    if lists.dtype == object:
        return np.concatenate(list(lists)), np.array([len(each) for each in lists])
    lists = lists["f1"] if lists.dtype.names else lists
    return lists.ravel(), np.full(len(lists), lists.shape[1])
