"""Where things lie on the mean head. Each function takes its points (..., 3) and gives shares in 0..1."""

import numpy as np
from scipy.ndimage import map_coordinates
from scipy.spatial import KDTree

from facelib.model.head import head
from tools.samples.people import Person

HAIRLINE_BEARINGS = [0, 22, 40, 50, 58, 68, 73, 81, 86, 104, 118, 138, 180]
"""Degrees round the head from the nose."""
HAIRLINE_MM = {
    "man": [96, 97, 101, 82, 58, 42, 8, 6, 40, 40, 8, -30, -42],
    "woman": [94, 93, 84, 72, 56, 40, 22, 18, 40, 40, 8, -30, -42],
}
"""The height of the hairline at each of those bearings."""


def ramp(values: np.ndarray, start: float | np.ndarray, end: float | np.ndarray) -> np.ndarray:
    """A smooth step from 0 at `start` to 1 at `end`. They may come in either order."""
    share = np.clip((values - start) / (end - start), 0, 1)
    return share**2 * (3 - 2 * share)


def folded(points: np.ndarray) -> np.ndarray:
    """x, y and z along the first axis, with the right half of the head mirrored onto the left."""
    return np.stack([np.abs(points[..., 0]), points[..., 1], points[..., 2]])


def patch(points: np.ndarray, centre: tuple[float, float], radii: tuple[float, float]) -> np.ndarray:
    """A soft spot on both sides of the face, as seen from the front."""
    x, y, z = folded(points)
    return np.exp(-(((x - centre[0]) / radii[0]) ** 2) - ((y - centre[1]) / radii[1]) ** 2) * (z > 20)


def noise(points: np.ndarray, grain_mm: float | tuple[float, ...], rng: np.random.Generator) -> np.ndarray:
    """Solid noise with a standard deviation of about 1."""
    cells = np.moveaxis(points / grain_mm, -1, 0) + 1000
    return map_coordinates(rng.normal(0, 1.8, (47, 47, 47)), cells % 46, order=1)


def distance_to(points: np.ndarray, line: np.ndarray, reach_mm: float = 15) -> np.ndarray:
    """Millimetres from each point to a polyline (n, d), up to `reach_mm`."""
    dense = np.linspace(line[:-1], line[1:], 24).reshape(-1, line.shape[1])
    return np.minimum(KDTree(dense).query(points, distance_upper_bound=reach_mm)[0], reach_mm)


def lids(side: str) -> tuple[np.ndarray, np.ndarray]:
    """The vertices along the upper and the lower rim of "left_eye", "right_eye" or "mouth"."""
    rim = head().rims[side]
    corner = head().mean[rim, 0].argmax()
    return rim[: corner + 1], np.r_[rim[corner:], rim[0]]


def scalp(points: np.ndarray, person: Person) -> np.ndarray:
    x, y, z = folded(points)
    bearing = np.degrees(np.arctan2(x, z))
    hairline = np.interp(bearing, HAIRLINE_BEARINGS, HAIRLINE_MM["man" if person.male else "woman"])
    hairline += person.male * 12 * person.ageing * ramp(bearing, 60, 40)
    share = ramp(y + 1.2 * noise(points, 7, person.random("hairline")), hairline - 9, hairline + 10)
    share *= 1 - ramp(x, 70, 74) * ramp(y, 42, 37) * ramp(z, 12, 8)  # The ears.
    if person.hairstyle == "balding":
        share *= ramp(y + 0.3 * z, 112, 55)
    return share


def brows(points: np.ndarray, person: Person) -> np.ndarray:
    rng = person.random("brows")
    x, y, z = folded(points)
    arch = rng.uniform(1.5, 4) if person.male else rng.uniform(3.5, 6)
    level = rng.uniform(39, 41) if person.male else rng.uniform(40.5, 42.5)
    half_height = rng.uniform(3.8, 5) if person.male else rng.uniform(2.8, 3.7)
    along = [9, 18, 30, 41, 49, 58]
    middle = level + np.interp(x, along, [-1.2, 0.25 * arch, 0.8 * arch, arch, 0.6 * arch - 1, -3.5])
    height = half_height * np.interp(x, along, [0.9, 1.05, 1, 0.85, 0.6, 0.3])
    return ramp(np.abs(y - middle) / height, 1.3, 0.4) * ramp(x, 7, 17) * ramp(x, 60, 47) * (z > 40)


def beard(points: np.ndarray) -> np.ndarray:
    x, y, z = folded(points)
    top = np.interp(x, [0, 12, 24, 33, 45, 60, 68], [-26, -24, -28, -35, -31, -13, 10])
    lips = ramp(np.hypot(x / 27, (y + 44) / np.where(y > -44, 9.5, 12.5)), 0.9, 1.15)
    thin_under_lip = 1 - 0.75 * patch(points, (17, -58), (9, 7))
    jaw = ramp(y + 0.55 * z, -80, -60) * ramp(z, 6, 18)
    return ramp(y, top + 2 + x / 12, top - 3 - x / 8) * lips * thin_under_lip * jaw
