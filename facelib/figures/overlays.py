"""The sub-models drawn on a picture (Lee and Ranganath, figures 1, 3, 4, 5 and 8)."""

from collections.abc import Collection, Mapping
from enum import StrEnum

import cv2
import numpy as np

from facelib.figures.pictures import Frame, as_picture, over
from facelib.figures.style import EDGE_COLOUR, INK, ORANGE, REGION_COLOURS, WHITE, WIRE_COLOUR, Colour
from facelib.geometry.mesh import Mesh, unique_edges
from facelib.geometry.pose import Pose
from facelib.geometry.raster import rasterise
from facelib.matching.fit import Fit
from facelib.model.head import head
from facelib.model.submodels import colour_model, edge_model, outline, wire_frame
from facelib.synthesis.sampling import Visibility

SUBPIXEL_BITS = 4
LAMP = np.array([-0.3, 0.35, 0.89])


class Part(StrEnum):
    EDGE = "Edge model"
    COLOUR = "Colour model"
    WIRE = "Wire frame"


SUB_MODELS: dict[str, tuple[Part, ...]] = {part.value: (part,) for part in Part} | {"Composite": tuple(Part)}


def curve_segments(vertices: np.ndarray) -> np.ndarray:
    """(n, 2, 3): the edge model on a head with these vertices, as straight pieces."""
    curves = [curve.on(vertices) for curve in edge_model().values()]
    return np.vstack([np.stack([curve[:-1], curve[1:]], axis=1) for curve in curves])


def draw_lines(picture: np.ndarray, segments: np.ndarray, colour: Colour, width: float) -> None:
    """Draw `segments` (n, 2, 3). The `width` is for a picture of 512 pixels."""
    ends = (segments[..., :2].clip(-1e4, 1e4) * 2**SUBPIXEL_BITS).round().astype(np.int32)
    thickness = max(round(width * len(picture) / 512), 1)
    cv2.polylines(picture, list(ends), False, colour, thickness, cv2.LINE_AA, SUBPIXEL_BITS)


def draw_dots(picture: np.ndarray, points: np.ndarray, colour: Colour, width: float) -> None:
    draw_lines(picture, np.stack([points, points], axis=1), colour, width)


def draw_marks(picture: np.ndarray, points: Mapping[str, np.ndarray], chosen: str) -> None:
    for name, point in points.items():
        colour, width = (ORANGE, 11) if name == chosen else (WHITE, 6)
        draw_dots(picture, point[None], INK, width + 3)
        draw_dots(picture, point[None], colour, width)


def _face_outline(mesh: Mesh, pose: Pose, visibility: Visibility) -> np.ndarray:
    rim = outline(mesh.normals, pose.towards_camera)
    points = rim.on(mesh.vertices)
    on_face = (rim.on(head().parts["face"]) > 0.02) & visibility.unhidden(points)
    below_mouth = points[:, 1] < mesh.vertices[head().landmarks["mouth_left"], 1] - 15
    return points[on_face & ((visibility.clearance(points) < 3) | below_mouth)]


def with_model(picture: np.ndarray, mesh: Mesh, pose: Pose, parts: Collection[Part]) -> np.ndarray:
    """A copy of the picture with what the camera sees of these sub-models."""
    picture, visibility = picture.copy(), Visibility(mesh, pose)
    if Part.WIRE in parts:
        wire = wire_frame().mesh(mesh.vertices)
        a, b, c = wire.vertices[wire.triangles].transpose(1, 0, 2)
        if len(facing := wire.triangles[np.cross(b - a, c - a) @ pose.towards_camera > 0]):
            draw_lines(picture, pose.project(wire.vertices)[unique_edges(facing)[0]], WIRE_COLOUR, 1.4)
    if Part.COLOUR in parts:
        for name, region in colour_model().items():
            points = region.on(mesh.vertices)
            draw_dots(picture, pose.project(points[visibility.unhidden(points)]), REGION_COLOURS[name], 5)
    if Part.EDGE in parts:
        segments = curve_segments(mesh.vertices)
        draw_lines(picture, pose.project(segments[visibility.unhidden(segments.mean(1))]), EDGE_COLOUR, 2)
        draw_dots(picture, pose.project(_face_outline(mesh, pose, visibility)), EDGE_COLOUR, 3)
    return picture


def with_fit(frame: Frame, fit: Fit, parts: Collection[Part] = (Part.EDGE, Part.WIRE)) -> np.ndarray:
    return with_model(frame.pixels, fit.mesh, frame.from_photo(fit.pose), parts)


def with_landmarks(frame: Frame, fit: Fit, chosen: str) -> np.ndarray:
    """The fit's wire frame and its named points, with one of them picked out."""
    picture = with_fit(frame, fit, [Part.WIRE])
    points = frame.from_photo(fit.pose).project(fit.mesh.vertices)
    draw_marks(picture, {name: points[vertex] for name, vertex in head().landmarks.items()}, chosen)
    return picture


def clay(mesh: Mesh, pose: Pose, size: int, parts: Collection[Part] = ()) -> np.ndarray:
    """The bare head in grey, with any sub-models on it."""
    raster = rasterise(pose.project(mesh.vertices), mesh.triangles, (size, size))
    shading = raster.paint((mesh.normals @ (LAMP @ pose.rotation)).clip(0))
    picture = over(as_picture(0.2 + (0.32 if parts else 0.65) * shading), raster.mask)
    return with_model(picture, mesh, pose, parts)
