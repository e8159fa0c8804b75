"""The shapes that a fit may take, and how points on them move in the picture.

A fit's parameters are one vector: the six of `Pose.vector`, then the coefficients of a `ShapeSpace`.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from facelib.geometry.mesh import Anchors
from facelib.geometry.pose import Pose
from facelib.geometry.solver import Term, prior
from facelib.model.deformation import deformation_modes
from facelib.model.head import blend, head

IDENTITY_MODES = 50
EXPRESSION_SPREAD = 0.15
"""The standard deviation of an expression coefficient."""


@dataclass(frozen=True, eq=False)
class Points:
    """Points (n, 3) with their modes (n, 3, k)."""

    base: np.ndarray
    modes: np.ndarray

    def project(self, parameters: np.ndarray) -> tuple[np.ndarray, Callable[[], np.ndarray]]:
        """Pixel x, pixel y and depth (n, 3), and a function that gives their Jacobian (n, 3, 6 + k)."""
        pose, points = Pose.from_vector(parameters), self.base + blend(self.modes, parameters[6:])

        def jacobian() -> np.ndarray:
            parts = [pose.jacobian(points), pose.matrix.astype(np.float32) @ self.modes]
            return np.concatenate(parts, axis=2, dtype=np.float32)

        return pose.project(points), jacobian


@dataclass(frozen=True, eq=False)
class ShapeSpace:
    """A base shape (v, 3), and the modes (v, 3, k) by which a person may differ from it.

    Each mode is one standard deviation. If the space is `expressive`, the head's expressions follow them.
    """

    base: np.ndarray
    personal: np.ndarray
    expressive: bool = True

    @cached_property
    def modes(self) -> np.ndarray:
        expression = EXPRESSION_SPREAD * head().expression
        return np.concatenate([self.personal, expression] if self.expressive else [self.personal], axis=2)

    def start(self, pose: Pose) -> np.ndarray:
        """The parameters of the base shape at `pose`."""
        return np.r_[pose.vector, np.zeros(self.modes.shape[2])]

    def at(self, anchors: Anchors) -> Points:
        return Points(anchors.on(self.base), anchors.on(self.modes))

    def near(self, places: np.ndarray, vertices: np.ndarray) -> Points:
        """Places (n, 3) given on the mean head, each following the one of `vertices` (n,) next to it."""
        return Points(places + self.base[vertices] - head().mean[vertices], self.modes[vertices])

    def vertices(self, parameters: np.ndarray) -> np.ndarray:
        return self.base + blend(self.modes, parameters[6:])

    def split(self, parameters: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The neutral shape (v, 3) and the expression coefficients."""
        own, expression = np.split(parameters[6:], [self.personal.shape[2]])
        expression = EXPRESSION_SPREAD * expression if self.expressive else np.zeros(len(head().expressions))
        return self.base + blend(self.personal, own), expression

    def cost(self, parameters: np.ndarray, stiffness: float = 1) -> Term:
        """The paper's deformation cost: a squared penalty on every coefficient."""
        return prior("deformation", parameters, stiffness * (np.arange(len(parameters)) >= 6))


@cache
def anyone() -> ShapeSpace:
    """Any person with any expression."""
    return ShapeSpace(head().mean, np.ascontiguousarray(head().identity[..., :IDENTITY_MODES]))


@cache
def deformable() -> ShapeSpace:
    """The paper's space: the mean head under 81 displacement bases."""
    return ShapeSpace(head().mean, deformation_modes(), expressive=False)


def only(shape: np.ndarray) -> ShapeSpace:
    """One person's shape (v, 3), with only the expression free."""
    return ShapeSpace(shape, head().identity[..., :0])
