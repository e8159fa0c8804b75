"""How often verification errs: false accepts, false rejects, and the curves that trade one for the other."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
from scipy.special import ndtri

from facelib.errors import FacelibError
from facelib.experiments.study import Results


class Errors(NamedTuple):
    """In percent: of the false claims that were accepted, and of the true claims that were rejected."""

    false_accepts: np.ndarray
    false_rejects: np.ndarray


class EqualError(NamedTuple):
    rate: float
    """In percent."""
    threshold: float


@dataclass(frozen=True, eq=False)
class Claims:
    """The scores of true and of false claims. One is accepted if its score reaches the threshold."""

    genuine: np.ndarray
    impostor: np.ndarray

    def __post_init__(self) -> None:
        if not (np.isfinite(self.genuine).any() and np.isfinite(self.impostor).any()):
            raise FacelibError("Error rates need two people, and a well-fitted test photo of one of them.")

    @classmethod
    def of(cls, results: Results) -> Self:
        """Every probe claims to be every person. One with no fit, or a doubtful one, is always rejected."""
        true = np.array([[case.person == name for name in results.people] for case in results.cases])
        trusted = np.array([bool(case.view and case.view.fit.trusted) for case in results.cases])
        scores = np.where(trusted[:, None], results.scores, -np.inf)
        return cls(scores[true], scores[~true])

    def errors(self, threshold: np.ndarray | float) -> Errors:
        """At one threshold, or at each of many."""

        def rejected(scores: np.ndarray) -> np.ndarray:
            return 100 * np.searchsorted(np.sort(scores), threshold) / len(scores)

        return Errors(100 - rejected(self.impostor), rejected(self.genuine))

    @cached_property
    def thresholds(self) -> np.ndarray:
        """One for each different outcome, rising: the lowest score, each gap's middle, and above them all."""
        scores = np.unique(np.r_[self.genuine, self.impostor]).astype(float)
        scores = scores[np.isfinite(scores)]
        return np.r_[scores[0], (scores[:-1] + scores[1:]) / 2, np.nextafter(scores[-1], np.inf)]

    @cached_property
    def curve(self) -> Errors:
        """The errors at each of the `thresholds`. The ROC and the DET curve are two drawings of it."""
        return self.errors(self.thresholds)

    @property
    def equal_error(self) -> EqualError:
        """Where the two errors cross, interpolated between the thresholds on either side."""
        accepts, rejects = self.curve
        rate, threshold = (np.interp(0, rejects - accepts, each) for each in (rejects, self.thresholds))
        return EqualError(float(rate), float(threshold))


def deviate(percent: np.ndarray | float, *, least: float = 0.01) -> np.ndarray:
    """The DET curve's scale, on which normally spread scores give a straight line.

    0% lies infinitely far off on it, so no rate is taken to be below `least`.
    """
    return ndtri(np.clip(percent, least, 100 - least) / 100)
