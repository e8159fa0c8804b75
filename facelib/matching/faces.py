"""The faces of a photo: found once, numbered in a stable order, and each with its fit."""

import threading
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import islice
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from facelib.errors import NoFace, Refused
from facelib.files.photos import Photo, PhotoSource, read_photo
from facelib.matching.default import default_fits
from facelib.matching.fit import Fit
from facelib.model.head import head
from facelib.settings import MAX_FACES, Matcher, Matching, chosen

BROW_MM = 50
"""The height in model space of the top of the brows."""


class Box(NamedTuple):
    """An upright rectangle of whole pixels."""

    left: int
    top: int
    width: int
    height: int


@dataclass(frozen=True, eq=False)
class Face:
    """One face of a photo. The fit is in the coordinates of `photo.pixels`."""

    photo: Photo
    fit: Fit
    number: int = 1
    """Its place among the photo's faces, from 1."""

    @cached_property
    def box(self) -> Box:
        """From the brows to the chin, in the file's own pixels, upright, and clipped to the picture."""
        return self._box(self.photo.file_size or self.photo.size)

    @cached_property
    def working_box(self) -> Box:
        """The same box in `photo.pixels`, for drawing. They differ if the photo was reduced on reading."""
        return self._box(self.photo.size)

    def _box(self, size: tuple[int, int]) -> Box:
        points = self.fit.pose.project(self.fit.mesh.vertices[_brows_to_chin()])[:, :2]
        points = ((points + 0.5) * size / self.photo.size).round()
        low = points.min(0).clip(0, np.subtract(size, 1))
        high = points.max(0).clip(low + 1, size)
        return Box(*map(int, (*low, *(high - low))))


@cache
def _brows_to_chin() -> np.ndarray:
    return np.flatnonzero((head().parts["face"] > 0.5) & (head().mean[:, 1] < BROW_MM))


def find_faces(photo: PhotoSource, matcher: Matcher = Matcher.DEFAULT) -> tuple[Face, ...]:
    """Every face in the photo, each once, numbered from 1, the largest first. Empty if there is none."""
    photo = read_photo(photo)
    fits = _search(photo, matcher).first(MAX_FACES)
    return tuple(Face(photo, fit, number) for number, fit in enumerate(fits, 1))


def find_face(photo: PhotoSource, settings: Matching = Matching()) -> Face:
    """Face number `settings.face` of `find_faces`, searching no further than that takes.

    Raises `NoFace` if the photo has none, and `Refused` if it has too few.
    """
    photo = read_photo(photo)
    fits = _search(photo, settings.matcher).first(settings.face)
    if not fits:
        hint = " by edges and colour, which need a fairly plain background"
        raise NoFace(photo.name, "no face found" + (hint if settings.matcher == Matcher.PAPER else ""))
    if len(fits) < settings.face:
        raise Refused(photo.name, f"there is no face {settings.face}: only {len(fits)} found")
    return Face(photo, fits[-1], settings.face)


def found_so_far(photo: Photo) -> dict[Matcher, list[Face]]:
    """The faces that each matcher has found in this photo, without any more searching."""
    with _searches_lock:
        searches = dict(_searches.get(photo, {}))
    return {
        matcher: [Face(photo, fit, number) for number, fit in enumerate(search.found, 1)]
        for matcher, search in searches.items()
    }


class _Search:
    """One matcher's search of one photo, taken up again where it stopped whenever more faces are wanted."""

    def __init__(self, photo: Photo, matcher: Matcher) -> None:
        # A second `Photo` of the same pixels, as the cache would otherwise keep its own key alive.
        self._photo, self._matcher = replace(photo), matcher
        self.found: list[Fit] = []
        self._rest = self._fits()
        self._lock = threading.Lock()

    def first(self, count: int) -> list[Fit]:
        with self._lock:
            try:
                self.found += islice(self._rest, max(count - len(self.found), 0))
            except BaseException:  # A generator that has raised is spent, and would pass for a finished one.
                self.found, self._rest = [], self._fits()
                raise
            return self.found[:count]

    def _fits(self) -> Iterator[Fit]:
        if self._matcher is Matcher.DEFAULT:
            return default_fits(self._photo)
        from facelib.matching.paper.match import paper_fits  # SciPy is slow to import.

        return paper_fits(self._photo)


_searches: WeakKeyDictionary[Photo, dict[Matcher, _Search]] = WeakKeyDictionary()
_searches_lock = threading.Lock()


def _search(photo: Photo, matcher: Matcher) -> _Search:
    matcher = chosen(Matcher, matcher)
    with _searches_lock:
        searches = _searches.setdefault(photo, {})
        if matcher not in searches:
            searches[matcher] = _Search(photo, matcher)
        return searches[matcher]
