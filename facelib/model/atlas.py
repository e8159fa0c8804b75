"""The head laid out flat. A texel is the same spot of skin on everyone, whatever their pose."""

from dataclasses import dataclass
from functools import cache, cached_property

import cv2
import numpy as np

from facelib.geometry.mesh import Anchors
from facelib.geometry.raster import Raster, rasterise
from facelib.model.head import head

SIZE = 256
"""The usual side of the atlas. A texel on the face is then about a millimetre."""


@dataclass(frozen=True, eq=False)
class Atlas:
    """A square of texels, upright and symmetric: mirroring the picture mirrors the face."""

    mask: np.ndarray
    """(size, size), true where a texel lies on the head."""
    texels: Anchors
    """The point of the head under every texel, row by row. Those off the head take the nearest."""

    @property
    def size(self) -> int:
        return len(self.mask)

    def paint(self, values: np.ndarray) -> np.ndarray:
        """Per-vertex values (v, ...) as a picture (size, size, ...)."""
        return self.texels.on(values).reshape(*self.mask.shape, *values.shape[1:])

    @cached_property
    def face(self) -> np.ndarray:
        """(size, size), true from hairline to chin and from ear to ear: what the wire frame covers."""
        return self.paint(head().parts["face"]) > 0.5


def texel_centres(uv: np.ndarray, size: int) -> np.ndarray:
    """Texture coordinates as pixel coordinates in an atlas of this size."""
    return uv * size - 0.5


def rasterise_flat(uv: np.ndarray, triangles: np.ndarray, size: int) -> Raster:
    """Which of a mesh's triangles, laid out at `uv` (t, 3, 2), lies under each texel."""
    corners = np.pad(texel_centres(uv.reshape(-1, 2), size), ((0, 0), (0, 1)))
    flat = rasterise(corners, np.arange(len(corners)).reshape(-1, 3), (size, size))
    return Raster(triangles, flat.index, flat.weights, flat.depth)


@cache
def atlas(size: int = SIZE) -> Atlas:
    flat = rasterise_flat(head().uv, head().triangles, size)
    # Labels count the covered texels row by row, as `anchors` does.
    _, nearest = cv2.distanceTransformWithLabels(
        (~flat.mask).astype(np.uint8), cv2.DIST_L2, 3, labelType=cv2.DIST_LABEL_PIXEL
    )
    return Atlas(flat.mask, flat.anchors()[nearest.ravel() - 1])


def anchors_at(uv: np.ndarray) -> Anchors:
    """The points of the head at texture coordinates (n, 2), to within a quarter of a millimetre."""
    fine = atlas(2 * SIZE)
    columns, rows = (uv * fine.size).astype(int).clip(0, fine.size - 1).T
    return fine.texels[rows * fine.size + columns]
