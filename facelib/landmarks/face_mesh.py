"""Google's Face Mesh: 468 points on a face that is turned by up to about 60 degrees.

The points slide over the skin as the head turns, and they understate the turn. Both faults are regular, so
`tools/training/calibrate.py` measures where each really lands as a function of the apparent pose.
"""

from functools import cache

import numpy as np

from facelib.geometry.pose import Pose
from facelib.landmarks.networks import FACE_MESH, google_network
from facelib.landmarks.window import Window, exposed
from facelib.model.head import ASSETS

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
    x, y = (low + high) / 2
    return Window(x, y, 1.5 * (high - low).max(), roll)


def pose_features(frontal: np.ndarray, points: np.ndarray) -> np.ndarray:
    """Powers of the slant and tilt by which `points` appear turned from their `frontal` places."""
    pose = Pose.aligning(frontal, points)
    slant, tilt = np.clip(pose.slant / 50, -1.2, 1.2), np.clip(pose.tilt / 30, -1.2, 1.2)
    return np.array([slant**i * tilt**j for j, powers in enumerate((6, 4, 2)) for i in range(powers)])


@cache
def _calibration() -> dict[str, np.ndarray]:
    with np.load(ASSETS / "face_mesh.npz") as file:
        return dict(file)


def places_of(points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The points' places on the mean head (468, 3), and their errors across and in depth (468, 2)."""
    table = _calibration()
    features = pose_features(table["frontal"], points)
    return table["places"] @ features, np.exp(table["log_spread"] @ features)


def expected_points(pose: Pose) -> np.ndarray:
    """About where the points would fall on the mean head at `pose`."""
    return pose.project(_calibration()["places"][..., 0])
