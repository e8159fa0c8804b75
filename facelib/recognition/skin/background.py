"""The background model: what is usual in a face, so that only the rest counts as a likeness.

Any two faces agree somewhat, as both have eyes and lips, and more so the nearer their poses and the softer
their photos. So the mean face is taken off, and what is left is weighed against a synthetic cohort: made-up
faces with the statistics of real ones. `tools/calibration` measures both.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np

from facelib.model.head import ASSETS

FILE = ASSETS / "background.npz"
SLANTS = (-85, -42, 0, 42, 85)
SOFTNESSES = (0.58, 0.8)
"""Of a sharp photo, and of a webcam's."""


def shares(values: np.ndarray | float, nodes: np.ndarray | tuple) -> np.ndarray:
    """(..., nodes): each value as a blend of the two nodes round it."""
    return np.stack([np.interp(values, nodes, row) for row in np.eye(len(nodes))], axis=-1).astype(np.float32)


def blend(slant: float, softness: float) -> np.ndarray:
    """How much each of the mean faces has in common with a photo of this slant and softness."""
    return np.outer(shares(slant, SLANTS), shares(softness, SOFTNESSES)).ravel()


@dataclass(frozen=True, eq=False)
class Background:
    details: np.ndarray
    """(slants × softnesses, ...), the mean face's detail in the patches' `FRAME`."""
    cohort: np.ndarray
    """(ROWS, COLUMNS, several, CELL²), the synthetic cohort's cells."""
    tones: np.ndarray
    """(slants, n, 3), the mean face's."""
    tone_spread: np.ndarray
    """(n, 3)"""

    def unusual(self, tones: np.ndarray, weights: np.ndarray, slants: np.ndarray | float) -> np.ndarray:
        """How tones (..., n, 3) depart from the mean face's, in -1..1, overall colour aside."""
        change = tones - np.tensordot(shares(slants, SLANTS), self.tones, 1)
        return np.tanh(centred(change, weights) / self.tone_spread)


def centred(tones: np.ndarray, weights: np.ndarray) -> np.ndarray:
    total = np.einsum("...nc->...c", weights) + np.float32(1e-9)
    return tones - (np.einsum("...nc,...nc->...c", tones, weights) / total)[..., None, :]


@cache
def background() -> Background:
    with np.load(FILE) as arrays:
        return Background(
            **{k: a.astype(np.float32) if a.dtype.kind == "f" else a for k, a in arrays.items()}
        )
