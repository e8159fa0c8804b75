"""The one decision about giving a name, whichever method does the ranking.

Someone always ranks first, even if the right person is not enrolled. So the decision rests on evidence: the
base-10 logarithm of a likelihood ratio. Evidence of 3 says that this face is a thousand times likelier to
come from that person than from a stranger. The `combined` method supplies it.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple, Self

import numpy as np

from facelib.matching.faces import Box
from facelib.matching.fit import Fit
from facelib.recognition.calibration import calibration

TIE = 1.0
"""A name must be ten times as likely as the next."""
FEWEST_PEOPLE = 50
"""A smaller gallery is judged as strictly as one of this size: it has no cohort, and friends look alike."""


class Answer(StrEnum):
    NAMED = "named"
    UNSURE = "not sure"
    NOT_ENROLLED = "not enrolled"


class Candidate(NamedTuple):
    person: str
    score: float


def ranked(names: Sequence[str], scores: np.ndarray, most: int | None = None) -> tuple[Candidate, ...]:
    return tuple(Candidate(names[i], float(scores[i])) for i in np.argsort(-scores, kind="stable")[:most])


class Thresholds(NamedTuple):
    """The least evidence for a name, and for "not sure, perhaps…"."""

    name: float
    perhaps: float

    @classmethod
    def of(cls, people: int, *, views_each: float = 1, network: bool) -> Self:
        """Ten times the enrolled views give a stranger ten times the chances, and need 1 more evidence."""
        chosen, chances = (
            calibration()["naming"],
            np.log10(max(people, FEWEST_PEOPLE) * views_each),
        )
        return cls(*(round(float(each + chances), 2) for each in chosen["network" if network else "skin"]))


@dataclass(frozen=True)
class Decision:
    """Who a face is."""

    leaders: tuple[Candidate, ...]
    """The few people with the most evidence, the likeliest first."""
    thresholds: Thresholds
    doubt: str | None = None
    """Why no name is given whatever the evidence, in words for the user."""

    @property
    def contenders(self) -> tuple[str, ...]:
        """The leader and anyone who ties with them, if they have evidence worth mentioning."""
        least = max(self.leaders[0].score - TIE, self.thresholds.perhaps)
        return tuple(person for person, evidence in self.leaders if evidence >= least)

    @property
    def sufficient(self) -> bool:
        """Whether the evidence would give a name if there were no tie."""
        return self.leaders[0].score >= self.thresholds.name and not self.doubt

    @property
    def answer(self) -> Answer:
        if self.sufficient and len(self.contenders) == 1:
            return Answer.NAMED
        return Answer.UNSURE if self.contenders or self.doubt else Answer.NOT_ENROLLED

    @property
    def person(self) -> str | None:
        return self.leaders[0].person if self.answer is Answer.NAMED else None

    @property
    def perhaps(self) -> tuple[str, ...]:
        """Who it may be, if the answer is "not sure"."""
        return self.contenders if self.answer is Answer.UNSURE else ()

    def __str__(self) -> str:
        perhaps = f", perhaps {' or '.join(self.perhaps)}" if self.perhaps else ""
        return self.person or f"{self.answer}{perhaps}"

    @property
    def reason(self) -> str:
        """The answer's grounds, in one sentence."""
        (best, score), needed = self.leaders[0], self.thresholds.name
        evidence, needed_text = against(score, needed, 1)
        if self.doubt:
            return f"No name is given, because {self.doubt}."
        if self.person:
            return f"The evidence is {evidence}, and {needed_text} is needed."
        if self.sufficient:
            return f"{' and '.join(self.contenders)} tie, at about {evidence}, so no one is named."
        return f"{best} comes nearest, with evidence of {evidence}, but {needed_text} is needed."


def against(score: float, threshold: float, decimals: int = 2) -> tuple[str, str]:
    """Both as text, with as many more decimals as it takes to show that a score falls short."""
    while score < threshold and round(score, decimals) == round(threshold, decimals):
        decimals += 1
    return f"{score:.{decimals}f}", f"{threshold:.{decimals}f}"


@dataclass(frozen=True, eq=False)
class Match:
    """One method's ranking for one face, and the answer."""

    ranking: tuple[Candidate, ...]
    """Everyone in the gallery, the most alike first, on the method's own scale."""
    threshold: float
    """The method's own, on that scale."""
    decision: Decision
    fit: Fit
    face: int
    """Its number in the photo, from 1."""
    box: Box

    @property
    def person(self) -> str | None:
        """The name. None unless the `answer` is "named"."""
        return self.decision.person

    @property
    def answer(self) -> Answer:
        return self.decision.answer

    @property
    def perhaps(self) -> tuple[str, ...]:
        return self.decision.perhaps


@dataclass(frozen=True, eq=False)
class Verdict:
    """The answer to a claim."""

    score: float
    threshold: float
    fit: Fit
    confirmed: bool = True
    """Whether the evidence would give the face this name. A method's own threshold is too easily met."""

    @property
    def accepted(self) -> bool:
        return self.score >= self.threshold and self.fit.trusted and self.confirmed
