"""Scans in three dimensions, made light enough for a browser."""

import numpy as np
import plotly.graph_objects as go

from facelib.figures.heads import LAMP, MATT, REACH_MM, scene, surface
from facelib.figures.style import PLASTER, SKY, css
from facelib.files.scans import Scan
from facelib.geometry.mesh import unit
from facelib.geometry.similarity import Similarity
from facelib.model.head import head
from facelib.registration.cloud import Cloud, Surface

MOST_TRIANGLES, MOST_POINTS = 60_000, 16_000
COLOURED = {"lighting": {"ambient": 0.85, "diffuse": 0.5, "specular": 0}, "lightposition": LAMP}
TICKS = (-100, 100)

Solid = tuple[np.ndarray, np.ndarray, np.ndarray | None]
"""Vertices, triangles and the vertices' colours."""


def framing(scan: Scan) -> Similarity:
    """From a box of a head's size to the box round a scan, leaving out its stray points."""
    low, high = np.percentile(scan.vertices, [0.1, 99.9], axis=0)
    return Similarity(scale=float((high - low).max() or 1) / (1.9 * REACH_MM), shift=(low + high) / 2)


def _coarser(vertices: np.ndarray, triangles: np.ndarray, colours: np.ndarray | None) -> Solid:
    """Merge the vertices in each cube of a grid, with ever larger cubes, until few triangles are left."""
    cell = 2.0
    while len(triangles) > MOST_TRIANGLES:
        cubes = np.floor(vertices.clip(-1e5, 1e5) / cell).astype(np.int64) @ [1, 1 << 20, 1 << 40]
        _, first, merged, counts = np.unique(
            cubes, return_index=True, return_inverse=True, return_counts=True
        )
        vertices = np.stack([np.bincount(merged, axis) / counts for axis in vertices.T], axis=1)
        colours, triangles = None if colours is None else colours[first], merged[triangles]
        triangles = triangles[(triangles != np.roll(triangles, 1, axis=1)).all(1)]
        cell *= 1.2
    return vertices, triangles, colours


def _flakes(cloud: Cloud) -> Solid:
    """A small triangle across each point, because plotly does not shade dots."""
    along = unit(np.cross(cloud.normals, (0.6, 0.64, 0.48)))
    across = np.cross(cloud.normals, along)
    corners = np.stack([along, 0.87 * across - along / 2, -0.87 * across - along / 2], axis=1)
    vertices = (cloud.points[:, None] + 1.5 * cloud.spacing * corners).reshape(-1, 3)
    colours = None if cloud.colours is None else cloud.colours.repeat(3, axis=0)
    return vertices, np.arange(len(vertices)).reshape(-1, 3), colours


def lightened(scan: Scan) -> Solid:
    """The scan with few enough triangles to draw, in its file's coordinates."""
    if not len(scan.triangles):
        return _flakes(Surface(scan).cloud(MOST_POINTS))
    to_file = framing(scan)
    vertices, triangles, colours = _coarser(to_file.inverse()(scan.vertices), scan.triangles, scan.colours)
    return to_file(vertices), triangles, colours


def _drawn(solid: Solid, move: Similarity) -> go.Mesh3d:
    vertices, triangles, colours = solid
    if colours is None:
        return surface(move(vertices), triangles, color=css(PLASTER), **MATT)
    return surface(move(vertices), triangles, vertexcolor=colours / np.float32(255), **COLOURED)


def raw(solid: Solid, to_file: Similarity) -> go.Figure:
    """A scan as its file has it, on axes that are marked in the file's own numbers."""
    figure = scene([_drawn(solid, to_file.inverse())], axes=True, zoom=1.35)
    marks = to_file(np.outer(TICKS, np.ones(3)))
    decimals = max(int(np.ceil(-np.log10(20 * to_file.scale))), 0)
    for theirs, ours in zip("xyz", "zxy"):
        labels = [f"{value:.{decimals}f}" for value in marks[:, "xyz".index(ours)]]
        figure.layout.scene[f"{theirs}axis"].update(title={"text": ours}, tickvals=TICKS, ticktext=labels)
    return figure


def template(
    vertices: np.ndarray, solid: Solid | None = None, to_model: Similarity = Similarity()
) -> go.Figure:
    """The head with these vertices, in blue, and a scan laid on it."""
    traces = [surface(vertices, head().triangles, color=css(SKY), **MATT)]
    if solid:
        traces.append(_drawn((solid[0], solid[1], None), to_model))
    return scene(traces, axes=True, zoom=1.35)
