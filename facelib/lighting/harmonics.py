"""Nine spherical harmonics: enough to describe how any distant light falls on a matt, convex surface."""

import numpy as np

NAMES = ("1", "x", "y", "z", "xy", "xz", "yz", "x² − y²", "3z² − 1")
ORDERS = np.array([0, 1, 1, 1, 2, 2, 2, 2, 2])
_NORMS = np.sqrt(np.array([1, 3, 3, 3, 15, 15, 15, 15 / 4, 5 / 4]) / (4 * np.pi))
_MATT = np.array([np.pi, 2 * np.pi / 3, np.pi / 4])[ORDERS]
"""How much of each order a matt surface passes on. Higher orders all but vanish."""


def harmonics(normals: np.ndarray) -> np.ndarray:
    """(..., 9), the orthonormal harmonics at unit `normals` (..., 3)."""
    x, y, z = np.moveaxis(normals, -1, 0)
    terms = [np.ones_like(x), x, y, z, x * y, x * z, y * z, x * x - y * y, 3 * z * z - 1]
    return np.stack(terms, axis=-1) * _NORMS


def from_lamp(direction: np.ndarray) -> np.ndarray:
    """(9,), the coefficients that come nearest to the shading max(0, n · direction) of one lamp."""
    return _MATT * harmonics(direction)
