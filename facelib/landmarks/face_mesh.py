"""Google's Face Mesh: 468 points on a face that is turned by up to about 45 degrees."""

import numpy as np

from facelib.landmarks.networks import FACE_MESH, google_network
from facelib.landmarks.window import Window, exposed

SIZE = 192


def face_mesh(pixels: np.ndarray, window: Window) -> tuple[np.ndarray, float]:
    """The points (468, 3) as pixel x, pixel y and depth, and the log odds that there is a face."""
    output, presence = google_network(FACE_MESH)(exposed(window.cut(pixels, SIZE)))
    points = output.reshape(-1, 3) / SIZE
    return np.c_[window.to_picture(points[:, :2]), -window.side * points[:, 2]], presence.item()


def window_round(points: np.ndarray) -> Window:
    """The window in which Face Mesh expects a face with these points."""
    right, left = points[33, :2], points[263, :2]
    roll = -np.degrees(np.arctan2(*(left - right)[::-1]))
    low, high = points[:, :2].min(0), points[:, :2].max(0)
    return Window(*(low + high) / 2, 1.5 * (high - low).max(), roll)
