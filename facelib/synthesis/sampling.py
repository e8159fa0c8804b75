"""From a picture to the atlas: look up where each texel falls, and judge how well it was seen."""

from dataclasses import dataclass
from typing import Self

import cv2
import numpy as np

from facelib.geometry.mesh import Anchors, Mesh
from facelib.geometry.pose import Pose
from facelib.geometry.raster import rasterise
from facelib.model.atlas import SIZE, atlas
from facelib.synthesis.facemap import FaceMap

GRAZING = 0.2
"""Skin that shows less than this share of its area is too slanted to read."""
MARGIN_MM = 3.0
"""Skin this close to an outline is left out: a small error in the fit would put background there."""
DEPTH_TOLERANCE_MM = 5.0
HEAD_MM = 320
"""A square this wide, round the model's origin, holds the head at any pose."""
FACE_MM, FACE_MIDDLE = 220, np.array([0, -5, 55.0])


class Visibility:
    """Which points of a mesh the camera sees, by a z-buffer with one cell a millimetre."""

    def __init__(self, mesh: Mesh, pose: Pose) -> None:
        self._pose = Pose(pose.slant, pose.tilt, pose.roll, 1, 160, 160)
        self.depth = rasterise(self._pose.project(mesh.vertices), mesh.triangles, (320, 320)).depth

    def _look_up(self, picture: np.ndarray, points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        x, y, depth = self._pose.project(points).T
        columns, rows = ((along + 0.5).astype(np.intp).clip(0, 319) for along in (x, y))
        return picture.take(320 * rows + columns), depth

    def unhidden(self, points: np.ndarray) -> np.ndarray:
        """For each model point (n, 3), whether no other part of the mesh lies in front of it."""
        nearest, depth = self._look_up(self.depth, points)
        return depth > nearest - DEPTH_TOLERANCE_MM

    def clearance(self, points: np.ndarray) -> np.ndarray:
        """For each model point, the millimetres between it and the background as the camera sees them."""
        return self._look_up(
            cv2.distanceTransform(np.isfinite(self.depth).view(np.uint8), cv2.DIST_L2, 3), points
        )[0]


def projected_area(mesh: Mesh, pose: Pose, texels: Anchors, shape: tuple[int, ...]) -> np.ndarray:
    """The paper's weight a (eq. 8) for each texel in a picture of this `shape`.

    It is 0 where the skin faces away, is hidden, lies outside the picture or is next to the background.
    """
    points, visibility = texels.on(mesh.vertices), Visibility(mesh, pose)
    facing = texels.on(mesh.normals @ pose.towards_camera)
    x, y, _ = pose.project(points).T
    readable = (x >= 0) & (x <= shape[1] - 1) & (y >= 0) & (y <= shape[0] - 1) & visibility.unhidden(points)
    fade = (facing / GRAZING - 1).clip(0, 1) * (visibility.clearance(points) / MARGIN_MM - 1).clip(0, 1)
    return (facing * fade * readable).clip(0).astype(np.float32)


@dataclass(frozen=True)
class Cutting:
    """A square cut from a picture at the pixel `corner`, and enlarged by `factor` to `size` pixels."""

    corner: tuple[float, float]
    factor: float
    size: int

    @classmethod
    def round_face(cls, pose: Pose, scale: float) -> Self:
        """Just the face, at `scale` pixels a millimetre."""
        size, factor = round(FACE_MM * scale), scale / pose.scale
        x, y = pose.project(FACE_MIDDLE)[:2] + 0.5 - size / (2 * factor)
        return cls((x, y), factor, size)

    def cut(self, pixels: np.ndarray) -> np.ndarray:
        """Past the picture's edge, the edge is repeated."""
        # Warping only interpolates, so a fine picture is cut out larger and then averaged down.
        over = int(np.clip(np.ceil(1 / self.factor - 0.3), 1, 4))
        step = 1 / (self.factor * over)
        matrix = np.c_[step * np.eye(2), np.add(self.corner, step / 2 - 0.5)]
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        large = cv2.warpAffine(pixels, matrix, (self.size * over,) * 2, None, flags, cv2.BORDER_REPLICATE)
        return cv2.resize(large, (self.size, self.size), interpolation=cv2.INTER_AREA)

    def inside(self, pixels: np.ndarray) -> np.ndarray:
        """The picture's pixel positions (..., 2) as the cutting's."""
        return (pixels - self.corner + 0.5) * self.factor - 0.5

    def pose(self, pose: Pose) -> Pose:
        return pose.resized(self.factor, self.corner)


def at_resolution(pixels: np.ndarray, pose: Pose, scale: float) -> tuple[np.ndarray, Pose]:
    """The picture averaged down to `scale` pixels a millimetre, if it is much finer, and the pose in it."""
    if (factor := scale / pose.scale) > 0.8:
        return pixels, pose
    # Only the head's part is worked on, however large the picture.
    reach = np.array([[-HEAD_MM], [HEAD_MM]]) * pose.scale / 2 + (pose.x, pose.y)
    (left, top), (right, bottom) = reach.clip(0, pixels.shape[1::-1]).astype(int)
    if min(right - left, bottom - top) * factor < 2:
        return pixels, pose
    part = cv2.resize(
        pixels[top:bottom, left:right], None, fx=factor, fy=factor, interpolation=cv2.INTER_AREA
    )
    return part, pose.resized(factor, (left, top))


def look_up(picture: np.ndarray, where: np.ndarray) -> np.ndarray:
    """The picture at the pixel positions `where` (h, w, 2), interpolated."""
    where = np.ascontiguousarray(where, np.float32)
    return cv2.remap(picture, where, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)


def sample(pixels: np.ndarray, mesh: Mesh, pose: Pose, *, size: int = SIZE) -> FaceMap:
    """Read a photo into the atlas through a dense head `mesh` seen at `pose`."""
    grid = atlas(size)
    pixels, pose = at_resolution(pixels, pose, size / 220)
    colour = look_up(pixels, grid.paint(pose.project(mesh.vertices)[:, :2])) * np.float32(1 / 255)
    weight = projected_area(mesh, pose, grid.texels, pixels.shape).reshape(size, size) * grid.mask
    return FaceMap(colour, weight)
