"""Table 1, the similarity matrix and the scores of claims, worked out in the background."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property, partial

import streamlit as st

from facelib.experiments.metrics import Claims
from facelib.experiments.study import Progress, Results, Study
from facelib.experiments.table1 import TESTS, Table, table1
from facelib.recognition.fisherfaces import MAX_PEOPLE
from facelib.settings import Matcher, Method
from facelib.ui.server.jobs import Job, once
from facelib.ui.server.networks import best_matcher
from facelib.ui.state import samples
from facelib.ui.state.workspace import workspace

NEEDED = f"Yours need 2 to {MAX_PEOPLE} people, and a photo to test with."


def _half(progress: Progress, which: int) -> Progress:
    return lambda done, total: progress(which * total + done, 2 * total)


def _run(make_study: Callable[[Progress], Study], method: Method, progress: Progress) -> Results:
    return make_study(_half(progress, 0)).run(method, _half(progress, 1))


@dataclass(frozen=True, eq=False)
class Scoring:
    """The experiments on one study. Each starts when a page first asks for it.

    No work refers back to the `Scoring`, so all of it stops when that is let go.
    """

    make_study: Callable[[Progress], Study]
    synthetic: bool
    _claims: dict[Method, Job[Claims]] = field(default_factory=dict)

    @cached_property
    def results(self) -> Job[Results]:
        return Job(partial(_run, self.make_study, TESTS["A"]))

    @cached_property
    def table(self) -> Job[Table]:
        first, make_study = self.results.outcome, self.make_study

        def tabulate(progress: Progress) -> Table:
            first.result()
            return table1(make_study(_half(progress, 0)), _half(progress, 1))

        return Job(tabulate)

    def claims(self, method: Method) -> Job[Claims]:
        if method not in self._claims:
            run = partial(_run, self.make_study, method)
            self._claims[method] = Job(lambda progress: Claims.of(run(progress)))
        return self._claims[method]


@once
def _of_samples(matcher: Matcher) -> Scoring:
    return Scoring(partial(samples.study, matcher), synthetic=True)


def scoring(*, own: bool) -> Scoring:
    """For the visitor's `own` people if they have what is `NEEDED`, and else for the samples."""
    space = workspace()
    if not own or not 2 <= len(space.gallery.people) <= MAX_PEOPLE or not (study := space.study()).cases:
        return _of_samples(best_matcher())
    content = study.enrolments, tuple((case.person, case.view) for case in study.cases)
    before, started = st.session_state.get("scoring", (None, None))
    if before != content:
        started = Scoring(lambda _: study, synthetic=False)
        st.session_state["scoring"] = content, started
    return started
