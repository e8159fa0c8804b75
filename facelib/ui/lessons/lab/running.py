"""One visitor's runs: the one under way, the last, and the pinned."""

from dataclasses import dataclass, field, replace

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


@dataclass(eq=False)
class Lab:
    bench: Bench = field(default_factory=Bench)
    job: Job[Run] | None = None
    shared: bool = False
    """Whether other visitors may be waiting for the same job."""
    run: Run | None = None
    pinned: Run | None = None
    asked: tuple[str, Experiment] | None = None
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
        self.asked = source.title, experiment

    def ask_table1(self, experiment: Experiment) -> None:
        st.session_state.update(values_for(replace(as_table1(experiment), gallery=0, tests=0)))
        self.due = True

    def pin(self, run: Run | None) -> None:
        self.pinned = run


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
        if mine.run and mine.asked != (source.title, experiment):
            st.caption("The results below are from an earlier run. Press Run for these settings.")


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
        mine.job, mine.run, mine.count = None, run, mine.count + 1
    else:
        button.button("Stop", on_click=mine.stop, icon=":material/stop:", width="stretch")
