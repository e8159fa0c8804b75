"""Pose normalisation: Fitzgibbon's LM-ICP, and plain ICP as its foil.

Both move scan points onto the mean head. Each returns its steps, whose parameters are a `Similarity`.
"""

from functools import cache

import numpy as np

from facelib.geometry import solver
from facelib.geometry.mesh import unit
from facelib.geometry.similarity import Similarity
from facelib.geometry.solver import Step, Term, minimise, prior
from facelib.model.atlas import atlas
from facelib.model.head import head
from facelib.registration.cloud import Cloud, dot
from facelib.settings import Kernel, Registering

FACE_CENTRE, FACE_RADIUS_MM = np.array([0, 0, 80.0]), 88
SCALE_SPREAD = 0.03
"""A free scale would shrink the scan to a point, so a spring holds it to about this share."""

KERNELS = {
    Kernel.SQUARED: solver.squared,
    Kernel.HUBER: solver.huber,
    Kernel.CAUCHY: solver.cauchy,
    Kernel.TUKEY: solver.tukey,
}


@cache
def template() -> Cloud:
    """The mean head, as points about two millimetres apart."""
    texels = atlas().texels[atlas().mask.ravel()]
    return Cloud(
        texels.on(head().mean).astype(float), unit(texels.on(head().mesh().normals)).astype(float)
    ).thinned(2)


def face_points(cloud: Cloud, count: int = 800) -> np.ndarray:
    """About `count` points from the face of a cloud that lies roughly in model space."""
    points = cloud.points[np.linalg.norm(cloud.points - FACE_CENTRE, axis=1) < FACE_RADIUS_MM]
    return points[np.random.default_rng(0).permutation(len(points))[:count]]


def distances(points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """How far each point lies outside the mean head, and the head's normal there."""
    nearest = template()[template().tree.query(points, eps=0.1)[1]]
    return dot(points - nearest.points, nearest.normals), nearest.normals


def lm_icp(points: np.ndarray, settings: Registering = Registering(), *, iterations: int = 25) -> list[Step]:
    """Levenberg-Marquardt directly on the robust distance, with new closest points for every trial."""
    spring = np.eye(7)[3] * np.sqrt(len(points) / 1000) / SCALE_SPREAD

    def terms(parameters: np.ndarray) -> list[Term]:
        move, width = Similarity.from_vector(parameters), settings.kernel_mm
        outside, normals = distances(move(points))
        # Dividing by the scale measures the distance in the scan's own size, so shrinking gains nothing.
        outside, normals = outside / (move.scale * width), normals / (move.scale * width)

        def jacobian() -> np.ndarray:
            return (move.slopes(points, normals) - np.outer(outside, np.eye(7)[3]))[:, None]

        return [
            Term("distance", outside[:, None], jacobian, KERNELS[settings.kernel]),
            prior("size", parameters, spring),
        ]

    return minimise(terms, np.zeros(7), iterations=iterations)


def plain_icp(points: np.ndarray, *, iterations: int = 40) -> list[Step]:
    """Besl and McKay's original: pair each point with its closest, move rigidly by least squares, repeat."""
    move, history = Similarity(), []
    for _ in range(iterations + 1):
        lengths, nearest = template().tree.query(move(points), eps=0.1)
        history.append(Step(move.vector, {"distance": float(lengths @ lengths)}))
        targets = template().points[nearest]
        rotation = Similarity.aligning(points, targets).rotation
        move = Similarity(rotation, 1, targets.mean(0) - rotation @ points.mean(0))
    return history
