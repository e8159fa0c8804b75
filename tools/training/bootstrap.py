"""Fits frontal photos with Face Mesh alone, which gives the first textures before any network is trained."""

from functools import cache

import numpy as np

from facelib.files.photos import Photo
from facelib.geometry.pose import Pose
from facelib.geometry.raster import rasterise
from facelib.landmarks.detector import detect, whole
from facelib.landmarks.face_mesh import face_mesh, window_round
from facelib.landmarks.window import Window
from facelib.matching.cues import Cues
from facelib.matching.fit import Fit
from facelib.matching.solve import fit_cues
from facelib.matching.space import anyone
from facelib.model.head import head
from facelib.synthesis.render import render
from tools.training.painting import painted_face

_VIEW = Pose(0, 0, 0, 2, 256, 256)


def _points(pixels: np.ndarray) -> np.ndarray:
    box = detect(pixels, whole(*pixels.shape[:2]))[0].window
    points = face_mesh(pixels, Window(box.x, box.y, 1.5 * box.side, box.roll))[0]
    for _ in range(2):
        points = face_mesh(pixels, window_round(points))[0]
    return points


@cache
def frontal_places() -> np.ndarray:
    """Where Face Mesh puts its points on a painted picture of the mean head."""
    mesh = head().mesh()
    raster = rasterise(_VIEW.project(mesh.vertices), mesh.triangles, (512, 512))
    shading = 0.25 + 0.75 * raster.paint(mesh.normals @ [0, 0.3, 0.95]).clip(0)
    picture = render(mesh, _VIEW, painted_face(), (512, 512))[0] * shading[..., None] ** 0.6
    points = _points((255 * np.where(raster.mask[..., None], picture, 0.85)).astype(np.uint8))
    columns, rows = points[:, :2].round().astype(int).T
    points[:, 2] += np.median(raster.depth[rows, columns] - points[:, 2])
    return (points - _VIEW.project(np.zeros(3))) @ np.linalg.inv(_VIEW.matrix).T


def fit_frontal(photo: Photo) -> Fit:
    cues = Cues("landmarks", frontal_places(), _points(photo.pixels), np.tile([1.0, 8.0], (468, 1)), 0.3)
    return fit_cues([cues], anyone(), cues.rough_pose, iterations=20)
