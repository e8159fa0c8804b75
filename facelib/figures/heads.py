"""Heads in three dimensions, as plotly figures."""

from collections.abc import Collection

import numpy as np
import plotly.graph_objects as go
from trimesh.remesh import subdivide

from facelib.figures.overlays import Part, curve_segments
from facelib.figures.style import BACKDROP, EDGE_COLOUR, GREY, REGION_COLOURS, WIRE_COLOUR, Colour, css
from facelib.geometry.mesh import Mesh, unique_edges
from facelib.geometry.pose import Pose
from facelib.model.atlas import texel_centres
from facelib.model.submodels import colour_model, wire_frame
from facelib.synthesis.export import split_seams
from facelib.synthesis.sampling import look_up

REACH_MM = 150
LIFT_MM, WIRE_LIFT_MM = 1.0, 6.0
"""Curves and dots float this far above the skin, and the wire frame's straight edges further."""
SLATE = (98, 105, 117)
"""Skin that is dark enough for the lines on it to stand out."""
LAMP = {"x": 0, "y": 0, "z": -100_000}
"""Behind the camera, so that whichever side is turned to it is lit."""
MATT = {"lighting": {"ambient": 0.35, "diffuse": 0.65, "specular": 0.05}, "lightposition": LAMP}


def _xyz(points: np.ndarray) -> dict[str, np.ndarray]:
    """Plotly turns a scene about its z axis, so that has to be the model's y."""
    x, y, z = np.ascontiguousarray(points.T, np.float32)
    return {"x": z, "y": x, "z": y}


def surface(vertices: np.ndarray, triangles: np.ndarray, **look: object) -> go.Mesh3d:
    i, j, k = np.ascontiguousarray(triangles.T, np.int32)
    return go.Mesh3d(**_xyz(vertices), i=i, j=j, k=k, hoverinfo="skip", **look)


def _lines(segments: np.ndarray, name: str, colour: Colour, width: float) -> go.Scatter3d:
    broken = np.pad(segments, ((0, 0), (0, 1), (0, 0)), constant_values=np.nan).reshape(-1, 3)
    line = {"color": css(colour), "width": width}
    return go.Scatter3d(**_xyz(broken), name=name, mode="lines", line=line, hoverinfo="skip")


def scene(traces: list, *, axes: bool, zoom: float) -> go.Figure:
    """A fixed box, so that a head which grows is seen to grow."""
    axis = {"range": [-REACH_MM, REACH_MM], "visible": axes, "showspikes": False, "tickvals": [-100, 100]}
    axis |= {"gridcolor": css(GREY, 0.4), "zeroline": False}
    box: dict[str, object] = {
        f"{theirs}axis": axis | {"title": {"text": f"{ours} (mm)"}} for theirs, ours in zip("xyz", "zxy")
    }
    box |= {
        "aspectmode": "manual",
        "aspectratio": dict.fromkeys("xyz", zoom),
        "camera": {"eye": {"x": 2, "y": 0.8, "z": 0.3}, "projection": {"type": "orthographic"}},
    }
    layout = {
        "template": "none",
        "scene": box,
        "paper_bgcolor": css(BACKDROP),
        "font": {"color": "#D5DAE3", "size": 13},
        "margin": dict.fromkeys("lrtb", 0),
        "legend": {
            "x": 0.01,
            "y": 1,
            "orientation": "h",
            "bgcolor": css(BACKDROP, 0),
            "itemsizing": "constant",
        },
    }
    return go.Figure(traces, layout)


def sub_models(mesh: Mesh, parts: Collection[Part], pose: Pose = Pose(), *, skin: bool = True) -> go.Figure:
    """Figure 1: some of the sub-models on a head, turned to `pose`."""
    vertices = mesh.vertices @ pose.rotation.T
    outwards = skin * mesh.normals @ pose.rotation.T
    lifted = vertices + LIFT_MM * outwards
    traces = []
    if skin:
        traces.append(surface(vertices, mesh.triangles, color=css(SLATE), **MATT))
    if Part.WIRE in parts:
        wire = wire_frame().mesh(vertices + WIRE_LIFT_MM * outwards)
        traces.append(_lines(wire.vertices[unique_edges(wire.triangles)[0]], "wire frame", WIRE_COLOUR, 3))
    if Part.EDGE in parts:
        traces.append(_lines(curve_segments(lifted), "edges", EDGE_COLOUR, 5))
    if Part.COLOUR in parts:
        for name, region in colour_model().items():
            marker = {"color": css(REGION_COLOURS[name]), "size": 3}
            points = _xyz(region.on(lifted))
            traces.append(go.Scatter3d(**points, name=name, mode="markers", marker=marker, hoverinfo="skip"))
    return scene(traces, axes=True, zoom=1.45)


def textured(mesh: Mesh, texture: np.ndarray, *, spacing: float = 4.0) -> go.Figure:
    """A mesh under a `texture` picture.

    Plotly colours only vertices, so we split triangles until those on the face are `spacing` mm or less.
    """
    source, uv, triangles = split_seams(mesh)
    points = np.c_[mesh.vertices[source], uv]
    for _ in range(5):
        corners = points[triangles, :3]
        longest = np.linalg.norm(corners - np.roll(corners, 1, axis=1), axis=2).max(1)
        coarse = longest > np.where(corners[..., 2].mean(1) > 55, spacing, 3 * spacing)
        if coarse.any():
            points, triangles = subdivide(points, triangles, np.flatnonzero(coarse))
    colours = np.vstack(
        [
            look_up(texture, texel_centres(some[None, :, 3:], len(texture)))[0]
            for some in np.array_split(points, len(points) // 30_000 + 1)  # OpenCV's limit on a row.
        ]
    )
    unlit = {"ambient": 1, "diffuse": 0, "specular": 0, "fresnel": 0}  # The photos bring their own light.
    skin = surface(points[:, :3], triangles, vertexcolor=colours / np.float32(255), lighting=unlit)
    return scene([skin], axes=False, zoom=2.0)
