"""PCA, then Fisher's linear discriminant, and the scores in its space (Kittler et al., eq. 1 to 9)."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from facelib.geometry.mesh import unit
from facelib.settings import Score

MAX_COMPONENTS = 400
REGULARISATION = 1.0
"""This many times the mean within-person variance is added along every axis."""


@dataclass(frozen=True, eq=False)
class Discriminant:
    mean: np.ndarray
    """(n,)"""
    axes: np.ndarray
    """(d, n), the Fisherfaces, best first. Within one person, each has a spread of about 1."""

    @classmethod
    def of(cls, samples: np.ndarray, dimensions: int) -> Self:
        """From `samples` (people, each, n).

        The axes make the scatter between people large against that within. Equation 5 has the two swapped.
        """
        people, each, _ = samples.shape
        means = samples.mean(1)
        mean, rows = means.mean(0), samples.reshape(people * each, -1)
        components = _principal_axes(rows - mean, min(people * (each - 1), MAX_COMPONENTS))
        within = ((samples - means[:, None]).reshape(len(rows), -1) @ components.T).astype(float)
        variances, turns = np.linalg.eigh(within.T @ within / (len(rows) - people))
        whitening = turns / np.sqrt(variances + REGULARISATION * variances.mean() + 1e-12)
        between = np.linalg.svd((means - mean) @ components.T @ whitening, full_matrices=False)[2]
        return cls(
            mean, (between[: min(dimensions, people - 1)] @ whitening.T @ components).astype(np.float32)
        )

    def project(self, faces: np.ndarray, known: np.ndarray | float = 1) -> np.ndarray:
        """Faces (..., n) as points (..., d). Texels that are not `known` take the mean, and favour no one."""
        return ((faces - self.mean) * known) @ self.axes.T


def _principal_axes(rows: np.ndarray, count: int) -> np.ndarray:
    """(count, n), found through the smaller of the two scatter matrices."""
    if len(rows) > rows.shape[1]:
        return np.linalg.eigh(rows.T @ rows)[1].T[::-1][:count]
    return unit(np.linalg.eigh(rows @ rows.T)[1].T[::-1][:count] @ rows)


def similarities(point: np.ndarray, means: np.ndarray) -> dict[Score, np.ndarray]:
    """Each score of a `point` (d,) against the people's `means` (c, d), turned so that 1 is a perfect match.

    Equations 6 and 8 are distances. They are scaled to give 0 at the average face and at the border with the
    rivals. Equation 7 loses its bars, which would let opposite vectors match. Between two people it is only
    ever ±1, so the fewer there are, the less it counts in the combination.
    """
    squares = ((point - means) ** 2).sum(1)
    # Equation 9 weighs the rivals by their likelihoods, which underflow unless each row's best is made 1.
    logarithms = np.where(
        np.eye(len(means), dtype=bool), -np.inf, -squares / (2 * squares.min() / len(point) + 2)
    )
    rivals = np.exp(logarithms - logarithms.max(1, keepdims=True))
    towards = (rivals / rivals.sum(1, keepdims=True)) @ means - means
    euclidean = 1 - np.sqrt(squares / ((means**2).sum(1) + 1e-9))
    gradient = 1 - 2 * np.abs(((point - means) * towards).sum(1)) / ((towards**2).sum(1) + 1e-9)
    euclidean, gradient, correlation = euclidean.clip(-1), gradient.clip(-1), unit(means) @ unit(point)
    share = max(1 - 1 / len(point), 0) ** 2
    combined = (euclidean + gradient + share * correlation) / (2 + share)
    return dict(zip(Score, (combined, euclidean, correlation, gradient)))
