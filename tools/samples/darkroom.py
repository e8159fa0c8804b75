"""From the path tracer's output to a photo: less noise, a backdrop, and a camera's tone curve."""

from itertools import product

import numpy as np

from tools.samples.regions import ramp
from tools.samples.skin_model import GAMMA

REACH = 2
BLUR_PIXELS = np.array([1.6, 1.1, 1.0], np.float32)
"""For red, green and blue light. Red travels furthest under the skin, and this stands in for that."""
MOST_LIGHT_ON_HAIR = 1.6
BACKDROPS = [(0.42, 0.48, 0.55), (0.5, 0.53, 0.55), (0.36, 0.45, 0.47), (0.4, 0.46, 0.53), (0.55, 0.6, 0.66)]


def denoise(colour: np.ndarray, albedo: np.ndarray, normals: np.ndarray) -> np.ndarray:
    """Blurs the light but not the texture, between pixels that are alike in albedo and slope."""
    albedo = albedo + 0.03
    light = colour / albedo
    # Hairs face every way within a pixel, so their mean normal is short. A bright pixel among them is
    # noise, while on a smooth surface it is the glint in an eye, and must survive.
    smooth = ramp(np.linalg.norm(normals, axis=2, keepdims=True), 0.88, 0.97)
    light = np.minimum(light, MOST_LIGHT_ON_HAIR + 20 * smooth)
    brightness = np.log(albedo[..., 1]) / (0.8 - 0.4 * smooth[..., 0])
    guide = np.dstack([normals * (1.5 + 2 * smooth), brightness, smooth * light[..., 1:2].clip(1) / 0.5])
    height, width, _ = colour.shape
    margin = ((REACH, REACH), (REACH, REACH), (0, 0))
    wide_light, wide_guide = np.pad(light, margin, "edge"), np.pad(guide, margin, "edge")
    total, weights = np.zeros_like(light), np.zeros_like(light)
    for down, across in product(range(2 * REACH + 1), repeat=2):
        window = np.s_[down : down + height, across : across + width]
        unlike = wide_guide[window] - guide
        near = np.exp(-((down - REACH) ** 2 + (across - REACH) ** 2) / (2 * BLUR_PIXELS**2))
        weight = np.exp(-np.einsum("...i,...i", unlike, unlike))[..., None] * near
        total += weight * wide_light[window]
        weights += weight
    # Some grain is left in hair, where it passes for strands.
    return albedo * (total / weights + 0.2 * (1 - smooth) * (light - total / weights))


def backdrop(size: int, rng: np.random.Generator) -> np.ndarray:
    """A plain wall, brightest somewhere behind the head."""
    offsets = np.moveaxis(np.indices((size, size)), 0, -1) / size - rng.uniform(0.25, 0.75, 2)
    glow = np.exp(-(offsets**2).sum(-1, keepdims=True) / 0.45)
    return BACKDROPS[rng.integers(len(BACKDROPS))] * (0.55 + 0.5 * glow)


def develop(radiance: np.ndarray) -> np.ndarray:
    """RGB bytes, with a little contrast and a shoulder that keeps highlights from clipping."""
    exposed = 1.38 * radiance.clip(0) ** 1.13
    return (255 * (exposed / (1 + exposed**3) ** (1 / 3)) ** (1 / GAMMA)).round().astype(np.uint8)
