"""What is known of one person: their photos, and the shape and texture made from them (§3.3)."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Self, TypeVar

import cv2
import numpy as np

from facelib.files.photos import Photo, decode_photo, encode_picture
from facelib.geometry.mesh import Mesh
from facelib.matching.fit import Fit
from facelib.model.atlas import SIZE
from facelib.model.head import head
from facelib.synthesis.facemap import FaceMap, mean_texture
from facelib.synthesis.sampling import sample

T = TypeVar("T")

KEPT_MM = 340
KEPT_SCALE = 2.0
"""A view keeps a square this wide round the head, at no more than this many pixels a millimetre."""


@dataclass(frozen=True, eq=False)
class View:
    """One enrolled photo, cut down to the head, and the fit to what is left."""

    name: str
    digest: str
    """Of the photo as it came, so that the same one is not enrolled twice."""
    jpeg: bytes = field(repr=False)
    fit: Fit

    @classmethod
    def of(cls, photo: Photo, fit: Fit) -> Self:
        centre, reach = fit.pose.project(np.array([0, 0, 20.0]))[:2], KEPT_MM / 2 * fit.pose.scale
        left, top = (centre - reach).clip(0, np.array(photo.pixels.shape[1::-1]) - 32).astype(int)
        right, bottom = np.maximum(centre + reach, (left + 32, top + 32)).astype(int)
        factor = min(KEPT_SCALE / fit.pose.scale, 1)
        cut = cv2.resize(
            photo.pixels[top:bottom, left:right], None, fx=factor, fy=factor, interpolation=cv2.INTER_AREA
        )
        jpeg = encode_picture(cut, "JPEG", quality=97, subsampling=0)
        return cls(photo.name, photo.digest, jpeg, fit.moved(fit.pose.resized(factor, (left, top))))

    @property
    def photo(self) -> Photo:
        return decode_photo(self.jpeg, self.name)

    def face_map(self, size: int = SIZE) -> FaceMap:
        return sample(self.photo.pixels, self.fit.mesh, self.fit.pose, size=size)


@dataclass(frozen=True, eq=False)
class Person:
    name: str
    views: tuple[View, ...]
    _derived: dict[Callable, Any] = field(default_factory=dict, init=False, repr=False)

    def derived(self, make: Callable[["Person"], T]) -> T:
        """`make(self)`, worked out once, so that a growing gallery does not repeat the work."""
        if make not in self._derived:
            self._derived[make] = make(self)
        return self._derived[make]

    @cached_property
    def shape(self) -> np.ndarray:
        """(v, 3), the mean of the fitted shapes, with each weighted by what its view could observe.

        A photo measures the two directions across the picture and only guesses at depth. The paper
        gives each view one weight, so frontal photos would dilute what a turned one knows of the nose.
        """
        depths = [view.fit.pose.towards_camera for view in self.views]
        weights = [np.eye(3) - 0.9 * np.outer(depth, depth) for depth in depths]
        total = sum(view.fit.shape @ weight for view, weight in zip(self.views, weights))
        return (total @ np.linalg.inv(np.sum(weights, axis=0))).astype(np.float32)

    @property
    def mesh(self) -> Mesh:
        return head().mesh(self.shape)

    def face_maps(self, size: int = SIZE) -> list[FaceMap]:
        return [view.face_map(size) for view in self.views]

    def texture(self, size: int = SIZE) -> FaceMap:
        """The mean texture in colour (eq. 8)."""
        return mean_texture(self.face_maps(size))
