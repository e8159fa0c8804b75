"""Our own method, and the network's second opinion: the same spot of skin, found again."""

import streamlit as st

from facelib.errors import FacelibError
from facelib.experiments.alterations import masked
from facelib.figures import charts, skins
from facelib.figures.lights import CloseUp
from facelib.figures.pictures import Frame
from facelib.files.photos import Photo
from facelib.recognition.interface import Probe
from facelib.recognition.skin.method import read
from facelib.settings import Comparing, Method
from facelib.ui.state import samples
from facelib.ui.widgets.answers import announce, paired, probe_of, ranked, without
from facelib.ui.widgets.cells import Tile, Try, cell, ending, notice, opening, pictures, plot
from facelib.ui.widgets.controls import slider, sliders, switch, toggle, toggles
from facelib.ui.widgets.pickers import choose_people, choose_shot, chosen_gallery, own_people_chosen

MOST_COPIED = 300
"""Leaving someone out gives the visitor a copy of everyone else, which is too much in a larger gallery."""

opening(
    "Skin",
    """
    This method is ours, and in neither paper. Once the 3D head has laid two photos flat, the same brow hair
    or mole lies in nearly the same place in both, whatever the pose and light. So we look for it there.
    It is consulted where the network leaves doubt, and works alone where there is no network.
    """,
)
shot = choose_shot()
choose_people()
if not (fitted := probe_of(shot)):
    st.stop()
reach, known = st.columns(2, gap="large")
with reach:
    sliders(Comparing, slide="A patch may slide (mm)")
with known:
    most, count = samples.TRAINING_PHOTOS, samples.FIRST_PHOTOS
    if not own_people_chosen():
        count = slider("Enrolled photos a person", 1, most, count, key="enrolled-photos")
settings = toggles(
    Comparing, detail="Fine detail", colour="Colour pattern", roughness="Roughness", cohort="Discount"
)
probe, gallery = fitted, chosen_gallery(count)
try:
    match = ranked(gallery, probe, settings)
    best, rival = match.ranking[0].person, match.ranking[:2][-1].person
    announce(match, shot, gallery, Method.SKIN, mirrored=paired(gallery, probe, best, settings).mirrored)
    against = switch("Compare the photo with", ["The best candidate", "The runner-up"], key="against")
    name = best if against == "The best candidate" else rival
    pair = paired(gallery, probe, name, settings)
except FacelibError as error:
    notice(str(error))
    st.stop()


@cell("What is not skin")
def occlusion() -> None:
    """Two strangers in the same mask or glasses would match by them. So cloth, dark lenses and frames are
    found by their colour and darkness, and given no weight. What is left out is **orange**."""
    shown = probe
    if toggle("Draw a mask on the photo, in this cell only", True, key="mask"):
        shown = Probe(Photo(probe.photo.name, masked(probe)), probe.fit)
    marked, share = skins.left_out(shown)
    pictures(
        [
            Tile(
                CloseUp(shown, len(marked)).photo, "The photo", "" if shown is probe else "with a drawn mask"
            ),
            Tile(marked, "Left out", f"{share:.0%} of the face"),
            Tile(skins.detail(shown.derived(read)), "What is read", "laid flat"),
        ],
        across=4,
    )


@cell("Fine detail", r"D = G_{\text{fine}} * \log I \;-\; G_{\text{coarse}} * \log I")
def detail() -> None:
    """Light multiplies the skin's brightness $I$ and changes slowly across it. So a **difference of
    Gaussians** $G$ of its logarithm keeps the creases and pores, and drops the light. **Contrast
    normalisation** then makes a faint mole count like a dark brow. Everyone has eyes and lips, so the
    **background model** takes off the mean face, and only what sets this one apart is compared."""
    view = pair.view
    pictures(
        [
            Tile(Frame.of(probe.photo.pixels, probe.fit.pose, size=320).pixels, "The photo"),
            Tile(skins.detail(pair.reading), "Its detail", "turned back" if pair.mirrored else "laid flat"),
            Tile(skins.mean_face(pair.reading), "The mean face", "at this pose"),
            Tile(skins.distinctive(pair.reading), "What is left", "of the photo"),
            Tile(skins.distinctive(pair.enrolled), "What is left", f"of {name}"),
            Tile(Frame.of(view.photo.pixels, view.fit.pose, size=320).pixels, name, "their best photo"),
        ]
    )


@cell(
    "Patches that slide",
    r"c_p = \max_{\mathbf{s}} \; \operatorname{corr}\big(D^{\text{enrolled}}_p,\,"
    r"D^{\text{photo}}_{p + \mathbf{s}}\big) - \lambda \lVert \mathbf{s} \rVert^2",
)
def sliding() -> None:
    r"""No fit is exact, and a mole that lands two millimetres off matches nothing. So each patch $p$ may
    slide by $\mathbf{s}$, at a small cost, to where its **normalised cross-correlation** is highest.
    For the right person, neighbouring patches slide together. For a stranger they scatter. The samples fit
    so well that they need no slide, so try it on real photos."""
    whole, close = st.columns([2, 3], gap="large", vertical_alignment="center")
    with close:
        patch = pair.telling(slider("Patch, the most telling first", 1, 40, 1, key="patch"))
        titles = (name, "The photo", "The photo")
        details = ("as enrolled", "at the same place", "after the slide")
        pictures(map(Tile, pair.close_ups(patch), titles, details))
    with whole:
        pictures([Tile(pair.slides(patch), detail="Each patch slid along its line to the dot.")])


@cell(
    "The pattern of tones",
    r"t = \operatorname{corr}\big(T^{\text{enrolled}} - \bar{T},\; T^{\text{photo}} - \bar{T}\big)",
)
def tones() -> None:
    r"""Another day or camera changes the skin's overall colour, so we throw that away. What is left is
    *where* a face is redder, yellower or rougher than the mean face $\bar{T}$: **orange** is more, and
    **blue** is less."""
    mine = skins.tones(pair.reading)
    theirs = skins.tones(pair.enrolled)
    for column, tone in zip(st.columns(len(mine), gap="medium"), mine):
        with column:
            st.subheader(tone.capitalize(), anchor=False)
            pictures([Tile(mine[tone], "The photo"), Tile(theirs[tone], name)])


@cell(
    "For and against",
    r"z = \sum_p w_p\, \frac{c_p - c_p^{\text{cohort}}}{\sigma} \;+\; \sum_{\text{tones}} k\, t"
    r"\;-\; \text{discount}",
)
def evidence() -> None:
    r"""Any two faces agree somewhat, so a patch counts only for what it has beyond a **synthetic cohort** of
    made-up faces, and as far as both photos saw it ($w$). **Blue** skin spoke for the match, and **orange**
    against. The sum is a **z-score**: a stranger gets about 0, give or take 1. A shared camera or room can
    still flatter one, so we take off the larger of two **discounts**: what the other people score, and what
    the leader's *twin* explains. The twin is their mirror image, a look-alike with its moles elsewhere."""
    face, chart = st.columns([2, 3], gap="large", vertical_alignment="center")
    with face:
        pictures([Tile(pair.on_face(), f"Is it {name}?")])
    with chart:
        plot(pair.bars(), key="parts")
        total, score = sum(pair.parts.values()), dict(match.ranking)[name]
        st.markdown(
            f"The parts add up to **{total:.1f}**. After the discount, the z-score is **{score:.1f}**."
        )


@cell("A stranger")
def stranger() -> None:
    """Someone always ranks first, even if the right person is missing. So a z-score names no one by itself.
    It is turned into evidence for the one decision that every page shows, as the Network lesson explains.
    The switches above change this ranking, and not that decision."""
    if len(gallery.people) < 2:
        notice("This needs two people. Add another on the Upload page, or choose the samples.", good=True)
        return
    galleries = {"Everyone enrolled": gallery}
    if len(gallery.people) <= MOST_COPIED:
        galleries["The likeliest left out"] = without(gallery, gallery.decide(probe).leaders[0].person)
    for column, (title, each) in zip(st.columns(2, gap="large"), galleries.items()):
        with column:
            st.subheader(title, anchor=False)
            found = ranked(each, probe, settings)
            plot(charts.ranking(found, most=5, method=Method.SKIN), key=title)
            announce(found, shot, each, Method.SKIN, brief=True)


ending(
    Try(
        "Do without the detail",
        "The tones alone say less, and the z-score falls.",
        {"comparing-detail": False},
        "evidence",
    ),
    Try(
        "Look at the wrong person",
        "The slides point every way, and the patches match only by luck.",
        {"against": "The runner-up"},
        "sliding",
    ),
    Try(
        "One frontal photo",
        "A face turned by 50° shares only one cheek with it. See which skin is left to speak.",
        {"enrolled-photos": 1, "photo": "left-50-1"},
        "evidence",
    ),
    breaks="""
    It needs skin that both photos show sharply. A small, blurred or beauty-filtered face has no fine detail,
    and a profile shares little skin with a frontal photo. Make-up, a new beard or many years change the
    skin itself. Then the z-score sinks, and without the network someone who is enrolled may be turned away.
    A hand, or a mask the colour of skin, is taken for skin. A printed photo has the same detail as its
    subject, so this is no lock.
    """,
)
