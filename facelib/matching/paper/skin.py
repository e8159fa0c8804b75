"""Skin segmentation by thresholds and morphology (Lee and Ranganath, §3.2).

The paper's thresholds are fixed, which fails on dark skin, in tinted light and on grey photos. Ours are
set round the colour that this picture's skin seems to have, once the backdrop has been taken away.
"""

import cv2
import numpy as np
from scipy import ndimage

from facelib.matching.paper.morphology import depth_in, filled, grown, opened

BLACK_LEVEL = 16
"""Added to bytes before taking logarithms, so that noise in the shadows does not pass for colour."""
BACKDROP_TOLERANCE = np.array([0.13, 0.05, 0.06], np.float32)
"""How far a plain backdrop strays from a smooth surface, in each of the three `tones`."""
BACKDROP_SLOPE = 0.025
"""The most that a plain backdrop's brightness changes from one pixel to the next."""
SKIN_TOLERANCE = np.array([0.55, 0.14, 0.16], np.float32)
"""How far skin strays from its typical `tones`. Shading moves its brightness much more than its hue."""
SHADE_TOLERANCE = np.array([1.6, 0.2, 0.2], np.float32)
SHADE_REDNESS, SHADE_ROUGHNESS, GREY = 0.7, 0.035, 0.05
"""Skin in shade may be as dark as hair, if it keeps this share of its redness, is smooth and is not grey."""
SKIN_VOTES = np.array([2.5, 10.0, -60.0])
"""How brightness, redness and roughness raise the logarithm of a pixel's say in the colour of skin."""
RED_ENOUGH, TOO_RED = 0.3, 0.6
"""More redness than the first earns nothing, and more than the second is dye."""
BURNT_OUT = np.log(245 + BLACK_LEVEL)
"""What is brighter than this is a lamp, a window or the sky."""
FACE_DOWN, FACE_DOWN_SPREAD = 0.4, 0.22
"""Where a portrait has its face, as a share of the way down the figure."""
SMALLEST_FACE = 0.004
"""As a share of the picture."""


def tones(pixels: np.ndarray) -> np.ndarray:
    """(h, w, 3): brightness, redness and yellowness, as logarithms. Exposure or a tint only shifts them."""
    mixture = np.array([[0.4, 0.5, 0.1], [1, -1, 0], [0, 1, -1]], np.float32)
    return cv2.transform(cv2.log(pixels.astype(np.float32) + BLACK_LEVEL), mixture)


def _within(differences: np.ndarray, tolerance: np.ndarray) -> np.ndarray:
    return np.square(differences) @ tolerance**-2 < 1


def _slope(tone: np.ndarray) -> np.ndarray:
    return np.hypot(*np.gradient(tone[..., 0]))


def _roughness(tone: np.ndarray) -> np.ndarray:
    """How much the brightness differs from its neighbours'. Hair is rough, and a gradual shadow is not."""
    brightness = tone[..., 0]
    return cv2.blur(np.abs(brightness - cv2.blur(brightness, (5, 5))), (7, 7))


def margin_of(picture: np.ndarray) -> np.ndarray:
    """Where a portrait shows its backdrop: along the top, and down the sides as far as the shoulders."""
    height, width = picture.shape[:2]
    margin, side = np.zeros((height, width), bool), width // 10 + 1
    margin[: height // 13 + 1] = margin[: 3 * height // 4, :side] = margin[: 3 * height // 4, -side:] = True
    return margin


def find_backdrop(tone: np.ndarray) -> np.ndarray:
    """The smooth pixels that join the top and sides of the picture and carry on their colour."""
    height, width = tone.shape[:2]
    y, x = np.meshgrid(*(np.linspace(-1, 1, n, dtype=np.float32) for n in (height, width)), indexing="ij")
    surface = np.stack([np.ones_like(x), x, y, x * x, x * y, y * y], axis=-1)
    margin = margin_of(tone)
    seen, where = tone[margin], surface[margin]
    misfit = seen - np.median(seen, axis=0)
    for slack in (2, 1, 1):
        plain = _within(misfit, slack * BACKDROP_TOLERANCE)
        rows = where[plain]
        blend = np.linalg.solve(rows.T @ rows + np.eye(6, dtype=np.float32) / 100, rows.T @ seen[plain])
        misfit = seen - where @ blend
    smooth = _slope(tone) < BACKDROP_SLOPE
    alike = _within(tone - surface @ blend, BACKDROP_TOLERANCE)
    labels, _ = ndimage.label(opened(alike & smooth, 1))
    return grown(np.isin(labels, labels[margin]) & (labels > 0), 2) & alike


def typical_skin(tone: np.ndarray, figure: np.ndarray) -> np.ndarray:
    """The `tones` (3,) of the skin, by a vote among the pixels of the figure.

    A pixel has more say if it lies where a portrait's face would, and is lighter, redder and smoother
    than the rest, which is mostly hair. Only these comparisons count, so no skin is too dark.
    """
    rows = np.nonzero(figure)[0]
    down = (rows - rows.min()) / (np.ptp(rows) + 1)
    placed = depth_in(figure)[figure] * np.exp(-np.square((down - FACE_DOWN) / FACE_DOWN_SPREAD))
    brightness, redness, _ = tone[figure].T
    roughness = _roughness(tone)[figure]
    redness = np.where(redness < TOO_RED, np.minimum(redness, RED_ENOUGH), 0)
    votes = placed * np.exp(np.c_[brightness, redness, roughness] @ SKIN_VOTES)
    votes[brightness > BURNT_OUT] *= 1e-3
    return np.quantile(tone[figure], 0.5, axis=0, weights=votes, method="inverted_cdf")


def find_skin(tone: np.ndarray, figure: np.ndarray) -> np.ndarray:
    """The pixels of the figure that have about the colour of its skin."""
    typical = typical_skin(tone, figure)
    difference = tone - typical
    shaded = _within(difference, SHADE_TOLERANCE) & (difference[..., 0] < 0)
    shaded &= (tone[..., 1] > max(SHADE_REDNESS * typical[1], GREY)) & (_roughness(tone) < SHADE_ROUGHNESS)
    difference[difference[..., 0] > 0, 0] /= 2  # Skin shines, and what is lighter is seldom hair.
    return opened(figure & (_within(difference, SKIN_TOLERANCE) | opened(shaded, 2)), 1)


def skin_regions(skin: np.ndarray) -> list[np.ndarray]:
    """Each patch of skin that could be a face, largest first, with its eyes and mouth filled in."""
    labels, _ = ndimage.label(filled(skin, 2))
    areas = np.bincount(labels.ravel())[1:]
    patches = [labels == i + 1 for i in np.argsort(-areas) if areas[i] > SMALLEST_FACE * skin.size]
    return [filled(patch, np.sqrt(patch.sum()) / 12) for patch in patches]
