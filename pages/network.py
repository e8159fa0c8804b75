"""The default method: an identity network, assisted by 3D, and the one decision about giving a name."""

from functools import partial

import streamlit as st

from facelib.experiments.degrading import DEGRADATIONS, Stage, degrade
from facelib.figures import fusion, networks
from facelib.figures.pictures import dimmed
from facelib.landmarks.identity import why_no_network
from facelib.settings import Assisting
from facelib.ui.state import samples
from facelib.ui.state.workspace import workspace
from facelib.ui.widgets.answers import probe_of, say_who, without
from facelib.ui.widgets.cells import Tile, Try, cell, ending, notice, opening, pictures, plot
from facelib.ui.widgets.controls import switch, toggle, toggles
from facelib.ui.widgets.pickers import choose_people, choose_shot, chosen_gallery

opening(
    "Network",
    """
    Kittler and others used 3D to assist the best 2D recogniser of their day. Today that is a neural network.
    Ours is SFace (Zhong et al. 2021), which turns a face into an **embedding** of 128 numbers. It knows
    nothing of 3D, so we help it, and ask the skin where it leaves doubt. This is the default method.
    """,
)
shot = choose_shot(key="turned-photo", first="left-50-1")
choose_people()
if not (fitted := probe_of(shot)):
    st.stop()
probe, gallery = fitted, chosen_gallery(samples.FIRST_PHOTOS)
say_who(shot, gallery)
showing = workspace().remember(("showing", gallery, probe), partial(networks.Showing, gallery, probe))
best, missing = showing.names[0], why_no_network()
if missing:
    notice(
        "There is no identity network here, so this page has no cosines and the answer rests on the skin. "
        "It still shows what a network would be given, and how the answer is reached."
    )


def worsened(how: str) -> list[Stage]:
    return workspace().remember((showing, how), partial(degrade, gallery, probe, best, DEGRADATIONS[how]))


@cell(
    "What the network sees",
    r"\cos\theta = \frac{f(\text{photo}) \cdot f(\text{enrolled})}"
    r"{\lVert f(\text{photo}) \rVert \, \lVert f(\text{enrolled}) \rVert}",
)
def alignment() -> None:
    """The network $f$ takes a square of 112 pixels, and expects the eyes, nose and mouth at the five **yellow
    dots**. The usual **2D alignment** scales and turns the photo until its landmarks lie nearest to them. On
    a turned head they crowd together, so the face comes out too large, or tipped. **3D alignment** takes
    size and roll from the fitted pose. Embeddings are compared by their cosine: 1 is a perfect match."""
    for column, in_3d in zip(st.columns(2, gap="large"), (False, True)):
        with column:
            st.subheader("3D alignment" if in_3d else "2D alignment", anchor=False)
            cosines = {name: f"cosine {value:.2f}" for name, value in showing.plain_cosines(in_3d).items()}
            details = ["", *(cosines.get(name, "") for name in showing.names)]
            crops = map(networks.with_expected_points, showing.crops(in_3d))
            pictures(map(Tile, crops, ["The photo", *showing.names], details), across=3)
    st.caption("Beside the photo are the likeliest people, each in their most frontal enrolled photo.")


@cell(
    "More help",
    r"\mathbf{p} = f(\text{photo}) + f(\text{mirrored}) + \alpha f(\text{frontalised}), \qquad "
    r"\mathbf{g} = f(\text{enrolled}) + f(\text{mirrored}) + \beta f(\text{synthesised})",
)
def assistance() -> None:
    r"""The fitted heads let us bring the two poses together: the photo is **frontalised** part of the way,
    and the enrolled face is **synthesised** at about the photo's pose. Drawings have flaws, so they are only
    added to the real pictures' embeddings, and we take the cosine of $\mathbf{p}$ and $\mathbf{g}$. Over many
    photos, alignment and exposure help most. A fully frontal or a delit photo did harm, and is not used."""
    settings = toggles(
        Assisting,
        align_3d="3D alignment",
        exposure="Exposure",
        mirror="Mirror image",
        frontalise="Frontalise",
        synthesise="Synthesise",
    )
    titles = ("The photo", "Mirrored", "Frontalised", best, "Synthesised")
    unused = showing.left_out(settings)
    pictures(
        Tile(dimmed(picture) if kind in unused else picture, title, unused.get(kind, ""))
        for (kind, picture), title in zip(showing.shown(settings).items(), titles)
    )
    if not missing:
        plot(showing.bars(settings), key="cosines")
        st.caption("Help is worth having if it widens the gap between the right person and the others.")


@cell("When one of them fails")
def failing() -> None:
    """The network reads the face as a whole, while the `skin` method matches fine detail patch by
    patch. So hiding a part tends to cost the network more, and losing the detail tends to cost the skin more.
    Here the photo is made worse, with its fit kept. Under each step is the answer that both give together.
    The network has seen much of what the skin sees, so beside it the skin counts for less than alone."""
    choices = {
        "part": ("Hide a part", ["Cover", "Shadow"]),
        "detail": ("Lose detail", ["Noise", "Blur", "Shrink"]),
    }
    for column, (key, (label, options)) in zip(st.columns(2, gap="large"), choices.items()):
        with column:
            stages = worsened(how := switch(label, options, key=f"degrade-{key}"))
            plot(fusion.decline(stages, DEGRADATIONS[how]), key=f"decline-{key}")
            pictures(
                Tile(fusion.face(each), each.label, each.decision.person or each.decision.answer)
                for each in stages
            )
            notice(f"Is it {best}? {fusion.outcome(stages)}", good=True)


@cell(
    "From scores to an answer",
    r"E = \log_{10} \frac{p(\text{scores} \mid \text{this person})}{p(\text{scores} \mid \text{a stranger})}"
    r"\;\approx\; \underbrace{a \cos\theta + b(\text{poses})}_{\text{network}}"
    r"\;+\; \underbrace{c\, z + d}_{\text{skin}}",
)
def deciding() -> None:
    """A cosine and the skin's z-score $z$ are on different scales. Logistic regression on real photos turns
    each into **evidence** $E$, the logarithm of a likelihood ratio: 3 means a thousand times likelier from
    this person than from a stranger. Evidence adds up, and gives one of three answers. A **name** needs
    enough of it, and a lead of 1 over everyone else. Less gives **not sure**, and little **not enrolled**."""
    among, stages = gallery, {each.label: each for each in worsened("Cover")}
    with st.container(horizontal=True, vertical_alignment="bottom", gap="large"):
        stage = stages[switch("Share of the face hidden", list(stages), key="hidden")]
        if len(gallery.people) > 1 and toggle("Leave the likeliest person out", False, key="leave-out"):
            among = without(gallery, best)
    listed, decision = fusion.accounts(among, stage.probe), among.decide(stage.probe)
    plot(fusion.sums(listed, decision.thresholds), key="sums")
    notice(fusion.working(listed[0]), good=True)
    if stage.probe is probe:
        say_who(shot, among)
    else:
        notice(f"With {stage.label} of the face hidden, the answer would be: {decision}.", good=True)


ending(
    Try(
        "Face the camera",
        "On a frontal face the two alignments nearly agree, and nothing needs to be turned.",
        {"turned-photo": "front-1"},
        "alignment",
    ),
    Try(
        "Pull a hat down",
        "With the eyes gone, the cheeks and chin still have their detail. See which source holds out.",
        {"sample": "Oak", "turned-photo": "front-1"},
        "failing",
    ),
    Try(
        "Add the two up",
        "Half of the face is hidden. Where that leaves doubt, the skin adds its evidence.",
        {"hidden": "50%"},
        "deciding",
    ),
    Try(
        "Make them a stranger",
        "Someone else now ranks first. See how far their evidence is from a name.",
        {"leave-out": True},
        "deciding",
    ),
    breaks="""
    The network learnt from photos collected from the web, and is less sure of faces unlike those, such
    as people in masks, or our synthetic samples. Twins and close relatives can look alike to it. It cannot
    say why two faces match, and a bad fit gives it a bad crop. The evidence was calibrated on public photo
    sets, so on other photos its odds are only a guide. A printed photo passes too, so this is no lock.
    """,
)
