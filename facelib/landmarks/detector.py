"""Google's BlazeFace: where the faces in a picture may be."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import product

import numpy as np

from facelib.geometry.mesh import unit
from facelib.landmarks.networks import DETECTOR, google_network
from facelib.landmarks.window import Window, exposed

SIZE = 128
REACH = 7
"""The detector seldom misses a face that goes this many times into its window, and misses half at 11."""
FINEST_TILE = 200
"""In pixels. It shows faces down to about 25 pixels wide."""
PYRAMID_RATIO = 2.2
"""The most by which tiles shrink from one level to the next."""
ANCHORS = np.vstack(
    [
        np.repeat((np.indices((cells, cells))[::-1].reshape(2, -1).T + 0.5) / cells, boxes, axis=0)
        for cells, boxes in ((16, 2), (8, 6))
    ]
)


@dataclass(frozen=True)
class Detection:
    window: Window
    """From the brows to the chin, upright on the face."""
    log_odds: float
    turn: float
    """How far the nose points to the window's left, from -1 to 1 at about 35 degrees."""
    landmarks: np.ndarray = field(compare=False)
    """(4, 2), the pixels of the eyes, the nose's tip and the middle of the mouth."""

    @property
    def head(self) -> Window:
        """Where the surface network should look. The box of a turned face is off centre and seems to lean."""
        x, y = self.window.to_picture(np.array([0.5 - 0.07 * self.turn, 0.445]))
        return Window(x, y, 1.5 * self.window.side, self.window.roll + 12 * self.turn)


def detect(pixels: np.ndarray, window: Window, least_log_odds: float = -1) -> list[Detection]:
    """The faces in one window, the likeliest first."""
    boxes, log_odds = google_network(DETECTOR)(2 * exposed(window.cut(pixels, SIZE, finest=2)) - 1)
    kept = np.flatnonzero(log_odds[:, 0] > least_log_odds)
    boxes, log_odds, anchors = boxes[kept].reshape(-1, 8, 2) / SIZE, log_odds[kept, 0], ANCHORS[kept]
    centres, sides, eyes = boxes[:, 0] + anchors, boxes[:, 1].mean(1), boxes[:, 2:4].mean(1) + anchors
    upwards = eyes - (boxes[:, 5] + anchors)
    found, left = [], np.ones(len(kept), bool)
    while left.any():
        best = np.flatnonzero(left)[log_odds[left].argmax()]
        same = left & (np.linalg.norm(centres - centres[best], axis=1) <= 0.5 * abs(sides[best]))
        share = 1 / (1 + np.exp(-log_odds[same]))
        share /= share.sum()
        (x, y), up = window.to_picture(share @ centres[same]), share @ upwards[same]
        roll = window.roll + np.degrees(np.arctan2(-up[0], -up[1]))
        side, nose_from_ears = share @ sides[same], share @ (boxes[same, 4] - boxes[same, 6:].mean(1))
        turn = np.clip(nose_from_ears @ unit(np.array([up[1], -up[0]])) / (0.35 * side), -1, 1)
        landmarks = window.to_picture(np.tensordot(share, boxes[same, 2:6] + anchors[same, None], 1))
        found.append(Detection(Window(x, y, window.side * side, roll), log_odds[best], turn, landmarks))
        left &= ~same
    return found


def whole(height: int, width: int) -> Window:
    """The smallest window that holds a whole picture."""
    return Window((width - 1) / 2, (height - 1) / 2, max(height, width))


def pyramid(height: int, width: int) -> Iterator[list[Window]]:
    """Ever smaller tiles of a picture, so that a face of any size fills enough of one."""
    side = max(height, width)
    levels = max(int(np.ceil(np.log(side / FINEST_TILE) / np.log(PYRAMID_RATIO))), 0)
    for tile in np.geomspace(side, FINEST_TILE, levels + 1)[1:]:
        yield tiles(height, width, tile)


def tiles(height: int, width: int, side: float, *, step: float = 0.7) -> list[Window]:
    """Windows that cover a picture, each at most `step` of its side from the next."""
    counts = [max(int(np.ceil((length / side - 1) / step)) + 1, 1) for length in (width, height)]
    steps = [
        np.linspace(side / 2, length - side / 2, count) for length, count in zip((width, height), counts)
    ]
    return [Window(x, y, side) for x, y in product(*steps)]
