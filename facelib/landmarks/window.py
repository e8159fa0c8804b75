"""A square of a picture, cut out upright for a network."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

LIFTED = 0.33
"""The darkest quarter of a face is lifted to this brightness."""
LONGEST_STRIDE = 1.7
"""Interpolated samples up to this many pixels apart still draw on every pixel."""


@dataclass(frozen=True)
class Window:
    """A square centred on the pixel (`x`, `y`), turned anticlockwise by `roll` degrees."""

    x: float
    y: float
    side: float
    roll: float = 0.0

    def to_picture(self, points: np.ndarray) -> np.ndarray:
        """Points (..., 2) that run 0..1 across the window, as pixels of the picture."""
        cos, sin = np.cos(np.radians(self.roll)), np.sin(np.radians(self.roll))
        return (points - 0.5) @ (self.side * np.array([[cos, -sin], [sin, cos]])) + (self.x, self.y)

    def cut(self, pixels: np.ndarray, size: int, *, finest: int = 4) -> np.ndarray:
        """The window's content at (size, size). What lies outside the picture is black.

        Warping only interpolates, so a large window is cut out up to `finest` times larger and averaged down.
        """
        over = min(max(math.ceil(self.side / size / LONGEST_STRIDE), 1), finest)
        origin, right, down = self.to_picture((np.array([[0, 0], [1, 0], [0, 1]]) + 0.5) / (size * over))
        matrix = np.stack([right - origin, down - origin, origin], axis=1)
        cut = cv2.warpAffine(
            pixels, matrix, (size * over,) * 2, flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        )
        return cv2.resize(cut, (size, size), interpolation=cv2.INTER_AREA)


def exposed(cut: np.ndarray) -> np.ndarray:
    """Picture bytes as floats in 0..1, brightened if dim, and with deep shadows in the middle lifted."""
    brightest = max(float(np.partition(cut[::4, ::4].ravel(), -8)[-8]), 16)
    margin = len(cut) // 3
    middle = cut[margin:-margin:2, margin:-margin:2].max(2).ravel()
    dark = np.partition(middle, len(middle) // 4)[len(middle) // 4] / brightest
    gamma = np.clip(np.log(LIFTED) / np.log(np.clip(dark, 1e-3, LIFTED)), 0.42, 1)
    return cv2.LUT(cut, (np.minimum(np.arange(256) / brightest, 1) ** gamma).astype(np.float32))
