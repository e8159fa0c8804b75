"""The faces in a file, any of which may be its person's, and what becomes of the file."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

from facelib.errors import Refused
from facelib.files.collections import Entry
from facelib.files.photos import Photo
from facelib.landmarks.detector import detect, whole
from facelib.landmarks.networks import models_present
from facelib.matching.faces import Face, find_face, find_faces
from facelib.recognition.enrolment import view_of, view_of_scan
from facelib.recognition.methods import with_templates
from facelib.recognition.views import View
from facelib.settings import Matcher, Matching

LIKE_SIZE = 0.75
"""A face at least this share of the largest one's size may just as well be the subject."""
PORTRAIT = 0.25
"""A face in the middle of a picture, and this share of its width, is the subject whoever else is there."""


@dataclass(frozen=True, eq=False)
class Sighting:
    """A file that has been read."""

    entry: Entry
    views: tuple[View, ...]
    """One for each face that could be enrolled, the largest first."""
    numbers: tuple[int, ...] = (1,)
    """Those faces' numbers in the photo."""
    has_subject: bool = True
    """Whether the first of them is plainly whom the picture is of."""

    @classmethod
    def of(cls, entry: Entry, faces: Sequence[Face]) -> Self:
        """From a photo's faces, the largest first. Refused if none has a fit that can be trusted."""
        usable = [face for face in faces if face.fit.trusted] or faces[:1]
        return cls(entry, tuple(map(view_of, usable)), tuple(f.number for f in usable), has_subject(faces))


@dataclass(frozen=True, eq=False)
class Placement:
    """A file's person and face, or why it is left out."""

    entry: Entry
    person: str = ""
    view: View | None = None
    """None if it is left out."""
    face: int = 1
    """The number of the person's face in the photo."""
    faces: int = 1
    """How many there were to choose from."""
    reason: str = ""
    """Why it is left out."""
    notes: tuple[str, ...] = ()
    confirmed: bool = True
    """False if the person has other faces, and none is enough like this one to name it."""

    def noting(self, note: str) -> Self:
        return replace(self, notes=(*self.notes, note))


def left_out(entry: Entry, reason: str) -> Placement:
    return Placement(entry, reason=reason)


def _is_portrait(face: Face) -> bool:
    (left, top, width, height), (across, down) = face.working_box, face.photo.size
    return width >= PORTRAIT * across and 0 < across / 2 - left < width and 0 < down / 2 - top < height


def has_subject(faces: Sequence[Face]) -> bool:
    """Whether the first of a photo's faces is plainly whom the picture is of."""
    first, *others = faces
    least = LIKE_SIZE * first.fit.pose.scale
    rivalled = any(face.fit.trusted and face.fit.pose.scale >= least for face in others)
    return first.fit.trusted and (not rivalled or _is_portrait(first))


def _may_show_several(photo: Photo, matching: Matching) -> bool:
    """One glance by the detector, at a small part of the cost of a search."""
    can_look = matching.matcher == Matcher.DEFAULT and models_present()
    return can_look and len(detect(photo.pixels, whole(*photo.pixels.shape[:2]))) > 1


def sight(entry: Entry, matching: Matching = Matching(), *, thorough: bool = False) -> Sighting:
    """Read a file. Unless `thorough`, a photo that seems to have one face is searched no further."""
    if entry.problem:
        raise Refused(entry.path, entry.problem)
    if entry.is_scan:
        sighting = Sighting(entry, (view_of_scan(entry.scan()),))
    else:
        face = find_face(photo := entry.photo(), matching)
        search = matching.face == 1 and (thorough or _may_show_several(photo, matching))
        sighting = Sighting.of(entry, find_faces(photo, matching.matcher) if search else [face])
    with_templates(sighting.views[0])
    return sighting
