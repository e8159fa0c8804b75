"""A real photo draped over its fitted head, so that it can be turned a little and lit again."""

import cv2
import numpy as np

from facelib.geometry.mesh import unit, vertex_normals
from facelib.geometry.pose import Pose
from facelib.geometry.raster import rasterise
from facelib.model.head import head
from facelib.synthesis.facemap import spread
from tools.training.figure import Figure, Part

GRID = 88


def drape(photo: np.ndarray, vertices: np.ndarray, pose: Pose) -> Figure:
    """`photo` is square RGBA with a clear backdrop, and shows a head with these `vertices` at `pose`."""
    coarse = pose.resized(GRID / len(photo))
    raster = rasterise(coarse.project(vertices), head().triangles, (GRID, GRID))
    relief = np.dstack(
        [np.where(raster.mask, raster.depth, 0), raster.paint(vertex_normals(vertices, head().triangles))]
    )
    # Hair and shoulders take their depth from the head's outline, so they turn with it.
    rim = raster.mask & ~cv2.erode(raster.mask.astype(np.uint8), np.ones((3, 3))).astype(bool)
    relief = np.where(raster.mask[..., None], relief, spread(relief, rim))
    pixels = np.stack(np.meshgrid(np.arange(GRID), np.arange(GRID)), axis=-1)
    points = (np.dstack([pixels, relief[..., 0]]) - coarse.project(np.zeros(3))) @ np.linalg.inv(
        coarse.matrix
    ).T
    texels = (pixels + 0.5) * len(photo) / GRID - 0.5
    normals = unit(relief[..., 1:] + 0.5 * ~raster.mask[..., None] * pose.towards_camera)
    return Figure(Part.sheets(points[None], normals, texels, np.ones(3)), photo, vertices, pose)
