"""A 3D scan as it came: in its own unit, place and orientation."""

import hashlib
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from facelib.files.scans.texture import Texture


@dataclass(frozen=True, eq=False)
class Scan:
    name: str
    vertices: np.ndarray = field(repr=False)
    """(v, 3) float64, all finite."""
    triangles: np.ndarray = field(repr=False)
    """(t, 3) int32, in either winding. Empty for a point cloud."""
    colours: np.ndarray | None = field(default=None, repr=False)
    """(v, 3) RGB bytes. A textured scan has them too, taken from its texture."""
    notes: tuple[str, ...] = ()
    """What was assumed or left out in reading it, in words for the user."""
    texture: Texture | None = field(default=None, repr=False)
    missing: tuple[str, ...] = ()
    """The names of the material files and pictures that it needs for its colour, and did not get."""

    @property
    def coloured(self) -> bool:
        return self.colours is not None

    @cached_property
    def digest(self) -> str:
        """The same for equal shape and colour, whatever the file was called. Use it as a cache key."""
        arrays = [self.vertices, self.triangles, *([] if self.colours is None else [self.colours])]
        if self.texture:
            arrays += [self.texture.uv, self.texture.picture_of, *self.texture.pictures]
        digest = hashlib.sha256()
        for array in arrays:
            digest.update(repr(array.shape).encode())
            digest.update(array.ravel().data)
        return digest.hexdigest()

    def colour_at(self, triangles: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """RGB bytes (n, 3) at barycentric `weights` (n, 3) of the numbered `triangles` (n,)."""
        assert self.colours is not None
        blend = np.einsum("nc,ncd->nd", weights, self.colours[self.triangles[triangles]])
        colours = blend.round().clip(0, 255).astype(np.uint8)
        if self.texture:
            textured = self.texture.picture_of[triangles] >= 0
            colours[textured] = self.texture.sample(triangles[textured], weights[textured])
        return colours
