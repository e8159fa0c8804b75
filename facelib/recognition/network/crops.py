"""What the identity network is shown: a square with the eyes, nose and mouth where it expects them."""

from dataclasses import replace
from functools import cache

import cv2
import numpy as np

from facelib.geometry.mesh import Mesh
from facelib.geometry.pose import Pose
from facelib.landmarks.detector import detect
from facelib.landmarks.identity import SIZE
from facelib.landmarks.window import Window, exposed
from facelib.matching.fit import Fit
from facelib.model.head import head
from facelib.synthesis.facemap import FaceMap, filled
from facelib.synthesis.render import render
from facelib.synthesis.sampling import FACE_MIDDLE

EXPECTED = np.array([(38.29, 51.70), (73.53, 51.50), (56.03, 71.74), (41.55, 92.37), (70.73, 92.20)])
"""The pixels at which the network expects the eyes' centres, the nose's tip and the mouth's corners."""


def five_points(vertices: np.ndarray) -> np.ndarray:
    """(5, 3), the same points of a head."""
    at = {name: vertices[vertex] for name, vertex in head().landmarks.items()}
    eyes = [(at[f"{side}_eye_outer"] + at[f"{side}_eye_inner"]) / 2 for side in ("right", "left")]
    return np.array([*eyes, at["nose_tip"], at["mouth_right"], at["mouth_left"]])


def _similarity(points: np.ndarray, expected: np.ndarray) -> complex:
    """The turn and scale, as one complex number, that best take these points to their expected places."""
    source, target = ((each - each.mean(0)) @ [1, 1j] for each in (points, expected))
    return complex(np.vdot(source, target) / np.vdot(source, source))


@cache
def _scale() -> float:
    """The pixels a millimetre at which the mean head, seen from the front, suits the network."""
    return abs(_similarity(Pose().project(five_points(head().mean))[:, :2], EXPECTED))


def _window(point: np.ndarray, expected: np.ndarray, side: float, roll: float) -> Window:
    """The window that shows this point of the picture at the expected pixel."""
    x, y = point - Window(0, 0, side, roll).to_picture((expected + 0.5) / SIZE)
    return Window(x, y, side, roll)


def window_3d(mesh: Mesh, pose: Pose) -> Window:
    """Size and roll come from the head's pose.

    In a profile the five points fall nearly on one line, so a 2D similarity would enlarge and tip the face.
    """
    middle = pose.project(five_points(mesh.vertices))[:, :2].mean(0)
    return _window(middle, EXPECTED.mean(0), SIZE * pose.scale / _scale(), pose.roll)


def window_2d(pixels: np.ndarray, pose: Pose) -> Window:
    """The usual way: a similarity from the detector's landmarks. The fit only says which face is meant."""
    x, y, _ = pose.project(FACE_MIDDLE)
    near = detect(pixels, Window(x, y, 340 * pose.scale), least_log_odds=-6)
    near = [each for each in near if np.hypot(each.window.x - x, each.window.y - y) < 70 * pose.scale]
    if not near:
        return Window(x, y, SIZE * pose.scale / _scale())
    points, expected = near[0].landmarks, np.vstack([EXPECTED[:3], EXPECTED[3:].mean(0)])
    turn = _similarity(points, expected)
    return _window(points.mean(0), expected.mean(0), SIZE / abs(turn), float(np.angle(turn, deg=True)))


def lifted(crop: np.ndarray) -> np.ndarray:
    """Brightened if dim, and with deep shadows lifted."""
    return cv2.convertScaleAbs(exposed(crop), alpha=255)


def aligned(pixels: np.ndarray, fit: Fit, *, in_3d: bool = True, exposure: bool = True) -> np.ndarray:
    """The face as it is in the photo."""
    crop = (window_3d(fit.mesh, fit.pose) if in_3d else window_2d(pixels, fit.pose)).cut(pixels, SIZE)
    return lifted(crop) if exposure else crop


def turned(
    face: FaceMap, mesh: Mesh, slants: list[float], *, size: int = SIZE, exposure: bool = False
) -> list[np.ndarray]:
    """The face drawn on its head at other slants, with unseen skin filled in."""
    texture, crops = cv2.convertScaleAbs(filled(face), alpha=255), []
    if exposure:  # On the texture, since the drawing's black background would pass for a shadow.
        texture = lifted(texture)
    for slant in slants:
        pose = Pose(slant, scale=2 * _scale() * size / SIZE)
        window = window_3d(mesh, pose)
        pose = replace(pose, x=size - 0.5 - window.x, y=size - 0.5 - window.y)
        picture = render(mesh, pose, texture, (2 * size, 2 * size))[0]
        crops.append(cv2.resize(picture, (size, size), interpolation=cv2.INTER_AREA))
    return crops
