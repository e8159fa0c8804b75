"""What every method of recognition is given, and what it answers."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np

from facelib.files.photos import Photo
from facelib.matching.fit import Fit
from facelib.recognition.person import Person


@dataclass(frozen=True, eq=False)
class Probe:
    """A photo of someone to be recognised, with the head fitted to it."""

    photo: Photo
    fit: Fit


class Recogniser(Protocol):
    """A method, made ready for some people."""

    threshold: float
    """The least score that is taken for a match."""

    def __init__(self, people: Sequence[Person]) -> None: ...

    def scores(self, probe: Probe) -> np.ndarray:
        """How like each person the probe is. Higher is more alike."""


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
        """The best candidate, or None if even they are not alike enough or the fit cannot be trusted."""
        best = self.ranking[0]
        return best.person if best.score >= self.threshold and self.fit.trusted else None
