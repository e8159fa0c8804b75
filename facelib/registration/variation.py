"""How shapes vary within and between people, once they are in correspondence (Kittler et al., §3.1)."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True, eq=False)
class Variation:
    """Standard deviations in millimetres for each vertex, or None where the scans are too few to tell."""

    within: np.ndarray | None
    """Of one person's scans round their own mean. It needs someone with two scans."""
    between: np.ndarray | None
    """Of the people's means. It needs two people."""


def variation(shapes: Mapping[str, Sequence[np.ndarray]]) -> Variation:
    """`shapes` holds each person's registered vertices, (v, 3) for each scan."""

    def spread(offsets: np.ndarray, freedom: int) -> np.ndarray | None:
        return np.sqrt((offsets**2).sum((0, 2)) / freedom) if freedom else None

    means = np.array([np.mean(own, axis=0) for own in shapes.values()])
    offsets = np.concatenate([np.asarray(own) - mean for own, mean in zip(shapes.values(), means)])
    return Variation(
        spread(offsets, len(offsets) - len(means)), spread(means - means.mean(0), len(means) - 1)
    )
