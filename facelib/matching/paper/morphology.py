"""Small operations on masks."""

import cv2
import numpy as np
from scipy import ndimage


def _disc(radius: float) -> np.ndarray:
    side = 2 * round(radius) + 1
    return cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (side, side))


def grown(mask: np.ndarray, radius: float) -> np.ndarray:
    return cv2.dilate(mask.view(np.uint8), _disc(radius)).view(bool)


def shrunk(mask: np.ndarray, radius: float) -> np.ndarray:
    return ~grown(~mask, radius)


def opened(mask: np.ndarray, radius: float) -> np.ndarray:
    """Without the specks and strands that a disc of this radius does not fit into."""
    return grown(shrunk(mask, radius), radius)


def filled(mask: np.ndarray, radius: float) -> np.ndarray:
    """Without holes, nor gaps that a disc of this radius does not fit into."""
    return ndimage.binary_fill_holes(shrunk(grown(mask, radius), radius))


def distance_to(mask: np.ndarray) -> np.ndarray:
    """How many pixels each pixel is from the nearest that is true. If none is, it is vast."""
    return cv2.distanceTransform((~mask).view(np.uint8), cv2.DIST_L2, 5)


def depth_in(mask: np.ndarray) -> np.ndarray:
    """How many pixels each pixel is from leaving the mask, or the picture."""
    return distance_to(~np.pad(mask, 1))[1:-1, 1:-1]
