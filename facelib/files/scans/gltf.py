"""glTF and GLB. trimesh reads the geometry, and is shown no file name, picture or address."""

import base64
import io
import json
import struct
from typing import Any
from urllib.parse import unquote

import numpy as np

from facelib.errors import Refused
from facelib.files.scans.companions import Bundle
from facelib.files.scans.parts import Part, Picture, check_counts, colour_bytes

Json = dict[str, Any]

_COMPRESSIONS = {"draco": "Draco", "meshopt": "meshopt"}


def _split(data: bytes) -> tuple[Json, memoryview]:
    """The description of the scene, and the binary chunk that follows it in a GLB."""
    if not data.startswith(b"glTF"):
        return json.loads(data), memoryview(b"")
    (length,) = struct.unpack_from("<I", data, 12)
    return json.loads(data[20 : 20 + length]), memoryview(data)[28 + length :]


def picture_files(data: bytes) -> list[str]:
    """The pictures that the file names and does not hold. A damaged file names none."""
    try:
        uris = [image.get("uri", "data:") for image in _split(data)[0].get("images", [])]
        return [unquote(uri) for uri in uris if not uri.startswith("data:")]
    except (ValueError, TypeError, AttributeError, RecursionError, struct.error):
        return []


def read_gltf(data: bytes, bundle: Bundle) -> list[Part]:
    from trimesh.exchange.gltf import load_gltf

    tree, chunk = _split(data)
    _check(tree, bundle.name)
    buffers = [_buffer(buffer, chunk, bundle) for buffer in tree.get("buffers", [])]
    pictures = [_picture(image, tree, buffers, bundle) for image in tree.get("images", [])]
    maps = [_colour_map(material) for material in tree.get("materials", [])]
    loaded = load_gltf(
        io.BytesIO(json.dumps(_geometry_only(tree, maps)).encode()),
        resolver={str(number): buffer for number, buffer in enumerate(buffers)},  # type: ignore[arg-type]
    )
    placed = _placed(loaded)
    sizes = np.array([(len(mesh["vertices"]), len(mesh.get("faces", ()))) for mesh, _ in placed] or [(0, 0)])
    check_counts(bundle.name, points=sizes[:, 0].sum(), triangles=sizes[:, 1].sum())

    parts = []
    for mesh, matrix in placed:
        part = Part(_unpacked(mesh["vertices"], tree) @ matrix[:3, :3].T + matrix[:3, 3])
        attributes = mesh.get("vertex_attributes", {})
        if (colours := attributes.get("_COLOUR", mesh.get("vertex_colors"))) is not None:
            part.colours = _colours(colours)
        if "faces" in mesh:  # A mirrored part would otherwise be wound against the rest.
            part.triangles = mesh["faces"][:, :: -1 if np.linalg.det(matrix) < 0 else 1]
        if "_UV" in attributes:
            colour_map = maps[int(mesh["visual"].material.name)]
            texture = tree["textures"][colour_map["index"]]
            part.uv = _uv(attributes["_UV"], colour_map)[part.triangles]
            choices = [texture, *texture.get("extensions", {}).values()]
            part.pictures = [pictures[choice["source"]] for choice in choices if "source" in choice][:1]
        parts.append(part)
    return parts


def _check(tree: Json, name: str) -> None:
    if str(tree["asset"]["version"]).startswith("1"):
        raise Refused(name, "glTF 1 is not read; export it as glTF 2")
    for word, compression in _COMPRESSIONS.items():
        if any(word in extension for extension in tree.get("extensionsRequired", [])):
            raise Refused(name, f"compressed with {compression}; export it again without compression")
    for accessor in tree.get("accessors", []):
        check_counts(name, points=accessor["count"])


def _target(uri: str, bundle: Bundle) -> Picture:
    if uri.startswith("data:"):
        return base64.b64decode(uri.partition(",")[2])
    return bundle.path_of(unquote(uri))


def _buffer(buffer: Json, chunk: memoryview, bundle: Bundle) -> memoryview:
    if "uri" not in buffer:
        return chunk
    target = _target(buffer["uri"], bundle)
    if (content := bundle.read(target) if isinstance(target, str) else target) is None:
        raise Refused(bundle.name, f"its shape is in {bundle.missing[-1]!r}; add that file too")
    return memoryview(content)


def _picture(image: Json, tree: Json, buffers: list[memoryview], bundle: Bundle) -> Picture:
    if "uri" in image:
        return _target(image["uri"], bundle)
    view = tree["bufferViews"][image["bufferView"]]
    return bytes(buffers[view["buffer"]][view.get("byteOffset", 0) :][: view["byteLength"]])


def _colour_map(material: Json) -> Json:
    """The texture that holds a material's colour. Some scanning apps make it glow, to show it unlit."""
    older = material.get("extensions", {}).get("KHR_materials_pbrSpecularGlossiness", {})
    base = material.get("pbrMetallicRoughness", {}).get("baseColorTexture")
    return base or older.get("diffuseTexture") or material.get("emissiveTexture") or {}


def _geometry_only(tree: Json, maps: list[Json]) -> Json:
    """The scene with numbers for names. trimesh hands back attributes that start with "_" untouched."""
    meshes = []
    for mesh in tree.get("meshes", []):
        primitives = []
        for primitive in mesh["primitives"]:
            given = primitive["attributes"]
            colour_map = maps[primitive["material"]] if "material" in primitive else {}
            wanted = {"POSITION": "POSITION", "COLOR_0": "COLOR_0", "_COLOUR": "COLOR_0"}
            if colour_map:
                wanted["_UV"] = f"TEXCOORD_{colour_map.get('texCoord', 0)}"
            attributes = {new: given[old] for new, old in wanted.items() if old in given}
            if primitive.get("mode") not in (1, 2, 3):  # Lines are no part of a surface.
                primitives.append(primitive | {"attributes": attributes, "extensions": {}})
        meshes.append({"primitives": primitives})
    return tree | {
        "meshes": meshes,
        "nodes": [{key: node[key] for key in node if key != "camera"} for node in tree.get("nodes", [])],
        "buffers": [{"uri": str(number)} for number in range(len(tree.get("buffers", [])))],
        "materials": [{"name": str(number)} for number in range(len(maps))],
        "images": [],
    }


def _placed(loaded: Json) -> list[tuple[Json, np.ndarray]]:
    """Each mesh in the scene, with the (4, 4) matrix that puts it in its place."""
    frames, placed = {loaded["base_frame"]: np.eye(4)}, []
    for edge in loaded["graph"]:  # Parents come before their children.
        frames[edge["frame_to"]] = frames[edge["frame_from"]] @ edge["matrix"]
        if "geometry" in edge:
            placed.append((loaded["geometry"][edge["geometry"]], frames[edge["frame_to"]]))
    return placed or [(mesh, np.eye(4)) for mesh in loaded["geometry"].values()]


def _fractions(values: np.ndarray) -> np.ndarray:
    return values if values.dtype.kind == "f" else values / np.iinfo(values.dtype).max


def _unpacked(vertices: np.ndarray, tree: Json) -> np.ndarray:
    """Quantised positions are either whole numbers as they stand, or fractions of their type's range."""
    accessors = (
        tree["accessors"][p["attributes"]["POSITION"]] for m in tree["meshes"] for p in m["primitives"]
    )
    return _fractions(vertices) if next(accessors).get("normalized") else vertices


def _colours(values: np.ndarray) -> np.ndarray:
    """glTF's colours are linear. Bytes are too coarse for that, and those who write them mean sRGB."""
    from trimesh.visual.color import linear_to_srgb

    return colour_bytes(values if values.dtype == np.uint8 else linear_to_srgb(_fractions(values[:, :3])))


def _uv(values: np.ndarray, colour_map: Json) -> np.ndarray:
    transform = colour_map.get("extensions", {}).get("KHR_texture_transform", {})
    cos, sin = np.cos(transform.get("rotation", 0)), np.sin(transform.get("rotation", 0))
    uv = (_fractions(values) * transform.get("scale", 1)) @ np.array([[cos, -sin], [sin, cos]])
    return ((uv + transform.get("offset", 0)) * (1, -1) + (0, 1)).astype(np.float32)  # glTF's v runs down.
