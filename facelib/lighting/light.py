"""A light, and what it does to a head. Light adds up only in linear values, so pictures are converted."""

from dataclasses import dataclass, field
from typing import Self

import cv2
import numpy as np

from facelib.geometry.mesh import Mesh, unit
from facelib.geometry.pose import Pose
from facelib.lighting.harmonics import from_lamp, harmonics
from facelib.lighting.shadows import lamplight
from facelib.model.atlas import atlas
from facelib.synthesis.facemap import FaceMap

GAMMA = 2.2
LUMA = np.array([0.2126, 0.7152, 0.0722], np.float32)
_SPHERE = unit(np.random.default_rng(0).normal(size=(1000, 3)))


def linear(colour: np.ndarray) -> np.ndarray:
    return np.maximum(colour, 1e-6, dtype=np.float32) ** np.float32(GAMMA)


def displayed(values: np.ndarray) -> np.ndarray:
    """Linear values as a picture in 0..1."""
    return np.clip(values, 1e-9, 1, dtype=np.float32) ** np.float32(1 / GAMMA)


@dataclass(frozen=True, eq=False)
class Light:
    """Soft light from all round, and one lamp that casts shadows. Directions are in model space."""

    soft: np.ndarray
    """(9, 3), the harmonics' coefficients for red, green and blue."""
    lamp: np.ndarray = field(default_factory=lambda: np.zeros(3))
    """The lamp's strength in red, green and blue."""
    direction: np.ndarray = field(default_factory=lambda: np.array([0, 0, 1.0]))
    """The unit vector towards the lamp."""

    @classmethod
    def from_angles(cls, left: float, up: float, *, ambient: float = 0.15) -> Self:
        """A white lamp so many degrees to the picture's left of the face and above it."""
        soft = np.zeros((9, 3))
        soft[0] = ambient / harmonics(np.zeros(3))[0]
        return cls(soft, np.full(3, 1 - ambient), Pose(-left, up).towards_camera)

    @property
    def angles(self) -> tuple[float, float]:
        """Where most of the light comes from: degrees to the picture's left of the face, and above it."""
        # Only the front of a face is seen, so only there do the harmonics mean anything.
        front = _SPHERE[_SPHERE[:, 2] > 0.2]
        shading = harmonics(front) @ self.soft @ LUMA + (front @ self.direction).clip(0) * (self.lamp @ LUMA)
        lit = shading > 0.25 * shading.max()
        brightest = np.linalg.lstsq(front[lit], shading[lit] - shading.min().clip(0))[0]
        x, y, z = unit(brightest) if self.lamp @ LUMA < 0.5 * shading.max() else self.direction
        return float(np.degrees(np.arctan2(-x, z))), float(np.degrees(np.arcsin(y)))

    @property
    def coefficients(self) -> np.ndarray:
        """(9, 3), the whole light as harmonics, which loses the shadows."""
        return self.soft + np.outer(from_lamp(self.direction), self.lamp)

    def scaled(self, factor: np.ndarray | float) -> Self:
        return type(self)(self.soft * factor, self.lamp * factor, self.direction)

    def on(self, mesh: Mesh) -> np.ndarray:
        """(v, 3), the shading of each vertex."""
        shading = harmonics(mesh.normals) @ self.soft
        if self.lamp.any():
            shading += np.outer(
                lamplight(mesh.vertices, mesh.normals, mesh.triangles, self.direction), self.lamp
            )
        return shading.clip(0)


def relight(albedo: FaceMap, mesh: Mesh, light: Light) -> FaceMap:
    """The skin as it would look on this head under `light`."""
    shading = atlas(len(albedo.weight)).paint(displayed(light.on(mesh) / 4) * 4 ** (1 / GAMMA))
    return FaceMap(cv2.min(albedo.colour * shading, (1, 1, 1, 1)), albedo.weight)
