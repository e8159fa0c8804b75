"""What the paper's matcher sees in a photo (Lee and Ranganath, §3.2)."""

import cv2
import numpy as np

from facelib.figures.pictures import as_picture, dimmed, heat, over
from facelib.figures.style import EDGE_COLOUR, REGION_COLOURS, SKY
from facelib.landmarks.window import Window
from facelib.matching.paper import Features

_COLOURS = REGION_COLOURS | {"dark": SKY}


def _close_up(features: Features, picture: np.ndarray) -> np.ndarray:
    left, top, width, height = cv2.boundingRect(features.skin.astype(np.uint8))
    return Window(left + width / 2, top + height / 2, 1.08 * max(width, height)).cut(picture, 448)


def skin(features: Features) -> np.ndarray:
    return _close_up(features, over(features.picture, features.skin, dimmed(features.picture, 0.25)))


def regions(features: Features) -> np.ndarray:
    picture = dimmed(features.picture)
    for name, colour in _COLOURS.items():
        picture = over(colour, getattr(features, name), picture)
    return _close_up(features, picture)


def edges(features: Features) -> np.ndarray:
    return _close_up(features, over(EDGE_COLOUR, features.edges, dimmed(features.picture)))


def edge_field(features: Features, level: int) -> np.ndarray:
    return _close_up(features, heat(features.edge_field(level)))


def colour_field(features: Features, level: int) -> np.ndarray:
    """The three fields, each in the colour that `regions` gives it."""
    colours = np.array([_COLOURS[name] for name in ("lip", "bright", "dark")]) / 255
    return _close_up(features, as_picture((features.colour_field(level)[..., None] * colours).max(2)))
