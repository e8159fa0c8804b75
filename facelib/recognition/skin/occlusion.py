"""What is not skin must not count as skin: two strangers in the same mask or glasses would match by them."""

from functools import cache
from typing import NamedTuple

import cv2
import numpy as np

from facelib.lighting.average import mean_albedo
from facelib.model.atlas import atlas
from facelib.model.head import head
from facelib.synthesis.facemap import FaceMap

SIZE = 128
"""A texel is then about 2 mm."""
CLOTH_REDNESS = 0.3
"""Skin of every tone is redder than it is green. Cloth and hair have less than this share of its redness."""
LENS_DARKNESS, FRAME_DARKNESS = 0.7, 0.45
"""In logarithms: how much darker than the skin a dark lens is, and a frame than what lies beside it."""
FRAME_LENGTH = 12


class Zones(NamedTuple):
    bare: np.ndarray
    """The brow, the bridge of the nose and the cheekbones, of which some is nearly always uncovered."""
    glasses: np.ndarray
    dark_features: np.ndarray
    """Where every face has dark lines of its own."""


def _opened(mask: np.ndarray, size: int) -> np.ndarray:
    return cv2.morphologyEx(mask.view(np.uint8), cv2.MORPH_OPEN, np.ones((size, size)))


def _black_hat(picture: np.ndarray, size: int) -> np.ndarray:
    """How much darker than its surroundings each line thinner than `size` is."""
    return cv2.morphologyEx(picture, cv2.MORPH_BLACKHAT, np.ones((size, size)))


@cache
def _zones() -> Zones:
    between_eyes = head().mean[[head().landmarks[f"{side}_eye_inner"] for side in ("left", "right")]].mean(0)
    x, y, _ = atlas(SIZE).paint(head().mean - between_eyes).transpose(2, 0, 1)
    across = np.abs(x)
    bare = (across < 55) & (y > -22) & (y < 40) & ((y > 18) | (y < -10) | (across < 10))
    lines = _black_hat(np.log(mean_albedo(SIZE).luminance + 0.02), 9) > 0.15
    features = cv2.dilate(lines.view(np.uint8), np.ones((3, 3))).view(bool)
    return Zones(bare & atlas(SIZE).face, (across < 75) & (y > -38) & (y < 24), features)


def _frames(brightness: np.ndarray, seen: np.ndarray) -> np.ndarray:
    """Long dark lines round the eyes, where a face has none."""
    lines = (_black_hat(brightness, 5) > FRAME_DARKNESS) & _zones().glasses & ~_zones().dark_features & seen
    _, labels, boxes, _ = cv2.connectedComponentsWithStats(lines.view(np.uint8))
    return lines & (boxes[:, 2:4].max(1) >= FRAME_LENGTH)[labels]


def uncovered(face: FaceMap) -> FaceMap:
    """The face with no weight on masks, frames, dark lenses, and background that the fit took in."""
    colour, weight = (
        cv2.resize(each, (SIZE, SIZE), interpolation=cv2.INTER_AREA) for each in (face.colour, face.weight)
    )
    if np.count_nonzero(bare := _zones().bare & (weight > 0.2)) < 20:
        return face
    redness = cv2.blur(cv2.log((colour[..., 0] + 0.03) / (colour[..., 1] + 0.03)), (5, 5))
    brightness, seen = cv2.log(cv2.cvtColor(colour, cv2.COLOR_RGB2GRAY) + 0.05), weight > 0.1
    skin_redness, skin_brightness = (
        np.sort(each[bare])[3 * bare.sum() // 5] for each in (redness, brightness)
    )

    if abs(skin_redness) < 0.01:  # In a grey photo, none of this can be told from a shadow.
        return face

    cloth = redness < min(CLOTH_REDNESS * skin_redness, skin_redness - 0.1)
    dark = (brightness < skin_brightness - LENS_DARKNESS) & _zones().glasses
    lenses = dark & (dark | ~seen)[:, ::-1]  # A shadow from the side falls on one eye only.
    covered = _opened(cloth, 7) | _opened(lenses, 7) | _frames(brightness, seen)
    clear = cv2.GaussianBlur(1 - cv2.dilate(covered, np.ones((5, 5))).astype(np.float32), (0, 0), 0.7)
    return FaceMap(face.colour, face.weight * cv2.resize(clear**2, face.weight.shape))
