"""One face of a photo as the app holds it, be it a sample, an upload or a view from a gallery file."""

import hashlib
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import cv2
import numpy as np

from facelib.errors import NoFace
from facelib.experiments.study import Case
from facelib.figures.overlays import with_fit
from facelib.figures.pictures import Frame
from facelib.files.collections import Entry
from facelib.files.photos import Photo, decode_photo, encode_picture
from facelib.geometry.pose import Pose
from facelib.matching.faces import Box, Face, find_face, find_faces
from facelib.matching.fit import Fit
from facelib.recognition.views import View
from facelib.settings import Matcher, Matching

LARGEST_KEPT_BYTES = 1_000_000
"""A larger file is kept as a JPEG of its reduced pixels."""
WORKING_BYTES = 400_000
"""About what a photo's fit, signature and thumbnail take."""


def _area(box: Box, margin: float = 0) -> tuple[slice, slice]:
    across, down = round(margin * box.width), round(margin * box.height)
    return (
        slice(max(box.top - down, 0), box.top + box.height + down),
        slice(max(box.left - across, 0), box.left + box.width + across),
    )


def _alone(photo: Photo, own: Box, boxes: tuple[Box, ...]) -> Photo:
    """With the other faces painted out, since a view keeps a margin round the head and goes to disk."""
    pixels = photo.pixels.copy()
    for box in boxes:
        if box != own:
            pixels[_area(box)] = cv2.mean(photo.pixels[_area(box)])[:3]
    pixels[_area(own, 0.1)] = photo.pixels[_area(own, 0.1)]
    return Photo(photo.name, pixels)


@dataclass(frozen=True, eq=False)
class Shot:
    name: str
    digest: str
    """Of the photo as it came."""
    data: bytes = field(repr=False)
    person: str = ""
    to_enrol: bool = True
    """False for a photo that is kept back to test with."""
    face: int = 1
    """Its number in the photo, as `find_faces` gives it. It never changes."""
    boxes: tuple[Box, ...] = ()
    """Of all the photo's faces."""
    sought: str = ""
    """A name that came with a group photo, until the visitor says which face it belongs to."""
    fit: Fit | None = None
    automatic: Fit | None = None
    """The fit before any correction."""
    view: View | None = None
    problem: str = ""
    """Why there is no fit."""
    by_hand: bool = False
    true_pose: Pose | None = None
    """Known for the synthetic samples, and only for them."""

    @classmethod
    def read(cls, entry: Entry, matcher: Matcher, *, portrait: bool = False) -> list[Self]:
        """A shot for each face in a file. One that is no picture is refused, but one without a face is kept.

        The search of a known `portrait` ends at its first face.
        """
        data = entry.read()
        photo = decode_photo(data, entry.path)
        blank = cls(entry.path, photo.digest, data, entry.person)
        if len(data) > LARGEST_KEPT_BYTES:
            blank = replace(blank, data=encode_picture(photo.pixels, "JPEG", quality=95))
            photo = blank.photo
        faces: tuple[Face, ...] = ()
        with suppress(NoFace):
            faces = (find_face(photo, Matching(matcher)),) if portrait else find_faces(photo, matcher)
        blank = replace(blank, boxes=tuple(face.working_box for face in faces), problem="no face found")
        shots = [replace(blank, face=f.number, automatic=f.fit)._with(photo, f.fit) for f in faces]
        return shots or [blank]

    @classmethod
    def from_view(cls, person: str, view: View) -> Self:
        return cls(view.name, view.digest, view.jpeg, person, fit=view.fit, automatic=view.fit, view=view)

    @property
    def in_group(self) -> bool:
        return len(self.boxes) > 1

    @property
    def key(self) -> str:
        """Of the photo and the face."""
        return f"{self.digest}/{self.face}" if self.in_group else self.digest

    @property
    def title(self) -> str:
        return f"{self.name}, face {self.face} of {len(self.boxes)}" if self.in_group else self.name

    @property
    def photo(self) -> Photo:
        return decode_photo(self.data, self.name)

    @property
    def size(self) -> int:
        """The bytes of memory that it is reckoned to hold. The faces of a group share its file."""
        return len(self.data) // max(len(self.boxes), 1) + WORKING_BYTES

    @property
    def synthetic(self) -> bool:
        return self.true_pose is not None

    @property
    def enrolled(self) -> bool:
        return bool(self.to_enrol and self.person and self.fit and self.fit.trusted)

    @property
    def status(self) -> str:
        if not self.fit:
            return self.problem
        if self.sought:
            return f"which face is {self.sought}?"
        if self.fit.doubt:
            return f"doubtful: {self.fit.doubt}"
        if self.enrolled:
            return "enrolled, fitted by hand" if self.by_hand else "enrolled"
        return "needs a name" if self.to_enrol else "kept for testing"

    @property
    def case(self) -> Case:
        return Case(self.person, "", self.view)

    @cached_property
    def thumbnail(self) -> np.ndarray:
        frame = Frame.of(self.photo.pixels, self.fit.pose if self.fit else None, size=256)
        return with_fit(frame, self.fit) if self.fit else frame.pixels

    def uncorrected(self) -> Self:
        assert self.automatic
        return replace(self._with(self.photo, self.automatic), by_hand=False)

    def corrected(self, fit: Fit) -> Self:
        """With a fit that the user vouches for."""
        return replace(self._with(self.photo, replace(fit, doubt=None)), by_hand=True)

    def _with(self, photo: Photo, fit: Fit) -> Self:
        digest = self.digest
        if self.in_group:
            photo = _alone(photo, self.boxes[self.face - 1], self.boxes)
        if self.face > 1:  # A gallery passes over a view whose digest the person has already.
            digest = hashlib.sha256(self.key.encode()).hexdigest()
        return replace(self, fit=fit, view=replace(View.of(photo, fit), digest=digest), problem="")
