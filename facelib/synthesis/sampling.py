"""From a picture to the atlas: look up where each texel falls, and judge how well it was seen."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import cv2
import numpy as np

from facelib.compiled import compiled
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
CELLS = 240
"""The z-buffer's side."""
HEAD_MM = 320
"""A square this wide, round the model's origin, holds the head at any pose."""
FACE_MM, FACE_MIDDLE = 220, np.array([0, -5, 55.0])


class Visibility:
    """Which points of a mesh the camera sees, by a z-buffer."""

    def __init__(self, mesh: Mesh, pose: Pose) -> None:
        self.pose = Pose(pose.slant, pose.tilt, pose.roll, CELLS / HEAD_MM, CELLS / 2, CELLS / 2)
        points = self.pose.project(mesh.vertices)
        self.depth = rasterise(points, mesh.triangles, (CELLS, CELLS), fronts_only=True).depth

    @cached_property
    def margins(self) -> np.ndarray:
        """For each cell, the millimetres between it and the background."""
        inside = cv2.distanceTransform(np.isfinite(self.depth).view(np.uint8), cv2.DIST_L2, 3)
        return inside * np.float32(1 / self.pose.scale)

    def _cells(self, points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        columns, rows = (self.pose.project(points)[:, :2] + 0.5).astype(np.intp).clip(0, CELLS - 1).T
        return rows, columns

    def unhidden(self, points: np.ndarray) -> np.ndarray:
        """For each model point (n, 3), whether no other part of the mesh lies in front of it."""
        nearest = self.depth[self._cells(points)] / self.pose.scale
        return points @ self.pose.towards_camera > nearest - DEPTH_TOLERANCE_MM

    def clearance(self, points: np.ndarray) -> np.ndarray:
        """For each model point, the millimetres between it and the background as the camera sees them."""
        return self.margins[self._cells(points)]


def locate(mesh: Mesh, pose: Pose, texels: Anchors, shape: tuple[int, ...]) -> tuple[np.ndarray, np.ndarray]:
    """Each texel's pixel (n, 2) in a picture of this `shape`, and the paper's weight a for it (n,), of eq. 8.

    The weight is 0 where the skin faces away, is hidden, is outside the picture or borders the background.
    """
    view = Visibility(mesh, pose)
    facing = mesh.normals @ pose.towards_camera
    per_vertex = np.c_[pose.project(mesh.vertices)[:, :2], facing, view.pose.project(mesh.vertices)]
    nearest = view.depth - np.float32(DEPTH_TOLERANCE_MM * view.pose.scale)
    clear = (view.margins / MARGIN_MM - 1).clip(0, 1)
    corners, shares = np.asarray(texels.corners, np.int32), np.asarray(texels.weights, np.float32)
    return _locate(per_vertex.astype(np.float32), corners, shares, nearest, clear, shape[0], shape[1])


@compiled
def _locate(
    per_vertex: np.ndarray,
    corners: np.ndarray,
    shares: np.ndarray,
    nearest: np.ndarray,
    clear: np.ndarray,
    height: int,
    width: int,
) -> tuple[np.ndarray, np.ndarray]:
    pixels, weights = np.empty((len(corners), 2), np.float32), np.zeros(len(corners), np.float32)

    def at(texel: int, column: int) -> float:
        a, b, c = np.uint32(corners[texel, 0]), np.uint32(corners[texel, 1]), np.uint32(corners[texel, 2])
        blend = shares[texel, 0] * per_vertex[a, column] + shares[texel, 1] * per_vertex[b, column]
        return blend + shares[texel, 2] * per_vertex[c, column]

    for i in range(len(corners)):
        x, y, facing = at(i, 0), at(i, 1), at(i, 2)
        pixels[i, 0], pixels[i, 1] = x, y
        if facing > GRAZING and 0 <= x <= width - 1 and 0 <= y <= height - 1:
            column, row = int(at(i, 3) + 0.5), int(at(i, 4) + 0.5)
            if 0 <= column < CELLS and 0 <= row < CELLS and at(i, 5) > nearest[row, column]:
                weights[i] = facing * min(facing / GRAZING - 1, 1) * clear[row, column]
    return pixels, weights


def projected_area(mesh: Mesh, pose: Pose, texels: Anchors, shape: tuple[int, ...]) -> np.ndarray:
    return locate(mesh, pose, texels, shape)[1]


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
    pixels, pose = at_resolution(pixels, pose, size / 190)
    where, weight = locate(mesh, pose, grid.texels, pixels.shape)
    colour = look_up(pixels, where.reshape(size, size, 2)) * np.float32(1 / 255)
    return FaceMap(colour, weight.reshape(size, size) * grid.mask)
