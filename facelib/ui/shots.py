"""A photo as the app holds it, be it a sample, an upload or a view from a gallery file."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np

from facelib.errors import NoFace, Refused
from facelib.experiments.study import Case
from facelib.figures.overlays import with_fit
from facelib.figures.pictures import Frame
from facelib.files.collections import Entry
from facelib.files.photos import Photo, decode_photo, encode_picture
from facelib.geometry.pose import Pose
from facelib.matching.fit import Fit
from facelib.matching.match import match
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
    fit: Fit | None = None
    view: View | None = None
    problem: str = ""
    """Why there is no fit."""
    by_hand: bool = False
    true_pose: Pose | None = None
    """Known for the synthetic samples, and only for them."""

    @classmethod
    def read(cls, entry: Entry, matcher: Matcher) -> Self:
        """Read and fit a file. One that is no picture is refused, but one without a face is kept."""
        data = entry.read()
        photo = decode_photo(data, entry.path)
        if len(data) > LARGEST_KEPT_BYTES:
            data = encode_picture(photo.pixels, "JPEG", quality=95)
        return cls(entry.path, photo.digest, data, entry.person).matched(Matching(matcher))

    @classmethod
    def from_view(cls, person: str, view: View) -> Self:
        return cls(view.name, view.digest, view.jpeg, person, fit=view.fit, view=view)

    @property
    def photo(self) -> Photo:
        return decode_photo(self.data, self.name)

    @property
    def size(self) -> int:
        """The bytes of memory that it is reckoned to hold."""
        return len(self.data) + WORKING_BYTES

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

    def matched(self, settings: Matching) -> Self:
        """With the fit that the matcher finds, or with the reason why it finds none."""
        photo, blank = self.photo, replace(self, face=settings.face, fit=None, view=None, by_hand=False)
        try:
            return blank._with(photo, match(photo, settings))
        except Refused as refusal:
            no_one = isinstance(refusal, NoFace) and settings.face == 1
            return replace(blank, problem="no face found" if no_one else refusal.reason)

    def corrected(self, fit: Fit) -> Self:
        """With a fit that the user vouches for."""
        return replace(self._with(self.photo, replace(fit, doubt=None)), by_hand=True)

    def _with(self, photo: Photo, fit: Fit) -> Self:
        return replace(self, fit=fit, view=replace(View.of(photo, fit), digest=self.digest), problem="")
