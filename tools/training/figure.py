"""Something to photograph for training: a textured mesh, and the head inside it that gives the labels."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from facelib.geometry.pose import Pose


@dataclass(frozen=True)
class Part:
    vertices: np.ndarray
    normals: np.ndarray
    triangles: np.ndarray
    texels: np.ndarray
    """(v, 2), pixel coordinates in the figure's texture."""
    tint: np.ndarray
    """(v, 3), multiplies the texture."""

    @classmethod
    def join(cls, parts: list[Self]) -> Self:
        starts = np.cumsum([0, *(len(part.vertices) for part in parts)])
        return cls(
            np.vstack([part.vertices for part in parts]),
            np.vstack([part.normals for part in parts]),
            np.vstack([part.triangles + start for part, start in zip(parts, starts)]).astype(np.int32),
            np.vstack([part.texels for part in parts]),
            np.vstack([part.tint for part in parts]),
        )

    @classmethod
    def sheets(cls, vertices: np.ndarray, normals: np.ndarray, texels: np.ndarray, tint: np.ndarray) -> Self:
        """From grids of vertices (sheets, rows, columns, 3). The other arrays broadcast to that."""
        shape = vertices.shape[:-1]
        index = np.arange(np.prod(shape)).reshape(shape)
        a, b, c, d = index[:, :-1, :-1], index[:, 1:, :-1], index[:, 1:, 1:], index[:, :-1, 1:]

        def flat(values: np.ndarray) -> np.ndarray:
            return np.broadcast_to(values, (*shape, values.shape[-1])).reshape(-1, values.shape[-1])

        triangles = np.stack([a, b, c, a, c, d], axis=-1).reshape(-1, 3).astype(np.int32)
        return cls(flat(vertices), flat(normals), triangles, flat(texels), flat(tint))


@dataclass(frozen=True)
class Figure:
    part: Part
    texture: np.ndarray
    """RGBA bytes."""
    head: np.ndarray
    """(v, 3), the head model's vertices."""
    photographed_at: Pose | None = None
    """Set for a photo draped over its head, which looks right only from near that pose."""
