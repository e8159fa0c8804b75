"""The light round a sitter: a real place, softened, with a key lamp added. Maps are in mitsuba's layout."""

from pathlib import Path

import cv2
import numpy as np

from facelib.geometry.mesh import unit
from facelib.geometry.pose import Pose
from tools.samples.regions import ramp

HEIGHT, WIDTH = 48, 96
PLACE_COLOUR = 0.2
"""The share of a place's colour cast that is left after white balance."""


def _directions() -> tuple[np.ndarray, np.ndarray]:
    """Where each cell of a map lies (h, w, 3), and its solid angle (h, w)."""
    polar, azimuth = np.meshgrid(
        np.linspace(0, np.pi, HEIGHT), (np.arange(WIDTH) + 0.5) * 2 * np.pi / WIDTH, indexing="ij"
    )
    ring = np.sin(polar)
    directions = np.stack([ring * np.sin(azimuth), np.cos(polar), -ring * np.cos(azimuth)], axis=-1)
    return directions, 2 * np.pi**2 * ring / (HEIGHT * WIDTH)


def _metered(light: np.ndarray, facing: np.ndarray) -> np.ndarray:
    """The map scaled so that white paper facing that way would have a radiance of 1 in every channel."""
    directions, solid_angle = _directions()
    return light * np.pi / np.tensordot((directions @ facing).clip(0) * solid_angle, light, 2)


def _lamp(towards: np.ndarray, radius_degrees: float) -> np.ndarray:
    off_axis = np.degrees(np.arccos((_directions()[0] @ towards).clip(-1, 1)))
    return _metered(np.dstack([ramp(off_axis, 1.2 * radius_degrees, 0.8 * radius_degrees)] * 3), towards)


def read_places(folder: Path) -> list[np.ndarray]:
    """Each light probe, small and with its brightest lamps dimmed."""
    places = []
    for path in sorted(folder.glob("*.hdr")):
        probe = cv2.imread(str(path), cv2.IMREAD_UNCHANGED)[..., ::-1]
        probe = cv2.resize(probe, (WIDTH, HEIGHT), interpolation=cv2.INTER_AREA)
        grey = probe.mean(2, keepdims=True) + 1e-6
        softened = np.minimum(grey / np.median(grey), 30) ** 0.6
        places.append(softened * (probe / grey) ** PLACE_COLOUR)
    return places


def surroundings(places: list[np.ndarray], pose: Pose, lamp: float, rng: np.random.Generator) -> np.ndarray:
    """(h, w, 3) radiance. With `lamp` at 0 the light is even; otherwise it comes from that side."""
    place = np.roll(places[rng.integers(len(places))], rng.integers(WIDTH), axis=1)
    ambient = _metered(place, unit(np.array([0, 0.3, 1])))
    bearing = (lamp or 0.35 * pose.slant) + rng.uniform(-10, 10)
    key = _lamp(Pose(bearing, -rng.uniform(24, 34) * (0.6 if lamp else 1)).rotation[:, 2], 17)
    rim = _lamp(Pose(-np.sign(bearing) * 150, -55).rotation[:, 2], 25)
    fill_share, key_share, rim_share = (0.17, 1.15, 0.02) if lamp else (0.3, 0.8, 0.08)
    warmth = 1 + rng.normal(0, 0.02) * np.array([1, 0, -1])
    return ((fill_share * ambient + key_share * key + rim_share * rim) * warmth).astype(np.float32)
