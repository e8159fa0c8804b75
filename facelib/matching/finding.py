"""Finding faces: the detector proposes windows, and two networks close in on each or reject it.

Our surface network follows a head from profile to profile. Google's Face Mesh has seen far more people, so
it gives a second opinion on a roughly frontal face of which ours is unsure.

The search runs from coarse to fine. Face 1 is settled as soon as a face is found so large that a larger one
would have been seen too, which in a portrait is at once. The rest follow by size when the search is over.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from facelib.geometry.pose import Pose
from facelib.landmarks.detector import REACH, detect, pyramid, tiles, whole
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
CLEAR_MM, CLEAR_SCALE = 2.5, 0.14
"""The spread and the scale at which a face counts even among the hundreds of windows of a full search."""
ONE_HEAD_MM = 10
"""One face leaves a residual under 5. Two that share a window leave about 50."""
CONFIDENT_LOG_ODDS = 1.0
"""The detector hardly ever gives this to anything but a face."""
TILE_LOG_ODDS = -0.5
"""Tiles overlap, so a face has several chances, and most false alarms lie below this."""
FACE_MM = 140
"""The width of a face."""
RIVAL_SHARE = 0.75
"""A proposal smaller than this share of a face's window will not turn out to be the larger face."""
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

    @property
    def residual(self) -> float:
        """The median distance in millimetres between the cues and the mean head at `pose`."""
        misses = self.pose.project(self.cues.places) - self.cues.seen
        return float(np.median(np.linalg.norm(misses[:, :2], axis=1)) / self.pose.scale)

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


class _Proposal(NamedTuple):
    window: Window
    confident: bool = False


def _detections(pixels: np.ndarray, windows: Iterable[Window], least_log_odds: float = -1) -> list[_Proposal]:
    found = [detection for window in windows for detection in detect(pixels, window, least_log_odds)]
    found.sort(key=lambda detection: -detection.window.side)
    return [_Proposal(d.head, d.log_odds > CONFIDENT_LOG_ODDS) for d in found]


def _stages(pixels: np.ndarray) -> Iterator[tuple[float, list[_Proposal]]]:
    """For each stage of the search, the side of its tiles and what it proposes, the largest first."""
    height, width = pixels.shape[:2]
    picture = whole(height, width)
    yield picture.side, _detections(pixels, [picture])
    for share in (0.8, 0.55, 1.6):  # The detector misses many profiles, but a portrait's head is central.
        yield picture.side, [_Proposal(Window(width / 2, height / 2, share * min(height, width)))]
    yield picture.side, _detections(pixels, [replace(picture, side=2 * picture.side)])  # A close-up.
    yield picture.side, _detections(pixels, [replace(picture, roll=roll) for roll in (90, -90, 180)])
    for level in pyramid(height, width):
        yield level[0].side, _detections(pixels, level, TILE_LOG_ODDS)


def _is_clear(face: Candidate, proposal: _Proposal) -> bool:
    vouched_for = face.spread < CLEAR_MM or face.landmarks is not None or proposal.confident
    return vouched_for and face.pose.scale >= CLEAR_SCALE and face.residual < ONE_HEAD_MM


def _last_resort(pixels: np.ndarray) -> Iterator[Candidate]:
    """What the surface network sees in tiles of the picture, with no help from the detector."""
    height, width = pixels.shape[:2]
    windows = tiles(height, width, 0.55 * min(height, width), step=0.4)[:MAX_TILES]
    return filter(None, (close_in(pixels, window) for window in windows))


def candidates(pixels: np.ndarray) -> Iterator[Candidate]:
    """Each clear face of a picture once, the largest first. If none is clear, the likeliest unclear one."""
    faces: list[Candidate] = []
    unclear: list[Candidate] = []
    first = None

    def is_new(window: Window) -> bool:
        return not any(face.overlaps(window) for face in faces)

    def examine(proposal: _Proposal) -> None:
        face = close_in(pixels, proposal.window) if is_new(proposal.window) else None
        if face and is_new(face.window):
            (faces if _is_clear(face, proposal) else unclear).append(face)
            faces.sort(key=lambda face: -face.pose.scale)

    for tile, proposals in _stages(pixels):
        # Those that might be face 1 go first, and the others wait until somebody asks for face 2.
        while proposals and (not faces or proposals[0].window.side > RIVAL_SHARE * faces[0].window.side):
            examine(proposals.pop(0))
        if first is None and faces and FACE_MM * faces[0].pose.scale > tile / REACH:
            yield (first := faces[0])
        while proposals and len(faces) < MAX_FACES:
            examine(proposals.pop(0))
        if len(faces) >= MAX_FACES:
            break
    if faces:
        yield from (face for face in faces if face is not first)
    elif doubtful := unclear or list(_last_resort(pixels)):
        yield min(doubtful, key=lambda face: face.spread)
