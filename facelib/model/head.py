"""The one head model that every photo and scan is brought onto. `tools/head` builds it."""

import hashlib
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import numpy as np

from facelib.geometry.mesh import Mesh

ASSETS = Path(__file__).parent / "assets"


@dataclass(frozen=True, eq=False)
class Head:
    """A linear model of heads, in millimetres, with the origin about midway between the ears."""

    mean: np.ndarray
    """(v, 3)"""
    triangles: np.ndarray
    """(t, 3)"""
    uv: np.ndarray
    """(t, 3, 2), each triangle's place in the atlas."""
    identity: np.ndarray
    """(v, 3, k), the largest first. A coefficient of 1 is one standard deviation."""
    expressions: dict[str, np.ndarray]
    """Offsets (v, 3). A coefficient of 1 is the full expression."""
    traits: dict[str, np.ndarray]
    """Identity coefficients (k,) that make the mean head "male", "old", "heavy" and so on."""
    parts: dict[str, np.ndarray]
    """How much each vertex belongs to the "face", "ears", "lips", "eyes" and "mouth", in 0..1."""
    landmarks: dict[str, int]
    """Named vertices. Left and right are the person's own."""
    rims: dict[str, np.ndarray]
    """The loops of vertices round "left_eye", "right_eye" and "mouth"."""

    @cached_property
    def expression(self) -> np.ndarray:
        """(v, 3, e), in the order of `expressions`."""
        return np.stack(list(self.expressions.values()), axis=-1)

    def shape(self, identity: np.ndarray) -> np.ndarray:
        """The vertices (v, 3) for the first few identity coefficients, or all of them."""
        return self.mean + blend(self.identity[..., : len(identity)], identity)

    def mesh(self, vertices: np.ndarray | None = None) -> Mesh:
        return Mesh(self.mean if vertices is None else vertices, self.triangles, self.uv)


def blend(modes: np.ndarray, coefficients: np.ndarray) -> np.ndarray:
    """The offsets (n, 3) made by `coefficients` (k,) of `modes` (n, 3, k)."""
    rows = modes.reshape(3 * len(modes), modes.shape[-1])
    return (rows @ np.asarray(coefficients, np.float32)).reshape(-1, 3)


@cache
def _arrays() -> dict[str, np.ndarray]:
    with np.load(ASSETS / "head.npz") as file:
        return {name: a.astype(np.float32) if a.dtype.kind == "f" else a for name, a in file.items()}


def stored(name: str) -> np.ndarray:
    return _arrays()[name]


def stored_group(group: str) -> dict[str, np.ndarray]:
    return {key.split("/")[1]: array for key, array in _arrays().items() if key.startswith(f"{group}/")}


@cache
def head() -> Head:
    return Head(
        mean=stored("mean"),
        triangles=stored("triangles"),
        uv=stored("uv"),
        identity=stored("identity"),
        expressions=stored_group("expression"),
        traits=stored_group("trait"),
        parts=stored_group("part"),
        landmarks={name: int(vertex) for name, vertex in stored_group("landmark").items()},
        rims=stored_group("rim"),
    )


@cache
def fingerprint() -> str:
    """Changes whenever the model does, and with it the meaning of stored vertices."""
    return hashlib.sha256((ASSETS / "head.npz").read_bytes()).hexdigest()[:16]
