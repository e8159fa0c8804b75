"""Face Mesh's points as cues.

They slide over the skin as the head turns, and they understate the turn. Both faults are regular, so
`tools/training/calibrate.py` measures where each point really lands as a function of the apparent pose.
"""

from functools import cache

import numpy as np

from facelib.geometry.pose import Pose
from facelib.matching.cues import Cues
from facelib.model.head import ASSETS

WEIGHT = 0.1


def pose_features(frontal: np.ndarray, points: np.ndarray) -> np.ndarray:
    """Powers of the slant and tilt by which `points` appear turned from their `frontal` places."""
    pose = Pose.aligning(frontal, points)
    slant, tilt = np.clip(pose.slant / 50, -1.2, 1.2), np.clip(pose.tilt / 30, -1.2, 1.2)
    return np.array([slant**i * tilt**j for j, powers in enumerate((6, 4, 2)) for i in range(powers)])


@cache
def _calibration() -> dict[str, np.ndarray]:
    with np.load(ASSETS / "face_mesh.npz") as file:
        return dict(file)


def mesh_cues(points: np.ndarray) -> Cues:
    table = _calibration()
    features = pose_features(table["frontal"], points)
    return Cues(
        "landmarks", table["places"] @ features, points, np.exp(table["log_spread"] @ features), WEIGHT
    )
