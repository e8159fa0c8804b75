"""Recognition by synthesis, and how often it is right (Lee and Ranganath, §3.4 and §4.3)."""

import streamlit as st

from facelib.experiments.table1 import PAPER, TESTS, Table
from facelib.figures import charts
from facelib.figures.pictures import Frame, dimmed
from facelib.recognition.by_synthesis import Synthesis
from facelib.ui.server.jobs import awaited
from facelib.ui.state import samples
from facelib.ui.state.scoring import NEEDED, scoring
from facelib.ui.widgets.answers import announce, likenesses, probe_of
from facelib.ui.widgets.cells import Tile, Try, cell, ending, notice, opening, pictures, plot
from facelib.ui.widgets.controls import switch
from facelib.ui.widgets.pickers import (
    choose_people,
    choose_shot,
    choose_training_photos,
    chosen_gallery,
    own_people_chosen,
)

LEADERS = 4

opening(
    "Recognition",
    "Everyone we know is drawn in the pose and light of the new photo. The nearest ranks first.",
)
shot = choose_shot()
choose_people()
own = own_people_chosen()


@cell(
    "The leading candidates",
    r"e^s = \min_{\mathbf{x}} \lVert \mathbf{m}^s + \mathbf{A}^s \mathbf{x} - \tilde{\mathbf{y}}^s \rVert^2"
    r"\qquad \text{(11, 12)}",
)
def candidates() -> None:
    r"""We read the photo through each person's own shape, giving $\tilde{\mathbf{y}}$, and light their mean
    texture $\mathbf{m}$ to match it. We add a few smooth shadings to the basis $\mathbf{A}$, so that one
    photo a person is enough, and turn the error into a score, where 1 means no error."""
    with st.container(horizontal=True, vertical_alignment="bottom", gap="large"):
        test = switch("Test", list(TESTS), key="test", format_func=charts.TEST_NAMES.get)
        count = samples.TRAINING_PHOTOS if own else choose_training_photos()
    if not (probe := probe_of(shot)):
        return
    gallery = chosen_gallery(count)
    match, recogniser = gallery.rank(probe, TESTS[test]), gallery.recogniser(TESTS[test])
    announce(match, shot, gallery, f"Test {test}")

    frame, leaders = Frame.of(probe.photo.pixels, probe.fit.pose, size=384), match.ranking[:LEADERS]
    photo = Tile(frame.pixels, "The photo", "synthetic" if shot.synthetic else "")
    if isinstance(recogniser, Synthesis):
        drawn = list(zip(leaders, likenesses(probe, frame, gallery, leaders, recogniser.basis)))
        syntheses = [Tile(each.synthesis, name, f"score {score:.2f}") for (name, score), each in drawn]
        residuals = [Tile(each.residual, detail="difference: bright is large") for _, each in drawn]
        pictures([photo, *syntheses], across=LEADERS + 1)
        pictures([Tile(dimmed(frame.pixels, 1), detail="its luminance"), *residuals], across=LEADERS + 1)
    else:
        firsts = [(gallery.people[name].views[0], name, score) for name, score in leaders]
        flat = [Tile(Frame.of(v.photo.pixels, v.fit.pose).pixels, n, f"score {s:.2f}") for v, n, s in firsts]
        pictures([photo, *flat], across=LEADERS + 1)
        st.caption(
            "Eigenfaces compare flat photos and synthesise nothing. These are the candidates' first photos."
        )
    plot(charts.ranking(match, most=8), key="ranking")


scores = scoring(own=own)


@cell("Who resembles whom")
def similarity() -> None:
    """Each row is one person's test photos, scored against everyone by test A. A bright diagonal means that
    people look most like themselves. Any other bright square is a pair that may be confused."""
    if own and scores.synthetic:
        notice(f"This and the rates below are for the samples. {NEEDED}")
    if results := awaited(scores.results, "Scoring every test photo against everyone"):
        plot(charts.similarity(results), key="similarity")
        whose = "synthetic people" if scores.synthetic else "your people"
        st.caption(f"{len(results.cases)} test photos of {whose}. None of them was used for training.")


def show_rates(table: Table, key: str) -> None:
    plot(charts.rates(table), key=key)
    counts = next(iter(table.values()))
    st.table(
        {f"{n} photo{'s' * (n > 1)}": {test: f"{row[n]:.1f}%" for test, row in table.items()} for n in counts}
    )


@cell("Do more photos help?")
def rates() -> None:
    """Test **A** is the whole method. Test **B** keeps the 3D shape but cannot change the light. Test **C**
    has no 3D at all. The two sides use different people, so compare the order and shape of the curves."""
    ours, theirs = st.columns(2, gap="large")
    with theirs:
        st.subheader("The paper's Table 1", anchor=False)
        show_rates(PAPER, "paper")
        st.caption("660 test photos of 15 real people, as printed.")
    with ours:
        st.subheader("The synthetic samples" if scores.synthetic else "Your people", anchor=False)
        if table := awaited(scores.table, "Running tests A, B and C. The rest of the page works meanwhile."):
            show_rates(table, "ours")
            if scores.synthetic:
                st.caption("These people were made from our own head model, so real faces are harder.")
            else:
                st.caption(
                    f"Test photos: {len(scores.results.outcome.result().cases)}. Few give only a rough rate."
                )


ending(
    Try(
        "Take the light away",
        "Test B cannot copy a side light, so the difference glows. Then choose A.",
        {"photo": "lit-left-1", "test": "B"},
        "candidates",
    ),
    Try(
        "Take the 3D away",
        "Eigenfaces meet a face at 50° with one frontal photo of each person.",
        {"photo": "right-50-1", "test": "C", "training-photos": 1},
        "candidates",
    ),
    Try(
        "Know too little",
        "From one photo, even test A ranks badly at 50°. Raise the number of photos, and watch its bars.",
        {"photo": "right-50-1", "training-photos": 1},
        "candidates",
    ),
    breaks="""
    The whole face is compared at once, so a smile, a fringe or a fit that is slightly off costs as much as
    being someone else. The paper always names the nearest person, even for a stranger. So here the tests
    only rank, and the answer in large type is facelib's one decision, as on the Start page.
    """,
)
