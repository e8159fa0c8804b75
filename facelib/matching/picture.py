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
from facelib.synthesis.sampling import at_resolution, look_up, projected_area

WEIGHT = 0.15


@cache
def spots() -> Anchors:
    """The points of the face that are compared, about three millimetres apart."""
    return atlas(80).texels[atlas(80).face.ravel()]


def detail(grey: np.ndarray, blur: float) -> np.ndarray:
    """What is left of a picture without its shading or contrast, at a grain of `blur` pixels."""
    logarithm = np.log(cv2.GaussianBlur(grey.astype(np.float32), (0, 0), blur) + 4)
    band = logarithm - cv2.GaussianBlur(logarithm, (0, 0), 3 * blur)
    return band / np.sqrt(cv2.GaussianBlur(band**2, (0, 0), 5 * blur) + 0.03**2)


@dataclass(frozen=True, eq=False)
class Detail:
    """A photo's detail round one face."""

    layers: np.ndarray
    """(h, w, 3): the detail and its slopes along x and y."""
    factor: float
    """Pixels here for each of the photo's."""
    shape: tuple[int, ...]

    @classmethod
    def of(cls, pixels: np.ndarray, fit: Fit, grain_mm: float) -> "Detail":
        grey, pose = at_resolution(cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY), fit.pose, 1 / grain_mm)
        values, factor = detail(grey, max(grain_mm * pose.scale, 0.7)), pose.scale / fit.pose.scale
        down, right = np.gradient(values)
        return cls(np.dstack([values, factor * right, factor * down]), factor, pixels.shape)

    def _at(self, pixels: np.ndarray) -> np.ndarray:
        return look_up(self.layers, (pixels[None, :, :2] + 0.5) * self.factor - 0.5)[0]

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
