"""The deformable face model (Lee and Ranganath, §2)."""

import numpy as np
import streamlit as st

from facelib.figures.heads import sub_models
from facelib.figures.overlays import SUB_MODELS, Part, clay
from facelib.model.head import head
from facelib.synthesis.render import portrait_pose
from facelib.ui.lessons.shape_controls import choose_shape
from facelib.ui.widgets.cells import Tile, Try, cell, ending, opening, pictures
from facelib.ui.widgets.components import viewer
from facelib.ui.widgets.controls import angle, switch, toggle

SUMMARIES = ("curves that seek edges", "points that seek dark, bright or lip", "59 vertices, 100 triangles")

opening("Face model", "Every photo is explained by one 3D head, bent to the person and turned to the pose.")


@cell("Three models in one")
def three_models() -> None:
    """The **edge model** and the **colour model** find the face in a photo. The **wire frame** carries its
    skin. All three are pinned to one dense head, so they move together (the paper's figure 1)."""
    pose = portrait_pose(20, size=480).resized(1.05, (8, 10))
    pictures(
        Tile(clay(head().mesh(), pose, 480, parts), name, summary)
        for (name, parts), summary in zip(SUB_MODELS.items(), (*SUMMARIES, "all three together"))
    )


@cell(
    "Bending it",
    r"\mathbf{p} \to \mathbf{p} + \sum_{l,m,n=1}^{3}"
    r"\frac{\xi^x_{lmn}\mathbf{e}^x_{lmn} + \xi^y_{lmn}\mathbf{e}^y_{lmn} + \xi^z_{lmn}\mathbf{e}^z_{lmn}}"
    r"{\alpha\pi^2(l^2+m^2+n^2)} \qquad \text{(1, 3)}",
    r"\mathbf{e}^x_{lmn} = (2\sin\pi lx\,\cos\pi my\,\cos\pi nz,\ 0,\ 0) \qquad \text{(2)}",
)
def bending() -> None:
    """The paper bends space itself, with 81 smooth waves (figure 2). We add **identity** modes, the main
    ways in which heads differ, because they reach a real face with fewer numbers."""
    controls, figure = st.columns([1, 2], gap="medium")
    with controls:
        mesh = choose_shape()
    with figure:
        with st.container(horizontal=True, vertical_alignment="center"):
            shown = switch(
                "Show", list(SUB_MODELS), key="shown", default="Composite", label_visibility="collapsed"
            )
            skin = toggle("Skin", True, key="skin")
        viewer(sub_models(mesh, SUB_MODELS[shown], skin=skin), key="bent")


@cell(
    "Turning it",
    r"\begin{bmatrix} x' \\ y' \end{bmatrix} = s"
    r"\begin{bmatrix} \cos\gamma & -\sin\gamma \\ \sin\gamma & \cos\gamma \end{bmatrix}"
    r"\begin{bmatrix} \cos\theta & 0 & -\sin\theta \\"
    r"-\sin\theta\sin\phi & \cos\phi & -\cos\theta\sin\phi \end{bmatrix}"
    r"\begin{bmatrix} x \\ y \\ z \end{bmatrix} + \begin{bmatrix} d_x \\ d_y \end{bmatrix}"
    r"\qquad \text{(5–7)}",
)
def turning() -> None:
    """Three angles turn the head, and dropping its depth gives a flat template (figure 3). The paper fixes
    the outline to the model. An outline slides over the skin, so we find it afresh for each pose."""
    limits = {"Slant θ": (90, 20), "Tilt φ": (60, 0), "Roll γ": (45, 0)}
    angles = np.zeros(3)
    for i, (column, (label, (limit, start))) in enumerate(zip(st.columns(3, gap="medium"), limits.items())):
        with column:
            angles[i] = angle(label, limit, start, key=f"model-{label.split()[0].lower()}")
    pose = portrait_pose(*angles, size=600)
    solid, flat = st.columns(2)
    with solid:
        viewer(sub_models(head().mesh(), tuple(Part), pose), key="turned")
    with flat:
        pictures([Tile(clay(head().mesh(), pose, 600, tuple(Part)), detail="What the camera sees")])


ending(
    Try(
        "Bend one wave",
        "A single number widens the jaw and narrows the brow. All three models follow.",
        {"xi-x211": 14.0},
        "bending",
    ),
    Try(
        "Keep only the wire frame",
        "These 100 triangles are all the shape that the paper has.",
        {"shown": "Wire frame", "skin": False},
        "bending",
    ),
    Try(
        "Turn to a profile",
        "Half the curves hide, and the nose becomes the outline.",
        {"model-slant": 90},
        "turning",
    ),
    breaks="""
    The model has no hair, beard or glasses, and smooth waves cannot make a crooked nose. Its camera has no
    perspective, so it misjudges a selfie taken from close by, in which the nose looms large.
    """,
)
