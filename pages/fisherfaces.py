"""Linear discriminant analysis on the delit skin, and verification (Kittler et al., §4)."""

from dataclasses import replace

import streamlit as st

from facelib.figures import discriminants, verification
from facelib.figures.pictures import Frame
from facelib.recognition.naming import Verdict, against
from facelib.settings import Method
from facelib.ui.lessons.discriminating import claim_scores, learnt
from facelib.ui.server.jobs import awaited
from facelib.ui.state import samples
from facelib.ui.state.scoring import NEEDED, scoring
from facelib.ui.state.workspace import workspace
from facelib.ui.widgets.answers import announce, probe_of
from facelib.ui.widgets.cells import Tile, Try, cell, ending, notice, opening, pictures, plot, verdict
from facelib.ui.widgets.controls import menu, slider, switch
from facelib.ui.widgets.pickers import choose_people, choose_shot, chosen_gallery, own_people_chosen

SHOWN, LEADERS = 5, 3
PLANES = ("Two leaders", "Axes 1 and 2")
METHODS = (Method.FISHERFACES, Method.SYNTHESIS, Method.EIGENFACES, Method.SKIN)

opening(
    "Fisherfaces and verification",
    "With pose and light taken off, we learn what differs between people and stays the same within each.",
)
shot = choose_shot()
choose_people()
own, gallery = own_people_chosen(), chosen_gallery(samples.TRAINING_PHOTOS)
if len(gallery.people) < 2:
    notice(
        "Fisherfaces learns what tells people apart, so it needs two or more enrolled. "
        "Add someone on the Upload page, or choose the samples above."
    )
    st.stop()
if not (fitted := probe_of(shot)) or not (ready := learnt(gallery)):
    st.stop()
probe, method, names = fitted, ready, list(gallery.people)
match = workspace().remember((method, probe.fit), lambda: gallery.rank(probe, Method.FISHERFACES))
leaders = [names.index(name) for name, _ in match.ranking[:LEADERS]]
announce(match, shot, gallery, Method.FISHERFACES)


@cell(
    "The Fisherfaces",
    r"W = \arg\max_W \; \lvert W^T S_B W \rvert \,/\, \lvert W^T S_W W \rvert \qquad \text{(5)}",
)
def axes() -> None:
    """Each is a direction in which the scatter **between** people, $S_B$, is large beside the scatter
    **within** a person, $S_W$. One photo shows no scatter, so we relight and turn each person in 3D. We
    compare the skin's fine detail: orange spots count for a direction, and blue ones against it. The
    paper prints this ratio upside down."""
    best = method.space.axes[:SHOWN]
    tiles = [Tile(discriminants.fisherface(axis), f"Fisherface {i}") for i, axis in enumerate(best, 1)]
    pictures(tiles, across=SHOWN)
    st.caption(f"{len(names)} people give {len(method.space.axes)} in all. The best come first.")


@cell("The space that they span")
def space() -> None:
    """Each dot is a relit, turned copy of someone, and the star is the photo. A page has room for only two
    of the axes, so points that meet here may lie far apart along another."""
    plane = switch("Plane", PLANES, key="plane") if len(names) > 2 else PLANES[1]
    chart, side = st.columns([3, 1], gap="large")
    with side:
        photo = Frame.of(probe.photo.pixels, probe.fit.pose, size=320).pixels
        pictures([Tile(photo, "The photo", "synthetic" if shot.synthetic else "")])
    with chart:
        place = method.place(probe, probe.fit)
        plot(discriminants.space(method, *place, leaders, towards_leaders=plane == PLANES[0]), key="space")


@cell(
    "Three scores",
    r"s_E = \lVert \mathbf{x} - \mu_i \rVert \qquad "
    r"s_N = \frac{\mathbf{x}^T \mu_i}{\lVert \mathbf{x} \rVert \, \lVert \mu_i \rVert} \qquad "
    r"s_o = \frac{\lvert (\mathbf{x} - \mu_i)^T \nabla P(i|\mathbf{x}) \rvert}"
    r"{\lVert \nabla P(i|\mathbf{x}) \rVert} \qquad \text{(6–8)}",
)
def three_scores() -> None:
    r"""The photo $\mathbf{x}$ is read through each leader's own shape and set against their mean $\mu$: by
    **Euclidean** distance, by normalised **correlation**, and along the **gradient** that points to their
    likeliest rivals. We turn all three so that 1 is a perfect match, and combine them."""
    found = {names[index]: claim_scores(method, probe, index) for index in leaders}
    plot(discriminants.scores(found, method.threshold), key="scores")


scores = scoring(own=own)


def error_rates(judge: Method, threshold: float) -> None:
    if own and scores.synthetic:
        notice(f"The rates below are for the samples. {NEEDED}")
    if not (claims := awaited(scores.claims(judge), "Letting every test photo claim to be everyone")):
        return
    (accepts, rejects), equal = claims.errors(threshold), claims.equal_error
    whose = "synthetic" if scores.synthetic else "your people"
    plot(verification.histograms(claims, threshold, judge), key="histograms")
    first, second, third = st.columns(3, border=True)
    first.metric(f"False accepts, {whose}", f"{accepts:.1f}%")
    second.metric(f"False rejects, {whose}", f"{rejects:.1f}%")
    third.metric(f"Equal errors at {equal.threshold:.2f}, {whose}", f"{equal.rate:.1f}%")
    curves = {"ROC curve": verification.roc, "DET curve": verification.det}
    for column, (title, curve) in zip(st.columns(2, gap="large"), curves.items()):
        with column:
            st.subheader(title, anchor=False)
            plot(curve(claims, threshold), key=title)
    st.caption(
        f"{len(claims.genuine):,} true and {len(claims.impostor):,} false claims, by photos that were not "
        "used for training."
        + " Only each photo's leaders are scored through their own shape." * (judge is Method.FISHERFACES)
        + " These people were made from our own head model, so real faces are harder." * scores.synthetic
    )


def judge_claim(claim: Verdict, name: str, judge: Method) -> None:
    reason = "As {} it scores {}, and {} is needed.".format(name, *against(claim.score, claim.threshold))
    if claim.fit.doubt:
        verdict("Rejected", f"No claim is accepted, because {claim.fit.doubt}.")
    elif claim.accepted:
        verdict("Accepted", reason, tone="good")
    elif claim.score >= claim.threshold:
        alone = f"So {judge} alone would let it in, but facelib's decision does not give it that name."
        verdict("Passes, but is refused", f"{reason} {alone}")
    else:
        costly = " facelib's decision does give it that name, so this threshold is too strict for it."
        verdict("Rejected", reason + costly * claim.confirmed)


@cell("Verification")
def verify() -> None:
    """Now the photo claims to be someone, and the answer is yes or no. A low threshold lets impostors in,
    and a high one keeps the right people out. The **equal error rate** is where the two errors meet. Try
    eigenfaces, which have no 3D, to see the two heaps of scores run into each other. *Skin* is our own
    method, and gives z-scores. The rates are those of the threshold alone. facelib accepts a claim only if
    its decision at the top of the page bears it out too."""
    who, how, bar = st.columns([3, 8, 3])
    with who:
        key = f"claim-{shot.key}" if own else "claim"
        likeliest = match.decision.leaders[0].person
        name = menu("The photo claims to be", names, key=key, default=likeliest, linked=not own)
    with how:
        judge = switch("Method", METHODS, key="judge", format_func=str.capitalize)
    recogniser = gallery.recogniser(judge)
    with bar:
        low, high = (-2.0, 12.0) if judge is Method.SKIN else (-1.0, 1.0)
        threshold = slider("Threshold", low, high, recogniser.threshold, key=f"threshold-{judge}", step=0.01)
    claim = workspace().remember(
        (judge, gallery, probe.fit, name), lambda: gallery.verify(name, probe, judge)
    )
    judge_claim(replace(claim, threshold=threshold), name, judge)
    error_rates(judge, threshold)


ending(
    Try(
        "Make a false claim",
        "Hazel claims to be Oak. See how far short the score falls.",
        {"claim": "Oak"},
        "verify",
    ),
    Try(
        "Open the door",
        "With the threshold this low, Hazel passes for Oak, and the false accepts soar. Only facelib's own "
        "decision still refuses her.",
        {"claim": "Oak", "threshold-fisherfaces": -0.35},
        "verify",
    ),
    Try(
        "Do without 3D",
        "For eigenfaces, no threshold parts the two heaps.",
        {"judge": "eigenfaces"},
        "verify",
    ),
    breaks="""
    The axes are learnt from the people who are enrolled, so a stranger may land near any of them, and more
    easily in a small gallery. They ignore only the changes that we synthesised: light and small errors of
    pose, but not a smile or ten years.
    """,
)
