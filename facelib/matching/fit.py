"""The result of matching: the head as it lies in one photo."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np

from facelib.geometry.mesh import Mesh
from facelib.geometry.pose import Pose
from facelib.geometry.solver import Step
from facelib.matching.space import ShapeSpace
from facelib.model.head import blend, head


@dataclass(frozen=True, eq=False)
class Fit:
    pose: Pose
    shape: np.ndarray = field(repr=False)
    """(v, 3), the person's vertices with no expression."""
    expression: np.ndarray = field(repr=False)
    """One coefficient for each of the head's expressions."""
    residual: float = 0.0
    """The typical distance in millimetres between the model and the evidence that it was fitted to."""
    doubt: str | None = None
    """Why the fit should not be trusted, in words for the user, or None."""
    history: Sequence[Step] = field(default=(), repr=False)
    """Every iteration with its energies. `at` turns one into a fit. A gallery does not keep them."""
    space: ShapeSpace | None = field(default=None, repr=False)

    @classmethod
    def from_history(
        cls, space: ShapeSpace, history: Sequence[Step], residual: float = 0, doubt: str | None = None
    ) -> Self:
        last = history[-1].parameters
        return cls(Pose.from_vector(last), *space.split(last), residual, doubt, history, space)

    @property
    def trusted(self) -> bool:
        return self.doubt is None

    @cached_property
    def mesh(self) -> Mesh:
        """The dense head in model space, with its expression."""
        return head().mesh(self.shape + blend(head().expression, self.expression))

    def at(self, iteration: int) -> Self:
        """The fit as it stood after this many iterations."""
        if self.space is None:
            return self
        return self.from_history(self.space, self.history[: iteration + 1], self.residual, self.doubt)

    def moved(self, pose: Pose) -> Self:
        """The same head at another pose, with no history."""
        return replace(self, pose=pose, history=(), space=None)

    def landmarks(self) -> dict[str, np.ndarray]:
        """The head's named points, as pixels."""
        return {name: self.pose.project(self.mesh.vertices[i])[:2] for name, i in head().landmarks.items()}
