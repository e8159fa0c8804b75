"""What every method of recognition is given, and what it answers."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from facelib.files.photos import Photo
from facelib.matching.fit import Fit
from facelib.recognition.person import Person


@dataclass(frozen=True, eq=False)
class Probe:
    """A photo of someone to be recognised, with the head fitted to it."""

    photo: Photo
    fit: Fit


class Recogniser(ABC):
    """A method, made ready for some people."""

    threshold: float
    """The least score that is taken for a match."""

    @abstractmethod
    def __init__(self, people: Sequence[Person]) -> None: ...

    @abstractmethod
    def scores(self, probe: Probe) -> np.ndarray:
        """How like each person the probe is. Higher is more alike."""

    def score(self, probe: Probe, claimed: int) -> float:
        """How like the probe is to the person at this index, who it claims to be."""
        return float(self.scores(probe)[claimed])


class Candidate(NamedTuple):
    person: str
    score: float


@dataclass(frozen=True, eq=False)
class Match:
    ranking: tuple[Candidate, ...]
    """Everyone in the gallery, the most alike first."""
    threshold: float
    fit: Fit

    @property
    def person(self) -> str | None:
        """The best candidate. None if they are not alike enough, another ties, or the fit is in doubt."""
        best, *rest = self.ranking[:2]
        alone = all(best.score - other.score > 1e-4 for other in rest)
        return best.person if best.score >= self.threshold and alone and self.fit.trusted else None


@dataclass(frozen=True, eq=False)
class Verdict:
    """The answer to a claim."""

    score: float
    threshold: float
    fit: Fit

    @property
    def accepted(self) -> bool:
        return self.score >= self.threshold and self.fit.trusted
