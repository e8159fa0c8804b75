"""Eyes: the head's two eye patches, painted with an iris and shaded as the balls that lie behind them."""

import numpy as np

from facelib.geometry.mesh import unit
from facelib.model.head import head
from tools.samples.people import IRISES, Person
from tools.samples.regions import noise, ramp

TEXTURE_MM = 44.0
TEXTURE_SIZE = 192
IRIS_MM, PUPIL_MM, BALL_MM, CORNEA_MM = 6.2, 2.1, 15.0, 9.0
"""Radii."""
WHITE, CORNER = np.array([0.53, 0.48, 0.44]), np.array([0.45, 0.22, 0.19])


def eye_texture(person: Person) -> np.ndarray:
    """(size, size, 3) linear albedo of an eye from the front, with the pupil in the middle."""
    down, across = (np.indices((TEXTURE_SIZE,) * 2)[..., None] / TEXTURE_SIZE - 0.5) * TEXTURE_MM
    radius = np.hypot(across, down)
    spokes = np.concatenate([across, down, 0.1 * radius**2], axis=-1) / (radius + 0.1)
    fibres = 1 + 0.25 * noise(spokes, 0.12, person.random("iris"))[..., None]
    iris = IRISES[person.eyes] * fibres * (1 + ramp(radius, 4, 2.5) * [0.35, 0, -0.35])
    iris *= (1 - 0.7 * ramp(radius, IRIS_MM - 1.4, IRIS_MM)) * ramp(radius, PUPIL_MM - 0.3, PUPIL_MM + 0.3)
    white = (WHITE + ramp(radius, 8, 16) * (CORNER - WHITE)) * (1 - 0.35 * person.tone)
    under_lid = 1 - 0.5 * ramp(down, 1, -4)
    colour = iris + ramp(radius, IRIS_MM - 0.3, IRIS_MM + 0.5) * (white - iris)
    return (colour * under_lid).astype(np.float32)


def eye_surface(points: np.ndarray, rest: np.ndarray, gaze: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Texture coordinates (n, 2) and normals (n, 3) at points on the eyes, which look along `gaze`.

    `rest` is the person's vertices with no expression, for an eyeball stays put when its lids move.
    """
    left, right = (rest[head().rims[side], :2] for side in ("left_eye", "right_eye"))
    middles = [(rim.min(0) + rim.max(0)) / 2 for rim in (left, right)]
    centres = np.where(points[:, :1] > 0, middles[0] + [0.5, 1], middles[1] + [-0.5, 1])
    from_centre = points[:, :2] - centres
    from_pupil = from_centre - 0.8 * BALL_MM * gaze[:2]
    on_cornea = ramp(np.linalg.norm(from_pupil, axis=1, keepdims=True), IRIS_MM + 1, IRIS_MM - 1)
    slope = from_centre / BALL_MM + on_cornea * from_pupil * (1 / CORNEA_MM - 1 / BALL_MM)
    normals = unit(np.c_[slope, np.sqrt((1 - (slope**2).sum(1)).clip(0.4))])
    return 0.5 + from_pupil * [1, -1] / TEXTURE_MM, normals
