"""Hairs as polylines: where they take root, how they are combed over the head, and how they clump."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy.spatial import KDTree

from facelib.geometry.mesh import Anchors, Mesh, unit
from facelib.model.head import head
from tools.samples.bust import on_shoulders

Field = Callable[[np.ndarray], np.ndarray]
"""Some value at each of the points (n, 3)."""


@dataclass(frozen=True, eq=False)
class Strands:
    """Hairs that are pinned to a bust, so they follow its expression."""

    roots: Anchors
    offsets: np.ndarray
    """(n, points, 3) in millimetres from the roots."""
    radius_mm: float
    colours: np.ndarray
    """(n, 3) linear reflectance."""

    def on(self, vertices: np.ndarray) -> np.ndarray:
        return self.roots.on(vertices)[:, None] + self.offsets


@cache
def mean_bust() -> Mesh:
    return on_shoulders(head().mean)


def scatter(density: Field, count: int, rng: np.random.Generator) -> Anchors:
    """Random roots on the bust. `density` is read on the mean head."""
    corners = mean_bust().vertices[mean_bust().triangles]
    areas = np.linalg.norm(np.cross(*(corners[:, 1:] - corners[:, :1]).swapaxes(0, 1)), axis=1)
    chances = areas * (density(corners).max(1) > 0)
    chosen = rng.choice(len(areas), 8 * count, p=chances / chances.sum())
    tries = Anchors(mean_bust().triangles[chosen], rng.dirichlet(np.ones(3), len(chosen)))
    chances = density(tries.on(mean_bust().vertices)).astype(float)
    return tries[rng.choice(len(tries), count, replace=False, p=chances / chances.sum())]


def along_surface(directions: np.ndarray, normals: np.ndarray) -> np.ndarray:
    return unit(directions - (directions * normals).sum(-1, keepdims=True) * normals)


def comb(
    mesh: Mesh,
    roots: np.ndarray,
    flow: Field,
    lengths: np.ndarray,
    lifts: np.ndarray,
    steps: int,
    hangs: bool,
) -> np.ndarray:
    """Paths (n, steps + 1, 3) that follow `flow` over the bust, rising to `lifts` (n,) above it.

    Hair that `hangs` leaves the head where the skin starts to face down.
    """
    ears = np.zeros(len(mesh.vertices))
    ears[: len(head().mean)] = head().parts["ears"]
    off_ears = KDTree(mesh.vertices[ears > 0.5]).query(mesh.vertices)[0] > 5
    skin, normals = mesh.vertices[off_ears], mesh.normals[off_ears]
    tree, path = KDTree(skin), [roots]

    def ground(points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        nearest = tree.query(points, 4, eps=0.3)[1]
        up = unit(normals[nearest].mean(1))
        return up, ((points - skin[nearest].mean(1)) * up).sum(1)

    up = ground(roots)[0]
    # Short steps at first, where a hair bends most.
    shares = np.linspace(0, 1, steps + 1) ** 1.4
    for share, stride in zip(shares[1:], np.diff(shares)):
        here = path[-1]
        free = hangs & (here[:, 1] < 45)
        direction = np.where(free[:, None], unit(flow(here)), along_surface(flow(here), up))
        ahead = here + direction * (stride * lengths)[:, None]
        up, height = ground(ahead)
        rise = lifts * (1 - np.exp(-share * lengths / 17)) + 0.5 - height
        path.append(ahead + up * np.where(free, rise.clip(0), rise)[:, None])
    return np.stack(path, axis=1)


def locks(paths: np.ndarray, count: int) -> np.ndarray:
    """For each path, the one of the first `count` that starts and ends nearest to it."""
    ends = np.c_[paths[:, 0], 0.5 * paths[:, -1]]
    return KDTree(ends[:count]).query(ends)[1]


def clumped(paths: np.ndarray, leaders: np.ndarray, strength: float) -> np.ndarray:
    """Each path drawn towards its lock's leader, the more so near the tip."""
    return paths + strength * np.linspace(0, 1, paths.shape[1])[:, None] ** 0.7 * (paths[leaders] - paths)


def curled(paths: np.ndarray, radius_mm: float, turns: float, phases: np.ndarray) -> np.ndarray:
    """Each path wound into a helix round itself."""
    along, share = unit(np.gradient(paths, axis=1)), np.linspace(0, 1, paths.shape[1])[:, None]
    across = unit(np.cross(along, unit(paths) + np.array([0.05, 0.1, 0.02])))
    angle = 2 * np.pi * (turns * share + phases[:, None, None])
    circle = np.cos(angle) * across + np.sin(angle) * np.cross(along, across)
    return paths + radius_mm * np.minimum(3 * share, 1) * circle
