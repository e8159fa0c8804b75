"""Random people: a random head with the skin of London's sitters, mixed and recoloured."""

from dataclasses import replace
from functools import cache

import cv2
import numpy as np
from numpy.random import Generator

from facelib.geometry.mesh import unit, vertex_normals
from facelib.geometry.pose import Pose
from facelib.model.atlas import atlas
from facelib.model.deformation import SYMMETRIC, deformation_modes
from facelib.model.head import blend, head
from facelib.synthesis.sampling import Visibility
from tools.training.figure import Figure, Part
from tools.training.hair import TILE, glasses, hair, scalp, shoulders

HAIR_COLOURS = np.array(
    [
        (18, 16, 16),
        (30, 24, 22),
        (55, 40, 32),
        (85, 60, 42),
        (150, 115, 75),
        (200, 170, 120),
        (140, 70, 40),
        (170, 168, 165),
    ]
)


def noise(rng: Generator, rows: int, columns: int | None = None, channels: int = 1) -> np.ndarray:
    """A smooth random tile with about this many bumps each way."""
    coarse = rng.standard_normal((rows, columns or rows, channels), np.float32)
    return cv2.resize(coarse, (TILE, TILE), interpolation=cv2.INTER_CUBIC).reshape(TILE, TILE, channels)


@cache
def _layout() -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each texel's place on the mean head, each vertex's texel, and how much of the sky each vertex sees."""
    mesh, texels = head().mesh(), np.zeros((len(head().mean), 2))
    texels[mesh.triangles] = (mesh.uv * TILE - 0.5).clip(0, TILE - 1)
    seen, total = np.zeros(len(texels)), np.zeros(len(texels))
    for x, y, z in unit(np.random.default_rng(0).normal(size=(200, 3))):
        pose = Pose(np.degrees(np.arctan2(x, z)), np.degrees(np.arcsin(y)))
        facing = (mesh.normals @ pose.towards_camera).clip(0)
        seen, total = seen + facing * Visibility(mesh, pose).unhidden(mesh.vertices), total + facing
    return atlas(TILE).paint(head().mean), texels, seen / total


def _expression(rng: Generator, smiling: bool) -> np.ndarray:
    amounts = dict(zip(head().expressions, rng.normal(0, 0.07, len(head().expressions))))
    amounts["open mouth"] = abs(amounts["open mouth"]) * rng.choice([0, 0, 0.5, 3])
    amounts["close eyes"] = rng.choice([0, 0, 0, 0, 0, 0.2, 0.4, 0.95]) + amounts["close eyes"] / 2
    if smiling:
        for name, most in (
            ("smile", 0.9),
            ("raise upper lip", 0.5),
            ("drop lower lip", 0.5),
            ("raise cheeks", 0.5),
        ):
            amounts[name] = rng.uniform(0.2, 1) * most
    return np.array(list(amounts.values()))


def _shape(rng: Generator, smiling: bool, known: np.ndarray) -> np.ndarray:
    """Half the heads vary round the mean, and half round a sitter."""
    own = rng.random() < 0.5
    vertices = head().shape((0.65 if own else 1.1) * rng.standard_normal(len(head().identity.T)))
    vertices += own * (known - head().mean) + blend(deformation_modes(), SYMMETRIC * rng.normal(0, 0.6, 81))
    return vertices + blend(head().expression, _expression(rng, smiling))


def _skin(first: np.ndarray, second: np.ndarray, rng: Generator) -> np.ndarray:
    first, second = (texture[:, :: rng.choice([1, -1])].astype(np.float32) for texture in (first, second))
    second *= np.divide(cv2.mean(first[100:220, 100:220])[:3], cv2.mean(second[100:220, 100:220])[:3])
    share = noise(rng, 6)
    share = (rng.uniform(-1, 0.5) + share + share[:, ::-1]).clip(0, 1)
    skin = first + share * (second - first)
    darker = rng.uniform(0, 0.9) * (rng.random() < 0.25) - rng.uniform(0, 0.2)
    tone = np.exp(-darker * np.array([0.8, 0.95, 1.05]) + rng.normal(0, 0.03, 3)).astype(np.float32)
    eyes = atlas(TILE).paint(head().parts["eyes"])[..., None]
    return (
        skin
        * (tone + eyes * (1 - tone))
        * (1 + 0.03 * noise(rng, 20) + rng.uniform(0, 0.04) * noise(rng, 160))
    )


def _beard(rng: Generator) -> np.ndarray:
    x, y, z = np.moveaxis(_layout()[0], -1, 0)
    top = np.interp(np.abs(x), [0, 22, 40, 68], [-25, -28, rng.uniform(-45, -20), rng.uniform(-20, 15)])
    cover = ((top - y) / 7).clip(0, 1) * ((y + 105) / 10).clip(0, 1) * ((z - 12) / 10).clip(0, 1)
    cover *= ((rng.choice([33, 99, 99]) - np.abs(x)) / 6).clip(0, 1)
    cover *= ((np.hypot(x / 26, (y + 45) / 9.5) - 1) * 4).clip(0, 1)
    return (cover[..., None] * (rng.uniform(0.25, 1) + 0.15 * noise(rng, 130))).clip(0, 1)


def random_person(skins: np.ndarray, shapes: np.ndarray, rng: Generator) -> Figure:
    """`skins` is (sitters, [neutral, smiling], TILE, TILE, 3), and `shapes` is (sitters, v, 3)."""
    places, texels, sky = _layout()
    smiling, plaster = rng.random() < 0.3, rng.random() < 0.07
    vertices = _shape(rng, smiling, shapes[rng.integers(len(shapes))])
    first, second = (skins[sitter, int(smiling)] for sitter in rng.integers(len(skins), size=2))
    skin = _skin(first, second, rng)
    colour = HAIR_COLOURS[rng.choice(8, p=[0.25, 0.2, 0.2, 0.1, 0.08, 0.06, 0.04, 0.07])] * rng.lognormal(
        0, 0.08, 3
    )
    streaks = 128 * (1 + 0.25 * noise(rng, 10, 130) + 0.12 * noise(rng, 14)).repeat(3, axis=2)
    cloth = rng.uniform(0, 1) ** 2 * 220 * rng.lognormal(0, 0.25, 3) + rng.uniform(0, 35) * noise(
        rng, int(rng.integers(2, 90)), int(rng.integers(2, 90)), 3
    )
    cloth[:4] = 255
    if rng.random() < 0.2:
        skin += _beard(rng) * (colour - skin)

    extras, hairline = [], int(rng.integers(2**32))
    if rng.random() < 0.85:
        cover = (scalp(places, np.random.default_rng(hairline))[..., None] + 3 * noise(rng, 50)) / 6
        skin += cover.clip(0, rng.uniform(0.6, 3)).clip(0, 1) * (colour * streaks / 128 - skin)
        on_scalp = scalp(head().mean, np.random.default_rng(hairline)) > -4
        if rng.random() < (0.3 if plaster else 0.88):
            extras.append(hair(vertices, on_scalp & (head().parts["ears"] < 0.1), colour / 128, rng))
    if rng.random() < 0.25 and not plaster:
        extras.append(glasses(vertices, rng))
    if rng.random() < 0.88:
        extras.append(shoulders(skin[290:305, 140:180].mean((0, 1)) / 255, rng))

    shade = np.outer(sky ** rng.uniform(0.2, 0.7), np.ones(3))
    part = Part.join(
        [Part(vertices, vertex_normals(vertices, head().triangles), head().triangles, texels, shade), *extras]
    )
    if rng.random() < 0.08:  # A scan often lacks the back of the head.
        depths = part.vertices[part.triangles, 2].mean(1) + rng.normal(0, 3, len(part.triangles))
        part = replace(part, triangles=part.triangles[depths > rng.uniform(-60, 20)])
    texture = np.hstack([skin, streaks, cloth]).clip(0, 255).astype(np.uint8)
    if plaster:  # As a scan without colour looks.
        texture, part = np.full_like(texture, 200), replace(part, tint=np.ones_like(part.tint))
    return Figure(part, cv2.cvtColor(texture, cv2.COLOR_RGB2RGBA), vertices)
