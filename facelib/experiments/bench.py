"""The bench keeps every fit, so that no photo is fitted twice however many questions are asked of it."""

import hashlib
import threading
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, replace

from facelib.errors import Refused
from facelib.files.collections import Entry
from facelib.files.photos import Photo
from facelib.matching.match import match
from facelib.recognition.enrolment import view_of_scan
from facelib.recognition.views import View
from facelib.settings import Matching

Known = Callable[[Entry, Matching], View | None]
"""Gives a fit that has been made elsewhere, if there is one."""


def _fitted(photo: Photo, settings: Matching) -> View:
    return View.of(photo, match(photo, settings))


@dataclass(frozen=True, eq=False)
class Bench:
    """It holds faces, in memory only. Share one only among those who may see them all."""

    known: Known = lambda entry, settings: None
    _views: dict[Hashable, View | Refused] = field(default_factory=dict, repr=False)
    _locks: dict[Hashable, threading.Lock] = field(default_factory=dict, repr=False)

    def _once(self, key: Hashable, make: Callable[[], View]) -> View:
        with self._locks.setdefault(key, threading.Lock()):
            if key not in self._views:
                try:
                    self._views[key] = make()
                except Refused as refusal:
                    self._views[key] = type(refusal)(refusal.name, refusal.reason)
        if isinstance(outcome := self._views[key], Refused):
            raise type(outcome)(outcome.name, outcome.reason)
        return outcome

    def view(self, entry: Entry, settings: Matching) -> View:
        """A file with its fit, which may be doubtful. A file is known by its content, not by its name."""
        if view := self.known(entry, settings):
            return view
        data = entry.read()
        entry, content = replace(entry, read=lambda: data), hashlib.sha256(data).digest()
        if entry.is_scan:
            return self._once((content, entry.path), lambda: view_of_scan(entry.scan()))

        def by_pixels() -> View:
            photo = entry.photo()
            return self._once((photo.digest, settings), lambda: _fitted(photo, settings))

        return self._once((content, settings), by_pixels)

    def copy(self, recipe: Hashable, make: Callable[[], Photo], settings: Matching) -> View:
        """The photo that `make` gives, with its fit. The `recipe` must say all that the photo depends on."""
        return self._once((recipe, settings), lambda: _fitted(make(), settings))
