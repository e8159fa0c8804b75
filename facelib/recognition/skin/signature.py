"""What the method keeps of one view of a face. Light, exposure and white balance have been taken out."""

from dataclasses import dataclass
from functools import cache, cached_property
from typing import Self

import cv2
import numpy as np

from facelib.matching.patches import mirrored, patch_means, to_cells
from facelib.model.atlas import atlas
from facelib.synthesis.detail import band, evened
from facelib.synthesis.facemap import FaceMap

SIGNATURE_VERSION = 1
"""Galleries keep signatures. Raise this with any change to how one is made, and they are made again."""
TONE_SIZE = 64
TONES = ("redness", "yellowness", "roughness")
MIRROR_TRUST = 0.4
"""Skin that a turned view hides is taken from the other cheek, and counts this much."""
GREY = 0.008
"""A face whose colours vary less than this has none to compare."""


@cache
def tone_region() -> np.ndarray:
    """(TONE_SIZE, TONE_SIZE), the face with a finger's breadth round it."""
    return cv2.dilate(atlas(TONE_SIZE).face.view(np.uint8), np.ones((3, 3))).astype(bool)


@cache
def _opposites() -> np.ndarray:
    """For each texel of `tone_region`, the number of its mirror image."""
    numbers = np.zeros(tone_region().shape, int)
    numbers[tone_region()] = np.arange(tone_region().sum())
    return numbers[:, ::-1][tone_region()]


@dataclass(frozen=True, eq=False)
class Reading:
    """A face map, read for comparison."""

    band: np.ndarray
    """(size, size), the fine detail."""
    weight: np.ndarray
    tones: np.ndarray
    """(n, 3), the `TONES` over `tone_region`. Each is a logarithm, so a camera's tint only adds to it."""
    tone_weight: np.ndarray
    """(n, 3). A grey photo has none for its colours."""

    @classmethod
    def of(cls, face: FaceMap) -> Self:
        def coarse(picture: np.ndarray) -> np.ndarray:
            small = cv2.resize(picture, (TONE_SIZE, TONE_SIZE), interpolation=cv2.INTER_AREA)
            return small[tone_region()]

        fine, seen = band(face), coarse(face.weight)
        red, green, blue = np.log(coarse(face.colour) + 0.02).T
        roughness = np.log(coarse(np.abs(fine)) + 0.002)
        tones = np.stack([red - green, green - blue, roughness], axis=1)
        coloured = np.sqrt(np.cov(red - green, aweights=seen + 1e-9)) > GREY
        return cls(fine, face.weight, tones, np.outer(seen, [coloured, coloured, 1]).astype(np.float32))

    @cached_property
    def detail(self) -> np.ndarray:
        return evened(self.band, self.weight)

    def completed(self) -> Self:
        """With hidden skin borrowed from the mirror image."""
        mirror = _opposites()

        def blended(own: np.ndarray, weight: np.ndarray, other: np.ndarray, its: np.ndarray) -> tuple:
            borrowed = MIRROR_TRUST * its
            return np.where(weight >= borrowed / 2, own, other), np.maximum(weight, borrowed)

        return type(self)(
            *blended(self.band, self.weight, self.band[:, ::-1], self.weight[:, ::-1]),
            *blended(self.tones, self.tone_weight, self.tones[mirror], self.tone_weight[mirror]),
        )


@dataclass(frozen=True, eq=False)
class Signature:
    """An enrolled view's reading, in 60 kB."""

    cells: np.ndarray
    """Its detail, as `to_cells` gives it."""
    seen: np.ndarray
    """How well each patch was seen."""
    tones: np.ndarray
    tone_weight: np.ndarray
    softness: np.ndarray
    """How alike neighbouring texels of its detail are: 0.6 in a sharp photo, 0.9 in a blurred one."""

    @classmethod
    def of(cls, face: FaceMap) -> Self:
        reading = Reading.of(face).completed()
        halves = (reading.tones.astype(np.float16), reading.tone_weight.astype(np.float16))
        return cls(to_cells(reading.detail), patch_means(reading.weight), *halves, softness(reading.detail))

    def twin(self) -> Self:
        """The mirror image, without the skin that was borrowed, which would be the original's own."""
        seen = (self.seen * (self.seen > 1.3 * MIRROR_TRUST * self.seen[:, ::-1]))[:, ::-1]
        tones, weight = self.tones[_opposites()], self.tone_weight[_opposites()]
        return type(self)(mirrored(self.cells), seen, tones, weight, self.softness)


def softness(detail: np.ndarray) -> np.ndarray:
    middle = detail[70:190, 85:171]
    neighbours = np.vdot(middle[1:], middle[:-1]) + np.vdot(middle[:, 1:], middle[:, :-1])
    return np.array(neighbours / (2 * np.vdot(middle, middle) + 1e-9))
