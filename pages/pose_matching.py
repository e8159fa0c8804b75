"""Matching the model to a photo (Lee and Ranganath, §3.2 and §4.2)."""

import streamlit as st

from facelib.errors import FacelibError, ModelsMissing
from facelib.figures import charts, features, surfaces
from facelib.figures.overlays import Part, clay, with_fit
from facelib.figures.pictures import Frame
from facelib.matching.default import refit
from facelib.matching.finding import candidates, close_in, window_for, with_landmarks
from facelib.matching.fit import Fit
from facelib.matching.match import match
from facelib.matching.paper import Features, PaperMatching, find_features, match_paper
from facelib.settings import Matcher, Matching
from facelib.ui.lessons.manual_fit import mend
from facelib.ui.lessons.turntable import turntable
from facelib.ui.server.networks import why_missing
from facelib.ui.state.workspace import workspace
from facelib.ui.widgets.cells import Tile, Try, cell, ending, notice, opening, pictures, plot, verdict
from facelib.ui.widgets.controls import current, player, sliders, switch
from facelib.ui.widgets.pickers import choose_shot

MATCHERS = {Matcher.PAPER: "The paper's matcher", Matcher.DEFAULT: "The default matcher"}
ANGLES = ("slant", "tilt", "roll")

opening(
    "Pose matching",
    """
    Which way is the head turned? We move and bend the model until it lies on the face. First comes our
    default way of finding the face, and then the paper's.
    """,
)
shot = choose_shot()
if not shot.fit:
    verdict("No face", f"{shot.name}: {shot.problem}. If there is one, click three or more of its points.")
    mend(shot)
    st.stop()
probe = workspace().probe(shot)
photo, fit_in_use, remember = probe.photo, probe.fit, workspace().remember
pose = fit_in_use.pose
if shot.in_group and shot.view:
    view = shot.view
    # The two matchers would not number a group's faces alike, so both get the chosen face on its own.
    photo, pose = remember(("alone", view), lambda: view.photo), view.fit.pose
frame = Frame.of(photo.pixels, pose)


def seen(settings: PaperMatching) -> Features:
    return remember(("features", photo, settings), lambda: find_features(photo, settings))


def need_networks() -> None:
    if why_missing():
        raise ModelsMissing("The default matcher cannot run without its networks.")


def fit_by(matcher: Matcher) -> Fit:
    if matcher is Matcher.PAPER:
        settings = current(PaperMatching)
        return remember((photo, settings), lambda: match_paper(photo, settings))
    need_networks()
    return remember(
        (photo, matcher), lambda: refit(photo, pose) if shot.in_group else match(photo, Matching(matcher))
    )


def network_tiles() -> list[Tile]:
    found = (
        close_in(photo.pixels, window_for(pose)) if shot.in_group else next(candidates(photo.pixels), None)
    )
    if not found:
        raise FacelibError("The network finds no face here. Try another photo.")
    used, face = found.landmarks, with_landmarks(photo.pixels, found)
    agrees = "it agrees, and was used" if used else "it agrees, but was not needed"
    opinion = agrees if face.landmarks else "none: turned too far, or it disagrees"
    return [
        Tile(surfaces.places(frame, face), "Places", f"{len(face.cues)} cells show a face"),
        Tile(surfaces.key(face.pose.slant), "The key", "a colour for each place"),
        Tile(surfaces.doubts(frame, face), "Doubt", f"paler is more; typically {face.spread:.1f} mm"),
        Tile(surfaces.second_opinion(frame, face), "Face Mesh's opinion", opinion),
    ]


@cell(
    "A network that knows the surface",
    r"E = \sum_i \rho\left(\lVert \Pi(\mathbf{p}_i) - \mathbf{u}_i \rVert \,/\, \sigma_i\right)"
    r"+ \lVert \xi \rVert^2",
)
def network() -> None:
    r"""For each cell $\mathbf{u}$ of the photo, our own small network says which place $\mathbf{p}$ of the
    head it shows, and how far off it may be, $\sigma$. We move and bend the head until its places project
    ($\Pi$) onto their cells. Google's Face Mesh is only a second opinion, asked when our network is unsure
    of a face that looks roughly at the camera. None of this is in the paper, and neither network knows who
    anyone is."""
    need_networks()
    pictures(remember(("network", fit_in_use), network_tiles))


@cell("From profile to profile")
def profiles() -> None:
    """Landmarks hide or slide as a head turns, but some of its surface is always in view. Here a synthetic
    head is drawn at known slants and found afresh in each picture. Real profiles are harder."""
    need_networks()
    pictures(turntable())


@cell("Skin, regions and edges", whole_page=True)
def regions() -> None:
    """The paper's matcher uses no learning. It finds the skin by its colour, and inside the skin it marks
    the edges and the dark, bright and lip-coloured patches."""
    found = seen(sliders(PaperMatching, "canny_threshold"))
    pictures(
        [
            Tile(features.skin(found), "Skin"),
            Tile(features.regions(found), "Regions", "blue is dark, white is bright, orange is lip"),
            Tile(features.edges(found), "Canny edges"),
        ]
    )


@cell("Potential fields", r"\Phi(x, y) = \exp\left(-\,d(x, y)^2 \,/\, 2\sigma^2\right)", whole_page=True)
def potentials() -> None:
    """Each feature pulls on the model's points of its own kind, from a distance $d$. Wide fields catch the
    model and narrow ones settle it. The paper prints no formula, so this one is ours."""
    found = seen(sliders(PaperMatching, "field_width"))
    coarse, fine = found.levels[0], found.levels[-1]
    pictures(
        [
            Tile(features.edge_field(found, coarse), "Edge field", "coarse"),
            Tile(features.edge_field(found, fine), "Edge field", "fine"),
            Tile(features.colour_field(found, coarse), "Colour fields", "coarse"),
            Tile(features.colour_field(found, fine), "Colour fields", "fine"),
        ]
    )


@cell(
    "Two matchers",
    r"E = w_e \sum_{\text{edge points}} (1 - \Phi) + w_c \sum_{\text{colour points}} (1 - \Phi)"
    r"+ w_d \lVert \xi \rVert^2",
    whole_page=True,
)
def both() -> None:
    """The paper's matcher minimises these three energies. The default matcher gives the same solver the
    surface network's points instead, and so copes with profiles, clutter and poor light (figures 5 and 8)."""
    sliders(PaperMatching, "edge_weight", "colour_weight", "deformation_weight")
    poses = {}
    for column, (matcher, title) in zip(st.columns(2, gap="medium"), MATCHERS.items()):
        with column:
            try:
                fit = fit_by(matcher)
            except FacelibError as error:
                notice(str(error))
                continue
            poses[title] = fit.pose
            bare = clay(fit.mesh, frame.from_photo(fit.pose), len(frame.pixels))
            pictures([Tile(with_fit(frame, fit), title), Tile(bare, detail="the head that it found")])
            if fit.doubt:
                notice(f"Doubtful: {fit.doubt}.")
    if shot.by_hand:
        poses["Your correction"] = fit_in_use.pose
    if shot.true_pose:
        poses["Truth, as this synthetic photo was made"] = shot.true_pose
    st.table(
        {name.capitalize(): {who: f"{getattr(p, name):+.1f}°" for who, p in poses.items()} for name in ANGLES}
    )


@cell("Step by step")
def iterations() -> None:
    """Each iteration moves the model downhill (figure 4). In the paper's matcher the energy jumps up
    whenever the fields narrow, and then falls again."""
    fit = fit_by(
        switch(
            "Matcher",
            [Matcher.PAPER] if why_missing() else list(MATCHERS),
            key="played",
            format_func=MATCHERS.get,
        )
    )
    last = len(fit.history) - 1
    with player("Iteration", last, key="iteration") as step:
        picture, chart = st.columns([2, 3], gap="large")
        with picture:
            pictures([Tile(with_fit(frame, fit.at(step), [Part.EDGE, Part.COLOUR]), f"Iteration {step}")])
        with chart:
            plot(charts.energies(fit.history, step), key="energies")


@cell("Correct it by hand")
def by_hand() -> None:
    """This is the fit that the other pages use. If it is wrong, choose a point and click where it belongs.
    One point drags the head, and several turn it."""
    if fit_in_use.doubt:
        notice(f"This fit is doubtful: {fit_in_use.doubt}.")
    mend(shot)


ending(
    Try(
        "Turn the head to 50°",
        "Compare both matchers with the truth in the table.",
        {"photo": "right-50-1"},
        "both",
    ),
    Try(
        "Light it from one side",
        "The paper's matcher takes shadows for dark features and their borders for edges.",
        {"photo": "lit-left-1"},
        "regions",
    ),
    Try(
        "Starve it of edges",
        "A high threshold leaves few edges to pull on the model.",
        {"papermatching-canny-threshold": 0.3},
        "regions",
    ),
    breaks="""
    The paper's matcher needs a plain background that is not the colour of skin, and even light. The network
    does not, but a hand, a mask or a very small face can mislead it. A fit that either one doubts is never
    enrolled or named until you have mended it.
    """,
)
