"""3D to 2D: laying a known person's own shape on a photo (Kittler et al., §3.2)."""

from dataclasses import replace

import numpy as np

from facelib.matching.cues import Cues
from facelib.matching.fit import Fit
from facelib.matching.solve import fit_cues
from facelib.matching.space import only
from facelib.model.head import head

SPREAD_MM = (1.0, 6.0)
"""How far a fit is believed, across the picture and in depth."""


def cues_from(fit: Fit) -> Cues:
    """What a fit says of where the visible face lies. The mesh is finest at the features, so they lead."""
    facing = fit.mesh.normals @ fit.pose.towards_camera > 0.3
    chosen = np.flatnonzero(facing & (head().parts["face"] > 0.5))[::5]
    seen = fit.pose.project(fit.mesh.vertices[chosen])
    return Cues("first fit", head().mean[chosen], seen, np.tile(SPREAD_MM, (len(chosen), 1)), 0.2)


def with_shape(fit: Fit, shape: np.ndarray) -> Fit:
    """The head with this `shape` (v, 3) where `fit` found the face. Only pose and expression are free."""
    return replace(fit_cues([cues_from(fit)], only(shape), fit.pose, iterations=5), doubt=fit.doubt)
