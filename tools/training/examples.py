"""An endless supply of labelled pictures, made from the ingredients that `prepare` saved."""

from functools import cache
from pathlib import Path

import cv2
import numpy as np

from facelib.geometry.pose import Pose
from tools.training.camera import backdrop, photograph
from tools.training.draping import drape
from tools.training.figure import Figure
from tools.training.people import random_person

FIGURES, SHOTS = 8, 6
REAL_SHARE = 0.3


@cache
def ingredients(file: Path) -> dict[str, np.ndarray]:
    cv2.setNumThreads(1)
    with np.load(file) as arrays:
        return dict(arrays)


def random_figure(stock: dict[str, np.ndarray], rng: np.random.Generator) -> Figure:
    if "poses" not in stock or rng.random() > REAL_SHARE:
        return random_person(stock["skins"], stock["shapes"], rng)
    chosen = rng.integers(len(stock["poses"]))
    photo = cv2.imdecode(stock[f"photo/{chosen}"], cv2.IMREAD_UNCHANGED)
    return drape(photo, stock["heads"][chosen].astype(np.float32), Pose.from_vector(stock["poses"][chosen]))


def examples(file: Path, seed: int) -> list[np.ndarray]:
    """FIGURES × SHOTS pictures, labels and directions to the camera. A few show no one."""
    stock, rng, shots = ingredients(file), np.random.default_rng(seed), []
    for _ in range(FIGURES):
        figure = random_figure(stock, rng)
        for _ in range(SHOTS):
            behind = backdrop(stock["surroundings"], rng)
            picture, labels, pose = photograph(figure, behind, rng)
            if rng.random() < 0.03:
                picture, labels = (
                    cv2.resize(behind, picture.shape[:2]).clip(0, 255).astype(np.uint8),
                    0 * labels,
                )
            shots.append((picture, labels, pose.towards_camera.astype(np.float32)))
    return [np.stack(column) for column in zip(*shots)]
