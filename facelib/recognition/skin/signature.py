"""What the method keeps of one view of a face. Light, exposure and white balance have been taken out."""

from dataclasses import dataclass
from functools import cache, cached_property
from typing import Self

import cv2
import numpy as np

from facelib.matching.patches import FRAME, agreement, on_face, patch_means, to_cells
from facelib.model.atlas import atlas
from facelib.recognition.skin.background import background, blend
from facelib.recognition.skin.occlusion import uncovered
from facelib.synthesis.detail import band, evened
from facelib.synthesis.facemap import FaceMap

MEAN_SHARE = 0.6
"""So much of the mean face is taken off. All of it would leave its negative wherever hard light hides it."""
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
    """(size, size), the difference of Gaussians."""
    weight: np.ndarray
    tones: np.ndarray
    """(n, 3), the `TONES` over `tone_region`. Each is a logarithm, so a camera's tint only adds to it."""
    tone_weight: np.ndarray
    """(n, 3). A grey photo has none for its colours."""
    slant: float

    @classmethod
    def of(cls, face: FaceMap, slant: float) -> Self:
        def coarse(picture: np.ndarray) -> np.ndarray:
            small = cv2.resize(picture, (TONE_SIZE, TONE_SIZE), interpolation=cv2.INTER_AREA)
            return small[tone_region()]

        face = uncovered(face)
        fine, seen = band(face), coarse(face.weight)
        red, green, blue = np.log(coarse(face.colour) + 0.02).T
        roughness = np.log(coarse(np.abs(fine)) + 0.002)
        tones = np.stack([red - green, green - blue, roughness], axis=1)
        coloured = np.sqrt(np.cov(red - green, aweights=seen + 1e-9)) > GREY
        tone_weight = np.outer(seen, [coloured, coloured, 1]).astype(np.float32)
        return cls(fine, face.weight, tones, tone_weight, slant)

    @cached_property
    def detail(self) -> np.ndarray:
        """The band after contrast normalisation, with its peaks rounded off."""
        return 1.3 * np.tanh(1.1 * evened(self.band, self.weight))

    @cached_property
    def softness(self) -> float:
        """How alike neighbouring texels of the detail are: 0.6 in a sharp photo, 0.85 in a blurred one."""
        middle = self.detail[70:190, 85:171]
        neighbours = np.vdot(middle[1:], middle[:-1]) + np.vdot(middle[:, 1:], middle[:, :-1])
        return float(neighbours / (2 * np.vdot(middle, middle) + 1e-9))

    def less(self, means: np.ndarray) -> np.ndarray:
        """The detail less most of what it holds of the mean face. There are `means` by slant and softness."""
        mean = np.tensordot(blend(self.slant, self.softness), means, 1)
        mean *= np.minimum(4 * self.weight[FRAME], 1)
        rest = self.detail.copy()
        rest[FRAME] -= mean * (MEAN_SHARE * np.vdot(mean, rest[FRAME]) / (np.vdot(mean, mean) + 1e-9))
        return rest

    @cached_property
    def distinctive(self) -> np.ndarray:
        """The detail that sets this face apart, which is what is compared."""
        return self.less(background().details)

    def completed(self) -> Self:
        """With hidden skin borrowed from the mirror image."""
        mirror = _opposites()

        def blended(own: np.ndarray, weight: np.ndarray, other: np.ndarray, its: np.ndarray) -> tuple:
            borrowed = MIRROR_TRUST * its
            return np.where(weight >= borrowed / 2, own, other), np.maximum(weight, borrowed)

        fine, weight = blended(self.band, self.weight, self.band[:, ::-1], self.weight[:, ::-1])
        tones, seen = blended(self.tones, self.tone_weight, self.tones[mirror], self.tone_weight[mirror])
        return type(self)(fine, weight, tones, seen, self.slant)


@dataclass(frozen=True, eq=False)
class Signature:
    """An enrolled view's reading, in 60 kB."""

    cells: np.ndarray
    """Its distinctive detail, as `to_cells` gives it."""
    seen: np.ndarray
    """How well each patch was seen."""
    tones: np.ndarray
    tone_weight: np.ndarray
    softness: np.ndarray
    chance: np.ndarray
    """How well it correlates with the synthetic cohort. Some faces resemble everyone a little."""

    @classmethod
    def of(cls, face: FaceMap, slant: float) -> Self:
        reading = Reading.of(face, slant).completed()
        seen = patch_means(reading.weight)
        by_chance = agreement(reading.distinctive, background().cohort, on_face(), (6, 4)).correlations
        return cls(
            to_cells(reading.distinctive),
            seen,
            reading.tones.astype(np.float16),
            reading.tone_weight.astype(np.float16),
            np.array(reading.softness),
            np.array(np.average(by_chance.mean(-1), weights=seen * on_face() + 1e-9)),
        )
