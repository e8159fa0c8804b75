"""A study: a protocol whose photos have been fitted, once, so that any method can be tried on it."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self, cast

import numpy as np

from facelib.batch import attempt_each
from facelib.errors import Refused
from facelib.files.protocols import Row
from facelib.matching.match import match
from facelib.recognition.enrolment import view_of_entry
from facelib.recognition.fisherfaces import Fisherfaces
from facelib.recognition.gallery import Gallery
from facelib.recognition.interface import Probe
from facelib.recognition.store import Enrolment
from facelib.recognition.views import View
from facelib.settings import Matching, Method

Progress = Callable[[int, int], object]
"""Told how many steps are done, and of how many. It may raise to stop the work."""


def quietly(done: int, total: int) -> None:
    """The `Progress` that shows nothing."""


def learn_fisherfaces(gallery: Gallery, progress: Progress = quietly) -> Fisherfaces:
    """Do all that the first probe would otherwise wait for."""
    for done, person in enumerate(gallery.people.values(), 1):
        _ = person.detail
        progress(done, len(gallery.people) + 1)
    return cast(Fisherfaces, gallery.recogniser(Method.FISHERFACES))


@dataclass(frozen=True, eq=False)
class Case:
    """A probe and the truth about it. One that could not be fitted has no view, and counts as a miss."""

    person: str
    group: str
    view: View | None


@dataclass(frozen=True, eq=False)
class Results:
    people: tuple[str, ...]
    cases: tuple[Case, ...]
    scores: np.ndarray
    """(cases, people), minus infinity for a case that could not be fitted."""

    @cached_property
    def hits(self) -> np.ndarray:
        """For each case, whether the right person came first."""
        best = self.scores.argmax(1)
        return np.array(
            [bool(case.view) and self.people[i] == case.person for case, i in zip(self.cases, best)]
        )

    def rate(self, group: str | None = None) -> float:
        """The rank-1 rate in percent, over one group or all."""
        return 100 * float(self.hits[[group in (None, case.group) for case in self.cases]].mean())

    @property
    def groups(self) -> dict[str, int]:
        """How many cases each named group has."""
        return dict(Counter(case.group for case in self.cases if case.group))

    def similarity(self) -> np.ndarray:
        """(people, people): the mean score of each person's probes (rows) against each person."""
        matrix = np.full((len(self.people),) * 2, np.nan)
        for row, person in enumerate(self.people):
            if own := [i for i, case in enumerate(self.cases) if case.view and case.person == person]:
                matrix[row] = self.scores[own].mean(0)
        return matrix


@dataclass(frozen=True, eq=False)
class Study:
    enrolments: tuple[Enrolment, ...]
    cases: tuple[Case, ...]
    refusals: tuple[Refused, ...] = ()

    @classmethod
    def of(cls, rows: Sequence[Row], settings: Matching = Matching(), progress: Progress = quietly) -> Self:
        """Fit every photo. A probe that is a copy of an enrolled photo is refused and not scored."""

        def fit(row: Row) -> View:
            if row.role == "enrol":
                return view_of_entry(row.entry, settings)
            return View.of(photo := row.entry.photo(), match(photo, settings))

        enrolments, cases, refusals = [], [], []
        for done, (row, outcome) in enumerate(attempt_each(fit, rows), 1):
            view = outcome if isinstance(outcome, View) else None
            if isinstance(outcome, Refused):
                refusals.append(Refused(row.entry.path, outcome.reason))
            if row.role == "probe":
                cases.append(Case(row.entry.person, row.group, view))
            elif view:
                enrolments.append((row.entry.person, view))
            progress(done, len(rows))

        enrolled = {view.digest for _, view in enrolments}
        copies = {case: case.view.name for case in cases if case.view and case.view.digest in enrolled}
        refusals += [
            Refused(name, "not scored, because the same photo is enrolled") for name in copies.values()
        ]
        return cls(tuple(enrolments), tuple(case for case in cases if case not in copies), tuple(refusals))

    @cached_property
    def gallery(self) -> Gallery:
        return Gallery().adding(self.enrolments)

    def with_photos(self, count: int) -> Self:
        """The same probes, with only each person's first `count` photos enrolled."""
        people = self.gallery.people.values()
        return replace(self, enrolments=tuple((p.name, view) for p in people for view in p.views[:count]))

    def run(self, method: Method, progress: Progress = quietly) -> Results:
        recogniser = self.gallery.recogniser(method)
        if not self.cases:
            raise Refused("the protocol", "no probe is left to score")

        def score(case: Case) -> np.ndarray | float:
            return recogniser.scores(Probe(case.view.photo, case.view.fit)) if case.view else -np.inf

        scores = np.empty((len(self.cases), len(self.gallery.people)))
        for done, (_, row) in enumerate(attempt_each(score, self.cases)):
            scores[done] = -np.inf if isinstance(row, Refused) else row
            progress(done + 1, len(self.cases))
        return Results(tuple(self.gallery.people), self.cases, scores)
