"""Whether what was matched is a face. The paper takes that for granted; we must be able to say no.

Low energy is no proof, since clutter offers an edge to every curve. So we ask how much nearer the
model's curves and dark points lie to their features than its plain skin does, which is by chance.
"""

from dataclasses import dataclass

import numpy as np

from facelib.geometry.pose import Pose
from facelib.matching.paper.features import Features
from facelib.matching.paper.fields import potential, region_kind
from facelib.matching.paper.template import template
from facelib.model.head import head

JUDGING_WIDTH_MM = 2.5
"""The fields' width here, whatever it was while matching, so that the limits below always hold."""
LEAST_LIKENESS, SOUND_LIKENESS = 0.2, 0.3
"""Below the first there is no face. Between the two there may be, given a plain backdrop."""
PLAIN = 0.75
"""The `Features.plainness` of a plain backdrop."""
FARTHEST_SLANT = 100.0
LEAST_SCALE = 0.17
"""Pixels of the photo for each millimetre. At this an eye is five pixels wide."""


@dataclass(frozen=True)
class Verdict:
    is_face: bool
    likeness: float
    """0 for a match that is no better than chance, and about a half for a clear face."""
    residual: float
    """The median distance in millimetres from the model's curves to edges that run their way."""
    doubt: str | None


def judge(features: Features, vertices: np.ndarray, pose: Pose) -> Verdict:
    """The verdict on a head with these vertices, at a `pose` in the working picture."""
    shown = template(head().mesh(vertices), pose)
    pixels = pose.project(shown.on(vertices))
    distances = features.fields.probe(shown.kinds, pixels)[0] / pose.scale
    found = potential(distances / JUDGING_WIDTH_MM)
    on_skin = pixels[shown.kinds == region_kind("skin")]

    def by_chance(kind: int) -> float:
        distances = features.fields.probe(np.full(len(on_skin), kind), on_skin)[0] / pose.scale
        return float(potential(distances / JUDGING_WIDTH_MM).mean())

    beyond_chance = (
        found - np.array([by_chance(k) for k in range(len(features.fields.distances))])[shown.kinds]
    )
    edge, dark = (
        max(beyond_chance[chosen] @ shown.shares[chosen], 0) / (shown.shares[chosen].sum() or 1)
        for chosen in (shown.on_edge, shown.kinds == region_kind("dark"))
    )
    likeness = float(np.average(found, weights=shown.shares) * np.sqrt(edge * dark))
    plain = features.plainness > PLAIN
    return Verdict(
        is_face=likeness > (LEAST_LIKENESS if plain else SOUND_LIKENESS),
        likeness=likeness,
        residual=float(np.median(distances[shown.on_edge])),
        doubt=_doubt(likeness, features.to_photo(pose)),
    )


def _doubt(likeness: float, pose: Pose) -> str | None:
    if pose.scale < LEAST_SCALE:
        return "The face is too small for its edges to be matched. Try a closer photo."
    if abs(pose.slant) > FARTHEST_SLANT:
        return "The head seems to be turned past a profile, where too little of the face shows."
    if likeness < SOUND_LIKENESS:
        return "The model matches few of the edges and regions. Try even light and a plain background."
    return None
