"""Table 1, the similarity matrix and the scores of claims, worked out in the background."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property, partial

import streamlit as st

from facelib.experiments.metrics import Claims
from facelib.experiments.study import Progress, Results, Study
from facelib.experiments.table1 import TESTS, Table, table1
from facelib.settings import Matcher, Method
from facelib.ui import samples
from facelib.ui.jobs import Job, once
from facelib.ui.networks import best_matcher
from facelib.ui.workspace import workspace


def _half(progress: Progress, which: int) -> Progress:
    return lambda done, total: progress(which * total + done, 2 * total)


@dataclass(frozen=True, eq=False)
class Scoring:
    """The experiments on one study. Each starts when a page first asks for it."""

    make_study: Callable[[Progress], Study]
    synthetic: bool
    _claims: dict[Method, Job[Claims]] = field(default_factory=dict)

    def _run(self, method: Method, progress: Progress) -> Results:
        return self.make_study(_half(progress, 0)).run(method, _half(progress, 1))

    @cached_property
    def results(self) -> Job[Results]:
        return Job(partial(self._run, TESTS["A"]))

    @cached_property
    def table(self) -> Job[Table]:
        first = self.results

        def tabulate(progress: Progress) -> Table:
            first.outcome.result()
            return table1(self.make_study(_half(progress, 0)), _half(progress, 1))

        return Job(tabulate)

    def claims(self, method: Method) -> Job[Claims]:
        if method not in self._claims:
            self._claims[method] = Job(lambda progress: Claims.of(self._run(method, progress)))
        return self._claims[method]

    def stop(self) -> None:
        for started in (*vars(self).values(), *self._claims.values()):
            if isinstance(started, Job):
                started.stop()


@once
def _of_samples(matcher: Matcher) -> Scoring:
    return Scoring(partial(samples.study, matcher), synthetic=True)


def scoring(*, own: bool) -> Scoring:
    """For the visitor's `own` people if there are two or more and a photo to test with, else the samples."""
    space = workspace()
    if not own or len(space.gallery.people) < 2 or not (study := space.study()).cases:
        return _of_samples(best_matcher())
    content = study.enrolments, tuple((case.person, case.view) for case in study.cases)
    before, started = st.session_state.get("scoring", (None, None))
    if before != content:
        if started:
            started.stop()
        started = Scoring(lambda _: study, synthetic=False)
        st.session_state["scoring"] = content, started
    return started
