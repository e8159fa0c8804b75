"""The paper's smooth displacement field (Lee and Ranganath, eq. 1 to 4)."""

from functools import cache
from itertools import product

import numpy as np

from facelib.model.head import head

CUBE_MM = 320.0
"""The side of the bases' unit cube. No point can cross its faces, so it leaves a margin round the head."""

ALPHA = 10.0
"""The paper's α, chosen so that a coefficient of 1 moves a point by two millimetres at most."""

BASES = [(axis, *frequencies) for axis in "xyz" for frequencies in product((1, 2, 3), repeat=3)]
"""The axis and (l, m, n) of each of the 81 coefficients ξ."""

SYMMETRIC = np.array([basis[1] == 2 for basis in BASES])
"""The 27 bases that keep a face symmetric."""


def displacement_bases(points: np.ndarray) -> np.ndarray:
    """(n, 3, 81): each e / λ of equations 2 and 3, in millimetres, at `points` (n, 3)."""
    in_cube = points / CUBE_MM + 0.5
    bases = np.zeros((len(points), 3, len(BASES)), np.float32)
    for column, (name, i, j, k) in enumerate(BASES):
        frequencies = np.array([i, j, k])
        axis, angles = "xyz".index(str(name)), np.pi * in_cube * frequencies
        waves = np.where(np.arange(3) == axis, np.sin(angles), np.cos(angles))
        normaliser = ALPHA * np.pi**2 * np.square(frequencies).sum()
        bases[:, axis, column] = CUBE_MM * 2 * waves.prod(1) / normaliser
    return bases


@cache
def deformation_modes() -> np.ndarray:
    """(v, 3, 81), the bases at the vertices of the mean head."""
    return displacement_bases(head().mean)
