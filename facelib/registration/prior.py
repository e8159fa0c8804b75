"""The global warp: the head's own modes fitted to a scan.

Mao et al. warp their template through five landmarks alone. A warp made of likely heads starts much closer,
and it supplies whatever the scan lacks.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np

from facelib.geometry.mesh import vertex_normals
from facelib.geometry.similarity import Similarity
from facelib.geometry.solver import Term, cauchy, minimise, prior
from facelib.model.deformation import deformation_modes
from facelib.model.head import blend, head
from facelib.model.nearest import nearest_vertices
from facelib.registration.cloud import Cloud, dot
from facelib.registration.start import Marks

ROUNDS_MM = (4, 2.5, 1.5, 1, 0.7)
"""The distance that counts as noise, in each round of finding closest points."""
SURFACE_WEIGHT, MARK_WEIGHT = 0.25, 0.12
EXPRESSION_SPREAD, DEFORMATION_SPREAD = 0.1, 0.5


@dataclass(frozen=True, eq=False)
class Warp:
    placing: Similarity
    """From model space to the cloud's."""
    vertices: np.ndarray
    """In model space, with the expression."""
    expression: np.ndarray
    strangeness: float
    """The root mean square of the identity coefficients. Real heads give about 1."""


@cache
def _modes() -> np.ndarray:
    parts = [head().identity, DEFORMATION_SPREAD * deformation_modes(), EXPRESSION_SPREAD * head().expression]
    return np.concatenate(parts, axis=2)


@cache
def _importance() -> np.ndarray:
    """Per vertex, less where they crowd and where hair or a collar is likely."""
    corners = head().mean[head().triangles]
    areas = np.linalg.norm(np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]), axis=1)
    room = np.sqrt(np.bincount(head().triangles.ravel(), areas.repeat(3)) / 60).clip(0, 1.5)
    return room * (0.1 + 0.9 * head().parts["face"] + 0.3 * head().parts["ears"])


def over_surface(
    cloud: Cloud, points: np.ndarray, normals: np.ndarray, reach: float
) -> tuple[Cloud, np.ndarray]:
    """The closest point of the cloud to each, and a weight for trusting it.

    The weight is 0 past `reach`, where the surfaces disagree in direction, and where the closest point
    lies off to one side, which means that there is a hole or an edge.
    """
    lengths, index = cloud.tree.query(points, eps=0.2, distance_upper_bound=reach)
    closest = cloud[index % len(cloud)]
    along = np.abs(dot(points - closest.points, closest.normals))
    aside = np.sqrt((lengths.clip(0, reach) ** 2 - along**2).clip(0))
    agreement = (np.abs(dot(normals, closest.normals)) / 0.4 - 1).clip(0, 1)
    return closest, agreement * np.isfinite(lengths) * (aside < 1.6 * cloud.spacing + 0.5 + 0.4 * along)


def fit_prior(cloud: Cloud, marks: Marks) -> Warp:
    """Fit identity, expression and the smooth deformation to a cloud that lies in model space."""
    modes, marked = _modes(), np.flatnonzero(marks.weights)
    mark_modes = modes[nearest_vertices(marks.places[marked])]
    parameters = np.zeros(7 + modes.shape[2])
    stiffness = 1.0 * (np.arange(len(parameters)) >= 7)

    def along(
        values: np.ndarray,
        name: str,
        base: np.ndarray,
        own: np.ndarray,
        targets: np.ndarray,
        directions: np.ndarray,
        weights: np.ndarray,
    ) -> Term:
        """The distances of points from their targets along some directions (n, d, 3)."""
        placing, points = Similarity.from_vector(values), base + blend(own, values[7:])

        def jacobian() -> np.ndarray:
            rigid = np.stack([placing.slopes(points, each) for each in directions.transpose(1, 0, 2)], axis=1)
            turned = (directions @ (placing.scale * placing.rotation)).astype(np.float32)
            return np.concatenate([rigid, turned @ own], axis=2, dtype=np.float32)

        return Term(name, dot(directions, (placing(points) - targets)[:, None]), jacobian, cauchy, weights)

    # A mark says where a place lies across the face. Its depth is the surface's business.
    across = np.tile(np.eye(3)[:2] / 2, (len(marked), 1, 1))
    for noise in ROUNDS_MM:
        vertices = Similarity.from_vector(parameters)(head().mean + blend(modes, parameters[7:]))
        closest, trust = over_surface(
            cloud, vertices, vertex_normals(vertices, head().triangles), 3 + 4 * noise
        )
        used = np.flatnonzero(trust)
        weights = SURFACE_WEIGHT * (trust * _importance())[used]
        surface = (
            "surface",
            head().mean[used],
            modes[used],
            closest.points[used],
            closest.normals[used, None] / noise,
            weights,
        )
        landmarks = (
            "landmarks",
            marks.places[marked],
            mark_modes,
            marks.points[marked],
            across,
            4 * MARK_WEIGHT * marks.weights[marked],
        )

        def terms(values: np.ndarray, data: tuple = (surface, landmarks)) -> list[Term]:
            return [*(along(values, *each) for each in data), prior("prior", values, stiffness)]

        parameters = minimise(terms, parameters, iterations=2)[-1].parameters
    identity, expression = parameters[7:][: head().identity.shape[2]], parameters[-len(head().expressions) :]
    vertices = head().mean + blend(modes, parameters[7:])
    return Warp(
        Similarity.from_vector(parameters),
        vertices,
        EXPRESSION_SPREAD * expression,
        float(np.sqrt(np.mean(identity**2))),
    )
