"""Potential fields: how strongly each place in the picture attracts each kind of model point.

The paper prints no formula. Ours is exp(-d² / 2σ²), where d is the distance to the nearest feature of
the point's own kind. Edges count as eight kinds, by direction, so a curve ignores those that cross it.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from facelib.compiled import compiled
from facelib.matching.paper.morphology import distance_to

DIRECTIONS = 8
REGIONS = ("dark", "bright", "lip", "skin", "figure", "surround")
"""The paper's three kinds of region, then ours: plain skin, anything but backdrop, anything but skin."""
LEVELS = (2.4, 1.5, 1.0)
"""The width of the fields from coarse to fine, in multiples of the finest."""
FAR_MM = 60.0
"""No field reaches this far."""


def region_kind(name: str) -> int:
    return DIRECTIONS + REGIONS.index(name)


def edge_kind(across: np.ndarray) -> np.ndarray:
    """The kinds of the edges whose normals in the picture are `across` (..., 2)."""
    return np.rint(np.arctan2(across[..., 1], across[..., 0]) * DIRECTIONS / np.pi).astype(int) % DIRECTIONS


def potential(distance: np.ndarray) -> np.ndarray:
    """1 on a feature, and fading with the distance from it in units of σ."""
    return np.exp(-np.square(distance) / 2)


def well(square: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The solver's kernel for a distance in units of σ: the cost is one minus the potential."""
    depth = potential(np.sqrt(square))
    return 1 - depth, depth / 2


@dataclass(frozen=True, eq=False)
class Fields:
    """The fields are kept as distances, from which the potentials at any level follow."""

    distances: np.ndarray
    """(kinds, h, w), in pixels: the directions of edge, then `REGIONS`."""
    widths: tuple[float, ...]
    """σ in millimetres at each level, from coarse to fine."""

    @classmethod
    def around(
        cls, edges: np.ndarray, across: np.ndarray, regions: dict[str, np.ndarray], width: float
    ) -> Self:
        """The fields of some edges with normals `across` (h, w, 2), and of a mask for each of `REGIONS`."""
        directions = np.zeros((DIRECTIONS, *edges.shape), bool)
        directions[edge_kind(across[edges]), *np.nonzero(edges)] = True
        # Model and face never agree exactly, so an edge also serves the directions next to its own.
        directions |= np.roll(directions, 1, axis=0) | np.roll(directions, -1, axis=0)
        masks = [*directions, *(regions[name] for name in REGIONS)]
        distances = np.minimum([distance_to(mask) for mask in masks], FAR_MM)
        return cls(distances, tuple(width * level for level in LEVELS))

    def potentials(self, level: int, scale: float = 1, *, stride: int = 1) -> np.ndarray:
        """(kinds, h, w) in 0..1, for a model of `scale` pixels a millimetre, at every `stride`-th pixel."""
        unit = np.float32(scale * self.widths[level])
        return potential(self.distances[:, ::stride, ::stride] / unit)

    def probe(self, kinds: np.ndarray, pixels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each point's distance (n,) from its kind of feature, and the slope (n, 2) of that distance."""
        found = _interpolate(self.distances, kinds, pixels)
        return found[:, 0], found[:, 1:]


@compiled
def _interpolate(pictures: np.ndarray, kinds: np.ndarray, where: np.ndarray) -> np.ndarray:
    _, height, width = pictures.shape
    found = np.empty((len(kinds), 3), np.float32)
    for i, kind in enumerate(kinds):
        x, y = min(max(where[i, 0], 0), width - 1.001), min(max(where[i, 1], 0), height - 1.001)
        column, row = int(x), int(y)
        right, down = x - column, y - row
        a, b = pictures[kind, row, column], pictures[kind, row, column + 1]
        c, d = pictures[kind, row + 1, column], pictures[kind, row + 1, column + 1]
        above, below = a + right * (b - a), c + right * (d - c)
        found[i, 0] = above + down * (below - above)
        found[i, 1] = (b - a) * (1 - down) + (d - c) * down
        found[i, 2] = below - above
    return found
