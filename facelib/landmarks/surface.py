"""Our own network: for each cell of a window, which place of the head it shows. `tools/training` trains it.

Face Mesh's points slide over the skin as a head turns. These do not, and they reach from ear to ear.
"""

from dataclasses import dataclass

import numpy as np

from facelib.landmarks.networks import load_network
from facelib.landmarks.window import Window, exposed
from facelib.model.head import ASSETS

SIZE, CELLS = 128, 32
WINDOW_MM = 220
CENTRE = np.array([0, 0, 45.0])
"""The network does best on a window this wide, centred on this point of the head."""


@dataclass(frozen=True, eq=False)
class SurfacePoints:
    places: np.ndarray
    """(n, 3), on the mean head."""
    seen: np.ndarray
    """(n, 3): pixel x, pixel y and depth."""
    spread: np.ndarray
    """(n, 2), the error that the network expects across the picture and in depth, in millimetres."""


def surface_points(pixels: np.ndarray, window: Window, *, mirror: bool = False) -> SurfacePoints:
    """A point for each cell that shows a face. Looking in a `mirror` gives a second opinion."""
    side = -1 if mirror else 1
    (output,) = load_network(ASSETS / "surface.onnx")(exposed(window.cut(pixels, SIZE))[:, ::side])
    output = output[..., ::side]
    rows, columns = np.nonzero(output[6] > 1.5)
    cells = output[:, rows, columns].T
    seen = np.c_[window.to_picture((np.c_[columns, rows] + 0.5) / CELLS), window.side * cells[:, 3]]
    return SurfacePoints(cells[:, :3] * [side, 1, 1], seen, np.exp(cells[:, 4:6]))
