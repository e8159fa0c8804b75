"""Lee and Ranganath's three sub-models (§2.1). All are pinned to the dense head, so they deform as one."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from facelib.geometry.mesh import Anchors, Mesh, unique_edges
from facelib.model.atlas import anchors_at
from facelib.model.head import head, stored, stored_group


@cache
def edge_model() -> dict[str, Anchors]:
    """Curves along the brows, eyes, nose, mouth and ears, each as evenly spaced points.

    The paper also fixes the outline of the face here. An outline slides over the skin as the head
    turns, so ours is found for each pose by `outline`.
    """
    return {name: anchors_at(uv) for name, uv in stored_group("edge").items()}


@cache
def colour_model() -> dict[str, Anchors]:
    """Points that should be "dark" (brows, irises, nostrils), "bright" (whites of the eyes) or "lip"."""
    return {name: anchors_at(uv) for name, uv in stored_group("region").items()}


@cache
def _mesh_edges() -> np.ndarray:
    return unique_edges(head().triangles)[0]


def outline(normals: np.ndarray, towards_camera: np.ndarray) -> Anchors:
    """Points where the surface, with these vertex normals, turns away from the camera. Some are hidden."""
    edges = _mesh_edges()
    facing = (normals @ towards_camera)[edges]
    crossing = facing[:, 0] * facing[:, 1] < 0
    edges, facing = edges[crossing], np.abs(facing[crossing])
    weights = np.c_[facing[:, ::-1] / facing.sum(1, keepdims=True), np.zeros(len(edges))]
    return Anchors(edges[:, [0, 1, 1]], weights)


@dataclass(frozen=True, eq=False)
class WireFrame:
    """The paper's coarse face: 59 vertices and 100 triangles, sharing the dense head's atlas."""

    points: Anchors
    triangles: np.ndarray
    uv: np.ndarray

    def mesh(self, vertices: np.ndarray) -> Mesh:
        """The wire frame on a dense head with these vertices."""
        return Mesh(self.points.on(vertices), self.triangles, self.uv)


@cache
def wire_frame() -> WireFrame:
    uv, triangles = stored("wire_uv"), stored("wire_triangles")
    return WireFrame(anchors_at(uv), triangles, uv[triangles])
