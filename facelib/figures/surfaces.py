"""What the default matcher sees in a photo: a place on the head for each cell, and a second opinion."""

import numpy as np

from facelib.figures.overlays import draw_dots
from facelib.figures.pictures import Frame, as_picture, dimmed, heat, over
from facelib.figures.style import EDGE_COLOUR
from facelib.geometry.raster import rasterise
from facelib.landmarks.surface import CELLS
from facelib.matching.cues import Cues
from facelib.matching.finding import Candidate
from facelib.model.head import head
from facelib.synthesis.render import portrait_pose

FULL_SPREAD_MM = 3
LEFT_COLOUR, RIGHT_COLOUR = np.array([0.1, 0.6, 1]), np.array([1, 0.6, 0.05])


def _place_colours(places: np.ndarray) -> np.ndarray:
    """Blue to orange from side to side, and darker from brow to chin, which any eye can tell apart."""
    across, up = (0.5 + places[..., :1] / 110).clip(0, 1), (0.6 + places[..., 1:2] / 170).clip(0.15, 1)
    return as_picture(1.2 * up * (across * RIGHT_COLOUR + (1 - across) * LEFT_COLOUR))


def _in_frame(frame: Frame, cues: Cues) -> np.ndarray:
    return (cues.seen[:, :2] + 0.5 - frame.corner) * frame.factor - 0.5


def _cells(frame: Frame, face: Candidate, colours: np.ndarray) -> np.ndarray:
    picture, width = dimmed(frame.pixels), 0.8 * face.window.side / CELLS * frame.factor
    for point, colour in zip(_in_frame(frame, face.cues), colours.tolist()):
        draw_dots(picture, point[None], colour, width * 512 / len(picture))
    return picture


def places(frame: Frame, face: Candidate) -> np.ndarray:
    """Each cell in the colour that `key` gives its place on the head."""
    return _cells(frame, face, _place_colours(face.cues.places[None])[0])


def key(slant: float, size: int = 384) -> np.ndarray:
    """The mean head, with a colour for each place."""
    mesh, pose = head().mesh(), portrait_pose(slant, size=size)
    raster = rasterise(pose.project(mesh.vertices), mesh.triangles, (size, size))
    shading = 0.45 + 0.55 * raster.paint((mesh.normals @ pose.towards_camera).clip(0)) ** 2
    return over(_place_colours(raster.paint(mesh.vertices)) * shading[..., None], raster.mask)


def doubts(frame: Frame, face: Candidate) -> np.ndarray:
    """The error that the network expects in each cell, palest at `FULL_SPREAD_MM`."""
    return _cells(frame, face, heat(face.cues.spread[None, :, 0] / FULL_SPREAD_MM)[0])


def second_opinion(frame: Frame, face: Candidate) -> np.ndarray:
    """Face Mesh's points, if it was asked and saw the same face."""
    picture = dimmed(frame.pixels, 0.6)
    if face.landmarks:
        draw_dots(picture, _in_frame(frame, face.landmarks), EDGE_COLOUR, 3)
    return picture
