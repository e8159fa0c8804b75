"""Where to start: the undeformed model is tried at every pose, size and place on the coarsest fields.

The paper does not say how its search begins. A potential field pulls only from a centimetre or so
away, and a single start would mostly settle on the wrong features.
"""

from dataclasses import dataclass, replace
from functools import cache
from itertools import product

import numpy as np

from facelib.compiled import compiled
from facelib.geometry.pose import Pose
from facelib.matching.paper.features import FACE_LENGTH_MM, MARGIN_MM, Features
from facelib.matching.paper.settings import PaperMatching
from facelib.matching.paper.template import Template, template
from facelib.model.head import head

SLANTS = np.linspace(-85, 85, 11)
TILTS = (-20, 0, 20)
ROLLS = (-14, 0, 14)
SCALES = np.geomspace(0.7, 1.35, 6)
"""Pixels a millimetre. The working picture aims at 1, but hair and neck mislead it."""
STRIDE = 5
"""Pixels between the places that are tried."""
FACE_CENTRE = np.array([0.0, 0.0, 65.0])
"""A point of the model that falls on skin at any pose."""


@dataclass(frozen=True, eq=False)
class View:
    """The mean head at one slant and tilt, with every roll and scale, and `FACE_CENTRE` at the origin."""

    shown: Template
    poses: list[list[Pose]]
    """By scale, then roll."""
    cells: np.ndarray
    """(scales, rolls, n, 2): where the template's points fall, in strides."""


def _centred(pose: Pose) -> Pose:
    x, y, _ = pose.project(FACE_CENTRE)
    return replace(pose, x=-x, y=-y)


@cache
def _views() -> list[View]:
    mesh, views = head().mesh(), []
    for slant, tilt in product(SLANTS, TILTS):
        shown = template(mesh, Pose(slant, tilt))
        poses = [[_centred(Pose(slant, tilt, roll, scale)) for roll in ROLLS] for scale in SCALES]
        points = shown.on(mesh.vertices)
        pixels = np.array([[pose.project(points)[:, :2] for pose in row] for row in poses])
        views.append(View(shown, poses, np.rint(pixels / STRIDE).astype(np.int32)))
    return views


def likely_starts(features: Features, settings: PaperMatching) -> list[tuple[Pose, Template]]:
    """For each slant and tilt, the roll, size and place that gather most potential. The best come first."""
    potentials = np.stack([features.fields.potentials(0, scale, stride=STRIDE) for scale in SCALES])
    margin = int(MARGIN_MM / STRIDE)
    rows, columns = np.subtract(potentials.shape[2:], 2 * margin)
    rows = min(rows, int(FACE_LENGTH_MM / STRIDE))
    reach = max(np.abs(view.cells).max() for view in _views())
    potentials = np.pad(potentials, ((0, 0), (0, 0), (reach, reach), (reach, reach)), "edge")
    found = []
    for view in _views():
        weights = view.shown.weights(settings).astype(np.float32)
        totals = _gather(potentials, view.shown.kinds, weights, view.cells + reach + margin, rows, columns)
        scale, roll, row, column = map(int, np.unravel_index(totals.argmax(), totals.shape))
        pose = view.poses[scale][roll].resized(1, (-STRIDE * (column + margin), -STRIDE * (row + margin)))
        found.append((totals.max(), pose, view.shown))
    return [(pose, shown) for _, pose, shown in sorted(found, key=lambda entry: -entry[0])]


@compiled
def _gather(
    potentials: np.ndarray, kinds: np.ndarray, weights: np.ndarray, cells: np.ndarray, rows: int, columns: int
) -> np.ndarray:
    """(scales, rolls, rows, columns): the weighted potential under a view's points, for every shift."""
    totals = np.zeros((cells.shape[0], cells.shape[1], rows, columns), np.float32)
    for scale, roll, i in np.ndindex(cells.shape[:3]):
        left, top, weight = cells[scale, roll, i, 0], cells[scale, roll, i, 1], weights[i]
        total, field = totals[scale, roll], potentials[scale, kinds[i]]
        for row in range(rows):
            # Unsigned indices cannot count from the end, so the compiler is free to vectorise.
            for column in range(np.uint64(columns)):
                total[row, column] += weight * field[top + row, np.uint64(left) + column]
    return totals
