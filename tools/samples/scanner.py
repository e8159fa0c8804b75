"""A simulated 3D scanner: it samples a bust on its own grid, with noise, holes and spikes."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.spatial import Delaunay

from facelib.geometry.mesh import Mesh
from facelib.geometry.pose import Pose
from facelib.geometry.raster import Raster, rasterise
from facelib.model.atlas import texel_centres
from facelib.model.head import head
from facelib.synthesis.sampling import look_up
from tools.samples import regions
from tools.samples.bust import EYES, SHIRT, bust, on_shoulders, topology
from tools.samples.darkroom import develop
from tools.samples.eyes import eye_surface, eye_texture
from tools.samples.people import SHIRTS, Person
from tools.samples.skin import skin_texture
from tools.samples.skin_model import SkinModel

SIZE = 900
"""The side of the scanner's own picture, in pixels."""
NOISE_MM, RIPPLE_MM, HAIR_MM = 0.05, 0.12, 4.0
LONGEST_EDGE_MM = 24
SPIKES = 8

Optics = Callable[[np.ndarray], np.ndarray]
"""From points (n, 3) to their pixel x, pixel y and depth in the scanner."""


def booth(points: np.ndarray) -> np.ndarray:
    """Circles the sitter, and looks most closely at the face."""
    x, y, z = (points - (0, 0, 5)).T
    across, down = np.arcsinh(1.2 * np.arctan2(x, z)) / 3.9, np.arcsinh(-y / 90) / 3.0
    return np.c_[SIZE * (0.5 + across), SIZE * (0.43 + down), np.hypot(x, z)]


def range_camera(slant: float, tilt: float) -> Optics:
    """Sees from one side only."""
    return Pose(slant, tilt, 0, SIZE / 340, SIZE / 2, 0.43 * SIZE).project


@dataclass(frozen=True, eq=False)
class Capture:
    """What a scanner delivers, still in model space."""

    vertices: np.ndarray
    triangles: np.ndarray
    pixels: np.ndarray
    """(v, 2), each vertex's column and row in `picture`."""
    picture: np.ndarray

    @property
    def colours(self) -> np.ndarray:
        return self.picture[self.pixels[:, 1], self.pixels[:, 0]]


def _picture(person: Person, skin: SkinModel, mesh: Mesh, raster: Raster, at_rest: np.ndarray) -> np.ndarray:
    """The sitter's colour under the scanner's even light."""
    texture, materials = skin_texture(person, skin), topology().materials[raster.index]
    albedo = look_up(texture, texel_centres(raster.paint_corners(mesh.uv), len(texture)))
    brows = 0.7 * regions.brows(at_rest, person)[..., None]
    albedo += brows * (np.minimum(0.5 * person.mean_hair_colour, albedo) - albedo)
    albedo[materials == SHIRT] = SHIRTS[person.shirt]
    on_eyes, eye = raster.paint(mesh.vertices)[materials == EYES], eye_texture(person)
    uv, _ = eye_surface(on_eyes, head().shape(person.identity), np.array([0, 0, 1.0]))
    albedo[materials == EYES] = look_up(eye, texel_centres(uv[None].astype(np.float32), len(eye)))[0]
    light = 0.75 + 0.3 * raster.paint(mesh.normals @ (0, 0.45, 0.89))
    return develop(albedo * light[..., None])


def capture(
    person: Person, skin: SkinModel, optics: Optics, step: int, expression: dict[str, float]
) -> Capture:
    """Scan a person, with about one point in every `step` pixels each way."""
    rng = person.random(f"scan {step}")
    mesh, mean = bust(person, expression), on_shoulders(head().mean).vertices
    hair = regions.scalp(mean, person) ** 2 * (0.3 if person.hairstyle == "shaved" else 1)
    surface = mesh.vertices + (hair * (HAIR_MM + 0.7 * regions.noise(mean, 9, rng)))[:, None] * mesh.normals
    seen = optics(surface)
    in_one_piece = np.ptp(seen[mesh.triangles, 0], axis=1, keepdims=True) < SIZE / 3
    raster = rasterise(seen, mesh.triangles * in_one_piece, (SIZE, SIZE))

    grid = np.mgrid[1 : SIZE - 1 : step, 1 : SIZE - 1 : step].reshape(2, -1).T
    pixels = grid + rng.integers(-(step // 4), step // 4 + 1, grid.shape).clip(-1, 1)
    triangles, at = Delaunay(pixels).simplices[:, ::-1], (pixels[:, 1], pixels[:, 0])
    points, normals, in_hair = (raster.paint(values)[at] for values in (surface, mesh.normals, hair))

    error = rng.normal(0, NOISE_MM, len(points)) + RIPPLE_MM * regions.noise(points, 8, rng)
    error[rng.choice(np.flatnonzero(in_hair > 0.1), SPIKES)] += rng.uniform(6, 14, SPIKES)
    points = points + error[:, None] * normals
    # Hair scatters the scanner's light, so that is where most holes are.
    measured = raster.mask[at] & (regions.noise(points, 13, rng) < 2.7 - 1.3 * in_hair)
    edges = np.linalg.norm(points[triangles] - points[np.roll(triangles, 1, axis=1)], axis=2)
    triangles = triangles[measured[triangles].all(1) & (edges.max(1) < LONGEST_EDGE_MM)]
    used, renumbered = np.unique(triangles, return_inverse=True)
    picture = _picture(person, skin, mesh, raster, raster.paint(mean))
    return Capture(points[used], renumbered.reshape(-1, 3), pixels[used], picture)
