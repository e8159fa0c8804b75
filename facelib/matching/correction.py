"""Mending a fit by hand."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from facelib.geometry.pose import Pose
from facelib.matching.cues import Cues
from facelib.matching.fit import Fit
from facelib.matching.solve import fit_cues
from facelib.matching.space import ShapeSpace, anyone
from facelib.model.head import head

PIN_MM, LOOSE_MM = 0.5, 15.0
GUESS_MM = 300
"""The shorter side of a photo, as first guessed."""


def first_guess(height: int, width: int) -> Fit:
    """The mean head, looking out of the middle of a photo in which no face was found."""
    pose = Pose(scale=min(height, width) / GUESS_MM, x=width / 2, y=height / 2)
    return Fit(pose, head().mean, np.zeros(len(head().expressions)))


def align(fit: Fit, pins: Mapping[str, tuple[float, float]]) -> Fit:
    """Roll, scale and shift the head so that the named landmarks come nearest to the given pixels."""
    landmarks, pose = fit.landmarks(), fit.pose
    source = np.array([complex(*landmarks[name]) for name in pins])
    target = np.array([complex(*pixel) for pixel in pins.values()])
    # Among complex numbers, a similarity is one factor and one shift.
    centred, spread = source - source.mean(), np.ptp(np.c_[target.real, target.imag], axis=0).max()
    factor = np.vdot(centred, target) / np.vdot(centred, centred) if spread > 1 else 1
    origin = target.mean() + factor * (complex(pose.x, pose.y) - source.mean())
    roll, scale = pose.roll - np.angle(factor, deg=True), pose.scale * abs(factor)
    return fit.moved(replace(pose, roll=float(roll), scale=float(scale), x=origin.real, y=origin.imag))


def pin(fit: Fit, pins: Mapping[str, tuple[float, float]]) -> Fit:
    """Fit again so that the named landmarks fall on the given pixels.

    The old fit stays as a loose guide, so one pin is enough to drag the head and several can turn it.
    """
    face = np.flatnonzero(head().parts["face"] > 0.5)[::60]
    pinned = [head().landmarks[name] for name in pins]
    wanted = np.array(list(pins.values()), float)
    shift = np.r_[(wanted - fit.pose.project(fit.mesh.vertices[pinned])[:, :2]).mean(0), 0]
    start = Pose.from_vector(fit.pose.vector + np.r_[0, 0, 0, 0, shift[:2]])
    guide = start.project(fit.mesh.vertices[face])
    evidence = [
        # A wide spread with a large weight keeps the robust kernel from letting go of a far pin.
        Cues(
            "pins",
            head().mean[pinned],
            np.pad(wanted, ((0, 0), (0, 1))),
            np.tile([100, 1e9], (len(pins), 1)),
            (100 / PIN_MM) ** 2,
        ),
        Cues("old fit", head().mean[face], guide, np.full((len(face), 2), LOOSE_MM), 0.3),
    ]
    return fit_cues(evidence, ShapeSpace(fit.shape, anyone().personal), start, iterations=30)
