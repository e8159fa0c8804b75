"""What a gallery keeps of one photo or one scan: little enough to store, and enough to derive all again."""

import io
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

import cv2
import numpy as np

from facelib.files.photos import Photo, decode_photo, encode_picture
from facelib.geometry.mesh import unit
from facelib.geometry.pose import Pose
from facelib.matching.default import refit
from facelib.matching.faces import Box
from facelib.matching.fit import Fit
from facelib.model.atlas import SIZE
from facelib.registration.cloud import Cloud
from facelib.registration.result import Registration, colour_map
from facelib.registration.snapshot import snapshot
from facelib.synthesis.facemap import FaceMap
from facelib.synthesis.sampling import sample

KEPT_MM = 340
KEPT_SCALE = 2.0
"""A view keeps a square this wide round the head, at no more than this many pixels a millimetre."""
PORTRAIT, PORTRAIT_SIZE = Pose(0, 0, 0, 1.2, 180, 180), 360
STEP_MM = 0.01
"""Scan points are kept to this precision."""

Template = dict[str, np.ndarray]
"""What one method keeps of one view, as named arrays."""


def _jpeg(pixels: np.ndarray) -> bytes:
    return encode_picture(pixels, "JPEG", quality=97, subsampling=0)


def kept_area(photo: Photo, fit: Fit) -> Box:
    centre, reach = fit.pose.project(np.array([0, 0, 20.0]))[:2], KEPT_MM / 2 * fit.pose.scale
    low = (centre - reach).clip(0, np.subtract(photo.size, 32)).astype(int)
    high = np.maximum(centre + reach, low + 32).clip(max=photo.size).astype(int)
    return Box(*map(int, (*low, *(high - low))))


@dataclass(frozen=True, eq=False)
class View:
    """One enrolled photo, cut down to the head, and the fit to what is left."""

    name: str
    digest: str
    """Of the photo as it came, so that the same one is not enrolled twice."""
    jpeg: bytes = field(repr=False)
    fit: Fit
    templates: dict[str, Template] = field(default_factory=dict, init=False, repr=False)
    """By each method's key. They are slow to make for a whole gallery, so its file keeps them."""

    @classmethod
    def of(cls, photo: Photo, fit: Fit) -> Self:
        left, top, width, height = kept_area(photo, fit)
        right, bottom = left + width, top + height
        factor = min(KEPT_SCALE / fit.pose.scale, 1)
        cut = cv2.resize(
            photo.pixels[top:bottom, left:right], None, fx=factor, fy=factor, interpolation=cv2.INTER_AREA
        )
        return cls(photo.name, photo.digest, _jpeg(cut), fit.moved(fit.pose.resized(factor, (left, top))))

    @property
    def photo(self) -> Photo:
        return decode_photo(self.jpeg, self.name)

    @property
    def shows_skin(self) -> bool:
        return True

    def face_map(self, size: int = SIZE) -> FaceMap:
        return sample(self.photo.pixels, self.fit.mesh, self.fit.pose, size=size)


class Rendering(NamedTuple):
    """A picture of a scan, with the head fitted to it."""

    pixels: np.ndarray
    fit: Fit
    shown: np.ndarray
    """255 where the picture shows the scan, and 0 for the background and holes."""


@dataclass(frozen=True, eq=False)
class ScanView(View):
    """One enrolled scan. Its `photo` is a picture of it from the front, and its `fit` the registered head."""

    packed: bytes = field(repr=False)
    """The head's part of the scan, as `pack` gives it."""
    measured: np.ndarray = field(repr=False)
    """For each vertex, whether the scan placed it."""
    coloured: bool

    @classmethod
    def registered(cls, registration: Registration, digest: str) -> Self:
        cloud, mesh_expression = registration.cloud, registration.warp.expression
        picture = _jpeg(snapshot(cloud, PORTRAIT, PORTRAIT_SIZE).picture())
        fit = Fit(PORTRAIT, registration.shape, mesh_expression, registration.surface_mm, registration.doubt)
        coloured = cloud.colours is not None
        return cls(registration.name, digest, picture, fit, pack(cloud), registration.measured, coloured)

    @property
    def shows_skin(self) -> bool:
        return self.coloured

    def face_map(self, size: int = SIZE) -> FaceMap:
        return colour_map(unpack(self.packed), self.fit.mesh.vertices, size)

    def rendered(self, slant: float) -> Rendering:
        """From one side, and fitted as a photo is, so that its features fall where a photo's would."""
        shot = snapshot(unpack(self.packed), replace(PORTRAIT, slant=slant), PORTRAIT_SIZE)
        fit = refit(Photo(self.name, picture := shot.picture()), shot.pose)
        shown = cv2.erode(np.where(shot.nearest < 0, 0, 255).astype(np.uint8), np.ones((3, 3)))
        return Rendering(picture, fit if fit.trusted else self.fit.moved(shot.pose), shown)


def pack(cloud: Cloud) -> bytes:
    """A cloud in model space as NumPy's .npz, at 12 bytes a point."""
    arrays = {
        "points": (cloud.points / STEP_MM).round().astype(np.int16),
        "normals": (127 * cloud.normals).round().astype(np.int8),
    }
    if cloud.colours is not None:
        arrays["colours"] = cloud.colours
    np.savez(buffer := io.BytesIO(), allow_pickle=False, **arrays)
    return buffer.getvalue()


def load_arrays(data: bytes) -> np.lib.npyio.NpzFile:
    """An .npz of ours. They are never compressed, so one that claims to hold more than its size is not."""
    arrays = np.load(io.BytesIO(data), allow_pickle=False)
    if sum(member.file_size for member in arrays.zip.infolist()) > len(data):
        raise ValueError("compressed arrays")
    return arrays


def unpack(data: bytes) -> Cloud:
    with load_arrays(data) as arrays:
        return Cloud(STEP_MM * arrays["points"], unit(arrays["normals"] / 127), arrays.get("colours"))
