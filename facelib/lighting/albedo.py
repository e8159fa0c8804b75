"""Dividing the shading out of a face map, where and as far as the shading can be believed."""

import cv2
import numpy as np

from facelib.model.atlas import SIZE
from facelib.synthesis.facemap import FaceMap

BLACK = 0.02
EDGE_MM = 20.0
"""Where shading changes by a factor of e within this distance, a small misfit already spoils the division."""
BRIGHTEST = 0.3
"""Skin is hardly ever brighter than its own mean by more than this, as a logarithm. Highlights are."""
OWN_MM = 1.5
"""Detail finer than this, such as a mole, never comes from the other side of the face."""
DOUBT = 0.01
SOFT_MM = 3.5


def _blurred(picture: np.ndarray, mm: float) -> np.ndarray:
    return cv2.GaussianBlur(picture, (0, 0), max(mm * len(picture) / SIZE, 0.5))


def divided(texture: FaceMap, shading: np.ndarray) -> FaceMap:
    """The paper's albedo: intensity over shading. It exceeds 1 where the shading is too dark."""
    return FaceMap(texture.colour / shading, texture.weight)


def softly_divided(texture: FaceMap, shading: np.ndarray) -> FaceMap:
    """A shadow's edge is never quite where the model puts it, and dividing by a sharp one draws a line."""
    return divided(texture, _blurred(shading, SOFT_MM))


def recovered(texture: FaceMap, shading: np.ndarray) -> FaceMap:
    """Albedo with each texel weighed against its mirror image, by how well each was lit and seen.

    Faces are nearly symmetric and a side light is not, so most of what the light model gets wrong cancels.
    Where neither side tells, the albedo fades to the face's mean colour, and its weight to 0.
    """
    grey = cv2.cvtColor(shading, cv2.COLOR_RGB2GRAY)
    slopes = sum(slope**2 for slope in np.gradient(np.log(grey) * (EDGE_MM * len(grey) / SIZE)))
    lit = np.minimum(grey, 0.85) ** 4 / (1 + _blurred(np.asarray(slopes), 2.5))
    trust = cv2.cvtColor(np.minimum(2 * texture.weight, 1) * lit, cv2.COLOR_GRAY2RGB)

    def mean(picture: np.ndarray) -> np.ndarray:
        return np.array(cv2.sumElems(trust * picture)[:3], np.float32) / (
            trust[..., 0].sum() + np.float32(1e-9)
        )

    black = BLACK * mean(texture.colour).max() + np.float32(1e-4)
    logarithm = np.log(texture.colour / shading + black)
    tone = mean(logarithm)
    change = logarithm - tone
    change = np.minimum(change, BRIGHTEST * np.tanh(np.maximum(change, 0) / BRIGHTEST))
    near, broad = _blurred(trust, OWN_MM), _blurred(trust * change, OWN_MM)
    both = near + cv2.flip(near, 1)
    fine = (change - broad / (near + 1e-5)) * trust / (trust + DOUBT)
    colour = np.exp(tone + (broad + cv2.flip(broad, 1)) / (both + DOUBT) + fine) - black
    return FaceMap(colour.clip(0, 1), texture.weight * both[..., 0] / (both[..., 0] + DOUBT))
