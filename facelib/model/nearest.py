"""From a place in model space to the vertex next to it."""

from functools import cache

import numpy as np

from facelib.model.head import head


@cache
def _rows() -> np.ndarray:
    """(4, v). |p − v|² is least where 2 p · v − |v|² is most, and that is one matrix product."""
    return np.vstack([2 * head().mean.T, -(head().mean ** 2).sum(1)])


def nearest_vertices(places: np.ndarray) -> np.ndarray:
    """For each place (n, 3), the nearest vertex of the mean head."""
    return (np.c_[places, np.ones(len(places))].astype(np.float32) @ _rows()).argmax(1)
