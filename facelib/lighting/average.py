"""The average face's albedo, from the `fit` people of the London Set. `tools/training/albedo.py` makes it."""

from functools import cache

import cv2
import numpy as np

from facelib.model.atlas import SIZE, atlas
from facelib.model.head import ASSETS
from facelib.synthesis.facemap import FaceMap


@cache
def mean_albedo(size: int = SIZE) -> FaceMap:
    colour = np.load(ASSETS / "albedo.npy").astype(np.float32) / 255
    return FaceMap(
        cv2.resize(colour, (size, size), interpolation=cv2.INTER_AREA), atlas(size).mask * np.float32(1)
    )
