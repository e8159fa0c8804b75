"""Model matching (Lee and Ranganath, §3.2): from many starts, coarse to fine, to one fit."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

import numpy as np

from facelib.errors import NoFace
from facelib.files.photos import Photo
from facelib.geometry.pose import Pose
from facelib.geometry.solver import Step
from facelib.matching.fit import Fit
from facelib.matching.paper.energy import POSE, descend
from facelib.matching.paper.features import Features, find_features, segment
from facelib.matching.paper.search import likely_starts
from facelib.matching.paper.settings import DEFAULTS, PaperMatching
from facelib.matching.paper.template import template
from facelib.matching.paper.verdict import judge
from facelib.matching.space import deformable
from facelib.model.head import head

STARTS = 8
"""How many of the search's best poses are refined."""
ROUNDS = ((1, 4), (2, 2))
"""After the coarsest level: each level in turn, and how many of the best tries go on to it."""


def match_paper(photo: Photo, settings: PaperMatching = DEFAULTS, *, face: int = 1) -> Fit:
    """Fit the deformable model to the `face`-th largest patch of skin, by edges and colour alone.

    The history runs from coarse to fine. Its energy jumps at each new level, where the fields narrow.
    """
    features, space = find_features(photo, settings, face=face), deformable()

    def refined(history: list[Step], level: int) -> list[Step]:
        last = history[-1].parameters
        shown = template(head().mesh(space.vertices(last)), Pose.from_vector(last))
        return history + descend(features.fields, level, shown, settings, last)

    starts = likely_starts(features, settings)[:STARTS]
    tries = [descend(features.fields, 0, shown, settings, space.start(pose)) for pose, shown in starts]
    for level, survivors in ROUNDS:
        tries = [refined(history, level) for history in sorted(tries, key=_last_energy)[:survivors]]
    best = min(tries, key=_last_energy)
    last = best[-1].parameters
    # The verdict's limits hold for the usual edges, and a setting should not make a face into none.
    usual = features if settings == DEFAULTS else find_features(photo, face=face)
    verdict = judge(usual, space.vertices(last), Pose.from_vector(last))
    if not verdict.is_face:
        raise NoFace(photo.name, "no face found by edges and colour, which need a fairly plain background")
    history = [_in_photo(step, features) for step in best]
    return Fit.from_history(space, history, verdict.residual, verdict.doubt)


def paper_fits(photo: Photo) -> Iterator[Fit]:
    """A fit for each patch of skin that proves to be a face, the largest patch first."""
    *_, regions = segment(photo)
    for patch in range(1, len(regions) + 1):
        with suppress(NoFace):
            yield match_paper(photo, face=patch)


def _last_energy(history: list[Step]) -> float:
    return history[-1].energy


def _in_photo(step: Step, features: Features) -> Step:
    pose = features.to_photo(Pose.from_vector(step.parameters))
    return replace(step, parameters=np.r_[pose.vector, step.parameters[POSE:]])
