"""What all pictures share: the frame round a face, shades for numbers, and the mark of made-up skin.

A finished picture is (h, w, 3) RGB bytes.
"""

from dataclasses import dataclass
from typing import Self

import cv2
import numpy as np

from facelib.figures.style import BACKDROP, INK, ORANGE, SKY, Colour
from facelib.geometry.pose import Pose
from facelib.landmarks.window import Window

FRAME_MM = 270
FRAME_CENTRE = np.array([0, 5, 35.0])


@dataclass(frozen=True, eq=False)
class Frame:
    """A square of a photo, brought to a size that suits the screen."""

    pixels: np.ndarray
    factor: float
    corner: tuple[float, float]

    @classmethod
    def of(
        cls, pixels: np.ndarray, pose: Pose | None = None, *, size: int = 512, mm: float = FRAME_MM
    ) -> Self:
        """The square round the head at `pose`, kept inside the photo. With no pose, the whole photo."""
        extent = np.array(pixels.shape[1::-1])
        side, centre = float(extent.max()), (extent - 1) / 2
        if pose:
            side = min(mm * pose.scale, float(extent.min()))
            centre = pose.project(FRAME_CENTRE)[:2].clip((side - 1) / 2, extent - (side + 1) / 2)
        x, y = map(float, centre)
        return cls(
            Window(x, y, side).cut(pixels, size), size / side, (x - (side - 1) / 2, y - (side - 1) / 2)
        )

    def from_photo(self, pose: Pose) -> Pose:
        return pose.resized(self.factor, self.corner)

    def to_photo(self, across: float, down: float) -> tuple[float, float]:
        """The photo's pixel at these shares of the frame's width and height."""
        side = len(self.pixels) / self.factor
        return self.corner[0] - 0.5 + across * side, self.corner[1] - 0.5 + down * side


def as_picture(values: np.ndarray) -> np.ndarray:
    """Grey (h, w) or colour (h, w, 3) in 0..1 as a picture."""
    picture = (255 * values.clip(0, 1) + 0.5).astype(np.uint8)
    return cv2.cvtColor(picture, cv2.COLOR_GRAY2RGB) if picture.ndim == 2 else picture


def heat(values: np.ndarray) -> np.ndarray:
    """Values (h, w) from 0, black, through red to 1, pale yellow."""
    return cv2.cvtColor(cv2.applyColorMap(as_picture(values), cv2.COLORMAP_INFERNO), cv2.COLOR_BGR2RGB)


def signed(values: np.ndarray) -> np.ndarray:
    """Values (h, w) from -1, blue, through black to 1, orange."""
    return over(np.where(values[..., None] > 0, ORANGE, SKY), np.abs(values).clip(0, 1), INK)


def face_only(picture: np.ndarray, face: np.ndarray) -> np.ndarray:
    """A picture in the atlas, cut down to the mask of the `face`."""
    left, top, width, height = cv2.boundingRect(face.astype(np.uint8))
    return over(picture, face)[top : top + height, left : left + width]


def dimmed(picture: np.ndarray, brightness: float = 0.4) -> np.ndarray:
    """A picture in dark grey, to draw on."""
    return as_picture(cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY) * np.float32(brightness / 255))


def over(top: np.ndarray | Colour, cover: np.ndarray, behind: np.ndarray | Colour = BACKDROP) -> np.ndarray:
    """One picture or colour laid on another, as far as `cover` (h, w) in 0..1 says."""
    share = cover.astype(np.float32)[..., None]
    return (share * np.asarray(top, np.float32) + (1 - share) * np.asarray(behind, np.float32) + 0.5).astype(
        np.uint8
    )


def hatched(picture: np.ndarray, where: np.ndarray) -> np.ndarray:
    """Blue stripes on the part of a picture that is filled in and was never seen."""
    rows, columns = np.indices(where.shape)
    stripes = (rows + columns) % max(len(where) // 40, 4) < max(len(where) // 128, 1)
    return over(SKY, where * (0.2 + 0.4 * stripes), picture)
