"""Random hair, glasses and shoulders: what hides parts of real heads. They need variety more than beauty."""

import numpy as np
from numpy.random import Generator

from facelib.geometry.mesh import unit, vertex_normals
from facelib.model.head import head
from tools.training.figure import Part

TILE = 320
"""A figure's texture is three tiles of this side in a row: skin, streaks of hair, cloth."""

_SKULL_CENTRE, _SKULL_RADII = np.array([0, 38, -8]), np.array([78, 92, 102])


def scalp(places: np.ndarray, rng: Generator) -> np.ndarray:
    """How many millimetres above a random hairline some places (..., 3) of the mean head lie."""
    x, y, z = np.moveaxis(places, -1, 0)
    front, sideburn = rng.uniform(72, 105) + 40 * (rng.random() < 0.1), rng.uniform(-15, 25)
    heights = [front, front + rng.uniform(-12, 18), 45, sideburn, 38, 32, -35, -60]
    angles = [0, 32, rng.uniform(50, 62), 76, 85, 103, 125, 180]
    return y - np.interp(np.degrees(np.arctan2(np.abs(x), z)), angles, heights)


def _ribbons(
    paths: np.ndarray, across: np.ndarray, normals: np.ndarray, tint: np.ndarray, rng: Generator
) -> Part:
    """Strips along `paths` (n, steps, 3), textured with streaks."""
    count, steps = paths.shape[:2]
    texels = np.zeros((count, steps, 2, 2))
    texels[..., 0] = TILE + rng.uniform(2, TILE - 20, (count, 1, 1)) + [0, 14]
    texels[..., 1] = np.linspace(0, 150, steps)[:, None] + rng.uniform(0, 160, (count, 1, 1))
    return Part.sheets(np.stack([paths - across, paths + across], axis=2), normals[:, :, None], texels, tint)


def hair(vertices: np.ndarray, on_scalp: np.ndarray, colour: np.ndarray, rng: Generator) -> Part:
    """Locks combed from the scalp. They fall round the skull and stop short of covering the face."""
    count, steps = int(rng.integers(350, 700)), 9
    triangles = head().triangles[on_scalp[head().triangles].all(1)]
    corners = vertices[triangles]
    areas = np.linalg.norm(np.cross(*(corners[:, 1:] - corners[:, :1]).transpose(1, 0, 2)), axis=1)
    chosen = corners[rng.choice(len(corners), count, p=areas / areas.sum())]
    point = np.einsum("nc,ncd->nd", rng.dirichlet(np.ones(3), count), chosen)

    stride = np.exp(rng.uniform(np.log(15), np.log(300))) / steps * rng.uniform(0.6, 1.2, (count, 1))
    volume = rng.uniform(0.02, 0.14 if rng.random() < 0.7 else 0.35) * rng.random((count, 1))
    curl, fringe = rng.choice([0.05, 0.15, 0.6]), rng.uniform(32, 85) + rng.normal(0, 6, count)
    parting = np.array([rng.normal(0, 25), 125, rng.uniform(-60, 90)])
    direction = unit(unit(point - parting) + np.array([0, 0, -rng.choice([0, 0, 1.5])]))
    opening = rng.uniform(48, 75)
    floor = np.linalg.norm((point - _SKULL_CENTRE) / _SKULL_RADII, axis=1, keepdims=True).clip(0.98, None)
    paths = [point]
    for step in range(1, steps):
        direction = unit(direction + rng.normal(0, curl, (count, 3)) + stride * [0, -0.03, 0])
        ahead = (point + stride * direction - _SKULL_CENTRE) / _SKULL_RADII
        radius, wanted = np.linalg.norm(ahead, axis=1, keepdims=True), floor + volume * min(step / 2, 1)
        ahead *= np.where((radius < wanted) | (ahead[:, 1:2] > 0), wanted / radius, 1)
        ahead = ahead * _SKULL_RADII + _SKULL_CENTRE
        over_face = (ahead[:, 2] > 25) & (np.abs(ahead[:, 0]) < opening) & (ahead[:, 1] < fringe)
        ahead[over_face] = point[over_face]
        direction, point = unit(ahead - point), ahead
        paths.append(point)

    locks = np.stack(paths, axis=1)
    outwards = unit((locks - _SKULL_CENTRE).clip([-999, 0, -999], None) + 1e-3)
    sideways = unit(np.cross(np.gradient(locks, axis=1), outwards + rng.normal(0, 0.5, (count, 1, 3))))
    widths = rng.uniform(1, 6, (count, 1, 1)) * np.linspace(1, 0.25, steps)[:, None]
    tint = colour * rng.lognormal(0, 0.22, (count, 1, 1, 1))
    return _ribbons(locks, sideways * widths, unit(outwards + rng.normal(0, 0.25, locks.shape)), tint, rng)


def glasses(vertices: np.ndarray, rng: Generator) -> Part:
    eye = vertices[head().rims["left_eye"]].mean(0) + np.array([2, rng.uniform(-6, 1), rng.uniform(15, 22)])
    half_width, half_height, power = rng.uniform(22, 28), rng.uniform(12, 22), rng.uniform(0.5, 1)
    angles, along = np.linspace(0, 2 * np.pi, 20), np.linspace(0, 1, 20)
    x, y = (np.sign(wave) * np.abs(wave) ** power for wave in (np.cos(angles), np.sin(angles)))
    rim = eye + np.c_[half_width * x, half_height * y, -4 * x - 2 * x**2]
    hinge = eye + np.array([half_width, 7, -6])
    bends = np.array([hinge, [hinge[0] + 10, hinge[1], hinge[2] - 6], [78, 24, 20], [80, 20, -15]])
    arm = np.stack([np.interp(along, [0, 0.1, 0.7, 1], column) for column in bends.T], axis=1)
    bridge = np.outer(along, [eye[0] - half_width, 0, 0]) + np.array([0, eye[1] + 6, eye[2] + 3])
    wires = np.stack([rim, arm, bridge])
    wires = np.concatenate([wires, wires * [-1, 1, 1]])
    first = unit(np.cross(np.gradient(wires, axis=1), [0.3, 0.2, 1]))
    second = unit(np.cross(np.gradient(wires, axis=1), first))
    across = np.concatenate([first, second]) * rng.choice([0.5, 0.8, 1.3, 2.2, 3])
    colour = rng.choice([0.1, 0.25, 0.6, 1.1]) * rng.uniform(0.7, 1.1, 3)
    paths = np.concatenate([wires, wires])
    return _ribbons(paths, across, unit(paths), colour, rng)


def shoulders(skin: np.ndarray, rng: Generator) -> Part:
    """A neck and a clothed chest that face another way than the head."""
    heights = np.array([-50, -85, -110, -125, -140, -160, -200, -300]) - np.arange(8).clip(0, 2) * rng.normal(
        0, 7
    )
    widths = np.array([45, 52, 56, 68, 120, 185, 215, 215]) * rng.uniform(0.9, 1.12)
    depths = np.array([45, 52, 56, 62, 74, 90, 108, 120]) * rng.uniform(0.9, 1.12)
    angles = np.linspace(0, 2 * np.pi, 25)
    x, z = np.outer(widths, np.sin(angles)), np.outer(depths, np.cos(angles))
    turn = np.radians(rng.normal(0, 40) * (rng.random() < 0.7))
    x, z = x * np.cos(turn) + z * np.sin(turn), z * np.cos(turn) - x * np.sin(turn)
    grid = np.stack([x, heights[:, None] + 0 * x - 0.2 * z, z - 22], axis=-1)
    clothed = (np.arange(8) >= rng.choice([1, 2, 3, 3, 4, 4, 8]))[:, None, None]
    cloth = np.stack(
        np.meshgrid(np.linspace(2, TILE - 2, 25) + 2 * TILE, np.linspace(8, TILE - 2, 8)), axis=-1
    )
    grid = np.repeat(grid, 2, axis=0)[1:-1].reshape(7, 2, 25, 3)
    cloth = np.repeat(cloth, 2, axis=0)[1:-1].reshape(7, 2, 25, 2)
    bands = clothed[:7, None]
    part = Part.sheets(grid, grid, np.where(bands, cloth, (2.5 * TILE, 1)), np.where(bands, 1, skin))
    return Part(
        part.vertices, vertex_normals(part.vertices, part.triangles), part.triangles, part.texels, part.tint
    )
