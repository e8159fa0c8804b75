"""What is known of one person: their photos and scans, and the shape and texture made from them (§3.3)."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from facelib.files.photos import Photo
from facelib.geometry.mesh import Mesh
from facelib.lighting.delighting import delight
from facelib.matching.fit import Fit
from facelib.matching.own_shape import refine, with_shape
from facelib.model.atlas import SIZE
from facelib.model.head import head
from facelib.recognition.memo import Memo
from facelib.recognition.views import ScanView, View
from facelib.settings import Delighting
from facelib.synthesis.detail import detail
from facelib.synthesis.facemap import FaceMap, mean_texture, sharpest_texture, weighted_mean


@dataclass(frozen=True, eq=False)
class Person(Memo):
    name: str
    views: tuple[View, ...]

    @property
    def scans(self) -> list[ScanView]:
        return [view for view in self.views if isinstance(view, ScanView)]

    @property
    def shows_skin(self) -> bool:
        """False for someone known only by a scan without colour, whom no method can recognise."""
        return any(view.shows_skin for view in self.views)

    @cached_property
    def shape(self) -> np.ndarray:
        """(v, 3): the mean of the scans or, with none, of the fitted shapes, weighted by what each saw.

        A photo measures the two directions across the picture and only guesses at depth. The paper
        gives each view one weight, so frontal photos would dilute what a turned one knows of the nose.
        """
        if self.scans:
            shapes = np.array([scan.fit.shape for scan in self.scans])
            trust = np.array([scan.measured + 0.01 for scan in self.scans])
            return weighted_mean(shapes, trust[..., None]).astype(np.float32)
        depths = [view.fit.pose.towards_camera for view in self.views]
        weights = [np.eye(3) - 0.9 * np.outer(depth, depth) for depth in depths]
        total = sum(view.fit.shape @ weight for view, weight in zip(self.views, weights))
        return (total @ np.linalg.inv(np.sum(weights, axis=0))).astype(np.float32)

    @property
    def mesh(self) -> Mesh:
        return head().mesh(self.shape)

    @cached_property
    def fitted_views(self) -> list[View]:
        """The views, with each photo fitted again by the scanned shape if there is one."""
        return [
            replace(view, fit=with_shape(view.fit, self.shape))
            if self.scans and view not in self.scans
            else view
            for view in self.views
        ]

    def face_maps(self, size: int = SIZE) -> list[FaceMap]:
        return [view.face_map(size) for view in self.fitted_views]

    def texture(self, size: int = SIZE) -> FaceMap:
        """The mean texture in colour (eq. 8)."""
        return mean_texture(self.face_maps(size))

    def albedo(self, size: int = SIZE, settings: Delighting = Delighting()) -> FaceMap:
        """The mean texture once the light is off each view. A scan's colour may have light in it too."""
        views = zip(self.fitted_views, self.face_maps(size))
        return mean_texture([delight(texture, view.fit.mesh, settings).albedo for view, texture in views])

    @cached_property
    def detail(self) -> np.ndarray:
        """(size, size), the fine detail of their skin."""
        return detail(sharpest_texture(self.face_maps()))

    def laid_on(self, photo: Photo, fit: Fit) -> Fit:
        """This person's own shape where `fit` found a face, refined against the photo (Kittler, §3.2)."""
        return refine(photo.pixels, with_shape(fit, self.shape), self.detail)
