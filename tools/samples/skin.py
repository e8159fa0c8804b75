"""One person's skin texture: a draw from the skin model, with detail painted on by rule."""

from functools import cache

import numpy as np
from scipy.spatial import KDTree

from facelib.model.atlas import atlas
from facelib.model.head import head
from tools.samples import regions
from tools.samples.people import HAIR, Person
from tools.samples.regions import distance_to, folded, noise, patch, ramp
from tools.samples.skin_model import SIZE, SkinModel

MELANIN = np.array([0.62, 1.0, 1.35])
BLOOD = np.array([0.15, 1.0, 0.85])
SHADOW = np.array([0.75, 1.0, 1.08])
"""How much red, green and blue each of these takes away, as optical densities."""

CREASES = [
    # A line (x, y) on the left of the face, half its width in mm, and its density at 25 and at 70.
    ([(19, -12), (25, -21), (30, -32), (33, -44)], 1.9, 0.05, 0.4),
    ([(27, -46), (30, -54), (31, -63)], 1.5, 0, 0.22),
    ([(18, 19), (25, 13), (34, 10.5), (44, 13)], 1.5, 0.03, 0.3),
    ([(21, 19.5), (31, 17), (42, 19)], 0.7, 0.1, 0.3),
    ([(18, 29), (24, 33.5), (32, 35), (41, 33), (47, 28)], 0.9, 0.35, 0.5),
    ([(47, 27), (53, 28), (58, 31)], 0.7, 0, 0.3),
    ([(47, 25), (54, 24), (60, 22)], 0.7, 0, 0.3),
    ([(46, 22), (52, 19), (57, 14)], 0.7, 0, 0.25),
    ([(4, 36), (5, 44), (4.5, 52)], 0.9, 0, 0.25),
    ([(0, -60), (8, -60.5), (15, -63)], 1.6, 0.04, 0.16),
]


@cache
def _places() -> np.ndarray:
    """(size, size, 3), where each texel lies on the mean head."""
    return atlas(SIZE).paint(head().mean)


def _spots(person: Person, count: int, radius_mm: float, where: np.ndarray) -> np.ndarray:
    """Round spots of mixed size and strength, scattered by the chances in `where`."""
    rng, places = person.random(f"spots {radius_mm}"), _places().reshape(-1, 3)
    centres = places[rng.choice(len(places), count, p=where.ravel() / where.sum())]
    distance, nearest = KDTree(centres).query(_places(), distance_upper_bound=4 * radius_mm)
    radii, strengths = rng.uniform([0.5 * radius_mm, 0.3], [1.3 * radius_mm, 1], (count + 1, 2)).T
    return strengths[nearest] * np.exp(-((distance / radii[nearest]) ** 2))


def _pigment(person: Person) -> np.ndarray:
    rng, places = person.random("pigment"), _places()
    mottle = 0.022 * noise(places, 9, rng) + 0.022 * noise(places, 2.5, rng) + 0.05 * noise(places, 0.8, rng)
    sunlit = patch(places, (18, 2), (32, 18)) + 0.25 * patch(places, (0, 65), (45, 25)) + 0.02
    face = atlas(SIZE).face * (1.0 - (atlas(SIZE).paint(head().parts["lips"]) > 0))
    freckles = (0.07 + 0.45 * person.freckles) * _spots(person, 900, 0.9, sunlit)
    moles = 0.9 * _spots(person, int(rng.integers(3, 8)), 1.1, face)
    age_spots = 0.25 * person.ageing * _spots(person, 60, 2.2, face)
    round_eyes = (0.08 + 0.2 * person.tone) * patch(places, (30, 27), (18, 11))
    return (1 + 0.6 * person.ageing) * mottle + freckles + moles + age_spots + round_eyes


def _flush(person: Person) -> np.ndarray:
    rng, places = person.random("flush"), _places()
    ears, lips = (atlas(SIZE).paint(head().parts[name]) for name in ("ears", "lips"))
    cheeks = rng.uniform(0.04, 0.16) * patch(places, (42, -8), (20, 17)) * (1 + 0.4 * noise(places, 3, rng))
    lip_colour = (0.08 if person.male else 0.25) + 0.06 * noise(places, (0.9, 6, 6), rng)
    return (1 - 0.5 * person.tone) * (cheeks + 0.12 * ears + 0.02 * noise(places, 6, rng)) + lip_colour * lips


def _lines(person: Person) -> np.ndarray:
    """Creases, the rims of the eyelids and the line between the lips."""
    rng, places = person.random("lines"), _places()
    x, y, z = folded(places)
    front = np.stack([x, y + 0.4 * noise(places, 8, rng)], axis=-1)
    density = np.zeros_like(x)
    for line, width, young, old in CREASES:
        path = np.array(line, float)
        fading = ramp(np.linalg.norm(front - path[-1], axis=-1), -2, 9)
        across = distance_to(front, path, 4 * width) / width
        density += (young + (old - young) * person.ageing) * fading * np.exp(-(across**2))
    furrows = np.cos((y - 2 * np.cos(x / 9 - 3) + 1.2 * noise(places, 18, rng)) * 2 * np.pi / 9.5).clip(0)
    density += 0.26 * person.ageing * furrows**5 * patch(places, (0, 68), (42, 15))
    nostrils = patch(places, (9, -18.5), (5, 3.5)) * ramp(
        atlas(SIZE).paint(head().mesh().normals[:, 1]), 0, -0.5
    )
    density = (density + 1.4 * nostrils) * (z > 35)

    for side in ("left_eye", "right_eye"):
        upper, lower = (distance_to(places, head().mean[lid], 6) for lid in regions.lids(side))
        density += (1.5 if person.male else 2.2) * ramp(upper, 2.1, 0.6) + 0.35 * ramp(lower, 2.4, 0.8)
    return density + 1.5 * ramp(atlas(SIZE).paint(head().parts["mouth"]), 0, 0.7)


def _under_hair(albedo: np.ndarray, person: Person) -> np.ndarray:
    """Tints the skin where hair grows, which stands in for the finest hairs."""
    places = _places()
    grain = 1 + 0.25 * noise(places, 0.8, person.random("follicles"))
    root = 0.25 * (person.mean_hair_colour + HAIR[person.hair])
    cover = (0.6 if person.hairstyle == "balding" else 0.92) * regions.scalp(places, person) ** 3
    cover += 0.3 * grain * regions.brows(places, person)
    cover += person.male * min(0.1 + 0.05 * person.beard_mm, 0.45) * grain * regions.beard(places)
    return albedo + cover.clip(0, 1)[..., None] * (np.minimum(root, albedo) - albedo)


def skin_texture(person: Person, model: SkinModel) -> np.ndarray:
    """(size, size, 3) linear albedo in the head's atlas. The eyes and the shirt have their own."""
    layers = np.stack([_pigment(person), _flush(person), _lines(person)], axis=-1)
    layers *= ramp(
        _places()[..., 1:2] + 0.3 * _places()[..., 2:], -112, -85
    )  # The lowest texels are stretched.
    albedo = model.albedo(person) * np.exp(-layers @ [MELANIN, BLOOD, SHADOW])
    return _under_hair(albedo, person).clip(0, 0.85).astype(np.float32)


def skin_roughness(person: Person) -> np.ndarray:
    """(size, size): the nose, forehead and lips shine a little, and the skin under hair does not."""
    places = _places()
    oily = patch(places, (0, -2), (14, 22)) + 0.6 * patch(places, (0, 65), (35, 22))
    oily += patch(places, (0, -49), (18, 5)) + 0.5 * patch(places, (38, 2), (16, 12))
    pores = 0.035 * noise(places, 1, person.random("pores"))
    return (0.5 - 0.13 * oily + pores + 0.35 * regions.scalp(places, person) ** 3).astype(np.float32)
