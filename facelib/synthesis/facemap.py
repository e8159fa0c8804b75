"""A face as a picture in the atlas, and what can be made of several (Lee and Ranganath, eq. 8 to 10)."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from facelib.model.atlas import atlas


@dataclass(frozen=True, eq=False)
class FaceMap:
    colour: np.ndarray
    """(size, size, 3) RGB in 0..1, as the photo had it."""
    weight: np.ndarray
    """(size, size), the area that each texel showed the camera: 1 face on, 0 if unseen."""

    @property
    def seen(self) -> np.ndarray:
        return self.weight > 0

    @cached_property
    def luminance(self) -> np.ndarray:
        return cv2.cvtColor(self.colour, cv2.COLOR_RGB2GRAY)

    def cut_out(self) -> np.ndarray:
        """RGBA bytes, clear off the face and wherever the skin was hardly seen."""
        shown = atlas(len(self.weight)).face & (self.weight > 0.05)
        return (255 * np.dstack([self.colour.clip(0, 1), shown]) * shown[..., None]).round().astype(np.uint8)

    def mirrored(self) -> "FaceMap":
        return FaceMap(self.colour[:, ::-1].copy(), self.weight[:, ::-1].copy())


def weighted_mean(textures: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Equation 8 for `textures` (views, ...) and `weights` that broadcast to them. Unseen gives 0."""
    return (weights * textures).sum(0) / np.maximum(weights.sum(0), 1e-9)


def deviations(textures: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Equation 9: each view less the mean where it saw the skin, and 0 where it did not."""
    return np.where(weights > 0, textures - weighted_mean(textures, weights), 0)


def mean_texture(views: Sequence[FaceMap]) -> FaceMap:
    """Average the views, each texel weighted by its projected area (eq. 8).

    A texel that no view saw gets weight 0.
    """
    weights = np.stack([view.weight for view in views])
    return FaceMap(
        weighted_mean(np.stack([view.colour for view in views]), weights[..., None]), weights.sum(0)
    )


def sharpest_texture(views: Sequence[FaceMap]) -> FaceMap:
    """Each texel almost wholly from the view that saw it best, since an average of views blurs."""
    weights = np.stack([view.weight for view in views])
    shares = (weights / (weights.max(0) + 1e-9))[..., None] ** 12
    return FaceMap(weighted_mean(np.stack([view.colour for view in views]), shares), weights.max(0))


def spread(values: np.ndarray, weight: np.ndarray) -> np.ndarray:
    """Carry a picture (h, w, ...) smoothly into where its `weight` (h, w) is less than 1."""
    weight = np.minimum(weight, 1, dtype=np.float32)
    if min(weight.shape) == 1:
        return values
    share = weight.reshape(weight.shape + (1,) * (values.ndim - 2))
    small = cv2.pyrDown(weight)
    coarse = cv2.pyrDown(values * share) / np.maximum(small, 1e-9).reshape(small.shape + share.shape[2:])
    behind = cv2.pyrUp(spread(coarse, 4 * small), dstsize=weight.shape[::-1])
    return share * values + (1 - share) * behind


def filled(face: FaceMap) -> np.ndarray:
    """The colour (size, size, 3) with unseen skin made up: from the other side, or else from nearby.

    The made-up texels are those outside `face.seen`, and a figure should mark them.
    """
    trust = np.minimum(4 * face.weight, 1)[..., None]
    other, other_trust = face.colour[:, ::-1], trust[:, ::-1]
    # The two sides are seldom lit alike, so the mirror image is shifted to match where both were seen.
    other = other + spread(face.colour - other, (trust * other_trust)[..., 0])
    borrowed = (1 - trust) * other_trust
    colour = (trust * face.colour + borrowed * other) / np.maximum(trust + borrowed, 1e-9)
    return spread(colour, (trust + borrowed)[..., 0]).clip(0, 1)
