"""Triangle meshes, and points that are pinned to them."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np

from facelib.compiled import compiled


@dataclass(frozen=True, eq=False)
class Mesh:
    """A surface. Texture coordinates belong to triangle corners, so a seam never splits it."""

    vertices: np.ndarray
    """(v, 3)"""
    triangles: np.ndarray
    """(t, 3) indices into `vertices`, anticlockwise seen from outside."""
    uv: np.ndarray
    """(t, 3, 2) in 0..1, with u to the right of the texture and v down it."""

    @cached_property
    def normals(self) -> np.ndarray:
        return vertex_normals(self.vertices, self.triangles)


@dataclass(frozen=True, eq=False)
class Anchors:
    """Points on a mesh, each a blend of one triangle's corners. They follow it as it deforms."""

    corners: np.ndarray
    """(n, 3) vertex indices."""
    weights: np.ndarray
    """(n, 3) barycentric weights."""

    @classmethod
    def at_vertices(cls, vertices: np.ndarray) -> Self:
        weights = np.tile(np.array([1, 0, 0], np.float32), (len(vertices), 1))
        return cls(np.repeat(vertices[:, None], 3, axis=1).astype(np.int32), weights)

    @classmethod
    def join(cls, *parts: "Anchors") -> Self:
        return cls(np.vstack([part.corners for part in parts]), np.vstack([part.weights for part in parts]))

    def __len__(self) -> int:
        return len(self.corners)

    def __getitem__(self, chosen: Any) -> Self:
        return type(self)(self.corners[chosen], self.weights[chosen])

    def on(self, values: np.ndarray) -> np.ndarray:
        """Any per-vertex quantity (v, ...) at these points: (n, ...), as float32."""
        flat = np.ascontiguousarray(values.reshape(len(values), -1), np.float32)
        corners = np.ascontiguousarray(self.corners, np.int32)
        blended = _blend(flat, corners, np.ascontiguousarray(self.weights, np.float32))
        return blended.reshape(len(self), *values.shape[1:])


@compiled
def _blend(values: np.ndarray, corners: np.ndarray, weights: np.ndarray) -> np.ndarray:
    blended = np.empty((len(corners), values.shape[1]), np.float32)
    for i in range(len(corners)):
        a, b, c = corners[i, 0], corners[i, 1], corners[i, 2]
        wa, wb, wc = weights[i, 0], weights[i, 1], weights[i, 2]
        for j in range(values.shape[1]):
            blended[i, j] = wa * values[a, j] + wb * values[b, j] + wc * values[c, j]
    return blended


def unit(vectors: np.ndarray) -> np.ndarray:
    """Vectors (..., d) scaled to length 1. Zero stays zero."""
    return vectors / np.sqrt(np.einsum("...i,...i", vectors, vectors) + 1e-24)[..., None]


def vertex_normals(vertices: np.ndarray, triangles: np.ndarray) -> np.ndarray:
    """(v, 3) unit normals: the mean of the triangles round each vertex, weighted by their areas."""
    return unit(_summed_normals(np.asarray(vertices, np.float64), np.asarray(triangles, np.int32)))


@compiled
def _summed_normals(vertices: np.ndarray, triangles: np.ndarray) -> np.ndarray:
    sums = np.zeros(vertices.shape)
    for t in range(len(triangles)):
        a, b, c = triangles[t, 0], triangles[t, 1], triangles[t, 2]
        for axis in range(3):
            i, j = (axis + 1) % 3, (axis + 2) % 3
            area = (vertices[b, i] - vertices[a, i]) * (vertices[c, j] - vertices[a, j])
            area -= (vertices[b, j] - vertices[a, j]) * (vertices[c, i] - vertices[a, i])
            sums[a, axis] += area
            sums[b, axis] += area
            sums[c, axis] += area
    return sums


def unique_edges(faces: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each edge (e, 2) of some polygons once, and how many share it. A count of 1 marks a border."""
    pairs = np.sort(np.stack([faces, np.roll(faces, -1, axis=1)], axis=-1).reshape(-1, 2), axis=1)
    base = int(faces.max()) + 1
    keys, counts = np.unique(pairs[:, 0].astype(np.int64) * base + pairs[:, 1], return_counts=True)
    return np.stack(np.divmod(keys, base), axis=1), counts
