"""The global start, and the landmarks: look at the scan from all sides until a face looks back."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from facelib.geometry.mesh import unit
from facelib.geometry.pose import Pose
from facelib.geometry.similarity import Similarity
from facelib.landmarks.detector import detect
from facelib.landmarks.face_mesh import expected_points, face_mesh, places_of, window_round
from facelib.landmarks.window import Window
from facelib.registration.cloud import Cloud
from facelib.registration.snapshot import Snapshot, snapshot
from facelib.synthesis.facemap import weighted_mean

SIZE = 192
ROLLS = (0, 180, 60, 240, 120, 300)
CLEAR_MISFIT_MM, MAX_MISFIT_MM = 6.5, 9
"""A face usually fits within the first. The back of a face scan is a hollow mask, which fits worse."""
FIRST_VIEWS = 6
"""A start that may be a hollow mask waits until these have been looked through."""

FRONT = Pose(0, 0, 0, 1.1, 140, 140)
"""The view of a scan in model space in which landmarks are found, and can be clicked."""
FRONT_SIZE = 280
MARK_VIEWS = ((0, 0), (14, -8), (-14, -8))


@dataclass(frozen=True, eq=False)
class Marks:
    """Points of a scan, and the places on the mean head that they are thought to be."""

    points: np.ndarray
    places: np.ndarray
    weights: np.ndarray

    def alignment(self) -> tuple[Similarity, float]:
        """From the scan to the head, and the median distance left in millimetres."""
        weights = self.weights + 1e-9
        for _ in range(3):
            move = Similarity.aligning(self.points, self.places, weights)
            misfit = np.linalg.norm(move(self.points) - self.places, axis=1)
            weights = (self.weights + 1e-9) / (1 + (misfit / 6) ** 2)
        on_scan = misfit[self.weights > 0]
        return move, float(np.median(on_scan)) if len(on_scan) > 100 else np.inf


def _marks(view: Snapshot, points: np.ndarray) -> Marks:
    places, spread = places_of(points)
    lifted, facing = view.lift(points[:, :2])
    return Marks(lifted, places, (facing > 0.3) * facing / spread[:, 0] ** 2)


def _views(cloud: Cloud) -> Iterator[Pose]:
    """Views along the cloud's principal axes first, then from further off, between the axes, and close up."""
    low, high = np.percentile(cloud.points, [1, 99], axis=0)
    core = cloud.points[((cloud.points >= low) & (cloud.points <= high)).all(1)]
    axes = np.linalg.eigh(np.cov(core.T))[1].T
    axes[2] = np.cross(axes[0], axes[1])
    low, high = np.percentile(cloud.points @ axes.T, [0.5, 99.5], axis=0)
    middle, extent = (low + high) / 2 @ axes, (high - low).max()
    steps = sorted(product((1, -1, 0), repeat=3), key=lambda step: (np.count_nonzero(step), step[0] == 0))[1:]
    ends = [
        (middle + side * 0.33 * (high - low)[axis] * axes[axis], 0.45) for axis in (2, 1) for side in (1, -1)
    ]
    for (centre, share), step in [
        *product([(middle, 1.25), (middle, 2)], steps[:6]),
        *product([(middle, 1.25)], steps[6:]),
        *product(ends, steps),
    ]:
        x, y, z = unit(step @ axes)
        pose = Pose(
            np.degrees(np.arctan2(x, z)), np.degrees(np.arcsin(y)), 0, SIZE / (share * extent + 1e-30)
        )
        shift = SIZE / 2 - pose.project(centre)
        yield replace(pose, x=shift[0], y=shift[1])


def starts(cloud: Cloud) -> Iterator[Similarity]:
    """Guesses at the move from the scan to model space, made only as they are asked for."""
    waiting = []
    for number, pose in enumerate(_views(cloud), 1):
        view = snapshot(cloud, pose, SIZE)
        picture = view.picture(np.array([0, 0, 1.0]))
        found = [d for roll in ROLLS for d in detect(picture, Window(SIZE / 2, SIZE / 2, SIZE, roll), 0)]
        for detection in sorted(found, key=lambda d: -d.log_odds)[:2]:
            points, _ = face_mesh(picture, replace(detection.window, side=1.5 * detection.window.side))
            points, log_odds = face_mesh(picture, window_round(points))
            move, misfit = _marks(view, points).alignment()
            if log_odds > 0 and misfit < CLEAR_MISFIT_MM:
                yield move
            elif log_odds > 0 and misfit < MAX_MISFIT_MM:
                waiting.append(move)
        while waiting and number >= FIRST_VIEWS:
            yield waiting.pop(0)


def find_marks(cloud: Cloud) -> Marks:
    """Face Mesh's points on a scan that lies in model space, averaged over a few views and lights."""
    found = []
    for slant, tilt in MARK_VIEWS:
        view = snapshot(cloud, replace(FRONT, slant=slant, tilt=tilt), FRONT_SIZE)
        points = expected_points(view.pose)
        for light in unit(np.array([[0, 0.1, 1], [0, 0.4, 1], [0, 0.9, 1]])):
            points, _ = face_mesh(view.picture(light), window_round(points))
            found.append(_marks(view, points))
    weights = np.array([marks.weights for marks in found])[..., None]
    points, places = (np.array([getattr(marks, part) for marks in found]) for part in ("points", "places"))
    return Marks(weighted_mean(points, weights), weighted_mean(places, weights), weights.mean((0, 2)))
