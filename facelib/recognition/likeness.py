"""Which of some faces show the same person, by the evidence on which names are given."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np
from scipy.sparse.csgraph import connected_components

from facelib.recognition.combined import CLEAR, SHORTLIST, Combined
from facelib.recognition.interface import Probe
from facelib.recognition.naming import Thresholds
from facelib.recognition.network.method import Network
from facelib.recognition.person import Person
from facelib.recognition.views import View

REFERENCES = SHORTLIST
"""Faces are clustered by comparing each with at most so many others, so the work grows only linearly."""
LIKE_SLANT = 45


class Bounds(NamedTuple):
    """The evidence from which two faces are the same or may be, and below which they are different."""

    same: float
    perhaps: float
    not_enrolled: float
    """What `identify` would take for a stranger. `skin` alone misses too many hard photos to say so."""

    @classmethod
    def now(cls) -> Self:
        name, perhaps = Thresholds.of(1, network=(network := Network.available()))
        return cls(name, perhaps, min(perhaps, 0) if network else -np.inf)

    @property
    def different(self) -> float:
        """Clearly a stranger, however hard the comparison."""
        return self.not_enrolled - CLEAR

    def least(self, view: View, others: Sequence[View]) -> float:
        """The bar for a view against these. It is lower if none of them is turned about as far."""
        turns = [abs(abs(view.fit.pose.slant) - abs(other.fit.pose.slant)) for other in others]
        return self.not_enrolled if min(turns) < LIKE_SLANT else self.different


def evidence(view: View, others: Sequence[View]) -> np.ndarray:
    """That the view shows the same person as each of the others.

    They are given as one person. As several, they would be each other's cohort and cancel what they share.
    """
    return Combined([Person("", tuple(others))]).examine(Probe(view.photo, view.fit)).totals


def pairwise(views: Sequence[View], files: Sequence[int]) -> np.ndarray:
    """(n, n), the symmetric evidence between each view and the first `REFERENCES`, and NaN for other pairs.

    `files` says which file each view is from. Two faces of one photo are not compared.
    """
    table = np.full((len(views), len(views)), np.nan)
    for row, view in enumerate(views):
        if columns := [n for n, file in enumerate(files[:REFERENCES]) if file != files[row]]:
            table[row, columns] = evidence(view, [views[n] for n in columns])
    return (np.fmin(table, table.T) + np.fmax(table, table.T)) / 2


def clusters(table: np.ndarray) -> list[np.ndarray]:
    """Single linkage: a profile belongs with a frontal face if a half-turned one matches both."""
    count, labels = connected_components(table >= Bounds.now().same, directed=False)
    return [np.flatnonzero(labels == label) for label in range(count)]
