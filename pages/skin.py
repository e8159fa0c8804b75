"""Our own method, which is the default: the same spot of skin, found again."""

import streamlit as st

from facelib.errors import FacelibError
from facelib.figures import charts, skins
from facelib.figures.pictures import Frame
from facelib.settings import Comparing, Method
from facelib.ui import samples
from facelib.ui.answers import announce, paired, probe_of, ranked, without
from facelib.ui.cells import Tile, Try, cell, ending, notice, opening, pictures, plot
from facelib.ui.controls import slider, sliders, switch, toggles
from facelib.ui.pickers import choose_people, choose_shot, chosen_gallery, own_people_chosen

MOST_COPIED = 300
"""Leaving someone out gives the visitor a copy of everyone else, which is too much in a larger gallery."""

opening(
    "Skin",
    """
    This method is ours, and in neither paper. Once the 3D head has laid two photos flat, the same brow hair
    or mole lies in nearly the same place in both, whatever the pose and light. So we look for it there.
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
    Comparing, detail="Fine detail", colour="Colour pattern", roughness="Roughness", cohort="Cohort"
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


@cell("Fine detail", r"D = G_{\text{fine}} * \log I \;-\; G_{\text{coarse}} * \log I")
def detail() -> None:
    """Light multiplies the skin's brightness $I$ and changes slowly across it. So the difference between two
    blurs $G$ of its logarithm keeps the creases and pores, and drops the light. We then stretch the contrast,
    so that a faint mole counts like a dark brow."""
    view = pair.view
    pictures(
        [
            Tile(Frame.of(probe.photo.pixels, probe.fit.pose, size=320).pixels, "The photo"),
            Tile(skins.detail(pair.reading), "Its detail", "turned back" if pair.mirrored else "laid flat"),
            Tile(skins.detail(pair.enrolled), "Their detail", "hidden skin is mirrored"),
            Tile(Frame.of(view.photo.pixels, view.fit.pose, size=320).pixels, name, "their most alike photo"),
        ]
    )


@cell(
    "Patches that slide",
    r"c_p = \max_{\mathbf{s}} \; \operatorname{corr}\big(D^{\text{enrolled}}_p,\,"
    r"D^{\text{photo}}_{p + \mathbf{s}}\big) - \lambda \lVert \mathbf{s} \rVert^2",
)
def sliding() -> None:
    r"""No fit is exact, and a mole that lands two millimetres off matches nothing. So each patch $p$ may
    slide by $\mathbf{s}$, at a small cost, to where it correlates best. For the right person, neighbouring
    patches slide together. For a stranger they scatter. The samples fit so well that they need no slide,
    so try it on real photos."""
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
    *where* a face is redder, yellower or rougher than the usual face $\bar{T}$: **orange** is more, and
    **blue** is less."""
    mine = skins.tones(pair.reading)
    theirs = skins.tones(pair.enrolled)
    for column, tone in zip(st.columns(len(mine), gap="medium"), mine):
        with column:
            st.subheader(tone.capitalize(), anchor=False)
            pictures([Tile(mine[tone], "The photo"), Tile(theirs[tone], name)])


@cell(
    "For and against",
    r"\text{evidence} = \sum_p w_p\, \frac{c_p - c_p^{\text{chance}}}{\sigma} \;+\; k \sum_{\text{tones}} t",
)
def evidence() -> None:
    r"""Any two faces agree somewhat, so a patch counts only for what it has beyond chance, and as far as both
    photos saw it ($w$). **Blue** skin spoke for the match, and **orange** against. The sum is scaled so that
    a stranger gets about 0, give or take 1. *Cohort* then sets it against the rest of the gallery."""
    face, chart = st.columns([2, 3], gap="large", vertical_alignment="center")
    with face:
        pictures([Tile(pair.on_face(), f"Is it {name}?")])
    with chart:
        plot(pair.bars(), key="parts")
        total, score = sum(pair.parts.values()), dict(match.ranking)[name]
        st.markdown(f"The evidence adds up to **{total:.1f}**, and the final score is **{score:.1f}**.")


@cell("A stranger")
def stranger() -> None:
    """Someone always comes first, even if the right person is missing. So the first must also pass a
    threshold. It rises with the size of the gallery, since more people give luck more chances."""
    if len(gallery.people) < 2:
        notice("This needs two people. Add another on the Upload page, or choose the samples.", good=True)
        return
    galleries = {"Everyone enrolled": gallery}
    if len(gallery.people) <= MOST_COPIED:
        galleries["The best candidate left out"] = without(gallery, best)
    for column, (title, each) in zip(st.columns(2, gap="large"), galleries.items()):
        with column:
            st.subheader(title, anchor=False)
            found = ranked(each, probe, settings)
            plot(charts.ranking(found, most=5, method=Method.SKIN), key=title)
            announce(found, shot, each, Method.SKIN, brief=True)


ending(
    Try(
        "Do without the detail",
        "The tones alone say far less, and the score falls.",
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
    skin itself. Then the score sinks, and someone who is enrolled may be turned away. A printed photo has
    the same detail as its sitter, so this is no lock.
    """,
)
