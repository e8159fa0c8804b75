"""3D to 2D: laying a known person's own shape on a photo (Kittler et al., §3.2)."""

from dataclasses import replace

import numpy as np

from facelib.matching.cues import Cues
from facelib.matching.fit import Fit
from facelib.matching.patches import agreement, centres, patch_means, to_cells
from facelib.matching.solve import fit_cues
from facelib.matching.space import only
from facelib.model.atlas import SIZE, anchors_at
from facelib.model.head import head
from facelib.synthesis.detail import detail
from facelib.synthesis.facemap import FaceMap
from facelib.synthesis.sampling import sample

REACHES = (10, 6, 3)
"""How many texels a patch may slide, in each round of refining."""
CHANCE, MIN_PATCHES = 0.12, 10
"""A patch must correlate better than this to say anything, and so many must."""
ALIKE = 0.21
GUIDE_WEIGHT = 0.001
SHARP = 0.22
"""A patch is believed to this many millimetres, divided by how far its correlation exceeds chance."""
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


def refine(pixels: np.ndarray, fit: Fit, expected: np.ndarray) -> Fit:
    """Move the head until the photo's detail falls where a person's `expected` detail (size, size) has it.

    Each patch says how far it had to slide, and the solver finds the pose and expression that agree with
    most of them. Detail hardly depends on the light, so shadows do not lead it astray.
    """
    guide, known = replace(cues_from(fit), weight=GUIDE_WEIGHT), to_cells(expected)[:, :, None].copy()
    for reach in REACHES:
        texture = sample(pixels, fit.mesh, fit.pose)
        found = agreement(detail(texture), known, patch_means(texture.weight) > 0.1, (reach, reach))
        strength = found.correlations[..., 0] - CHANCE
        if np.count_nonzero(good := strength > 0) < MIN_PATCHES:
            break
        patches = centres()[good]
        places, seen = (
            anchors_at((patches + 0.5) / SIZE),
            anchors_at((patches + found.shifts[good, 0] + 0.5) / SIZE),
        )
        spread = np.c_[SHARP / (strength[good] + 0.1), np.full(len(patches), 1e6)]
        cues = Cues(
            "patches", places.on(head().mean), fit.pose.project(seen.on(fit.mesh.vertices)), spread, 0.5
        )
        fit = replace(fit_cues([cues, guide], only(fit.shape), fit.pose), doubt=fit.doubt)
    return fit


def shows(texture: FaceMap, expected: np.ndarray) -> bool:
    """Whether a well-aligned face map has the `expected` detail, more than another person's would."""
    seen = patch_means(texture.weight) > 0.3
    found = agreement(detail(texture), to_cells(expected)[:, :, None].copy(), seen, (3, 3))
    return bool(found.correlations.sum() > ALIKE * seen.sum())
