"""What is usual in a face, so that only the rest counts as a likeness. `tools/training/usual.py` measures it.

Any two faces agree somewhat, as both have eyes and lips, and more so the nearer their poses and the softer
their photos. So a match is weighed against stand-ins: made-up faces with the statistics of real ones.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np

from facelib.model.head import ASSETS

SLANTS = (-85, -42, 0, 42, 85)


def shares(values: np.ndarray | float, nodes: np.ndarray | tuple) -> np.ndarray:
    """(..., nodes): each value as a blend of the two nodes round it."""
    return np.stack([np.interp(values, nodes, row) for row in np.eye(len(nodes))], axis=-1).astype(np.float32)


@dataclass(frozen=True, eq=False)
class Usual:
    stand_ins: np.ndarray
    """(slants, softnesses, several, ...), their cells."""
    softnesses: np.ndarray
    tones: np.ndarray
    """(slants, n, 3), the average face's."""
    tone_spread: np.ndarray
    """(n, 3)"""

    def unusual(self, tones: np.ndarray, weights: np.ndarray, slants: np.ndarray | float) -> np.ndarray:
        """How tones (..., n, 3) depart from the usual pattern, in -1..1, overall colour aside."""
        change = tones - np.tensordot(shares(slants, SLANTS), self.tones, 1)
        return np.tanh(centred(change, weights) / self.tone_spread)


def centred(tones: np.ndarray, weights: np.ndarray) -> np.ndarray:
    total = np.einsum("...nc->...c", weights) + np.float32(1e-9)
    return tones - (np.einsum("...nc,...nc->...c", tones, weights) / total)[..., None, :]


@cache
def usual() -> Usual:
    with np.load(ASSETS / "usual.npz") as arrays:
        return Usual(**arrays)
