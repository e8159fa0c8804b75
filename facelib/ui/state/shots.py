"""One face of a photo as the app holds it, be it a sample, an upload or a view from a gallery file."""

from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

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
from facelib.recognition.neighbours import face_digest, view_alone
from facelib.recognition.store import Source
from facelib.recognition.views import View
from facelib.settings import Matcher, Matching

LARGEST_KEPT_BYTES = 1_000_000
"""A larger file is kept as a JPEG of its reduced pixels."""
WORKING_BYTES = 400_000
"""About what a photo's fit, signature and thumbnail take."""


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
    stored_as: str = ""
    """Its key, if it was read from a store and so is cut down to the head."""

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
    def from_source(cls, key: str, source: Source) -> Self:
        view = source.view
        automatic = source.automatic if source.by_hand else view.fit
        shot = cls(view.name, view.digest, view.jpeg, fit=view.fit, automatic=automatic, stored_as=key)
        return shot._labelled(source)

    def following(self, source: Source) -> Self:
        """In line with the store. The whole photo is kept, unless the stored fit is another than its own."""
        if self.view is source.view and (self.person, self.to_enrol) == (source.person, source.to_enrol):
            return self
        alike = self.fit and self.fit.doubt == source.view.fit.doubt and not (self.by_hand or source.by_hand)
        if self.view is source.view or self.in_group or (alike and not self.stored_as):
            return self._labelled(source)
        return self.from_source(self.key, source)

    def _labelled(self, source: Source) -> Self:
        return replace(
            self, person=source.person, to_enrol=source.to_enrol, view=source.view, by_hand=source.by_hand
        )

    @property
    def source(self) -> Source:
        """What a store keeps of it."""
        assert self.view and self.fit
        automatic = None
        if self.by_hand and self.automatic:
            own, cut = self.fit.pose, self.view.fit.pose
            factor, pose = cut.scale / own.scale, self.automatic.pose
            x, y = cut.x + factor * (pose.x - own.x), cut.y + factor * (pose.y - own.y)
            automatic = self.automatic.moved(replace(pose, x=x, y=y, scale=factor * pose.scale))
        return Source(self.person, self.view, self.to_enrol, self.by_hand, automatic)

    @property
    def may_be_stored(self) -> bool:
        """Never a photo that was only asked about, nor a face in a group that no one has named."""
        return bool(self.view and (self.person or (self.to_enrol and not self.in_group)))

    @property
    def in_group(self) -> bool:
        return len(self.boxes) > 1

    @property
    def key(self) -> str:
        """Of the photo and the face. A store knows it by the same key."""
        return self.stored_as or face_digest(self.digest, self.face)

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
        return "needs a name" if self.to_enrol else "kept for testing" if self.person else "not enrolled"

    @property
    def case(self) -> Case:
        return Case(self.person, "", self.view)

    @cached_property
    def thumbnail(self) -> np.ndarray:
        frame = Frame.of(self.photo.pixels, self.fit.pose if self.fit else None, size=256)
        return with_fit(frame, self.fit) if self.fit else frame.pixels

    @cached_property
    def portrait(self) -> np.ndarray:
        return (
            Frame.of(self.view.photo.pixels, self.view.fit.pose, size=256).pixels
            if self.view
            else self.thumbnail
        )

    def uncorrected(self) -> Self:
        assert self.automatic
        return replace(self._with(self.photo, self.automatic), by_hand=False)

    def corrected(self, fit: Fit) -> Self:
        """With a fit that the user vouches for."""
        return replace(self._with(self.photo, replace(fit, doubt=None)), by_hand=True)

    def _with(self, photo: Photo, fit: Fit) -> Self:
        others = [box for number, box in enumerate(self.boxes, 1) if number != self.face]
        view = view_alone(Face(photo, fit, self.face), others, self.digest)
        return replace(self, fit=fit, view=view, problem="")
