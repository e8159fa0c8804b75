"""Textures painted by rule."""

import cv2
import numpy as np

from facelib.model.atlas import atlas
from facelib.model.head import head, stored_group


def painted_face(size: int = 512) -> np.ndarray:
    """A doll's face in the atlas: skin, lips, brows, and eyes with irises."""
    texture = np.full((size, size, 3), (0.8, 0.6, 0.5), np.float32)
    curves = {name: (uv * size).astype(np.int32) for name, uv in stored_group("edge").items()}
    cv2.fillPoly(texture, [curves["lips"]], (0.7, 0.4, 0.38))
    cv2.polylines(texture, [curves["mouth"]], False, (0.25, 0.1, 0.1), 3)
    places = atlas(size).paint(head().mean)
    for side in ("left", "right"):
        brow = np.vstack([curves[f"{side}_upper_brow"], curves[f"{side}_lower_brow"][::-1]])
        cv2.fillPoly(texture, [brow], (0.35, 0.25, 0.2))
        eye = cv2.fillPoly(np.zeros((size, size), np.uint8), [curves[f"{side}_eye"]], 1) > 0
        from_pupil = np.linalg.norm(places - places[eye].mean(0) - [0, 0.7, 0], axis=2)
        texture[eye] = np.where(from_pupil[eye, None] < 6, (0.2, 0.14, 0.1), 0.8)
        cv2.polylines(texture, [curves[f"{side}_eye"]], True, (0.25, 0.15, 0.12), 2)
    return cv2.GaussianBlur(texture, (0, 0), 0.8)
