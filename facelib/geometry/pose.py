"""Where a head is and which way it looks (Lee and Ranganath, eq. 5 to 7)."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

FLIP_Y = np.array([1.0, -1.0, 1.0])
"""The model's y points up and a picture's points down."""
_CROSS = np.cross(np.eye(3), np.eye(3)[:, None]).swapaxes(1, 2)
"""Times an axis, it gives axis × x, axis × y and axis × z."""


def _turn(axis: int, degrees: float) -> np.ndarray:
    matrix, i, j = np.eye(3), (axis + 1) % 3, (axis + 2) % 3
    matrix[i, i] = matrix[j, j] = math.cos(math.radians(degrees))
    matrix[j, i] = math.sin(math.radians(degrees))
    matrix[i, j] = -matrix[j, i]
    return matrix


@dataclass(frozen=True)
class Pose:
    """An orthographic view of the head.

    Positive `slant` turns the nose to the picture's left, positive `tilt` nods down and positive
    `roll` is anticlockwise, all in degrees. `scale` is pixels per millimetre, and (`x`, `y`) is the
    pixel on which the model's origin falls.
    """

    slant: float = 0.0
    tilt: float = 0.0
    roll: float = 0.0
    scale: float = 1.0
    x: float = 0.0
    y: float = 0.0

    @classmethod
    def from_rotation(cls, rotation: np.ndarray, scale: float = 1, x: float = 0, y: float = 0) -> Self:
        slant = np.arctan2(rotation[2, 0], rotation[2, 2])
        tilt = np.arcsin(np.clip(rotation[2, 1], -1, 1))
        roll = np.arctan2(-rotation[0, 1], rotation[1, 1])
        return cls(*map(float, (*np.degrees([slant, tilt, roll]), scale, x, y)))

    @classmethod
    def from_vector(cls, vector: np.ndarray) -> Self:
        slant, tilt, roll, log_scale, x, y = map(float, vector[:6])
        return cls(slant, tilt, roll, float(np.exp(log_scale)), x, y)

    @classmethod
    def aligning(cls, points: np.ndarray, seen: np.ndarray, weights: np.ndarray | None = None) -> Self:
        """The pose that best projects model `points` (n, 3) onto `seen` (n, 3): x, y and depth in pixels."""
        rotation, scale, shift = procrustes(points, seen * FLIP_Y, weights)
        return cls.from_rotation(rotation, scale, shift[0], -shift[1])

    @property
    def vector(self) -> np.ndarray:
        """The six numbers that the solver moves. The scale is a logarithm, so it stays positive."""
        return np.array([self.slant, self.tilt, self.roll, np.log(self.scale), self.x, self.y])

    @cached_property
    def rotation(self) -> np.ndarray:
        """(3, 3), from model space to the camera's: slant first, then tilt, then roll."""
        return _turn(2, self.roll) @ _turn(0, self.tilt) @ _turn(1, -self.slant)

    @cached_property
    def matrix(self) -> np.ndarray:
        """(3, 3), from millimetres in model space to x, y and depth in pixels, without the shift."""
        return self.scale * FLIP_Y[:, None] * self.rotation

    @property
    def towards_camera(self) -> np.ndarray:
        """The unit vector in model space that points at the camera."""
        return self.rotation[2]

    def project(self, points: np.ndarray) -> np.ndarray:
        """Model points (..., 3) as pixel x, pixel y and depth. Nearer points have more depth."""
        return points @ self.matrix.T + (self.x, self.y, 0)

    def jacobian(self, points: np.ndarray) -> np.ndarray:
        """(n, 3, 6): how `project(points)` changes with each entry of `vector`."""
        # A small turn about an axis moves a point by axis × point. These are the axes in model space.
        axes = np.radians(np.array([[0, -1, 0], _turn(1, -self.slant)[0], self.towards_camera]))
        motions = np.zeros((3, 3, 6))
        motions[..., :3] = self.matrix @ (_CROSS @ axes.T)
        motions[..., 3] = self.matrix.T
        jacobian = (points @ motions.reshape(3, 18)).reshape(-1, 3, 6)
        jacobian[:, 0, 4] = jacobian[:, 1, 5] = 1
        return jacobian

    def resized(self, factor: float, corner: tuple[float, float] = (0, 0)) -> Self:
        """The same view once the picture is cut at the pixel `corner` and enlarged by `factor`."""
        x, y = ((centre - edge + 0.5) * factor - 0.5 for centre, edge in zip((self.x, self.y), corner))
        return replace(self, scale=self.scale * factor, x=x, y=y)


def procrustes(
    source: np.ndarray, target: np.ndarray, weights: np.ndarray | None = None
) -> tuple[np.ndarray, float, np.ndarray]:
    """The rotation, scale and shift that best take `source` (n, 3) to `target`. Never a reflection."""
    share = np.full(len(source), 1 / len(source)) if weights is None else weights / weights.sum()
    source_centre, target_centre = share @ source, share @ target
    source, target = source - source_centre, target - target_centre
    left, spread, right = np.linalg.svd((target.T * share) @ source)
    signs = np.array([1, 1, np.sign(np.linalg.det(left @ right))])
    rotation = (left * signs) @ right
    scale = float(spread @ signs / (share @ (source**2).sum(1)))
    return rotation, scale, target_centre - scale * rotation @ source_centre
