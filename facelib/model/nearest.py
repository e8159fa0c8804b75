"""From a place in model space to the vertex next to it."""

import numba
import numpy as np

from facelib.model.head import head


def nearest_vertices(places: np.ndarray) -> np.ndarray:
    """For each place (n, 3), the nearest vertex of the mean head."""
    return _nearest(np.ascontiguousarray(places, np.float32), np.ascontiguousarray(head().mean.T))


@numba.njit(cache=True, nogil=True, fastmath=True)
def _nearest(places: np.ndarray, vertices: np.ndarray) -> np.ndarray:
    nearest = np.empty(len(places), np.int64)
    for i in range(len(places)):
        x, y, z = places[i]
        best = np.int64(1) << 62
        for j in range(vertices.shape[1]):
            square = (vertices[0, j] - x) ** 2 + (vertices[1, j] - y) ** 2 + (vertices[2, j] - z) ** 2
            # With the index in the low bits a plain minimum finds it, and the loop is vectorised.
            best = min(best, np.int64(square * np.float32(256)) << 16 | j)
        nearest[i] = best & 0xFFFF
    return nearest
