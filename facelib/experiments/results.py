"""Probes whose truth is known, and what a method makes of them."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from facelib.errors import Refused
from facelib.experiments.progress import Progress, each
from facelib.files.datasets import Conditions
from facelib.files.photos import Photo
from facelib.recognition.interface import Probe, Recogniser
from facelib.recognition.views import View


@dataclass(frozen=True, eq=False)
class Case:
    """A probe and the truth about it. One that could not be fitted has no view, and counts as a miss."""

    person: str
    group: str
    view: View | None
    name: str = ""
    conditions: Conditions = Conditions()
    source: Callable[[], Photo] | None = field(default=None, repr=False)
    """Reads the photo again, which is the only way to see one that has no view."""

    @property
    def pose(self) -> tuple[float, float] | None:
        """Slant and tilt: as known, or else as fitted."""
        fitted = (self.view.fit.pose.slant, self.view.fit.pose.tilt) if self.view else (None, None)
        given = self.conditions.slant, self.conditions.tilt
        slant, tilt = (guess if known is None else known for known, guess in zip(given, fitted))
        return None if slant is None or tilt is None else (slant, tilt)


def probe_of(view: View) -> Probe:
    """With a copy of the fit, so that the mesh it builds is let go with the probe."""
    return Probe(view.photo, replace(view.fit))


@dataclass(frozen=True, eq=False)
class Results:
    people: tuple[str, ...]
    cases: tuple[Case, ...]
    scores: np.ndarray
    """(cases, people), minus infinity for a case that could not be fitted."""

    @cached_property
    def ranks(self) -> np.ndarray:
        """For each case, the right person's place, from 1. Infinite with no fit, or if they are not enrolled.

        A tie counts against them, or a method that gives everyone 0 would always recognise the first.
        """
        ranks = np.full(len(self.cases), np.inf)
        for i, (case, scores) in enumerate(zip(self.cases, self.scores)):
            if case.person in self.people and np.isfinite(own := scores[self.people.index(case.person)]):
                ranks[i] = np.count_nonzero(scores >= own)
        return ranks

    @property
    def hits(self) -> np.ndarray:
        """For each case, whether the right person came first."""
        return self.ranks == 1

    @cached_property
    def answers(self) -> list[str | None]:
        """For each case, who came first: None with no fit, or with a tie."""
        firsts = (np.flatnonzero(np.isfinite(scores) & (scores == scores.max())) for scores in self.scores)
        return [self.people[first[0]] if len(first) == 1 else None for first in firsts]

    def rate(self, group: str | None = None) -> float:
        """The rank-1 rate in percent, over one group or all."""
        return 100 * float(self.hits[[group in (None, case.group) for case in self.cases]].mean())

    @property
    def groups(self) -> dict[str, int]:
        """How many cases each named group has."""
        return dict(Counter(case.group for case in self.cases if case.group))

    def only(self, chosen: Sequence[int]) -> Self:
        """The cases at these places."""
        return type(self)(self.people, tuple(self.cases[i] for i in chosen), self.scores[list(chosen)])

    def similarity(self) -> np.ndarray:
        """(people, people): the mean score of each person's probes (rows) against each person."""
        matrix = np.full((len(self.people),) * 2, np.nan)
        for row, person in enumerate(self.people):
            if own := [i for i, case in enumerate(self.cases) if case.view and case.person == person]:
                matrix[row] = self.scores[own].mean(0)
        return matrix


class Task(NamedTuple):
    recogniser: Recogniser
    people: tuple[str, ...]
    cases: tuple[Case, ...]


def score(tasks: Sequence[Task], progress: Progress) -> list[Results]:
    """Each task's results. A probe is taken through all the tasks that it is in, so it is read once."""
    askers: dict[Case, dict[Recogniser, None]] = {}
    for task in tasks:
        for case in task.cases:
            askers.setdefault(case, {})[task.recogniser] = None

    def answer(case: Case) -> dict[Recogniser, np.ndarray]:
        if not case.view:
            return {}
        probe = probe_of(case.view)
        return {recogniser: recogniser.scores(probe) for recogniser in askers[case]}

    outcomes = each(answer, list(askers), progress)
    answers = {case: {} if isinstance(rows, Refused) else rows for case, rows in zip(askers, outcomes)}

    def results(recogniser: Recogniser, people: tuple[str, ...], cases: tuple[Case, ...]) -> Results:
        nothing = np.full(len(people), -np.inf)
        return Results(people, cases, np.array([answers[case].get(recogniser, nothing) for case in cases]))

    return [results(*task) for task in tasks]
