"""A scan as the app holds it. To the roster and the gallery it is one more shot."""

import posixpath
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Self

import numpy as np

from facelib.errors import ModelsMissing, Refused
from facelib.figures.registrations import plaster, view
from facelib.figures.scans import framing
from facelib.files.collections import Entry
from facelib.files.scans import Scan
from facelib.files.scans.companions import Companions
from facelib.recognition.views import ScanView, unpack
from facelib.registration.cloud import Surface
from facelib.registration.register import register, register_placed
from facelib.registration.result import Registration
from facelib.settings import Registering, Unit
from facelib.ui.state.shots import Shot

REGISTRATION_BYTES = 20_000_000


@dataclass(eq=False)
class _Noting(Companions):
    """Notes the files that a scan reads, so that the rest of an upload can be let go."""

    files: Companions
    used: dict[str, Callable[[], bytes]] = field(default_factory=dict)

    def __getitem__(self, path: str) -> Callable[[], bytes]:
        read = self.files[path]

        def read_and_note() -> bytes:
            self.used[path] = partial(bytes, content := read())
            return content

        return read_and_note

    def __iter__(self) -> Iterator[str]:
        return iter(self.files)

    def __len__(self) -> int:
        return len(self.files)


def _opened(entry: Entry) -> tuple[Scan, Entry]:
    """The scan, and an entry that holds just what it was read from."""
    files, entry = _Noting(entry.companions), replace(entry, read=partial(bytes, entry.read()))
    return replace(entry, companions=files).scan(), replace(entry, companions=files.used)


@dataclass(frozen=True, eq=False)
class ScanShot(Shot):
    entry: Entry | None = field(default=None, repr=False)
    """Its files. None for a scan from a gallery, which keeps only the head's points."""
    missing: tuple[str, ...] = ()
    unit: Unit = Unit.AUTO
    pins: Mapping[str, np.ndarray] = field(default_factory=dict)
    """Landmarks that were given, in the file's coordinates."""
    result: Registration | None = field(default=None, repr=False)

    @classmethod
    def of(cls, entry: Entry, pins: Mapping[str, np.ndarray] | None = None) -> Self:
        """Read and register a file. One that is no surface is refused, but one without a face is kept."""
        return cls(entry.path, "", b"", entry.person, pins=pins or {})._from(entry)

    @property
    def scan(self) -> Scan:
        if self.entry:
            return self.entry.scan()
        assert isinstance(self.view, ScanView)
        cloud = unpack(self.view.packed)
        return Scan(self.name, cloud.points, np.empty((0, 3), np.int32), cloud.colours)

    @property
    def size(self) -> int:
        files = [self.entry.read, *self.entry.companions.values()] if self.entry else []
        return super().size + REGISTRATION_BYTES + sum(len(read()) for read in files)

    @cached_property
    def registration(self) -> Registration | None:
        if self.result is None and isinstance(self.view, ScanView):
            return register_placed(self.name, unpack(self.view.packed))
        return self.result

    @property
    def status(self) -> str:
        if not (self.view and self.fit and self.fit.trusted):
            return f"scan: {super().status}"
        role = super().status if self.to_enrol else "not enrolled"
        lack = (
            f", lacks {self.missing[0]}" if self.missing else "" if self.view.shows_skin else ", shape only"
        )
        return f"scan: {role}{lack}"

    @cached_property
    def thumbnail(self) -> np.ndarray:
        if self.view:
            return super().thumbnail
        scan = self.scan
        return plaster(Surface(scan).cloud(20_000).moved(framing(scan).inverse()), view(mm=340))

    def supplied(self, files: Companions) -> Self:
        """Read again, with these files among its companions."""
        assert self.entry
        sound = {path: read for path, read in self.entry.companions.items() if not self.lacks(path)}
        return self._from(replace(self.entry, companions={**sound, **files}))

    def lacks(self, path: str) -> bool:
        return posixpath.basename(path).casefold() in map(str.casefold, self.missing)

    def overruled(self, unit: Unit, pins: Mapping[str, np.ndarray]) -> Self:
        return replace(self, unit=unit, pins=dict(pins), by_hand=bool(pins))._registered(self.scan)

    def _from(self, entry: Entry) -> Self:
        scan, kept = _opened(entry)
        return replace(self, digest=scan.digest, entry=kept, missing=scan.missing)._registered(scan)

    def _registered(self, scan: Scan) -> Self:
        try:
            result = register(scan, Registering(unit=self.unit), landmarks=self.pins)
        except (Refused, ModelsMissing) as error:
            if not self.entry:
                raise
            Surface(scan)  # What is too coarse to click on is refused outright.
            problem = error.reason if isinstance(error, Refused) else "the face-finding networks are missing"
            return replace(self, fit=None, view=None, result=None, problem=problem)
        seen = ScanView.registered(result, self.digest)
        return replace(self, data=seen.jpeg, fit=seen.fit, view=seen, result=result, problem="")
