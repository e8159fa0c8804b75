"""Lays the head out flat: one upright, symmetric chart that gives most of its room to the face."""

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import spsolve

from facelib.geometry.mesh import unit
from tools.head.surface import Surface


def _area(corners: np.ndarray) -> np.ndarray:
    sides = corners[:, 1:] - corners[:, :1]
    return np.sqrt(np.abs(np.linalg.det(sides @ sides.transpose(0, 2, 1))) + 1e-18)


def _mean_value_weights(vertices: np.ndarray, triangles: np.ndarray) -> sparse.csr_array:
    """Floater's weights. They are all positive, so a patch laid out with them does not fold."""
    weights = sparse.csr_array((len(vertices),) * 2)
    for turn in range(3):
        here, *others = np.roll(triangles, turn, axis=1).T
        sides = [vertices[other] - vertices[here] for other in others]
        tangent = np.tan(np.arccos((unit(sides[0]) * unit(sides[1])).sum(1).clip(-0.99, 0.999)) / 2)
        for other, side in zip(others, sides):
            weights += sparse.csr_array(
                (tangent / np.linalg.norm(side, axis=1), (here, other)), weights.shape
            )
    return weights


def _relax(uv: np.ndarray, surface: Surface, free: np.ndarray) -> np.ndarray:
    """Spread the `free` vertices between the others, giving every triangle about its true area."""
    vertices, triangles = surface.vertices, surface.triangles
    weights, uv = _mean_value_weights(vertices, triangles), uv.copy()

    def round_vertices(areas: np.ndarray) -> np.ndarray:
        return np.bincount(triangles.ravel(), areas.repeat(3))

    for _ in range(6):
        laplacian = (sparse.diags_array(weights.sum(1)) - weights).tocsr()[free]
        uv[free] = spsolve(laplacian[:, free], -laplacian[:, ~free] @ uv[~free])
        room = round_vertices(_area(uv[triangles])) / round_vertices(_area(vertices[triangles]))
        weights = weights @ sparse.diags_array(room**0.3)
    return uv


def unwrap(surface: Surface) -> np.ndarray:
    """Texture coordinates (t, 3, 2). The seam runs from the crown down the back of the head."""
    vertices = surface.vertices
    middle = np.flatnonzero((np.abs(vertices[:, 0]) < 0.01) & (vertices[:, 1] > 100))
    crown = middle[np.abs(vertices[middle, 2]).argmin()]
    x, y, z = (vertices - np.array([0, 0, vertices[crown, 2] * 1.001]) * (vertices[:, 1:2] > 100)).T
    longitude = np.arctan2(np.where(np.abs(x) < 0.01, 0, x), z)
    u = 0.5 + 0.5 * np.tanh(longitude / 1.9) / np.tanh(np.pi / 1.9)
    v = 0.5 - 0.5 * y / np.sqrt(x**2 + y**2 + z**2)

    # Ears, nose, lids and lips fold over as seen from the centre, so they are laid out by relaxation.
    ear = vertices[(surface.mask("ears") > 0.5) & (x > 0)].mean(0)
    folded = np.linalg.norm((np.c_[np.abs(x), y, z] - ear) / [50, 48, 40], axis=1) < 1
    folded |= (z > 55) & (np.abs(x) < 52) & (y > -58) & (y < 48)
    uv = _relax(np.c_[u, v], surface, folded)[surface.triangles]

    on_right = x[surface.triangles].mean(1, keepdims=True) < 0
    uv[..., 0] = np.where(on_right & (uv[..., 0] > 0.999), 0, uv[..., 0])
    at_crown = surface.triangles == crown
    uv[at_crown, 0] = (uv[at_crown.any(1), :, 0].sum(1) - uv[at_crown, 0]) / 2
    return uv
