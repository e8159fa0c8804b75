"""The skin's fine detail: brow hairs, creases, pores and moles. Light changes it less than anything else."""

import cv2
import numpy as np

from facelib.synthesis.facemap import FaceMap

FINE, COARSE = 0.5, 1.3
"""Detail is the difference of two blurs, in texels."""
FLAT = 0.008
"""Contrast below this is noise, and is not stretched."""


def log_luminance(face: FaceMap) -> np.ndarray:
    """Light multiplies, so in a logarithm it only adds. Black is raised in step with the exposure."""
    level = np.vdot(face.luminance, face.weight) / (face.weight.sum() + 1e-9)
    return cv2.log(face.luminance + np.float32(0.03 * level + 0.004))


def band(face: FaceMap) -> np.ndarray:
    """The detail before its contrast is evened out."""
    logarithm = log_luminance(face)
    return cv2.GaussianBlur(logarithm, (3, 3), FINE) - cv2.GaussianBlur(logarithm, (7, 7), COARSE)


def evened(values: np.ndarray, weight: np.ndarray) -> np.ndarray:
    """With a local spread of 1, so that a faint mole counts like a dark brow. Unseen skin is 0."""
    known = np.minimum(4 * weight, 1)
    values = values * known
    small = [
        cv2.resize(each, None, fx=0.25, fy=0.25, interpolation=cv2.INTER_AREA)
        for each in (values**2, known**2)
    ]
    energy, seen = (cv2.GaussianBlur(each, (0, 0), 1.4) for each in small)
    return values * cv2.resize((energy / (seen + 1e-3) + FLAT**2) ** -0.5, weight.shape[::-1])


def detail(face: FaceMap) -> np.ndarray:
    """(size, size): what is left of a face without its shading, exposure or contrast."""
    return evened(band(face), face.weight)
