"""From a person's photos to pictures of them in any pose and light (Lee and Ranganath, §3.3)."""

import numpy as np
import streamlit as st

from facelib.errors import FacelibError
from facelib.figures import heads
from facelib.figures.pictures import Frame
from facelib.figures.syntheses import deviation, plaster_texture, portrait, relit, unwrapped, whole_texture
from facelib.geometry.mesh import Mesh
from facelib.model.submodels import wire_frame
from facelib.recognition.by_synthesis import represent
from facelib.synthesis.export import to_glb
from facelib.ui.state.workspace import workspace
from facelib.ui.widgets.cells import Tile, Try, cell, ending, notice, opening, pictures
from facelib.ui.widgets.components import viewer
from facelib.ui.widgets.controls import angle, reset_button, slider, switch, toggle
from facelib.ui.widgets.downloads import file_name
from facelib.ui.widgets.pickers import choose_person

MOST_PHOTOS = 10
SLANTS = (70, 35, 0, -35, -70)

opening(
    "Synthesis", "A few photos give a person's shape and skin. From those we can draw views that no one took."
)
try:
    person = choose_person()
except FacelibError as error:
    notice(str(error))
    st.stop()
remember, views = workspace().remember, person.views[:MOST_PHOTOS]
faces = remember(("faces", person), lambda: [Frame.of(v.photo.pixels, v.fit.pose, size=192) for v in views])
names = [f"{'scan' if view in person.scans else 'photo'} {i}" for i, view in enumerate(views, 1)]
pictures([Tile(face.pixels, detail=name) for name, face in zip(names, faces)], across=MOST_PHOTOS)
has_skin = any(view.shows_skin for view in person.views)
if not has_skin:
    notice("A scan without colour gives the shape alone. Add a photo, or this person cannot be recognised.")
mean = remember(("mean", person), person.texture)


def textured_mesh(surface: str, marked: bool) -> tuple[Mesh, np.ndarray]:
    mesh = wire_frame().mesh(person.shape) if surface == "Wire frame" else person.mesh
    if not has_skin:
        return mesh, plaster_texture(person.mesh)
    return mesh, remember((mean, marked), lambda: whole_texture(mean, marked=marked))


@cell(
    "One head from all the photos",
    r"m_j = \sum_i a_{ij}\, t_{ij} \Big/ \sum_i a_{ij} \qquad \text{(8)}",
    whole_page=True,
)
def solid() -> None:
    """Each spot of skin $j$ takes the mean of its colours $t$ in the photos $i$, weighted by the area $a$
    that it showed the camera. **Blue stripes** mark skin that no photo saw: it is filled in from the other
    side of the face, or from nearby."""
    figure, side = st.columns([2, 1], gap="large")
    with side:
        surface = switch("Surface", ["Dense head", "Wire frame"], key="surface")
        marked = toggle("Mark filled-in skin", True, key="marked")
        mesh, texture = textured_mesh(surface, marked)
        if has_skin:
            pictures([Tile(unwrapped(mean), detail="The mean texture")])
        st.download_button(
            "Download as GLB",
            lambda: to_glb(mesh, texture / 255),
            file_name(person.name, "head", suffix=".glb"),
            "model/gltf-binary",
            on_click="ignore",
            icon=":material/download:",
        )
    with figure:
        viewer(remember((person, surface, marked), lambda: heads.textured(mesh, texture)), key="head")


@cell("Any pose")
def strip() -> None:
    """The same head, projected at five slants (figure 6). With fewer photos, more of it is made up."""
    tilt = angle("Tilt", 40, key="strip-tilt", width=420)
    mesh, texture = textured_mesh(st.session_state["surface"], st.session_state["marked"])
    pictures(Tile(portrait(mesh, texture, slant, tilt), f"{slant}°") for slant in SLANTS)


@cell(
    "Any light",
    r"\tilde{\mathbf{y}} = \mathbf{m} + \sum_i x_i\, \mathbf{b}_i,"
    r"\quad \mathbf{b}_i = \mathbf{t}_i - \mathbf{m} \qquad \text{(9, 10)}",
)
def basis() -> None:
    """What each photo has beyond the mean is mostly its lighting. Adding these differences in new amounts
    $x$ lights the face anew. As in the paper, this uses luminance only. We take its
    logarithm, so that shadows add."""
    if not has_skin:
        notice("With no skin, there is nothing to light.", good=True)
        return
    if len(views) == 1:
        notice("One view is its own mean, so there is nothing to mix. Add a second.", good=True)
    model, keys = person.derived(represent), [f"x-{i}" for i in range(1, len(views) + 1)]
    controls, figure = st.columns([3, 2], gap="large")
    mix = np.zeros(len(views))
    with controls:
        for first in range(0, len(views), 5):
            for i, column in zip(range(first, len(views)), st.columns(5)):
                with column:
                    pictures([Tile(deviation(model, i))])
                    mix[i] = slider(
                        names[i].capitalize(), -1.5, 1.5, 0.0, key=keys[i], step=0.1, format="%.1f"
                    )
        reset_button(dict.fromkeys(keys, 0.0), key="reset-mix")
    with figure:
        place = st.container()
        slant = angle("Slant", 60, key="relit-slant")
        with place:
            pictures([Tile(relit(person.mesh, model, mix, slant))])


ending(
    Try(
        "Use one photo",
        "The sides of the head turn to stripes: no photo saw them.",
        {"training-photos": 1},
        "strip",
    ),
    Try(
        "Use the paper's wire frame",
        "With 100 triangles, the nose is a wedge and the outline has corners.",
        {"surface": "Wire frame"},
        "strip",
    ),
    Try("Borrow a light", "Photo 8 was lit from one side, and its light comes along.", {"x-8": 1.0}, "basis"),
    breaks="""
    Synthesis can only mix what it has seen: a light that no photo had is out of reach. Hair and glasses are
    painted flat on the skin, and a fit that is a little off blurs the mean.
    """,
)
