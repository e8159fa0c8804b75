"""Fitting the head to cues."""

from collections.abc import Sequence

import numpy as np

from facelib.geometry.pose import Pose
from facelib.geometry.solver import Term, minimise
from facelib.matching.cues import Cues
from facelib.matching.fit import Fit
from facelib.matching.space import ShapeSpace


def fit_cues(evidence: Sequence[Cues], space: ShapeSpace, start: Pose, *, iterations: int = 10) -> Fit:
    """Find the pose and the shape in `space` that best explain all the cues together."""
    objectives = [cues.objective(space, start.scale) for cues in evidence]

    def terms(parameters: np.ndarray) -> list[Term]:
        return [*(term for objective in objectives for term in objective(parameters)), space.cost(parameters)]

    history = minimise(terms, space.start(start), iterations=iterations, tolerance=3e-2)
    last = history[-1].parameters
    residual = np.median(evidence[0].misfit(space.vertices(last), Pose.from_vector(last)))
    return Fit.from_history(space, history, float(residual))
