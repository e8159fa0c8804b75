"""The one robust least-squares solver: Levenberg-Marquardt on a sum of named terms.

Every fit in facelib is an objective handed to `minimise`. The solver reweights residuals by their
kernel at each step, and keeps a step only if the robust cost itself falls.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

Kernel = Callable[[np.ndarray], tuple[np.ndarray, np.ndarray]]
"""From squared residual lengths to their costs, and the slope of each cost, which is its weight."""


def squared(square: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Plain least squares: an outlier pulls the harder the further off it is."""
    return square, np.ones_like(square)


def huber(square: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Past one unit the pull stops growing."""
    length = np.sqrt(np.maximum(square, 1))
    return np.where(square < 1, square, 2 * length - 1), 1 / length


def cauchy(square: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Past one unit the pull fades slowly. Fitzgibbon calls it Lorentzian."""
    return np.log1p(square), 1 / (1 + square)


def tukey(square: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Past three units there is no pull at all."""
    inside = np.maximum(1 - square / 9, 0)
    return 3 * (1 - inside**3), inside**2


@dataclass(frozen=True, eq=False)
class Term:
    """One part of an objective, linearised at some parameters."""

    name: str
    residuals: np.ndarray
    """(n, d), in units of the noise that is expected."""
    jacobian: Callable[[], np.ndarray]
    """Gives (n, d, p). It is not called for a step that the solver throws away."""
    kernel: Kernel = squared
    weights: np.ndarray | float = 1.0

    @cached_property
    def _judged(self) -> tuple[np.ndarray, np.ndarray]:
        return self.kernel(np.einsum("nd,nd->n", self.residuals, self.residuals))

    @property
    def energy(self) -> float:
        return float(np.sum(self.weights * self._judged[0]))

    def normal_equations(self) -> tuple[np.ndarray, np.ndarray]:
        """JᵀWJ and JᵀWr."""
        jacobian = self.jacobian()
        root = np.sqrt(self.weights * self._judged[1]).astype(jacobian.dtype)
        rows = (jacobian * root[:, None, None]).reshape(-1, jacobian.shape[-1])
        return rows.T @ rows, (self.residuals * root[:, None]).ravel().astype(rows.dtype) @ rows


class _Springs(Term):
    """A term with a diagonal Jacobian and no kernel, whose normal equations need no matrix product."""

    def normal_equations(self) -> tuple[np.ndarray, np.ndarray]:
        stiffness = self.jacobian()[0].diagonal()
        return np.diag(stiffness**2), stiffness * self.residuals[0]


def prior(name: str, parameters: np.ndarray, stiffness: np.ndarray, rest: np.ndarray | float = 0) -> Term:
    """A spring on each parameter, pulling it to `rest`. Stiffness is one over a standard deviation."""
    return _Springs(name, (stiffness * (parameters - rest))[None], lambda: np.diag(stiffness)[None])


@dataclass(frozen=True, eq=False)
class Step:
    """The parameters after one iteration, and the energy of each term there."""

    parameters: np.ndarray
    energies: dict[str, float]

    @property
    def energy(self) -> float:
        return sum(self.energies.values())


Objective = Callable[[np.ndarray], Sequence[Term]]


def minimise(
    objective: Objective, start: np.ndarray, *, iterations: int = 20, tolerance: float = 1e-3
) -> list[Step]:
    """Descend from `start`, and return it followed by every accepted step.

    Stops after `iterations` tries, or when a step changes the energy by less than `tolerance` of itself.
    """

    def evaluate(parameters: np.ndarray) -> tuple[Step, Sequence[Term]]:
        terms = objective(parameters)
        return Step(parameters, {term.name: term.energy for term in terms}), terms

    step, terms = evaluate(np.asarray(start, float))
    history, damping, system = [step], 1e-4, None
    for _ in range(iterations):
        if system is None:
            parts = [term.normal_equations() for term in terms]
            system = [np.sum(side, axis=0, dtype=float) for side in zip(*parts)]
        curvature, gradient = system
        damped = curvature + np.diag(damping * np.diag(curvature) + 1e-9)
        trial, trial_terms = evaluate(step.parameters - np.linalg.solve(damped, gradient))
        gain = step.energy - trial.energy
        if gain > 0:
            step, terms, system, damping = trial, trial_terms, None, damping / 5
            history.append(step)
        else:
            damping = max(damping * 20, 1e-2)
        if abs(gain) <= tolerance * step.energy:
            break
    return history
