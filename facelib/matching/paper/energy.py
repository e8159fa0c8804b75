"""The paper's objective (§3.2): edge energy, colour energy and deformation cost."""

from dataclasses import replace
from functools import cache

import numpy as np

from facelib.geometry.pose import Pose
from facelib.geometry.solver import Objective, Step, Term, minimise, prior
from facelib.matching.paper.fields import Fields, well
from facelib.matching.paper.settings import PaperMatching
from facelib.matching.paper.template import Template
from facelib.matching.space import Points, deformable

EVIDENCE = 150.0
"""What a share of 1 in the template is worth beside the deformation cost."""
USUAL_ANGLES = np.array([25.0, 12.0, 12.0])
"""The slant, tilt and roll that each add 1 to the deformation cost.

The paper charges for deformation alone. A head that is turned far shows few features, and those few
find a match too easily.
"""
POSE, LOG_SCALE = 6, 3
"""How many of the parameters are the pose, and which of them is its scale."""


def objective(fields: Fields, level: int, shown: Template, settings: PaperMatching, bases: int) -> Objective:
    """The three energies of a template on one level's fields, with this many displacement bases free."""
    space = deformable()
    points = Points(shown.on(space.base), shown.anchors.on(space.modes[..., :bases]))
    weights = EVIDENCE * shown.weights(settings)
    stiffness = np.r_[1 / USUAL_ANGLES, 0, 0, 0, np.full(bases, np.sqrt(settings.deformation_weight))]

    def terms(parameters: np.ndarray) -> list[Term]:
        pixels, motion = points.project(parameters)
        # Distances are in the model's millimetres. In pixels, a shrunken model would be near everything.
        unit = fields.widths[level] * Pose.from_vector(parameters).scale
        distances, slopes = (found / unit for found in fields.probe(shown.kinds, pixels))

        @cache
        def jacobian() -> np.ndarray:
            change = slopes[:, None] @ motion()[:, :2]
            change[:, 0, LOG_SCALE] -= distances
            return change

        def energy(name: str, chosen: np.ndarray) -> Term:
            return Term(name, distances[chosen, None], lambda: jacobian()[chosen], well, weights[chosen])

        deformation = prior("deformation", parameters, stiffness)
        return [energy("edge", shown.on_edge), energy("colour", ~shown.on_edge), deformation]

    return terms


def descend(
    fields: Fields, level: int, shown: Template, settings: PaperMatching, start: np.ndarray
) -> list[Step]:
    """Minimise the energy on one level. The coarsest shows too little to deform by, so it moves the pose."""
    free = POSE if level == 0 else len(start)
    history = minimise(objective(fields, level, shown, settings, free - POSE), start[:free], iterations=12)
    return [replace(step, parameters=np.r_[step.parameters, start[free:]]) for step in history]
