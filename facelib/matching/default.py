"""The default matcher: the head fitted to what the networks see."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from facelib.files.photos import Photo
from facelib.geometry.pose import Pose
from facelib.matching.finding import Candidate, candidates, close_in, window_for
from facelib.matching.fit import Fit
from facelib.matching.solve import fit_cues
from facelib.matching.space import anyone
from facelib.model.head import head

TRUSTED_SPREAD_MM, TRUSTED_RESIDUAL_MM = 2.8, 4.0
TRUSTED_SLANT, TRUSTED_TILT = 110, 60
TRUSTED_SCALE = 0.17


def _doubt(face: Candidate, fit: Fit) -> str | None:
    if fit.pose.scale < TRUSTED_SCALE:
        return "the face is under 25 pixels wide"
    if abs(fit.pose.slant) > TRUSTED_SLANT or abs(fit.pose.tilt) > TRUSTED_TILT:
        return "the face is turned too far away"
    if face.spread > TRUSTED_SPREAD_MM and not face.landmarks:
        return "the face is hard to make out: it may be hidden, blurred or dark"
    if fit.residual > TRUSTED_RESIDUAL_MM:
        return "the head model does not fit what was found"
    return None


def fit_face(face: Candidate) -> Fit:
    # Neighbouring cells say nearly the same, so every other one will do.
    halves = [replace(cues[::2], weight=2 * cues.weight) for cues in face.evidence]
    fit = fit_cues(halves, anyone(), face.pose)
    return replace(fit, doubt=_doubt(face, fit))


def default_fits(photo: Photo) -> Iterator[Fit]:
    """A fit for each face in turn, the largest first."""
    return map(fit_face, candidates(photo.pixels))


def refit(photo: Photo, pose: Pose) -> Fit:
    """Fit a face whose pose is roughly known. If it cannot be found again, the mean head stands in."""
    if face := close_in(photo.pixels, window_for(pose)):
        return fit_face(face)
    return Fit(
        pose, head().mean, np.zeros(len(head().expressions)), doubt="the face could not be fitted again"
    )
