"""A shaded picture of a cloud, in which a face can be found as in a photo, and the way back to 3D."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from facelib.compiled import compiled
from facelib.geometry.mesh import unit
from facelib.geometry.pose import Pose
from facelib.registration.cloud import Cloud

LIGHT = unit(np.array([0, 0.45, 1]))
PLASTER = np.array([235, 200, 180], np.float32)


@dataclass(frozen=True, eq=False)
class Snapshot:
    cloud: Cloud
    pose: Pose
    nearest: np.ndarray
    """(size, size), the point that each pixel shows, or -1."""

    @cached_property
    def _shown(self) -> Cloud:
        return self.cloud[self.nearest.ravel()].facing(self.pose.towards_camera)

    def picture(self, light: np.ndarray = LIGHT, *, coloured: bool = True) -> np.ndarray:
        """RGB bytes. `light` is a direction in the camera's frame."""
        shown = self._shown
        shading = (shown.normals @ (light @ self.pose.rotation)).clip(0)[:, None]
        if coloured and shown.colours is not None:
            colours = shown.colours * (0.6 + 0.4 * shading)
        else:
            colours = PLASTER * (0.15 + 0.85 * shading**1.5)
        colours[self.nearest.ravel() < 0] = 40
        return cv2.GaussianBlur(colours.astype(np.uint8).reshape(*self.nearest.shape, 3), (3, 3), 0.7)

    def lift(self, pixels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The 3D points under some pixels (n, 2), and how squarely each faces the camera: 0 for none."""
        columns, rows = np.round(pixels).astype(int).T
        inside = (np.minimum(columns, rows) >= 0) & (np.maximum(columns, rows) < len(self.nearest))
        index = np.where(inside, self.nearest[rows * inside, columns * inside], -1)
        depth = self.pose.project(self.cloud.points[index])[:, 2]
        points = (np.c_[pixels, depth] - (self.pose.x, self.pose.y, 0)) @ np.linalg.inv(self.pose.matrix).T
        return points, np.abs(self.cloud.normals[index] @ self.pose.towards_camera) * (index >= 0)


def snapshot(cloud: Cloud, pose: Pose, size: int) -> Snapshot:
    radius = float(np.clip(1.3 * cloud.spacing * pose.scale, 0.8, 8))
    return Snapshot(cloud, pose, _splat(pose.project(cloud.points), radius, size))


@compiled
def _splat(points: np.ndarray, radius: float, size: int) -> np.ndarray:
    """Each point is drawn as a steep little cone, so a pixel shows the point closest to it on the front."""
    nearest, depth = np.full((size, size), -1, np.int32), np.full((size, size), -np.inf)
    for i in range(len(points)):
        x, y, z = points[i]
        for row in range(max(int(np.ceil(y - radius)), 0), min(int(np.floor(y + radius)) + 1, size)):
            for column in range(max(int(np.ceil(x - radius)), 0), min(int(np.floor(x + radius)) + 1, size)):
                height = z - 3 * np.sqrt((column - x) ** 2 + (row - y) ** 2)
                if height > depth[row, column]:
                    depth[row, column], nearest[row, column] = height, i
    return nearest
