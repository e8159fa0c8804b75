"""Pictures of the stages of registration (Kittler et al., §3.1 and figure 1)."""

from collections.abc import Mapping
from dataclasses import replace

import cv2
import numpy as np

from facelib.figures.overlays import LAMP, draw_dots, draw_lines, draw_marks
from facelib.figures.pictures import as_picture, hatched, heat, over
from facelib.figures.style import BLUE, GREY, INK, PLASTER, SKY, VERMILION, WHITE, Colour
from facelib.figures.syntheses import plaster_texture, whole_texture
from facelib.geometry.mesh import unique_edges
from facelib.geometry.pose import Pose
from facelib.geometry.raster import rasterise
from facelib.model.head import head
from facelib.recognition.person import Person
from facelib.registration.cloud import Cloud
from facelib.registration.dense import curvature_of
from facelib.registration.icp import FACE_CENTRE, FACE_RADIUS_MM
from facelib.registration.result import Registration
from facelib.registration.snapshot import snapshot
from facelib.registration.trial import Trial
from facelib.synthesis.render import render

SIZE = 420
FAR_MM = 12
FULL_CURVATURE = 0.08
"""In 1 / millimetres: a ball with a radius of 12 mm."""


def view(slant: float = 0, tilt: float = 0, roll: float = 0, *, size: int = SIZE, mm: float = 290) -> Pose:
    """A view so many millimetres wide, with the face in the middle."""
    pose = Pose(slant, tilt, roll, size / mm)
    x, y, _ = size / 2 - pose.project(np.array([0, 15, 15.0]))
    return replace(pose, x=x, y=y)


def _lit(colours: np.ndarray | Colour, normals: np.ndarray, pose: Pose, shadow: float) -> np.ndarray:
    """Colours under a lamp beside the camera, which takes away up to `shadow` of them."""
    shading = (normals @ (LAMP @ pose.rotation)).clip(0)[..., None]
    return (np.asarray(colours) * (1 - shadow + shadow * shading)).astype(np.uint8)


def _head(
    vertices: np.ndarray, pose: Pose, colours: np.ndarray | Colour, shadow: float = 0.75
) -> tuple[np.ndarray, np.ndarray]:
    """A head in one colour or with one for each vertex, and its depth."""
    raster = rasterise(pose.project(vertices), head().triangles, (SIZE, SIZE))
    lit = _lit(colours, head().mesh(vertices).normals, pose, shadow)
    return over(raster.paint(lit), raster.mask), raster.depth


def _points(
    cloud: Cloud, pose: Pose, colours: np.ndarray | Colour, shadow: float = 0.75, size: int = SIZE
) -> tuple[np.ndarray, np.ndarray]:
    """The same for a cloud."""
    nearest = snapshot(cloud, pose, size).nearest
    lit = _lit(colours, cloud.facing(pose.towards_camera).normals, pose, shadow)
    depth = np.where(nearest >= 0, pose.project(cloud.points)[:, 2][nearest], -np.inf)
    return cv2.GaussianBlur(over(lit[nearest], nearest >= 0), (3, 3), 0.8), depth


def plaster(cloud: Cloud, pose: Pose) -> np.ndarray:
    return _points(cloud, pose, PLASTER)[0]


def with_marks(
    cloud: Cloud, pose: Pose, marks: Mapping[str, np.ndarray], chosen: str, size: int
) -> np.ndarray:
    """A scan in its own colour, with its named points and one of them picked out."""
    colours, shadow = (np.array(PLASTER), 0.75) if cloud.colours is None else (cloud.colours, 0.2)
    picture, _ = _points(cloud, pose, colours, shadow, size)
    draw_marks(picture, {name: pose.project(point) for name, point in marks.items()}, chosen)
    return picture


def face_of(cloud: Cloud) -> Cloud:
    """The part that ICP works on, thin enough to draw at every step."""
    return cloud[np.linalg.norm(cloud.points - FACE_CENTRE, axis=1) < FACE_RADIUS_MM].thinned(1.4)


def icp_step(face: Cloud, trial: Trial, method: str, iteration: int) -> np.ndarray:
    """The scan's face and its outliers, where a method has them. It shows faintly through the template."""
    pose, move = view(-55, mm=310).resized(1, (20, 10)), trial.move(method, iteration)
    template, template_depth = _head(head().mean, pose, SKY)
    scan, scan_depth = _points(face.moved(move), pose, PLASTER)
    picture = over(scan, np.where(scan_depth > template_depth, 1, 0.4) * np.isfinite(scan_depth), template)
    draw_dots(picture, pose.project(move(trial.outliers)), VERMILION, 6)
    return picture


def curvature(cloud: Cloud, vertices: np.ndarray) -> np.ndarray:
    """Orange where the surface bulges, and blue where it is hollow."""
    coarse, values = curvature_of(cloud, vertices)
    stops = np.array([BLUE, WHITE, VERMILION])
    colours = np.stack([np.interp(values / FULL_CURVATURE, (-1, 0, 1), each) for each in stops.T], axis=1)
    return cv2.GaussianBlur(_points(coarse, view(15), colours, 0.3)[0], (0, 0), 1.2)


def meshed(vertices: np.ndarray, pose: Pose, *, edges: bool) -> np.ndarray:
    """A head in blue, with the `edges` of its triangles or without."""
    picture, depth = _head(vertices, pose, SKY)
    if edges:
        segments = pose.project(vertices)[unique_edges(head().triangles)[0]]
        middles = segments.mean(1)
        columns, rows = middles[:, :2].round().astype(int).clip(0, SIZE - 1).T
        lined = picture.copy()
        draw_lines(lined, segments[middles[:, 2] > depth[rows, columns] - 3], INK, 1)
        picture = cv2.addWeighted(picture, 0.55, lined, 0.45, 0)
    return picture


def errors(registration: Registration, vertices: np.ndarray) -> tuple[np.ndarray, float]:
    """Millimetres from each vertex to the scan, or NaN where the prior placed it, and the face's median."""
    lengths = np.nan_to_num(registration.errors(vertices, FAR_MM), nan=FAR_MM)
    on_face = lengths[registration.measured & (head().parts["face"] > 0.5)]
    return np.where(registration.measured, lengths, np.nan), float(np.median(on_face))


def heat_map(vertices: np.ndarray, millimetres: np.ndarray, full: float, pose: Pose) -> np.ndarray:
    """A length at each vertex as a colour, with its scale. Where it is NaN, the head is striped."""
    unknown = np.isnan(millimetres)
    colours = np.where(unknown[:, None], GREY, _warmth(np.nan_to_num(millimetres)[None] / full)[0])
    picture, _ = _head(vertices, pose, colours, 0.45)
    striped = rasterise(pose.project(vertices), head().triangles, (SIZE, SIZE)).paint(unknown) > 0.5
    picture = hatched(picture, striped)
    picture[-150:-30, 14:28] = _warmth(np.linspace(1, 0, 120)[:, None])
    for text, row in (f"{full:g} mm", SIZE - 160), ("0", SIZE - 10):
        cv2.putText(picture, text, (12, row), cv2.FONT_HERSHEY_SIMPLEX, 0.6, WHITE, 1, cv2.LINE_AA)
    return picture


def _warmth(shares: np.ndarray) -> np.ndarray:
    """`heat` without its darkest colours, in which no shading would show."""
    return heat(0.25 + 0.75 * shares)


def _skin(person: Person) -> np.ndarray:
    skin = person.texture()
    return whole_texture(skin, marked=False) if skin.seen.any() else plaster_texture(person.mesh)


def morph(first: Person, second: Person, share: float, pose: Pose) -> np.ndarray:
    """The head that lies `share` of the way from one person to another, in shape and in skin."""
    shape = first.shape + share * (second.shape - first.shape)
    skin = cv2.addWeighted(first.derived(_skin), 1 - share, second.derived(_skin), share, 0)
    picture, mask = render(head().mesh(shape), pose, skin, (SIZE, SIZE))
    shading, _ = _head(shape, pose, WHITE, 0.4)
    return over(as_picture(picture / 255 * shading / 235), mask)
