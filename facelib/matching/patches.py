"""Comparing two faces' detail patch by patch, letting each patch slide a little.

No fit is exact, and a mole that lands two millimetres off would match nothing. So every patch of one face
is correlated with the other at each small shift, and the best counts. A patch is two cells square, and
patches overlap by one cell.
"""

from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

from facelib.compiled import compiled
from facelib.model.atlas import atlas

CELL = 12
STEP = 0.04
TOP, LEFT, ROWS, COLUMNS = 28, 44, 17, 14
"""The cells that cover the face, in the atlas of the usual size."""
FRAME = np.s_[TOP : TOP + ROWS * CELL, LEFT : LEFT + COLUMNS * CELL]
SLIDE_COST = 0.06
"""What a patch's correlation loses by sliding as far as it may."""
QUIET = 0.05 * (2 * CELL) ** 2
"""Added to a patch's energy, so that blank skin correlates with nothing."""


def to_cells(picture: np.ndarray) -> np.ndarray:
    """A face's detail (size, size) as (ROWS, COLUMNS, CELL²) bytes, in steps of `STEP`."""
    steps = (picture[FRAME] / STEP).round().clip(-127, 127).astype(np.int8)
    return steps.reshape(ROWS, CELL, COLUMNS, CELL).swapaxes(1, 2).reshape(ROWS, COLUMNS, -1)


def mirrored(cells: np.ndarray) -> np.ndarray:
    """The cells (ROWS, COLUMNS, ..., CELL²) of a face's mirror image."""
    return cells.reshape(ROWS, COLUMNS, -1, CELL)[:, ::-1, :, ::-1].reshape(cells.shape)


def patch_means(picture: np.ndarray) -> np.ndarray:
    """(ROWS − 1, COLUMNS − 1), the mean over each patch."""
    cells = cv2.resize(picture[FRAME], (COLUMNS, ROWS), interpolation=cv2.INTER_AREA)
    return (cells[1:, 1:] + cells[1:, :-1] + cells[:-1, 1:] + cells[:-1, :-1]) / 4


@cache
def on_face() -> np.ndarray:
    """(ROWS − 1, COLUMNS − 1), true for a patch that is not mostly hair, ear or neck."""
    return patch_means(atlas().face.astype(np.float32)) > 0.3


@cache
def centres() -> np.ndarray:
    """(ROWS − 1, COLUMNS − 1, 2), each patch's middle in the atlas, as x and y."""
    return np.moveaxis(np.indices((ROWS - 1, COLUMNS - 1))[::-1], 0, -1) * CELL + (LEFT, TOP) + CELL - 0.5


@dataclass(frozen=True, eq=False)
class Agreement:
    correlations: np.ndarray
    """(ROWS − 1, COLUMNS − 1, faces), at the best shift. 0 for a patch that was not compared."""
    shifts: np.ndarray
    """(ROWS − 1, COLUMNS − 1, faces, 2): how many texels right and down the probe shows that patch."""


def agreement(probe: np.ndarray, faces: np.ndarray, wanted: np.ndarray, reach: tuple[int, int]) -> Agreement:
    """Slide the `wanted` patches of `faces` (ROWS, COLUMNS, faces, CELL²) over the detail of a `probe`.

    They may go anywhere in an ellipse of `reach` texels to each side, and up and down.
    """
    shifts = np.mgrid[-reach[0] : reach[0] + 1, -reach[1] : reach[1] + 1].reshape(2, -1).T
    lengths = ((shifts / np.maximum(reach, 1)) ** 2).sum(1)
    shifts, costs = shifts[lengths <= 1.01], (SLIDE_COST * lengths[lengths <= 1.01]).astype(np.float32)
    # At each texel, one over the length of the patch whose top left corner it is.
    own = (cv2.boxFilter(probe * probe, -1, (2 * CELL,) * 2, anchor=(0, 0), normalize=False) + QUIET) ** -0.5
    best, chosen = _slide(probe, own, faces, wanted, shifts, costs)
    return Agreement(best, shifts[chosen])


@compiled
def _slide(
    probe: np.ndarray,
    own: np.ndarray,
    faces: np.ndarray,
    wanted: np.ndarray,
    shifts: np.ndarray,
    costs: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    count = faces.shape[2]
    best = np.zeros((ROWS - 1, COLUMNS - 1, count), np.float32)
    chosen = np.full(best.shape, len(shifts) // 2, np.int32)
    still, energies = np.empty((count, CELL * CELL), np.float32), np.zeros((2, COLUMNS, count), np.float32)
    moved = np.empty((len(shifts), CELL * CELL), np.float32)
    products = np.empty((2, COLUMNS, len(shifts), count), np.float32)
    for row in range(ROWS):
        for column in range(COLUMNS):
            top, left = TOP + row * CELL, LEFT + column * CELL
            if not wanted[max(row - 1, 0) : row + 1, max(column - 1, 0) : column + 1].any():
                continue
            for f in range(count):
                energy = np.float32(0)
                for k in range(CELL * CELL):
                    still[f, k] = value = np.float32(STEP) * faces[row, column, f, k]
                    energy += value * value
                energies[row % 2, column, f] = energy
            # One matrix product gives this cell at every shift against every face.
            for s in range(len(shifts)):
                for y in range(CELL):
                    line = probe[np.uint64(top + y + shifts[s, 1]), left + shifts[s, 0] :]
                    for x in range(CELL):
                        moved[s, y * CELL + x] = line[x]
            np.dot(moved, still.T, products[row % 2, column])
            if row == 0 or column == 0 or not wanted[row - 1, column - 1]:
                continue
            # That completes the patch that has it as its bottom right cell.
            a, b, c, d = (
                products[0, column - 1],
                products[0, column],
                products[1, column - 1],
                products[1, column],
            )
            most, at = best[row - 1, column - 1], chosen[row - 1, column - 1]
            scales = 1 / np.sqrt(energies[:, column - 1 : column + 1].sum(0).sum(0) + np.float32(QUIET))
            most[:] = -2
            for s in range(len(shifts)):
                scale, cost = own[top - CELL + shifts[s, 1], left - CELL + shifts[s, 0]], costs[s]
                for f in range(len(most)):
                    value = (a[s, f] + b[s, f] + c[s, f] + d[s, f]) * scale * scales[f] - cost
                    at[f] = s if value > most[f] else at[f]
                    most[f] = max(most[f], value)
    return best, chosen
