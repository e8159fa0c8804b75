"""Mending a fit by hand."""

from collections.abc import Mapping

import numpy as np

from facelib.geometry.pose import Pose
from facelib.matching.cues import Cues
from facelib.matching.fit import Fit
from facelib.matching.solve import fit_cues
from facelib.matching.space import ShapeSpace, anyone
from facelib.model.head import head

PIN_MM, LOOSE_MM = 0.5, 15.0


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
