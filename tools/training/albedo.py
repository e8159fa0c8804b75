"""Averages the sitters' skin into the albedo prior: `python -m tools.training.albedo INGREDIENTS`."""

import argparse
from pathlib import Path

import cv2
import numpy as np

from facelib.model.atlas import SIZE
from facelib.model.head import ASSETS


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ingredients", type=Path)
    neutral = np.log(np.load(parser.parse_args().ingredients)["skins"][:, 0] + 4.0).mean(0)
    symmetric = np.exp((neutral + neutral[:, ::-1]) / 2) - 4
    albedo = cv2.resize(symmetric, (SIZE, SIZE), interpolation=cv2.INTER_AREA)
    np.save(ASSETS / "albedo.npy", albedo.round().astype(np.uint8))


if __name__ == "__main__":
    main()
