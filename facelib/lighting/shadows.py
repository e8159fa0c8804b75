"""Cast shadows, which harmonics cannot describe: the nose's on the cheek, the brow's on the eye."""

import numpy as np

from facelib.geometry.pose import Pose
from facelib.geometry.raster import rasterise

CELL_MM, CELLS = 2.2, 160


def lamplight(
    vertices: np.ndarray, normals: np.ndarray, triangles: np.ndarray, direction: np.ndarray
) -> np.ndarray:
    """Per vertex, the light from a distant lamp: max(0, n · direction) where the lamp can see it."""
    x, y, z = direction
    lamp = Pose(np.degrees(np.arctan2(x, z)), np.degrees(np.arcsin(y)), 0, 1 / CELL_MM, CELLS / 2, CELLS / 2)
    nearest = rasterise(lamp.project(vertices), triangles, (CELLS, CELLS)).depth
    lifted = lamp.project(vertices + 2 * normals)  # Or the skin would shadow itself.
    columns, rows = (lifted[:, :2] + 0.5).astype(int).clip(0, CELLS - 1).T
    reached = (1.6 + (lifted[:, 2] - nearest[rows, columns]) / 1.5).clip(0, 1)
    return reached * (normals @ direction).clip(0)
