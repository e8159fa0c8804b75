"""A study: a protocol whose photos have been fitted, once, so that any method can be tried on it."""

from collections.abc import Hashable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self, cast

from facelib.errors import FacelibError, Refused
from facelib.experiments.bench import Bench
from facelib.experiments.progress import Progress, each, quietly
from facelib.experiments.results import Case, Results, Task, score
from facelib.files.protocols import Row
from facelib.recognition.fisherfaces import Fisherfaces
from facelib.recognition.gallery import Gallery
from facelib.recognition.methods import AnyMethod
from facelib.recognition.store import Enrolment
from facelib.settings import Matching, Method

__all__ = ["Case", "Progress", "Results", "Study", "learn_fisherfaces", "prepare", "quietly"]


def learn_fisherfaces(gallery: Gallery, progress: Progress = quietly) -> Fisherfaces:
    """Do all that the first probe would otherwise wait for."""
    for done, person in enumerate(gallery.people.values(), 1):
        _ = person.detail
        progress(done, len(gallery.people) + 1)
    return cast(Fisherfaces, gallery.recogniser(Method.FISHERFACES))


def prepare(wanted: Sequence[tuple[Gallery, AnyMethod, Hashable]], progress: Progress) -> None:
    """Spread over the cores the work of making these methods, with these settings, ready for their galleries.

    What a method derives from a person stays with them, so it is enough to show it the people two by two.
    """
    pairs: dict[tuple, None] = {}
    for gallery, method, settings in wanted:
        people = tuple(gallery.people.values())
        pairs |= dict.fromkeys((people[i : i + 2], method, settings) for i in range(0, len(people), 2))

    def show(pair: tuple) -> None:
        people, method, settings = pair
        with suppress(FacelibError):  # It comes up again for the whole gallery, if it matters there.
            Gallery({person.name: person for person in people}).recogniser(method, settings)

    each(show, list(pairs), progress)


@dataclass(frozen=True, eq=False)
class Study:
    enrolments: tuple[Enrolment, ...]
    cases: tuple[Case, ...]
    refusals: tuple[Refused, ...] = ()

    @classmethod
    def of(
        cls,
        rows: Sequence[Row],
        settings: Matching = Matching(),
        progress: Progress = quietly,
        bench: Bench | None = None,
    ) -> Self:
        """Fit every photo. A probe that is a copy of an enrolled photo is refused and not scored."""
        fitted, enrolments, cases, refusals = (bench or Bench()).view, [], [], []
        for row, outcome in zip(rows, each(lambda row: fitted(row.entry, settings), rows, progress)):
            entry, view = row.entry, None if isinstance(outcome, Refused) else outcome
            if isinstance(outcome, Refused):
                refusals.append(Refused(entry.path, outcome.reason))
            if row.role == "probe":
                cases.append(Case(entry.person, row.group, view, entry.path, entry.conditions, entry.photo))
            elif view and view.fit.doubt:
                refusals.append(Refused(entry.path, f"not enrolled, because {view.fit.doubt}"))
            elif view:
                enrolments.append((entry.person, view))

        enrolled = {view.digest for _, view in enrolments}
        copies = [case for case in cases if case.view and case.view.digest in enrolled]
        refusals += [Refused(case.name, "not scored, because the same photo is enrolled") for case in copies]
        return cls(tuple(enrolments), tuple(case for case in cases if case not in copies), tuple(refusals))

    @cached_property
    def gallery(self) -> Gallery:
        return Gallery().adding(self.enrolments)

    @property
    def most_photos(self) -> int:
        """That any one person is enrolled with."""
        return max((len(person.views) for person in self.gallery.people.values()), default=1)

    def with_photos(self, count: int) -> Self:
        """The same probes, with only each person's first `count` photos enrolled."""
        people = self.gallery.people.values()
        return replace(self, enrolments=tuple((p.name, view) for p in people for view in p.views[:count]))

    def task(self, method: AnyMethod, settings: Hashable = None) -> Task:
        recogniser = self.gallery.recogniser(method, settings)
        if not self.cases:
            raise Refused("the protocol", "no probe is left to score")
        return Task(recogniser, tuple(self.gallery.people), self.cases)

    def run(self, method: AnyMethod, progress: Progress = quietly, settings: Hashable = None) -> Results:
        """`settings` are the method's own, such as `Comparing` for `skin`."""
        return score([self.task(method, settings)], progress)[0]
