"""Taking the light off a face, and putting another on (Kittler et al., §3.2 and §3.3)."""

import numpy as np
import streamlit as st

from facelib.experiments.agreement import (
    PAPER_AFTER,
    PAPER_BEFORE,
    Agreement,
    between_photos,
    by_shape,
    delight_probe,
    laid_on,
)
from facelib.figures.charts import correlations
from facelib.figures.lights import CloseUp, bearing
from facelib.figures.overlays import clay
from facelib.lighting.delighting import Delit
from facelib.lighting.harmonics import NAMES
from facelib.lighting.light import Light, relight
from facelib.settings import Delighting
from facelib.synthesis.render import portrait_pose
from facelib.ui.lessons.subjects import choose_sitter, shapes
from facelib.ui.state.workspace import workspace
from facelib.ui.widgets.answers import probe_of
from facelib.ui.widgets.cells import Tile, Try, cell, ending, notice, opening, pictures, plot, recipe
from facelib.ui.widgets.controls import angle, player, slider, sliders, toggles
from facelib.ui.widgets.pickers import choose_shot

opening("Delighting", "A photo is skin times light. The head's shape lets us find the light and take it off.")
shot = choose_shot(key="lit-photo", first="lit-left-1", many=True)
if not (fitted := probe_of(shot)):
    st.stop()
probe, remember = fitted, workspace().remember
face = remember(("close-up", probe.fit), lambda: CloseUp(probe))


def delit(settings: Delighting = Delighting()) -> Delit:
    return remember((probe.fit, settings), lambda: delight_probe(probe, settings))


if probe.fit.doubt:
    notice(f"This fit is doubtful, because {probe.fit.doubt}. Pose matching can mend it.")
pictures(
    [
        Tile(face.photo, "1. A photo", "of a synthetic person" if shot.synthetic else "of your own"),
        Tile(face.normals(), "2. Normals", "which way the skin faces"),
        Tile(face.sphere(delit().light), "3. The light", bearing(delit().light)),
        Tile(face.shading(delit().shading), "4. Shading", "that light on this shape"),
        Tile(face.skin(delit().albedo), "5. Albedo", "the skin's own colour"),
    ],
    arrows=True,
)
recipe(__file__, "overview")


@cell("Nine basis pictures", r"\text{intensity} = \text{albedo} \cdot \sum_{k=1}^{9} l_k\, Y_k(\mathbf{n})")
def basis() -> None:
    r"""Matt skin blurs the light so much that nine patterns describe almost any shading. They are the
    spherical harmonics $Y$ of the normal $\mathbf{n} = (x, y, z)$, orange where positive and blue where
    negative. A light is just nine numbers $l$, given here for this photo."""
    weights = delit().light.coefficients.mean(1)
    patterns = remember(("basis", probe.fit), lambda: CloseUp(probe, 192).basis())
    pictures(Tile(each, name, f"{weight:+.2f}") for each, name, weight in zip(patterns, NAMES, weights))


def stages(name: str, result: Delit, step: int) -> list[Tile]:
    if not step:
        even = Light.from_angles(0, 0, ambient=1)
        return [
            Tile(face.photo, name),
            Tile(face.sphere(even), detail="no light is known yet"),
            Tile(face.shading(np.ones_like(result.shading)), detail="no shading"),
            Tile(face.skin(result.texture), detail="the skin as photographed"),
        ]
    now = result.at(step)
    return [
        Tile(face.photo, name),
        Tile(face.sphere(now.light), detail=f"light: {bearing(now.light)}"),
        Tile(face.shading(now.shading), detail=f"shading: {now.history[-1].error:.0%} unexplained"),
        Tile(face.skin(now.albedo), detail=f"albedo after round {step}"),
    ]


@cell(
    "Light and albedo, in turn",
    r"\mathbf{l} \leftarrow \arg\min_{\mathbf{l}} \sum \big(I - a\, \mathbf{l} \cdot \mathbf{Y}\big)^2"
    r"\qquad a \leftarrow I \,/\, (\mathbf{l} \cdot \mathbf{Y}) \qquad \text{(algorithm 1)}",
)
def rounds() -> None:
    """Guess the albedo $a$ and solve for the light, then divide the photo $I$ by the shading for a better
    albedo (figure 2). As printed this stalls: the quotient explains the photo under *any* light, so round two
    finds nothing left to mend. We hold the albedo's broad changes to the average face's, and keep going."""
    sliders(Delighting, "iterations", order="Order of the harmonics")
    settings = toggles(Delighting, colour="Coloured light", shadows="Cast shadows", symmetry="Symmetry")
    plain = Delighting(plain=True, colour=False, order=settings.order, iterations=settings.iterations)
    with player("Round", settings.iterations, key="round") as step:
        ours, theirs = stages("Ours", delit(settings), step), stages("The paper's", delit(plain), step)
        with st.columns([1, 12, 1])[1]:
            pictures([*ours, *theirs], across=4)


@cell("Move the light", r"I_{\text{new}} = a \; \mathbf{l}_{\text{new}} \cdot \mathbf{Y}(\mathbf{n})")
def lamp() -> None:
    """With the old light off, any other can go on. Harmonics know only which way the skin faces, so the nose
    throws no shadow. We know the whole shape, and can ask what the lamp sees."""
    across, above, fill = st.columns(3, gap="medium")
    with across:
        right = angle("From left to right", 90, 55, key="lamp-right")
    with above:
        up = angle("From below to above", 80, 25, key="lamp-up")
    with fill:
        ambient = slider("Light from all round", 0.0, 1.0, 0.05, key="lamp-ambient", step=0.05)
    light, albedo = Light.from_angles(-right, up, ambient=ambient), delit().albedo
    pictures(
        [
            Tile(face.skin(albedo), "Albedo"),
            Tile(face.sphere(light), "The new light"),
            Tile(face.skin(relight(albedo, face.mesh, Light(light.coefficients))), "Nine harmonics"),
            Tile(face.skin(relight(albedo, face.mesh, light)), "With cast shadows"),
        ]
    )


sitter = choose_sitter(shot, probe)
if sitter.synthetic and not shot.synthetic:
    notice(
        "This person is not enrolled and has no other photo, so the next parts borrow a sample.", good=True
    )


@cell("Back to the enrolment light")
def enrolment_light() -> None:
    """The paper also relights a new photo as the person was lit when they were enrolled. After that, any
    ordinary 2D method can compare the two."""

    def enrolled() -> tuple[CloseUp, Light]:
        return CloseUp(first := sitter.enrolment()), delight_probe(first).light

    then, light = remember(("enrolment", sitter), enrolled)
    pictures(
        [
            Tile(then.photo, "At enrolment", sitter.name),
            Tile(then.sphere(light), "The light then", bearing(light)),
            Tile(face.skin(delit().texture), "This photo"),
            Tile(face.skin(relight(delit().albedo, face.mesh, light)), "This photo in that light"),
        ]
    )


def compared() -> tuple[Agreement, Agreement, list[Tile]]:
    probes = laid_on(sitter.probes(), sitter.person)
    ours, faces = Agreement.of(probes), [CloseUp(each, 256) for each in probes]
    photos = [Tile(each.photo, f"Photo {i}") for i, each in enumerate(faces, 1)]
    albedos = [Tile(f.skin(d.albedo), f"Albedo {i}") for i, (f, d) in enumerate(zip(faces, ours.delit), 1)]
    return ours, Agreement.of(probes, Delighting(plain=True, colour=False)), photos + albedos


@cell("Do the photos agree?")
def matrices() -> None:
    """Photos of one person should correlate at 1, and the light is much of why they do not. Each matrix
    compares every photo with every other, on the skin that both saw."""
    ours, plain, tiles = remember(("compared", sitter), compared)
    pictures(tiles, across=6)
    here, printed = st.columns([3, 2], gap="large")
    with here:
        st.subheader("The synthetic sample" if sitter.synthetic else "Your photos", anchor=False)
        found = {"Before": ours.before, "Plain algorithm": plain.after, "Ours": ours.after}
        plot(correlations(found), key="agreement")
    with printed:
        st.subheader("As the paper prints them", anchor=False)
        plot(correlations({"Before": PAPER_BEFORE, "After": PAPER_AFTER}), key="printed")
    st.caption("The paper's three photos are of one real person under other lights, so compare the rise.")


@cell("Does their own shape help?")
def own_shape() -> None:
    """The paper's central claim is that a person's own scan delights better than a general model, but it
    gives no measurement. Here the same photos are delit through each shape, and nothing else differs."""
    people = shapes(sitter)

    def tiles() -> list[Tile]:
        heads, albedos = [], []
        for title, each in zip(["The generic head", *people], by_shape(sitter.probes(), [*people.values()])):
            close = CloseUp(each.probes[1])
            heads.append(
                Tile(clay(close.mesh, portrait_pose(40, size=320).resized(0.9, (-18, -24)), 320), title)
            )
            agreement = f"Correlation {between_photos(each.after):.3f}"
            albedos.append(Tile(close.skin(each.delit[1].albedo), agreement, "the mean over all pairs"))
        return heads + albedos

    with st.columns([1, 1 + len(people), 1])[1]:
        pictures(remember(("shapes", sitter, *people), tiles), across=1 + len(people))
    st.caption(
        "A few photos of one person show the idea and prove nothing. The samples with scans are Alder, "
        "Hazel, Maple, Oak and Willow, and the Upload page takes yours."
    )


ending(
    Try(
        "Allow only an even light",
        "With one harmonic and no lamp, the shadow stays in the albedo.",
        {"delighting-order": 0, "delighting-shadows": False, "delighting-symmetry": False},
        "rounds",
    ),
    Try(
        "Light it from below",
        "Only the last picture has the nose's shadow.",
        {"lamp-up": -50, "lamp-right": 40},
        "lamp",
    ),
    Try(
        "Take the other side's light",
        "Another lamp should leave the same albedo.",
        {"lit-photo": "lit-right-1"},
    ),
    breaks="""
    Skin is not quite matt, so highlights stay behind. Where a photo is black or burnt out there is nothing
    to recover. And one photo cannot tell dark skin from dim light, so the albedo's overall level is a guess.
    """,
)
