"""Cues: claims that certain places of the head appear at certain places of the picture."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np

from facelib.geometry.pose import Pose
from facelib.geometry.solver import Objective, Term, cauchy
from facelib.landmarks.face_mesh import places_of
from facelib.matching.space import ShapeSpace
from facelib.model.head import head
from facelib.model.nearest import nearest_vertices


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


def mesh_cues(points: np.ndarray) -> Cues:
    """Face Mesh's points as cues."""
    places, spread = places_of(points)
    return Cues("landmarks", places, points, spread, weight=0.1)
