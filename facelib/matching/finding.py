"""Finding faces: the detector proposes windows, and Face Mesh closes in on each or rejects it."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from facelib.geometry.pose import Pose
from facelib.landmarks.detector import detect, searches
from facelib.landmarks.face_mesh import face_mesh, window_round
from facelib.landmarks.window import Window
from facelib.matching.cues import Cues, mesh_cues


@dataclass(frozen=True, eq=False)
class Face:
    """A face that has been found but not yet fitted."""

    window: Window
    cues: Cues
    log_odds: float

    @property
    def pose(self) -> Pose:
        return self.cues.rough_pose

    def overlaps(self, window: Window) -> bool:
        return np.hypot(window.x - self.window.x, window.y - self.window.y) < 0.35 * self.window.side


def window_for(pose: Pose) -> Window:
    x, y, _ = pose.project(np.array([0, 0, 65.0]))
    return Window(x, y, 250 * pose.scale, pose.roll)


def close_in(pixels: np.ndarray, window: Window) -> Face | None:
    """Look, move the window to where the face seems to be, and look again."""
    for _ in range(3):
        points, log_odds = face_mesh(pixels, window)
        window = window_round(points)
    return Face(window, mesh_cues(points), log_odds) if log_odds > 0 else None


def _proposals(pixels: np.ndarray) -> Iterator[list[Window]]:
    for windows in searches(*pixels.shape[:2]):
        found = sorted(
            (d for window in windows for d in detect(pixels, window)), key=lambda d: -d.window.side
        )
        yield [Window(d.window.x, d.window.y, 1.5 * d.window.side, d.window.roll) for d in found]


def find_faces(pixels: np.ndarray, *, enough: int = 1) -> list[Face]:
    """The faces in a picture, the largest first. The search stops once it has found `enough`."""
    faces: list[Face] = []
    for windows in _proposals(pixels):
        for window in windows:
            too_small = len(faces) >= enough and window.side < 0.75 * faces[enough - 1].window.side
            if too_small or any(known.overlaps(window) for known in faces):
                continue
            if (face := close_in(pixels, window)) and not any(known.overlaps(face.window) for known in faces):
                faces = sorted([*faces, face], key=lambda face: -face.pose.scale)
        if len(faces) >= enough:
            break
    return faces
