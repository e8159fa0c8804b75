"""Where to start: the undeformed model is tried at every pose, size and place on the coarsest fields.

The paper does not say how its search begins. A potential field pulls only from a centimetre or so
away, and a single start would mostly settle on the wrong features.
"""

from dataclasses import replace
from functools import cache
from itertools import product

import numba
import numpy as np

from facelib.geometry.pose import Pose
from facelib.matching.paper.features import MARGIN_MM, Features
from facelib.matching.paper.settings import PaperMatching
from facelib.matching.paper.template import Template, template
from facelib.model.head import head

SLANTS = range(-90, 91, 15)
TILTS = (-20, 0, 20)
SCALES = np.geomspace(0.72, 1.4, 7)
"""Pixels a millimetre. The working picture aims at 1, but hair and neck mislead it."""
STRIDE = 4
"""Pixels between the places that are tried."""
FACE_CENTRE = np.array([0.0, 0.0, 65.0])
"""A point of the model that falls on skin at any pose."""


@cache
def _views() -> list[tuple[Pose, Template, np.ndarray]]:
    """Each pose with `FACE_CENTRE` at the origin, its template, and where the points (n, 2) then fall."""
    mesh, views = head().mesh(), []
    for slant, tilt in product(SLANTS, TILTS):
        x, y, _ = Pose(slant, tilt).project(FACE_CENTRE)
        pose = Pose(slant, tilt, x=-x, y=-y)
        shown = template(mesh, pose)
        views.append((pose, shown, pose.project(shown.anchors.on(mesh.vertices) + shown.offsets)[:, :2]))
    return views


def likely_poses(features: Features, settings: PaperMatching) -> list[Pose]:
    """For each slant and tilt, the size and place that gather most potential. The best come first."""
    reach = int(max(np.abs(points).max() for *_, points in _views()) * SCALES[-1] / STRIDE) + 1
    potentials = features.fields.potentials(0, STRIDE)
    border = int(MARGIN_MM / STRIDE)
    rows, columns = np.subtract(potentials.shape[1:], 2 * border)
    potentials = np.pad(potentials, ((0, 0), (reach, reach), (reach, reach)), "edge")
    found = []
    for pose, shown, points in _views():
        cells = np.rint(SCALES[:, None, None] * points / STRIDE).astype(int) + reach + border
        totals = _gather(potentials, shown.kinds, np.float32(shown.weights(settings)), cells, rows, columns)
        size, row, column = np.unravel_index(totals.argmax(), totals.shape)
        scale = SCALES[size]
        x, y = STRIDE * (column + border) + scale * pose.x, STRIDE * (row + border) + scale * pose.y
        found.append((totals.max(), replace(pose, scale=scale, x=x, y=y)))
    return [pose for _, pose in sorted(found, key=lambda entry: -entry[0])]


@numba.njit(cache=True, nogil=True, fastmath=True)
def _gather(
    potentials: np.ndarray, kinds: np.ndarray, weights: np.ndarray, cells: np.ndarray, rows: int, columns: int
) -> np.ndarray:
    """(sizes, rows, columns): the potential under the points at `cells` (sizes, n, 2), for every shift."""
    totals = np.zeros((len(cells), rows, columns), np.float32)
    for size in range(len(cells)):
        for i in range(len(kinds)):
            left, top, weight = cells[size, i, 0], cells[size, i, 1], weights[i]
            for row in range(rows):
                total, under = totals[size, row], potentials[kinds[i], top + row, left:]
                for column in range(columns):
                    total[column] += weight * under[column]
    return totals
