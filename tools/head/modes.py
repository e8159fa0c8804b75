"""The mean head, and the ways in which heads differ: identity and expression."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import product

import numpy as np
from scipy.spatial.distance import cdist

from tools.head.makehuman import base_mesh, face_unit, target, target_names
from tools.head.surface import Surface

IDENTITY_MODES = 80
ANCESTRIES, SEXES = ("african", "asian", "caucasian"), ("female", "male")

CORRECTIONS = {
    "mouth/mouth-scale-horiz-incr": 0.6,
    "eyes/l-eye-scale-incr": 0.3,
    "eyes/r-eye-scale-incr": 0.3,
    "ears/l-ear-scale-incr": 0.3,
    "ears/r-ear-scale-incr": 0.3,
    "eyes/l-eye-height2-incr": 0.25,
    "eyes/r-eye-height2-incr": 0.25,
    "nose/nose-scale-depth-incr": 0.25,
}
"""The artist's average has a small mouth, eyes, ears and nose. These bring it towards adult measures."""

SPREAD = {"head": 0.08, "forehead": 0.1, "eyebrows": 0.16, "eyes": 0.13, "nose": 0.13, "cheek": 0.15}
SPREAD |= {"mouth": 0.13, "chin": 0.15, "ears": 0.18, "neck": 0.15, "asym": 0.06}
"""The standard deviation given to each target in a folder, where 1 is the artist's extreme."""

EXPRESSIONS = {
    "smile": ("mouthSmileLeft", "mouthSmileRight"),
    "open mouth": ("jawOpen",),
    "raise upper lip": ("mouthUpperUpLeft", "mouthUpperUpRight"),
    "drop lower lip": ("mouthLowerDownLeft", "mouthLowerDownRight"),
    "pucker": ("mouthPucker",),
    "frown": ("mouthFrownLeft", "mouthFrownRight"),
    "raise cheeks": ("cheekSquintLeft", "cheekSquintRight", "eyeSquintLeft", "eyeSquintRight"),
    "close eyes": ("eyeBlinkLeft", "eyeBlinkRight"),
    "raise brows": ("browInnerUp", "browOuterUpLeft", "browOuterUpRight"),
    "lower brows": ("browDownLeft", "browDownRight"),
}


def _macro(ancestries: tuple = ANCESTRIES, sexes: tuple = SEXES, age: str = "young") -> np.ndarray:
    return np.mean([target(f"macrodetails/{a}-{s}-{age}") for a, s in product(ancestries, sexes)], axis=0)


def mean_body() -> np.ndarray:
    corrections = sum(amount * target(name) for name, amount in CORRECTIONS.items())
    return base_mesh()[0] + 0.85 * _macro() + 0.15 * _macro(age="old") + corrections


def traits() -> dict[str, np.ndarray]:
    """The broad differences between people, as offsets of the body's vertices."""

    def build(weight: str) -> np.ndarray:
        names = (f"macrodetails/universal-{sex}-young-averagemuscle-{weight}weight" for sex in SEXES)
        return np.mean([target(name) for name in names], axis=0)

    return {ancestry: _macro((ancestry,)) - _macro() for ancestry in ANCESTRIES} | {
        "male": _macro(sexes=("male",)) - _macro(),
        "old": _macro(age="old") - _macro(),
        "heavy": (build("max") - build("min")) / 2,
    }


def _morphs() -> Iterator[np.ndarray]:
    """Every facial target at its spread, with left and right moving together."""
    for folder, spread in SPREAD.items():
        pairs = defaultdict(list)
        for name in target_names(folder):
            if not re.search("(head|neck)-(trans|angle)|breast|trunk|neck-height|pointed", name):
                moves_whole_part = re.search("(nose|mouth|eye)-trans", name)
                pairs[re.sub("/[lr]-", "/", name)].append(target(name) * (0.6 if moves_whole_part else 1))
        yield from (spread * np.sum(sides, axis=0) for sides in pairs.values())


def _smooth_fields(vertices: np.ndarray) -> Iterator[np.ndarray]:
    """Gentle symmetric bumps of about a millimetre, for what the artist did not think of."""
    half = vertices[vertices[:, 0] > -0.01]
    for width, amplitude in ((45, 0.6), (20, 0.3)):
        centres = half[np.unique(np.round(half / width), axis=0, return_index=True)[1]]
        mirrored = (centres, centres * [-1, 1, 1])
        left, right = (np.exp(-cdist(side, vertices, "sqeuclidean") / width**2) for side in mirrored)
        for axis, sign in enumerate((-1, 1, 1)):
            yield from (np.outer(bump, amplitude * np.eye(3)[axis]) for bump in left + sign * right)


def identity_modes(surface: Surface, face: np.ndarray) -> tuple[np.ndarray, dict[str, np.ndarray]]:
    """Principal modes (v, 3, k), each one standard deviation, and each trait's coefficients in them."""
    vertices = surface.vertices
    named = {name: surface.blend @ offsets for name, offsets in traits().items()}
    fields = [(0.7 if name == "male" else 0.45) * field for name, field in named.items()]
    fields += [*(surface.blend @ morph for morph in _morphs()), *_smooth_fields(vertices)]

    # Turning, shifting or enlarging the face is the pose's job, so it is taken out of every field.
    motions = [np.cross(axis, vertices) for axis in np.eye(3)] + [0 * vertices + axis for axis in np.eye(3)]
    similarity = np.reshape([*motions, vertices], (7, -1))
    importance = np.repeat(0.25 + 0.75 * face, 3)

    def shape_only(offsets: list[np.ndarray]) -> np.ndarray:
        rows, on_face = np.reshape(offsets, (len(offsets), -1)), face.repeat(3)
        return rows - (rows * on_face) @ np.linalg.pinv(similarity * on_face) @ similarity

    rows = shape_only(fields)
    modes = np.linalg.svd(rows * importance, full_matrices=False)[0][:, :IDENTITY_MODES].T @ rows
    coefficients = (shape_only(list(named.values())) * importance) @ np.linalg.pinv(modes * importance)
    return modes.T.reshape(-1, 3, IDENTITY_MODES), dict(zip(named, coefficients))


def expression_modes(surface: Surface) -> np.ndarray:
    """(v, 3, k), where a coefficient of 1 is the full expression."""
    return np.stack([surface.blend @ sum(map(face_unit, units)) for units in EXPRESSIONS.values()], axis=-1)
