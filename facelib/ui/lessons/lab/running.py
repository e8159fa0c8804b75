"""One visitor's runs: the one under way, the last, and the pinned."""

from collections.abc import Hashable
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import streamlit as st

from facelib.errors import FacelibError
from facelib.experiments.bench import Bench
from facelib.experiments.sweep import Run, sweep
from facelib.experiments.table1 import as_table1
from facelib.settings import Experiment, Matcher
from facelib.ui.lessons.lab import sources
from facelib.ui.lessons.lab.asking import OPENING, values_for
from facelib.ui.lessons.lab.sources import Source, sample_source
from facelib.ui.server.jobs import Job, awaited, once
from facelib.ui.widgets.cells import notice
from facelib.ui.widgets.controls import SAMPLES

PHOTOS_CHANGED = "the photos, or their names or fits, have changed"


def _job(source: Source, experiment: Experiment, bench: Bench) -> Job[Run]:
    bench = replace(bench, known=source.known)  # It shares its fits with the one that was given.
    rows, title, synthetic = source.rows, source.title, source.synthetic
    return Job(
        lambda told: sweep(rows, experiment, bench=bench, progress=told, source=title, synthetic=synthetic)
    )


@once
def opening_run(matcher: Matcher) -> Job[Run]:
    """It is on the samples, so it is worked out once for all visitors."""
    return _job(sample_source(), replace(OPENING, matcher=matcher), Bench())


class Question(NamedTuple):
    content: Hashable
    """Of the source."""
    experiment: Experiment


@dataclass(eq=False)
class Lab:
    bench: Bench = field(default_factory=Bench)
    job: Job[Run] | None = None
    shared: bool = False
    """Whether other visitors may be waiting for the same job."""
    run: Run | None = None
    pinned: Run | None = None
    asked: Question | None = None
    questions: dict[Run, Question | None] = field(default_factory=dict)
    """What the last run and the pinned one answer."""
    due: bool = True
    """Whether to start a run as soon as the controls have been read."""
    count: int = 0
    """Of finished runs. It goes into the keys of charts, so that a click on one does not outlive its run."""

    def stop(self) -> None:
        if self.job and not self.shared:
            self.job.stop()
        self.job, self.asked = None, None

    def start(self, source: Source, experiment: Experiment) -> None:
        self.stop()
        self.shared = source.synthetic and experiment == replace(OPENING, matcher=experiment.matcher)
        self.job = opening_run(experiment.matcher) if self.shared else _job(source, experiment, self.bench)
        self.asked = Question(source.content, experiment)

    def ask_table1(self, experiment: Experiment) -> None:
        st.session_state.update(values_for(replace(as_table1(experiment), gallery=0, tests=0)))
        self.due = True

    def pin(self, run: Run | None) -> None:
        self.pinned = run

    def finish(self, run: Run) -> None:
        self.questions = {each: asked for each, asked in self.questions.items() if each is self.pinned}
        self.questions[run] = self.asked
        self.job, self.run, self.count = None, run, self.count + 1

    def changes(self) -> list[str]:
        """How the last run differs from the pinned one, in words."""
        assert self.run and self.pinned
        pairs = {name: (was, self.run.settings[name]) for name, was in self.pinned.settings.items()}
        words = [f"{name} was {was}, and is {now}" for name, (was, now) in pairs.items() if was != now]
        then, now = self.questions[self.pinned], self.questions[self.run]
        return [PHOTOS_CHANGED] * bool(then and now and then.content != now.content) + words


def lab() -> Lab:
    """This visitor's. A thing to try sets the scene, and here that also means the samples and a run."""
    mine = st.session_state.setdefault("lab", Lab())
    if any(pressed for key, pressed in st.session_state.items() if str(key).startswith("try-")):
        mine.due = True
        st.session_state[sources.KEY] = SAMPLES
    return mine


def buttons(mine: Lab, source: Source, experiment: Experiment) -> None:
    with st.container(horizontal=True, vertical_alignment="center", gap="small", key="cell-run"):
        if st.button("Run", type="primary", icon=":material/play_arrow:") or mine.due:
            mine.due = False
            mine.start(source, experiment)
        words = "Tests A, B and C on everyone, with 1, 3, 7, 9 and 10 training photos."
        st.button("The paper's Table 1", on_click=mine.ask_table1, args=(experiment,), help=words)


def say_if_outdated(mine: Lab, source: Source | None, experiment: Experiment | None) -> None:
    """Results are current only for the very photos and settings that are chosen above them."""
    if not (mine.run and (answered := mine.questions[mine.run])):
        return
    same_photos = source and source.content == answered.content
    if not same_photos or experiment != answered.experiment:
        why = "the settings have changed" if same_photos else PHOTOS_CHANGED
        advice = " Press Run." if source and not mine.job else ""
        notice(f"The results below are from an earlier run: {why}.{advice}")


def follow(mine: Lab) -> None:
    """Take the result of the run under way or, until there is one, show its progress."""
    if not mine.job:
        return
    bar, button = st.columns([5, 1], vertical_alignment="bottom")
    try:
        with bar:
            run = awaited(
                mine.job, "Fitting and scoring. The rest of the app works meanwhile.", patience=0.25
            )
    except FacelibError as error:
        mine.stop()
        notice(str(error))
        return
    if run:
        mine.finish(run)
    else:
        button.button("Stop", on_click=mine.stop, icon=":material/stop:", width="stretch")
