"""A turn, a change of size and a shift in 3D. Never a reflection."""

from dataclasses import dataclass, field
from typing import Self

import cv2
import numpy as np

from facelib.geometry.pose import procrustes


@dataclass(frozen=True, eq=False)
class Similarity:
    rotation: np.ndarray = field(default_factory=lambda: np.eye(3))
    scale: float = 1.0
    shift: np.ndarray = field(default_factory=lambda: np.zeros(3))

    @classmethod
    def aligning(cls, source: np.ndarray, target: np.ndarray, weights: np.ndarray | None = None) -> Self:
        return cls(*procrustes(source, target, weights))

    @classmethod
    def from_vector(cls, vector: np.ndarray) -> Self:
        """From the solver's seven numbers: a rotation vector in radians, the log of the scale, the shift."""
        return cls(cv2.Rodrigues(np.array(vector[:3], float))[0], float(np.exp(vector[3])), vector[4:7])

    @property
    def vector(self) -> np.ndarray:
        return np.r_[cv2.Rodrigues(self.rotation)[0].ravel(), np.log(self.scale), self.shift]

    @property
    def degrees(self) -> float:
        """How far it turns."""
        return float(np.degrees(np.linalg.norm(self.vector[:3])))

    def __call__(self, points: np.ndarray) -> np.ndarray:
        return points @ (self.scale * self.rotation.T) + self.shift

    def then(self, other: "Similarity") -> Self:
        return type(self)(other.rotation @ self.rotation, other.scale * self.scale, other(self.shift))

    def inverse(self) -> Self:
        return type(self)(self.rotation.T, 1 / self.scale, -self.shift @ self.rotation / self.scale)

    def slopes(self, points: np.ndarray, directions: np.ndarray) -> np.ndarray:
        """(n, 7): how far each moved point goes along its direction for a small change of `vector`."""
        arms = self(points) - self.shift
        return np.c_[np.cross(arms, directions), (arms * directions).sum(1), directions]
