"""A scan as points with normals, which is all that registration needs of a mesh or a point cloud.

A normal may point in or out, so the winding of a file never matters.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from scipy.spatial import KDTree

from facelib.errors import Refused
from facelib.files.scans.scan import Scan
from facelib.geometry.mesh import unit
from facelib.geometry.similarity import Similarity

MIN_POINTS = 500
MAX_ROUGHNESS = 0.03
"""Past this, a mesh's triangles are too noisy to give normals."""
STRAY = 3.5
"""A point whose neighbours are this many times further off than usual belongs to no surface."""


@dataclass(frozen=True, eq=False)
class Cloud:
    points: np.ndarray
    normals: np.ndarray
    colours: np.ndarray | None = None
    """(n, 3) RGB bytes."""

    def __len__(self) -> int:
        return len(self.points)

    def __getitem__(self, chosen: Any) -> Self:
        colours = None if self.colours is None else self.colours[chosen]
        return type(self)(self.points[chosen], self.normals[chosen], colours)

    @cached_property
    def tree(self) -> KDTree:
        return KDTree(self.points, leafsize=24, balanced_tree=False, compact_nodes=False)

    @cached_property
    def spacing(self) -> float:
        """The side of the square of surface that each point stands for."""
        some = self.points[:: max(len(self) // 500, 1)]
        return float(np.median(self.tree.query(some, [9])[0]) * np.sqrt(np.pi / 8))

    @property
    def roughness(self) -> float:
        """One less the typical cosine between neighbouring normals."""
        step = max(len(self) // 500, 1)
        nearest = self.tree.query(self.points[::step], [6])[1][:, 0]
        return float(1 - np.median(np.abs(dot(self.normals[::step], self.normals[nearest]))))

    def moved(self, by: Similarity) -> Self:
        return replace(self, points=by(self.points), normals=self.normals @ by.rotation.T)

    def thinned(self, cell: float) -> Self:
        """One point for each cube of this side."""
        cubes = np.floor(self.points / cell).astype(np.int64) @ [1, 1 << 20, 1 << 40]
        return self[np.unique(cubes, return_index=True)[1]]

    def facing(self, outwards: np.ndarray) -> Self:
        """With every normal on the same side as its direction in `outwards`."""
        return replace(self, normals=self.normals * np.copysign(1, dot(self.normals, outwards))[:, None])

    def curvature(self, neighbours: int = 12) -> np.ndarray:
        """Mean curvature at each point, positive where the surface bulges towards its normal."""
        near = self.tree.query(self.points, neighbours, eps=0.3)[1]
        steps, theirs, own = (
            self.points[near] - self.points[:, None],
            self.normals[near],
            self.normals[:, None],
        )
        turns = theirs * np.copysign(1, dot(theirs, own))[..., None] - own
        return dot(turns, steps).sum(1) / (dot(steps, steps).sum(1) + 1e-12)


def dot(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    return np.einsum("...i,...i", first, second)


class Surface:
    """Draws clouds from a scan, as evenly as its own triangles or points allow."""

    def __init__(self, scan: Scan) -> None:
        self.scan = scan
        self.centres, self.sizes = scan.vertices, np.ones(len(scan.vertices))
        if len(scan.triangles):
            a, b, c = (scan.vertices[corner] for corner in scan.triangles.T)
            self.centres, self.crosses = (a + b + c) / 3, np.cross(b - a, c - a)
            areas = np.sqrt(dot(self.crosses, self.crosses))
            # A spike or a lid over a hole is a few huge triangles, which must not outweigh the skin.
            self.sizes = np.minimum(areas, 10 * np.percentile(areas, 97))
        if len(self.centres) < MIN_POINTS or not self.sizes.any():
            raise Refused(scan.name, f"too coarse to be a face: it needs {MIN_POINTS} points or triangles")

    def cloud(self, count: int, wanted: np.ndarray | float = 1.0) -> Cloud:
        """At most `count` points. `wanted` is the relative density at each of `centres`."""
        rng, shares = np.random.default_rng(0), np.cumsum(self.sizes * wanted)
        chosen = np.searchsorted(shares, (np.arange(count) + rng.random(count)) * shares[-1] / count)
        if not len(self.scan.triangles):
            chosen = np.unique(chosen)
            colours = None if self.scan.colours is None else self.scan.colours[chosen]
            return _from_points(self.scan.vertices[chosen], colours)
        weights = rng.exponential(size=(count, 3))
        weights /= weights.sum(1, keepdims=True)
        points = np.einsum("nc,ncd->nd", weights, self.scan.vertices[self.scan.triangles[chosen]])
        colours = self.scan.colour_at(chosen, weights) if self.scan.coloured else None
        cloud = Cloud(points, unit(self.crosses[chosen]), colours)
        return _from_points(points, colours) if cloud.roughness > MAX_ROUGHNESS else cloud


def _from_points(points: np.ndarray, colours: np.ndarray | None) -> Cloud:
    """A point's normal is the direction in which its neighbours spread least. Stray points are dropped."""
    lengths, index = KDTree(points, balanced_tree=False).query(points, range(1, min(14, len(points)) + 1))
    near = points[index]
    near -= near.mean(1, keepdims=True)
    normals = np.linalg.eigh(near.transpose(0, 2, 1) @ near)[1][..., 0]
    return Cloud(points, normals, colours)[lengths[:, -1] <= STRAY * np.percentile(lengths[:, -1], 75)]
