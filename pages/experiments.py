"""What-if experiments, on the samples or on a visitor's own people."""

import streamlit as st

from facelib.errors import FacelibError
from facelib.experiments.export import answers_table, as_csv, rates_table
from facelib.experiments.methods import available_methods
from facelib.experiments.sweep import Point, Run
from facelib.experiments.table1 import PAPER, TESTS
from facelib.figures import charts, experiments
from facelib.figures.report import report
from facelib.settings import Experiment, Method, Vary
from facelib.ui.lessons.lab import looking, running
from facelib.ui.lessons.lab.asking import choose_experiment, values_for
from facelib.ui.lessons.lab.sources import choose_source
from facelib.ui.widgets.cells import Try, cell, ending, notice, opening, plot
from facelib.ui.widgets.downloads import file_name

lab = running.lab()
opening(
    "Experiments",
    """
    Change one thing, keep the rest the same, and count how often each method is right. A test photo never
    trains, not even as a copy under another name, and no photo is fitted twice.
    """,
)
source, experiment = None, None
with st.container():
    try:
        if source := choose_source():
            running.buttons(lab, source, experiment := choose_experiment(source))
    except FacelibError as error:
        notice(str(error))
with st.container():  # Always there, so that the bar does not shift what is below.
    running.follow(lab)
    running.say_if_outdated(lab, source, experiment)


def show_rates(run: Run) -> None:
    @cell("How often is it right?", whole_page=True)
    def rates() -> None:
        r"""The rate is $\text{right} / \text{tested}$, as in Lee and Ranganath's §4.3. One person's photos
        succeed or fail together, so each 95% confidence interval comes from drawing *people* again."""
        looking.show_problems(run)
        if not run.points:
            return
        plot(experiments.curves(run), key="curves")
        notice(" ".join([experiments.describe(run), run.factor.about, *run.caveats]), good=True)
        looking.show_table(experiments.rates_by_level(run))
        if run.experiment.vary == Vary.TRAINING:
            st.caption("The paper's Table 1, on 15 other, real people. Compare the order, not the figures.")
            looking.show_table({experiments.title(TESTS[test]): row for test, row in PAPER.items()})


def show_details(run: Run) -> None:
    chosen: list[Point] = []

    @cell("Where are the mistakes?", whole_page=True)
    def mistakes() -> None:
        """On the left is the rate at each pose, and on the right, who was taken for whom. A photo in which
        no face was found counts as a mistake."""
        chosen.append(point := looking.choose_point(run))
        scope = f"{lab.count}-{run.points.index(point)}"
        st.fragment(lambda: looking.show_cases(point, looking.pick_cases(point.results, scope), scope))()

    @cell("Near misses and false alarms")
    def ranks() -> None:
        """At the level chosen above. The **CMC** asks how far down the ranking the right person is. For the
        **ROC**, every test photo claims to be everyone, and a threshold trades true accepts for false."""
        points = run.at(chosen[0].level)
        left, right = st.columns(2, gap="large")
        with left:
            plot(experiments.cmc(points), key="cmc")
        with right:
            if any(point.claims for point in points.values()):
                plot(experiments.roc(points), key="roc")
            else:
                notice("An ROC needs two people, and a well-fitted test photo of one of them.")

    @cell("Who resembles whom")
    def similarity() -> None:
        """The mean score of each person's test photos against everyone, by the method chosen above. A bright
        square off the diagonal is a mistake waiting to happen."""
        plot(charts.similarity(chosen[0].results), key="similarity")


def show_keeping(run: Run) -> None:
    @cell("Compare two runs", whole_page=True)
    def compare() -> None:
        """Pin this run, change something and run again. The pinned run is dotted."""
        pinned = lab.pinned
        with st.container(horizontal=True):
            st.button("Pin this run", on_click=lab.pin, args=(run,), disabled=pinned is run)
            st.button("Unpin", on_click=lab.pin, args=(None,), disabled=not pinned)
        if pinned is run:
            notice("This run is pinned. Now run another.", good=True)
        elif pinned:
            notice(f"Since the pinned run: {'; '.join(lab.changes()) or 'nothing has changed'}.", good=True)
            if pinned.experiment.vary == run.experiment.vary:
                plot(experiments.curves(run, pinned), key="compared")
                return
            for column, title, each in zip(st.columns(2), ("Pinned", "Latest"), (pinned, run)):
                with column:
                    st.subheader(title, anchor=False)
                    plot(experiments.curves(each), key=f"compared-{title}")

    @cell("Take it away")
    def export() -> None:
        """The report is one HTML file with the charts, the settings and the seed, and it works offline.
        These files hold names and numbers, but no photos."""
        pinned = None if lab.pinned is run else lab.pinned
        files = {
            "The report": ("report", ".html", lambda: report(run, pinned)),
            "The rates as CSV": ("rates", ".csv", lambda: as_csv(rates_table(run))),
            "Every answer as CSV": ("answers", ".csv", lambda: as_csv(answers_table(run))),
        }
        with st.container(horizontal=True):
            for label, (kind, suffix, make) in files.items():
                name = file_name(run.source, run.experiment.vary, kind, suffix=suffix)
                st.download_button(label, make, name, on_click="ignore", icon=":material/download:")


if lab.run:
    show_rates(lab.run)
if lab.run and lab.run.points:
    show_details(lab.run)
    show_keeping(lab.run)

with_network = [
    Try(
        "Align in 2D",
        "The network alone, with and without the 3D fit to place the face. Which poses make the difference?",
        values_for(Experiment(Vary.ALIGN_3D, (Method.NETWORK,), training=1, gallery=8)),
        "run",
    ),
    Try(
        "Consult the skin",
        "Part of each face is hidden. The gap between network and combined is what the skin adds.",
        values_for(
            Experiment(Vary.OCCLUSION, (Method.COMBINED, Method.NETWORK), training=1, tests=4, gallery=8)
        ),
        "run",
    ),
]
ending(
    Try(
        "Turn the fit wrong",
        "The head is turned away from where the matcher put it. Methods that lean on 3D fall the fastest.",
        values_for(Experiment(Vary.POSE_ERROR, tuple(TESTS.values()), training=1, tests=8, gallery=8)),
        "run",
    ),
    Try(
        "Blur the photos",
        "The methods hold up, and then fall together. Look at the mistakes: was the face even found?",
        values_for(Experiment(Vary.BLUR, (Method.EIGENFACES, Method.SKIN), training=1, tests=4, gallery=8)),
        "run",
    ),
    Try(
        "Take away the basis",
        "With no basis, test A is test B. Which helps more: the photos' own deviations, or smooth shadings?",
        values_for(Experiment(Vary.BASIS, (Method.SYNTHESIS,), training=3, gallery=8)),
        "run",
    ),
    *(with_network if Method.NETWORK in available_methods() else ()),
    breaks="""
    A few people give wide intervals, and a small gallery is easy: with two, a coin is right half the time.
    Photos from one sitting share their hair, clothes and camera, which flatters every method. So do synthetic
    people and copies, which are drawn with the very head model that the methods fit. And if you try many
    settings on the same test photos and keep the best, its rate is no longer a fair test.
    """,
)
