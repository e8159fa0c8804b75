"""Finding faces: the detector proposes windows, and two networks close in on each or reject it.

Our surface network follows a head from profile to profile. Google's Face Mesh has seen far more people, so
it gives a second opinion on a roughly frontal face of which ours is unsure.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice

import numpy as np

from facelib.geometry.pose import Pose
from facelib.landmarks.detector import detect, searches, tiles
from facelib.landmarks.face_mesh import expected_points, face_mesh, window_round
from facelib.landmarks.networks import models_present
from facelib.landmarks.surface import CENTRE, WINDOW_MM, surface_points
from facelib.landmarks.window import Window
from facelib.matching.cues import Cues, mesh_cues
from facelib.model.head import head
from facelib.settings import MAX_FACES

CUE_WEIGHT = 0.1
MIN_CELLS = 120
"""A whole face fills about 400 of the network's cells."""
SURE_MM, MAX_SPREAD_MM = 1.8, 3.8
"""The error that the network expects of itself is about 1 on a clear face, and 5 or more on anything else."""
MIN_SCALE = 0.1
"""In pixels a millimetre: a face about 15 pixels wide."""
MAX_TILES = 24
MESH_SLANT = 50
"""Face Mesh is asked only up to this slant."""


@dataclass(frozen=True, eq=False)
class Candidate:
    """A face that has been found but not yet fitted."""

    window: Window
    cues: Cues
    """From the surface network."""
    landmarks: Cues | None = None
    """From Face Mesh, if it saw the same face."""

    @property
    def evidence(self) -> list[Cues]:
        return [self.cues, *([self.landmarks] if self.landmarks else [])]

    @property
    def pose(self) -> Pose:
        return self.cues.rough_pose

    @cached_property
    def spread(self) -> float:
        """The error in millimetres that the surface network expects of itself."""
        return float(np.median(self.cues.spread[:, 0]))

    def overlaps(self, window: Window) -> bool:
        return np.hypot(window.x - self.window.x, window.y - self.window.y) < 0.35 * self.window.side


def window_for(pose: Pose) -> Window:
    x, y, _ = pose.project(CENTRE)
    return Window(x, y, WINDOW_MM * pose.scale, pose.roll)


def look(pixels: np.ndarray, window: Window, *, mirror: bool = False) -> Candidate:
    points = surface_points(pixels, window, mirror=mirror)
    return Candidate(window, Cues("surface", points.places, points.seen, points.spread, CUE_WEIGHT))


def with_landmarks(pixels: np.ndarray, face: Candidate) -> Candidate:
    """Face Mesh's opinion too, if both see the same face."""
    if abs(face.pose.slant) > MESH_SLANT or not models_present():
        return face
    points, log_odds = face_mesh(pixels, window_round(expected_points(face.pose)))
    cues = mesh_cues(points)
    agrees = log_odds > 2 and np.median(cues.misfit(head().mean, face.pose)) < 6
    return replace(face, landmarks=cues) if agrees else face


def close_in(pixels: np.ndarray, window: Window) -> Candidate | None:
    """Look, move the window to where the face seems to be, and look again until it stays put."""
    for mirror in (False, True, False, True, False):
        face = look(pixels, window, mirror=mirror)
        if len(face.cues) < MIN_CELLS:  # A face that blends into its background may show one way round only.
            face = max(face, look(pixels, window, mirror=not mirror), key=lambda face: len(face.cues))
        if len(face.cues) < 20 or face.pose.scale < MIN_SCALE / 2:
            return None
        better = window_for(face.pose)
        shift = np.hypot(better.x - window.x, better.y - window.y) / better.side
        turn = abs((better.roll - window.roll + 180) % 360 - 180)
        if shift < 0.06 and abs(np.log(better.side / window.side)) < 0.14 and turn < 14:
            break
        window = better
    if len(face.cues) < MIN_CELLS or face.pose.scale < MIN_SCALE:
        return None
    if face.spread > SURE_MM:
        face = with_landmarks(pixels, face)
    return face if face.spread < MAX_SPREAD_MM or face.landmarks else None


def _proposals(pixels: np.ndarray) -> Iterator[list[Window]]:
    height, width = pixels.shape[:2]
    for stage, windows in enumerate(searches(height, width)):
        found = sorted(
            (d for window in windows for d in detect(pixels, window)), key=lambda d: -d.window.side
        )
        yield [detection.head for detection in found]
        if stage == 0:  # The detector misses many profiles, but in a portrait the head is easy to come by.
            yield from (
                [Window(width / 2, height / 2, share * min(height, width))] for share in (0.8, 0.55, 1.6)
            )
    yield tiles(height, width, 0.55 * min(height, width), step=0.4)[:MAX_TILES]


def _search(pixels: np.ndarray, enough: int) -> list[Candidate]:
    """The faces in a picture, the largest first. The search stops once it has found `enough`."""
    faces: list[Candidate] = []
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


def candidates(pixels: np.ndarray) -> Iterator[Candidate]:
    """Each face of a picture once, the largest first."""
    for first in _search(pixels, 1)[:1]:
        yield first
        yield from (face for face in _search(pixels, MAX_FACES) if not first.overlaps(face.window))


def find_faces(pixels: np.ndarray, *, enough: int = 1) -> list[Candidate]:
    """The first `enough` of the `candidates`, or all if there are fewer."""
    return list(islice(candidates(pixels), enough))
