"""From a mesh to the content of a file."""

import io

import numpy as np

from facelib.errors import FacelibError

MESH_SUFFIXES = (".ply", ".obj", ".stl", ".off", ".glb")


def encode_mesh(
    vertices: np.ndarray, triangles: np.ndarray, suffix: str, colours: np.ndarray | None = None
) -> bytes:
    """A file of the kind that `suffix` names. `colours` are (v, 3) RGB bytes, which STL cannot hold.

    A mesh far from the origin keeps its detail, which single precision would round away.
    """
    kind = suffix.lower()
    if kind not in MESH_SUFFIXES:
        raise FacelibError(f"a mesh cannot be saved as {suffix!r}; use one of {', '.join(MESH_SUFFIXES)}")
    vertices = np.asarray(vertices, np.float64)
    painted = vertices if colours is None else np.hstack([vertices, colours])
    if kind == ".ply":
        return _ply(painted, triangles)
    if kind == ".obj":
        painted = painted / np.array([1, 1, 1, 255, 255, 255])[: painted.shape[1]]
        return _lines("v ", painted) + _lines("f ", triangles + 1)
    if kind == ".off":
        header = f"{'' if colours is None else 'C'}OFF\n{len(vertices)} {len(triangles)} 0\n"
        return (
            header.encode() + _lines("", painted, "" if colours is None else " 255") + _lines("3 ", triangles)
        )
    return _stl(vertices, triangles) if kind == ".stl" else _glb(vertices, triangles, colours)


def _lines(before: str, rows: np.ndarray, after: str = "") -> bytes:
    buffer = io.BytesIO()
    np.savetxt(buffer, rows, before + " ".join(["%.15g"] * rows.shape[1]) + after)
    return buffer.getvalue()


def _fits_single(vertices: np.ndarray) -> bool:
    """Whether single precision, which more programs read, holds the mesh to a millionth of its size."""
    return bool(np.abs(vertices - vertices.astype(np.float32)).max() <= 1e-6 * np.ptp(vertices, axis=0).max())


def _ply(painted: np.ndarray, triangles: np.ndarray) -> bytes:
    """trimesh writes only single precision."""
    position = "float" if _fits_single(painted[:, :3]) else "double"
    columns = [(axis, position) for axis in "xyz"] + [(name, "uchar") for name in ("red", "green", "blue")]
    columns = columns[: painted.shape[1]]
    header = ["ply", "format binary_little_endian 1.0", f"element vertex {len(painted)}"]
    header += [f"property {kind} {name}" for name, kind in columns]
    header += [f"element face {len(triangles)}", "property list uchar int vertex_indices", "end_header", ""]
    types = {"float": "<f4", "double": "<f8", "uchar": "u1"}
    points = np.rec.fromarrays(list(painted.T), [(name, types[kind]) for name, kind in columns])
    faces = np.rec.fromarrays([np.full(len(triangles), 3), *triangles.T], "u1,<i4,<i4,<i4")
    return "\n".join(header).encode() + points.tobytes() + faces.tobytes()


def _stl(vertices: np.ndarray, triangles: np.ndarray) -> bytes:
    from trimesh import Trimesh
    from trimesh.exchange.stl import export_stl, export_stl_ascii

    mesh = Trimesh(vertices, triangles, process=False)
    return export_stl(mesh) if _fits_single(vertices) else export_stl_ascii(mesh).encode()


def _glb(vertices: np.ndarray, triangles: np.ndarray, colours: np.ndarray | None) -> bytes:
    """Points are single precision in glTF, but the translation of their node is double."""
    from trimesh import Scene, Trimesh
    from trimesh.exchange.gltf import export_glb
    from trimesh.transformations import translation_matrix

    centre = np.zeros(3) if _fits_single(vertices) else vertices.mean(axis=0)
    scene = Scene()
    mesh = Trimesh(vertices - centre, triangles, vertex_colors=colours, process=False)
    scene.add_geometry(mesh, transform=translation_matrix(centre))
    return export_glb(scene)
