"""Table 1 and the similarity matrix, worked out in the background."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import streamlit as st

from facelib.experiments.study import Progress, Results, Study
from facelib.experiments.table1 import Table, table1
from facelib.settings import DEFAULT_METHOD, Matcher
from facelib.ui import samples
from facelib.ui.jobs import Job, once
from facelib.ui.networks import best_matcher
from facelib.ui.workspace import workspace


@dataclass(frozen=True)
class Scoring:
    results: Job[Results]
    table: Job[Table]
    synthetic: bool


def _half(progress: Progress, which: int) -> Progress:
    return lambda done, total: progress(which * total + done, 2 * total)


def _start(make_study: Callable[[Progress], Study], *, synthetic: bool) -> Scoring:
    studies: list[Study] = []

    def score(progress: Progress) -> Results:
        studies.append(make_study(_half(progress, 0)))
        return studies[0].run(DEFAULT_METHOD, _half(progress, 1))

    def tabulate(progress: Progress) -> Table:
        results.outcome.result()
        return table1(studies[0], progress)

    results = Job(score)
    return Scoring(results, Job(tabulate), synthetic)


@once
def _of_samples(matcher: Matcher) -> Scoring:
    return _start(partial(samples.study, matcher), synthetic=True)


def scoring(*, own: bool) -> Scoring:
    """For the visitor's `own` people if there are two or more and a photo to test with, else the samples."""
    space = workspace()
    if not own or len(space.gallery.people) < 2 or not (study := space.study()).cases:
        return _of_samples(best_matcher())
    content = study.enrolments, tuple((case.person, case.view) for case in study.cases)
    before, started = st.session_state.get("scoring", (None, None))
    if before != content:
        if started:
            started.results.stop()
            started.table.stop()
        started = _start(lambda _: study, synthetic=False)
        st.session_state["scoring"] = content, started
    return started
