"""From a place in model space to the vertex next to it."""

from functools import cache

import numpy as np

from facelib.model.head import head

BLOCK = 32
"""So many places at a time keep their distances in the processor's cache."""


@cache
def _rows() -> np.ndarray:
    """(4, v). |p − v|² is least where 2 p · v − |v|² is most, and that is one matrix product."""
    return np.ascontiguousarray(np.vstack([2 * head().mean.T, -(head().mean ** 2).sum(1)]))


def nearest_vertices(places: np.ndarray) -> np.ndarray:
    """For each place (n, 3), the nearest vertex of the mean head."""
    points, nearest = np.ones((len(places), 4), np.float32), np.empty(len(places), np.intp)
    points[:, :3] = places
    for start in range(0, len(points), BLOCK):
        nearest[start : start + BLOCK] = (points[start : start + BLOCK] @ _rows()).argmax(1)
    return nearest
