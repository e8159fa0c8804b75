"""Model matching (Lee and Ranganath, §3.2): edge, colour and deformation energy, from coarse to fine."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from facelib.errors import NoFace
from facelib.files.photos import Photo
from facelib.geometry.pose import Pose
from facelib.geometry.solver import Step, Term, minimise, prior
from facelib.matching.fit import Fit
from facelib.matching.paper.features import Features, find_features
from facelib.matching.paper.fields import well
from facelib.matching.paper.search import likely_poses
from facelib.matching.paper.settings import DEFAULTS, PaperMatching
from facelib.matching.paper.template import Template, template
from facelib.matching.space import Points, deformable
from facelib.model.head import head

STARTS = 6
"""How many of the search's poses are refined."""
EVIDENCE = 150.0
"""What a share of 1 in the template is worth beside the deformation cost."""
LEAN_DEGREES = 12.0
"""Tilt and roll of this much cost as much as one unit of deformation."""


@dataclass(frozen=True)
class Matcher:
    features: Features
    settings: PaperMatching

    def shown(self, parameters: np.ndarray) -> Template:
        return template(head().mesh(deformable().vertices(parameters)), Pose.from_vector(parameters))

    def descend(self, start: np.ndarray, level: int, *, rigid: bool) -> list[Step]:
        """Minimise the three energies on one level's fields, with the points that show at the start."""
        free = 6 if rigid else len(start)
        shown = self.shown(start)
        space = deformable()
        points = Points(
            shown.anchors.on(space.base) + shown.offsets, shown.anchors.on(space.modes[..., : free - 6])
        )
        weights = EVIDENCE * shown.weights(self.settings)
        stiffness = np.full(free, np.sqrt(self.settings.deformation_weight))
        stiffness[:6] = 0, 1 / LEAN_DEGREES, 1 / LEAN_DEGREES, 0, 0, 0
        parts = {"edge": slice(shown.on_edge.sum()), "colour": slice(shown.on_edge.sum(), None)}

        def terms(parameters: np.ndarray) -> list[Term]:
            projected, motion = points.project(parameters)
            found = self.features.fields.probe(level, shown.kinds, projected)

            def jacobian(part: slice) -> np.ndarray:
                return np.float32(found[part, None, 1:]) @ motion()[part, :2]

            pulls = [Term(n, found[p, :1], partial(jacobian, p), well, weights[p]) for n, p in parts.items()]
            return [*pulls, prior("deformation", parameters, stiffness)]

        history = minimise(terms, start[:free], iterations=12, tolerance=1e-3)
        return [replace(step, parameters=np.r_[step.parameters, start[free:]]) for step in history]


def match_paper(photo: Photo, settings: PaperMatching = DEFAULTS, *, face: int = 1) -> Fit:
    """Fit the deformable model to the `face`-th largest patch of skin, by edges and colour alone."""
    features = find_features(photo, settings, face=face)
    matcher, space = Matcher(features, settings), deformable()
    tries = []
    for pose in likely_poses(features, settings)[:STARTS]:
        history = matcher.descend(space.start(pose), 0, rigid=True)
        history += matcher.descend(history[-1].parameters, 1, rigid=False)
        tries.append(history)
    history = min(tries, key=lambda steps: steps[-1].energy)
    history += matcher.descend(history[-1].parameters, 2, rigid=False)
    if history[-1].energy > 1e9:
        raise NoFace(photo.name, "no face found")
    return Fit.from_history(space, [_in_photo(step, features) for step in history])


def _in_photo(step: Step, features: Features) -> Step:
    pose = features.to_photo(Pose.from_vector(step.parameters))
    return replace(step, parameters=np.r_[pose.vector, step.parameters[6:]])
