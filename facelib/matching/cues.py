"""Cues: claims that certain places of the head appear at certain places of the picture."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numba
import numpy as np

from facelib.geometry.pose import Pose
from facelib.geometry.solver import Objective, Term, cauchy
from facelib.matching.space import ShapeSpace
from facelib.model.head import head


@dataclass(frozen=True, eq=False)
class Cues:
    name: str
    places: np.ndarray
    """(n, 3), on or near the mean head."""
    seen: np.ndarray
    """(n, 3): pixel x, pixel y and depth. Only differences of depth mean anything."""
    spread: np.ndarray
    """(n, 2), the error to expect across the picture and in depth, in millimetres."""
    weight: float = 1.0
    """Neighbouring cues err together, so each counts as only this share of an observation."""

    def __len__(self) -> int:
        return len(self.places)

    def __getitem__(self, chosen: Any) -> Self:
        return type(self)(self.name, self.places[chosen], self.seen[chosen], self.spread[chosen], self.weight)

    @cached_property
    def vertices(self) -> np.ndarray:
        return nearest_vertices(self.places)

    @cached_property
    def rough_pose(self) -> Pose:
        """The pose that the cues imply for the mean head, in closed form."""
        return Pose.aligning(self.places, self.seen, self.spread[:, 0] ** -2)

    def misfit(self, vertices: np.ndarray, pose: Pose) -> np.ndarray:
        """(n,), how many millimetres across the picture each cue lies from its place on this head."""
        points = self.places + (vertices - head().mean)[self.vertices]
        return np.linalg.norm((pose.project(points) - self.seen)[:, :2], axis=1) / pose.scale

    def objective(self, space: ShapeSpace, scale: float) -> Objective:
        """The robust distance from the cues to the model, in a picture of about `scale` pixels a mm."""
        points = space.near(self.places, self.vertices)
        # Cauchy's kernel lets go at one unit, which is to be twice the expected error.
        sharpness = (1 / (2 * scale * self.spread[:, [0, 0, 1]])).astype(np.float32)
        share = sharpness[:, 2] ** 2 / max((sharpness[:, 2] ** 2).sum(), 1e-30)

        def scaled(differences: np.ndarray) -> np.ndarray:
            differences[:, 2] -= share @ differences[:, 2]
            differences *= sharpness[..., None]
            return differences

        def terms(parameters: np.ndarray) -> list[Term]:
            projected, jacobian = points.project(parameters)
            residuals = scaled((projected - self.seen)[..., None])[..., 0]
            return [Term(self.name, residuals, lambda: scaled(jacobian()), cauchy, 4 * self.weight)]

        return terms


def nearest_vertices(places: np.ndarray) -> np.ndarray:
    """For each place (n, 3), the nearest vertex of the mean head."""
    return _nearest(np.ascontiguousarray(places, np.float32), np.ascontiguousarray(head().mean.T))


@numba.njit(cache=True, nogil=True, fastmath=True)
def _nearest(places: np.ndarray, vertices: np.ndarray) -> np.ndarray:
    nearest = np.empty(len(places), np.int64)
    for i in range(len(places)):
        x, y, z = places[i]
        best = np.int64(1) << 62
        for j in range(vertices.shape[1]):
            square = (vertices[0, j] - x) ** 2 + (vertices[1, j] - y) ** 2 + (vertices[2, j] - z) ** 2
            # With the index in the low bits a plain minimum finds it, and the loop is vectorised.
            best = min(best, np.int64(square * np.float32(256)) << 16 | j)
        nearest[i] = best & 0xFFFF
    return nearest
