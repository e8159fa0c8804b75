"""Registering a 3D scan to the head model (Kittler et al., §3.1)."""

from dataclasses import replace
from functools import partial
from pathlib import PurePosixPath

import streamlit as st

from facelib.errors import FacelibError
from facelib.figures import charts, registrations, scans
from facelib.figures.registrations import heat_map, meshed, view
from facelib.files.scans import MESH_SUFFIXES
from facelib.model.head import head
from facelib.registration.icp import template
from facelib.registration.trial import Knock, run_trial
from facelib.registration.variation import variation
from facelib.settings import Kernel, Registering
from facelib.ui.lessons.manual_landmarks import overrule
from facelib.ui.state.workspace import workspace
from facelib.ui.widgets.cells import Tile, Try, cell, ending, notice, opening, pictures, plot, verdict
from facelib.ui.widgets.components import viewer
from facelib.ui.widgets.controls import angle, current, menu, player, slider, sliders, switch, toggle
from facelib.ui.widgets.downloads import file_name
from facelib.ui.widgets.groups import enrol_form
from facelib.ui.widgets.scan_pickers import choose_scan, scanned_people

FULL_ERROR_MM, FULL_VARIATION_MM = 3, 6

opening(
    "3D scan", "A scan is only a heap of points. Fitting our head model to it tells us which point is which."
)
shot, remember = choose_scan(), workspace().remember
try:
    found = shot.registration
except FacelibError as error:
    notice(str(error))
    st.stop()
if not found:
    verdict("Not registered", f"{shot.name}: {shot.problem}. If it is a face, click its five points below.")
elif found.doubt:
    verdict("Doubtful", f"It cannot be enrolled, because {found.doubt}. Check the unit and the points below.")
else:
    gap, cover = f"{found.surface_mm:.2f} mm", f"{found.coverage:.0%}"
    verdict(
        "Registered", f"The head lies {gap} from the scan, which covers {cover} of the face.", tone="good"
    )
    with st.container(width=480):
        if shot.enrolled:
            notice(f"This scan is enrolled as {shot.person}.", good=True)
        if not shot.synthetic:
            enrol_form(shot, key="enrol-scan")


@cell("The scan and the template")
def solids() -> None:
    """A file may hold a head in any unit, place and orientation. We look at it from all sides until a face
    looks back, and that gives a rough start. The blue **template** is the mean head."""
    solid, box = remember(("solid", shot.digest), lambda: (scans.lightened(s := shot.scan), scans.framing(s)))
    left, right = st.columns(2, gap="medium", vertical_alignment="bottom")
    with left:
        st.subheader("As it came", anchor=False)
        viewer(remember(("raw", shot.digest), lambda: scans.raw(solid, box)), key="raw", height=500)
    with right:
        choices = ["Template", "With the scan", "Fitted"] if found else ["Template"]
        shown = switch("Show", choices, key="solid", label_visibility="collapsed")
        if found and shown == "With the scan":
            figure = scans.template(head().mean, solid, found.to_file.inverse())
        else:
            figure = scans.template(found.vertices if found and shown == "Fitted" else head().mean)
        viewer(figure, key="template", height=500)


@cell("What was assumed")
def assumed() -> None:
    """The size of the face tells the unit, and a network finds the five landmarks. If a point is wrong,
    choose it and click where it belongs. With all five given, the face is not searched for at all."""
    overrule(shot)


if not found:
    st.stop()
registration, cloud = found, found.cloud
stages = {
    "After LM-ICP": head().mean,
    "After the global warp": registration.stages[0],
    "After the dense stage": registration.vertices,
}


@cell(
    "Plain ICP and LM-ICP",
    r"E(T) = \sum_i \rho\left(\min_j \lVert T\mathbf{d}_i - \mathbf{m}_j \rVert\right)",
)
def icp() -> None:
    r"""Both seek the move $T$ that lays the scan's points $\mathbf{d}$ on the template's $\mathbf{m}$. Plain
    ICP squares each distance, so the **orange outliers** drag the face away. LM-ICP takes any kernel
    $\rho$, and a robust one lets them go. Both costs fall, so a falling cost proves nothing. Turn the start
    far enough and both fail: ICP is local."""
    knock = sliders(Knock, turn="Turn the start (°)", shift="Shift the start (mm)", outliers="Outliers (%)")
    kinds, width = st.columns([2, 1], gap="medium")
    with kinds:
        kernel = switch("Kernel of LM-ICP", list(Kernel), key="scan-kernel", format_func=str.capitalize)
    with width:
        sliders(Registering, kernel_mm="Width of the kernel (mm)")
    settings = replace(current(Registering), kernel=Kernel(kernel))
    trial = remember((cloud, knock, settings), lambda: run_trial(cloud, knock, settings))
    face = remember(("face", cloud), lambda: registrations.face_of(cloud))
    with player("Iteration", trial.last, key="iteration-icp") as step:
        both, chart = st.columns([5, 3], gap="medium")
        with both:
            pictures(
                Tile(
                    registrations.icp_step(face, trial, method, step),
                    method,
                    f"{trial.error_mm(method, step):.1f} mm from the right place",
                )
                for method in trial.histories
            )
        with chart:
            plot(charts.costs(trial.histories, step), key="costs")


@cell("Curvature", r"H = \tfrac{1}{2}(\kappa_1 + \kappa_2)")
def curvature() -> None:
    """The nearest point is not always the right one. So Mao's matching also asks for a like normal and a like
    mean curvature: **orange** ridges go to ridges, and **blue** hollows to hollows."""
    pairs = {"The template": (template(), head().mean), "The scan": (cloud, registration.vertices)}
    tiles = remember(
        ("curvature", cloud), lambda: [Tile(registrations.curvature(*pairs[n]), n) for n in pairs]
    )
    with st.columns([1, 4, 1])[1]:
        pictures(tiles)


@cell("Before and after the dense stage")
def dense() -> None:
    """A global warp gives the template the person's proportions. Then each vertex moves to its match, while
    an elastic energy keeps the surface smooth (the paper's figure 1). The triangles never change, so a
    vertex is the same spot on everyone."""
    with st.container(horizontal=True, vertical_alignment="center", gap="large"):
        pose = view(angle("Slant", 90, 30, key="dense-slant", width=420))
        edges = toggle("Show the triangles", True, key="dense-edges")
    heads = [Tile(meshed(vertices, pose, edges=edges), name) for name, vertices in stages.items()]
    pictures([*heads, Tile(registrations.plaster(cloud, pose), "The scan")])


@cell("How far is the head from the scan?")
def errors() -> None:
    """**Blue stripes** mark where there is no scan to measure against. Those parts come from the shape prior:
    they are what a head with this face is likely to have."""
    pose = view(angle("Slant", 180, 20, key="error-slant", width=420))
    lengths = remember(
        ("errors", cloud), lambda: [registrations.errors(registration, v) for v in stages.values()]
    )
    pictures(
        Tile(heat_map(vertices, each, FULL_ERROR_MM, pose), name, f"{typical:.2f} mm on the face (median)")
        for (name, vertices), (each, typical) in zip(stages.items(), lengths)
    )
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        suffix = switch("Format", MESH_SUFFIXES, key="mesh-format", format_func=lambda s: s[1:].upper())
        st.download_button(
            "Download the registered mesh",
            partial(registration.to_bytes, suffix),
            file_name(shot.person, PurePosixPath(shot.name).stem, "registered", suffix=suffix),
            on_click="ignore",
            type="primary",
            icon=":material/download:",
            help="In the coordinates of the scan's own file.",
        )


gallery, synthetic = scanned_people(own=not shot.synthetic)


@cell("Within and between people")
def spread() -> None:
    """With every scan on the same vertices, we can ask how much each spot varies. Shape tells people apart
    where it varies little within a person and much between people."""
    if not gallery:
        return
    people = gallery.people.values()
    varies = variation({each.name: [scan.fit.mesh.vertices for scan in each.scans] for each in people})
    maps = {"Within a person": varies.within, "Between people": varies.between}
    with st.columns([1, 4, 1])[1]:
        pictures(
            [
                Tile(heat_map(head().mean, each, FULL_VARIATION_MM, view(15)), name, "standard deviation")
                for name, each in maps.items()
                if each is not None
            ],
            across=2,
        )
    count = sum(len(each.scans) for each in people)
    st.caption(
        f"From {count} scans of {len(people)} {'synthetic' if synthetic else 'of your'} people. "
        "The first map needs someone with two scans, and the second needs two people."
    )


@cell("A morph", r"\mathbf{s} = (1 - \lambda)\,\mathbf{s}_1 + \lambda\,\mathbf{s}_2")
def morph() -> None:
    """Blending two heads vertex by vertex, and their skins texel by texel, gives a third. If the
    correspondence were wrong, it would have two mouths."""
    if not gallery:
        return
    names = list(gallery.people)
    left, middle, right = st.columns(3, gap="medium")
    with left:
        first = gallery.people[menu("From", names, key="morph-from", default="Maple", linked=synthetic)]
    with middle:
        share = slider("λ", 0.0, 1.0, 0.5, key="morph", step=0.05)
    with right:
        second = gallery.people[menu("To", names[::-1], key="morph-to", default="Oak", linked=synthetic)]
    steps = [(0, first.name), (share, f"{share:.0%} of the way"), (1, second.name)]
    pictures(Tile(registrations.morph(first, second, at, view(20)), name) for at, name in steps)


ending(
    Try(
        "Square the distances",
        "Without a robust kernel, LM-ICP is dragged off too.",
        {"scan-kernel": "squared"},
        "icp",
    ),
    Try(
        "Start far away", "From a quarter turn, ICP may settle in the wrong place.", {"knock-turn": 90}, "icp"
    ),
    Try(
        "Scan only one side",
        "Stripes show how much of the head is guessed.",
        {"scan": "Oak/turned.ply", "error-slant": 50},
        "errors",
    ),
    breaks="""
    Hair, a beard and glasses are surface to a scanner, and may be taken for the head. A smooth cheek has no
    shape to match by, so points can slide along it while the distance stays small. A scan needs the eyes,
    nose and mouth to be registered at all.
    """,
)
