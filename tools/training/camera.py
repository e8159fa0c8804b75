"""Photographs a figure under random light, and writes down which place of the head each pixel shows."""

from dataclasses import replace
from functools import cache

import cv2
import numpy as np
from numpy.random import Generator

from facelib.geometry.mesh import unit
from facelib.geometry.pose import Pose
from facelib.geometry.raster import rasterise
from facelib.lighting.shadows import lamplight
from facelib.model.head import head
from facelib.synthesis.sampling import look_up
from tools.training.figure import Figure

SIZE, LABEL_SIZE, DRAWN_SIZE = 176, 88, 264
SPAN_MM = 320
CENTRE = np.array([0, 0, 45.0])


@cache
def _labelled() -> np.ndarray:
    """Per vertex, 1 on the face and ears and between them. Scalp and neck are left out."""
    _, y, z = head().mean.T
    beside = (z > -12) & (y > -45 - 0.55 * z.clip(0)) & (y < 40 + 0.6 * z)
    return (beside | (head().parts["face"] > 0.4) | (head().parts["ears"] > 0.3)).astype(np.float32)


def _pose(figure: Figure, rng: Generator) -> Pose:
    if figure.photographed_at:
        turn = Pose(*rng.normal(0, [7, 12]).clip(-25, 25)).rotation
        return replace(Pose.from_rotation(turn @ figure.photographed_at.rotation), roll=0)
    slant = rng.choice(
        [rng.uniform(-105, 105), rng.normal(0, 25), rng.uniform(-180, 180)], p=[0.77, 0.2, 0.03]
    )
    return Pose(slant, np.clip(rng.normal(0, 19), -55, 55))


def _light(figure: Figure, pose: Pose, rng: Generator) -> tuple[np.ndarray, np.ndarray]:
    """Per vertex, linear diffuse light (v, 3) and highlights (v,)."""
    part, harsh = figure.part, rng.random() < 0.25
    sky = unit(rng.normal([0, 0.8, 0.6], 0.5)) @ pose.rotation
    ambient = 10 ** rng.uniform(-2.7, -1) if harsh else rng.uniform(0.1, 1.2)
    diffuse = ambient * np.outer(1 + rng.uniform(0, 0.8) * part.normals @ sky, rng.lognormal(0, 0.1, 3))
    highlights = np.zeros(len(diffuse))
    for _ in range(1 if harsh else rng.integers(0, 3)):
        direction = (
            unit(rng.normal([0, 0.3 - 0.2 * harsh, 0.55 - 0.2 * harsh], [0.9, 0.5, 0.5])) @ pose.rotation
        )
        strength = rng.uniform(0.4, 1.2) * lamplight(part.vertices, part.normals, part.triangles, direction)
        diffuse += np.outer(strength, rng.lognormal(0, 0.1, 3))
        halfway = (part.normals @ unit(direction + pose.towards_camera)).clip(0)
        highlights += rng.uniform(0, 0.13) * strength * halfway ** rng.uniform(8, 50)
    level = max(np.percentile(diffuse[part.normals @ pose.towards_camera > 0.3, 1], 85), 0.12)
    return diffuse / level, highlights / level


def backdrop(surroundings: np.ndarray, rng: Generator) -> np.ndarray:
    """A piece of a panorama, or a plain wall, now and then with clutter drawn on it."""
    side = int(rng.integers(30, surroundings.shape[1]))
    top, left = (rng.integers(length - side + 1) for length in surroundings.shape[1:3])
    piece = surroundings[rng.integers(len(surroundings)), top : top + side, left : left + side]
    colour = (
        rng.choice([0, 1, 1, 1, 1, 1]) * rng.uniform(20, 255) * rng.lognormal(0, rng.choice([0.03, 0.25]), 3)
    )
    plain = rng.choice([0, 0, 0.5, 0.92, 1])
    picture = cv2.resize(piece, (DRAWN_SIZE,) * 2).astype(np.float32) * np.float32(1 - plain) + (
        plain * colour
    ).astype(np.float32)
    for _ in range(rng.choice([0, 0, 0, 3, 15])):
        shade = (rng.uniform(0, 255) * rng.lognormal(0, 0.2, 3)).tolist()
        x, y, a, b = rng.integers(DRAWN_SIZE, size=4).tolist()
        if rng.random() < 0.5:
            cv2.line(picture, (x, y), (a, b), shade, int(rng.integers(1, 12)))
        else:
            cv2.ellipse(picture, (x, y), (a // 4, b // 4), rng.uniform(0, 180), 0, 360, shade, -1)
    return picture


def photograph(figure: Figure, behind: np.ndarray, rng: Generator) -> tuple[np.ndarray, np.ndarray, Pose]:
    """A picture, its labels, and the head's pose in it.

    A label holds the place on the mean head (3), the depth in millimetres, and 1 where those apply.
    """
    pose, part = _pose(figure, rng), figure.part
    nearness = 0 if figure.photographed_at else rng.choice([0, 1 / 2000, 1 / 1000, 1 / 700, 1 / 400])

    def project(points: np.ndarray, size: int) -> np.ndarray:
        seen = pose.project(points - CENTRE)
        seen[:, :2] = (
            seen[:, :2] / (1 - nearness * seen[:, 2:].clip(None, 300)) * size / SPAN_MM + (size - 1) / 2
        )
        return seen

    diffuse, highlights = _light(figure, pose, rng)
    if figure.photographed_at and rng.random() < 0.35:
        diffuse, highlights = np.ones_like(diffuse), 0 * highlights
    raster = rasterise(project(part.vertices, DRAWN_SIZE), part.triangles, (DRAWN_SIZE,) * 2)
    painted = raster.paint(np.c_[part.texels, diffuse * part.tint**2, highlights])
    texture = look_up(figure.texture, painted[..., :2]).astype(np.float32)
    colour = np.sqrt(texture[..., :3] ** 2 * painted[..., 2:5].clip(0) + 255**2 * painted[..., 5:].clip(0))
    alpha = texture[..., 3] / 255 * raster.mask
    if rng.random() < 0.25:  # Surroundings that light a face also lend it their colour, and it blends in.
        middle = np.s_[110:154, 110:154]
        likeness = (colour[middle].mean((0, 1)) + 5) / (behind.mean((0, 1)) + 5)
        behind = behind * likeness ** np.float32(rng.uniform(0.6, 1))
    picture = cv2.resize(
        cv2.blendLinear(colour, behind, alpha, 1 - alpha), (SIZE, SIZE), interpolation=cv2.INTER_AREA
    )

    points = project(figure.head, LABEL_SIZE)
    labels = rasterise(points, head().triangles, (LABEL_SIZE,) * 2).paint(
        np.c_[head().mean, points[:, 2], _labelled()]
    )
    x, y, _ = (SIZE - 1) / 2 - pose.project(CENTRE) * SIZE / SPAN_MM
    pose = replace(pose, scale=SIZE / SPAN_MM, x=x, y=y)
    return picture.clip(0, 255).astype(np.uint8), labels.astype(np.float16), pose
