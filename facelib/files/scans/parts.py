"""What the reader of each format returns, and the limits that all of them keep."""

from dataclasses import dataclass, field

import numpy as np

from facelib.errors import Refused

MAX_TRIANGLES = 6_000_000
MAX_POINTS = 20_000_000

Picture = str | bytes
"""The path of a companion, or the content of a picture that the scan file holds itself."""


@dataclass
class Part:
    """A piece of a scan, as its file has it: not yet checked or welded."""

    vertices: np.ndarray
    """(v, 3)."""
    triangles: np.ndarray = field(default_factory=lambda: np.empty((0, 3), np.int32))
    colours: np.ndarray | None = None
    """(v, 3) RGB bytes."""
    uv: np.ndarray | None = None
    """(t, 3, 2)."""
    pictures: list[Picture] = field(default_factory=list)
    picture_of: np.ndarray | int = 0
    """(t,) or one for all: each triangle's place in `pictures`, or -1."""


def check_counts(name: str, *, points: int = 0, triangles: int = 0) -> None:
    for count, limit, kind in (triangles, MAX_TRIANGLES, "triangles"), (points, MAX_POINTS, "points"):
        if count > limit:
            raise Refused(name, f"has more than the limit of {limit:,} {kind}; simplify it first")


def colour_bytes(values: np.ndarray) -> np.ndarray:
    """RGB bytes from the first three columns, whether they run to 1, to 255 or to 65535."""
    values = np.nan_to_num(values[:, :3], posinf=0)
    top = values.max(initial=0)
    scale = 255 if top < 1.5 and values.dtype.kind == "f" else 1 if top < 256 else 1 / 257
    return (values * np.float32(scale)).round().clip(0, 255).astype(np.uint8)


def fan(sizes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Cut polygons of `sizes` (p,) corners into triangles that fan out from each one's first corner.

    Returns each triangle's polygon (t,), and the places (t, 3) of its corners in that polygon.
    """
    counts = np.maximum(sizes - 2, 0)
    polygons = np.repeat(np.arange(len(sizes)), counts)
    step = (np.arange(len(polygons)) - (np.cumsum(counts) - counts)[polygons]).astype(np.int32)
    return polygons, np.column_stack([np.zeros_like(step), step + 1, step + 2])
