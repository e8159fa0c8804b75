"""A z-buffer rasteriser: which point of which triangle each pixel sees."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from facelib.compiled import compiled
from facelib.geometry.mesh import Anchors


@dataclass(frozen=True, eq=False)
class Raster:
    """A mesh as a grid of pixels sees it. Pixel centres lie on whole coordinates."""

    triangles: np.ndarray
    """(t, 3), the mesh's triangles."""
    index: np.ndarray
    """(h, w), the nearest triangle, or -1."""
    weights: np.ndarray
    """(h, w, 3), barycentric weights within that triangle."""
    depth: np.ndarray
    """(h, w), minus infinity where there is no surface."""

    @cached_property
    def mask(self) -> np.ndarray:
        return self.index >= 0

    @cached_property
    def _covered(self) -> np.ndarray:
        return np.flatnonzero(self.mask)

    def anchors(self, triangles: np.ndarray | None = None) -> Anchors:
        """The surface point behind each covered pixel, row by row, optionally in another numbering."""
        numbering = self.triangles if triangles is None else triangles
        corners = numbering.take(self.index.take(self._covered), axis=0)
        return Anchors(corners, self.weights.reshape(-1, 3).take(self._covered, axis=0))

    def paint(self, values: np.ndarray) -> np.ndarray:
        """Per-vertex values (v, ...) as a picture (h, w, ...), zero where there is no surface."""
        return self.spread(self.anchors().on(values))

    def paint_corners(self, values: np.ndarray) -> np.ndarray:
        """The same for values that belong to triangle corners (t, 3, ...), such as texture coordinates."""
        corners = np.arange(self.triangles.size, dtype=np.int32).reshape(-1, 3)
        return self.spread(self.anchors(corners).on(values.reshape(-1, *values.shape[2:])))

    def spread(self, values: np.ndarray) -> np.ndarray:
        """One value for each covered pixel (n, ...) as a picture (h, w, ...)."""
        picture = np.zeros((self.index.size, *values.shape[1:]), values.dtype)
        picture[self._covered] = values
        return picture.reshape(*self.index.shape, *values.shape[1:])


def rasterise(
    points: np.ndarray, triangles: np.ndarray, shape: tuple[int, int], *, fronts_only: bool = False
) -> Raster:
    """Draw triangles whose vertices `points` (v, 3) are pixel x, pixel y and depth. More depth is nearer."""
    index = np.full(shape, -1, np.int32)
    weights = np.zeros((*shape, 3), np.float32)
    depth = np.full(shape, -np.inf, np.float32)
    triangles = np.ascontiguousarray(triangles, np.int32)
    _draw(np.ascontiguousarray(points, np.float64), triangles, index, weights, depth, fronts_only)
    return Raster(triangles, index, weights, depth)


@compiled
def _draw(
    points: np.ndarray,
    triangles: np.ndarray,
    index: np.ndarray,
    weights: np.ndarray,
    depth: np.ndarray,
    fronts_only: bool,
) -> None:
    height, width = index.shape
    for t in range(len(triangles)):
        a, b, c = triangles[t, 0], triangles[t, 1], triangles[t, 2]
        ax, ay, bx, by = points[a, 0], points[a, 1], points[b, 0], points[b, 1]
        cx, cy = points[c, 0], points[c, 1]
        area = (bx - ax) * (cy - ay) - (cx - ax) * (by - ay)
        if not abs(area) > 1e-12 or (fronts_only and area > 0):
            continue
        left, right = max(np.ceil(min(ax, bx, cx)), 0), min(np.floor(max(ax, bx, cx)), width - 1)
        top, bottom = max(np.ceil(min(ay, by, cy)), 0), min(np.floor(max(ay, by, cy)), height - 1)
        for y in range(int(top), int(bottom) + 1):
            for x in range(int(left), int(right) + 1):
                wb = ((x - ax) * (cy - ay) - (cx - ax) * (y - ay)) / area
                wc = ((bx - ax) * (y - ay) - (x - ax) * (by - ay)) / area
                wa = 1 - wb - wc
                if min(wa, wb, wc) < -1e-9:
                    continue
                z = wa * points[a, 2] + wb * points[b, 2] + wc * points[c, 2]
                if z > depth[y, x]:
                    depth[y, x], index[y, x] = z, t
                    weights[y, x, 0], weights[y, x, 1], weights[y, x, 2] = wa, wb, wc
