"""Refining a fit against the picture itself: the skin's own detail should fall where it is expected."""

from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

from facelib.geometry.mesh import Anchors
from facelib.geometry.solver import Objective, Term, cauchy
from facelib.matching.fit import Fit
from facelib.matching.space import ShapeSpace
from facelib.model.atlas import atlas
from facelib.synthesis.sampling import Cutting, look_up, projected_area

WEIGHT = 0.15
SPOTS_SIZE = 80


@cache
def spots() -> Anchors:
    """The points of the face that are compared, about three millimetres apart."""
    return atlas(SPOTS_SIZE).texels[atlas(SPOTS_SIZE).face.ravel()]


def detail(grey: np.ndarray) -> np.ndarray:
    """What is left of a picture without its shading or contrast, at a grain of about a pixel."""
    smooth = cv2.GaussianBlur(grey.astype(np.float32), (0, 0), 0.9)
    logarithm = np.log(smooth + 0.03 * smooth.max() + 1)
    band = logarithm - cv2.GaussianBlur(logarithm, (0, 0), 3)
    return band / np.sqrt(cv2.blur(cv2.blur(band**2, (11, 11)), (11, 11)) + 0.03**2)


@dataclass(frozen=True, eq=False)
class Detail:
    """A picture's detail round one face."""

    layers: np.ndarray
    """(h, w, 3): the detail and its slopes along the picture's x and y."""
    cutting: Cutting
    shape: tuple[int, ...]

    @classmethod
    def of(cls, pixels: np.ndarray, fit: Fit, grain_mm: float) -> "Detail":
        cutting = Cutting.round_face(fit.pose, 1 / grain_mm)
        return cls.of_cut(cv2.cvtColor(cutting.cut(pixels), cv2.COLOR_RGB2GRAY), cutting, pixels.shape)

    @classmethod
    def of_cut(cls, grey: np.ndarray, cutting: Cutting, shape: tuple[int, ...]) -> "Detail":
        values = detail(grey)
        down, right = np.gradient(values)
        return cls(np.dstack([values, cutting.factor * right, cutting.factor * down]), cutting, shape)

    def _at(self, pixels: np.ndarray) -> np.ndarray:
        return look_up(self.layers, self.cutting.inside(pixels[None, :, :2]))[0]

    def read(self, fit: Fit) -> tuple[np.ndarray, np.ndarray]:
        """The detail at each of the `spots`, and how well each is seen."""
        values = self._at(fit.pose.project(spots().on(fit.mesh.vertices)))[:, 0]
        return values, projected_area(fit.mesh, fit.pose, spots(), self.shape)

    def objective(self, space: ShapeSpace, expected: np.ndarray, weights: np.ndarray) -> Objective:
        """How far the detail at the `spots` is from what is `expected` there."""
        used = np.flatnonzero(weights > 0.05)
        points = space.at(spots()[used])

        def terms(parameters: np.ndarray) -> list[Term]:
            projected, jacobian = points.project(parameters)
            found = self._at(projected)
            residuals = found[:, :1] - expected[used, None]
            return [
                Term(
                    "picture",
                    residuals,
                    lambda: found[:, None, 1:] @ jacobian()[:, :2],
                    cauchy,
                    WEIGHT * weights[used],
                )
            ]

        return terms
