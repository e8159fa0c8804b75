"""The files that came with a scan. They are all that it can refer to."""

import os
import posixpath
import unicodedata
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import islice, takewhile
from operator import eq
from pathlib import Path

from facelib.errors import Refused
from facelib.files.archives import MAX_FILE_BYTES, MAX_FILES
from facelib.files.photos import read_bytes

Companions = Mapping[str, Callable[[], bytes]]
"""For each path, with forward slashes, a function that gives the file's content."""


class Folder(Companions):
    """The files in a folder on disk and below it. A link that leads out of it is not among them."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def __getitem__(self, path: str) -> Callable[[], bytes]:
        try:
            # The first test keeps a network path from being touched at all.
            if Path(path).is_relative_to(self.folder) and Path(path).anchor == self.folder.anchor:
                file = Path(path).resolve()
                if file.is_relative_to(self.folder.resolve()) and file.is_file():
                    return partial(read_bytes, file, MAX_FILE_BYTES)
        except (OSError, ValueError, RuntimeError):
            pass
        raise KeyError(path)

    @cached_property
    def _paths(self) -> list[str]:
        walk = islice(os.walk(self.folder), MAX_FILES)
        return list(islice((Path(at, name).as_posix() for at, _, names in walk for name in names), MAX_FILES))

    def __iter__(self) -> Iterator[str]:
        return iter(self._paths)

    def __len__(self) -> int:
        return len(self._paths)


def _bare(path: str) -> str:
    return unicodedata.normalize("NFC", posixpath.basename(path)).casefold()


def _shared_start(first: list[str], second: list[str]) -> int:
    return sum(1 for _ in takewhile(bool, map(eq, first, second)))


@dataclass
class Bundle:
    """A scan file's name and companions, and what reading it has to tell the user."""

    name: str
    companions: Companions
    notes: list[str] = field(default_factory=list)
    missing: list[str] = field(default_factory=list)

    def path_of(self, reference: str, referrer: str = "") -> str:
        """Where `reference` points, when written in the file `referrer`, or else in the scan itself."""
        folder = posixpath.dirname((referrer or self.name).replace("\\", "/"))
        return posixpath.normpath(posixpath.join(folder, reference.strip().strip('"').replace("\\", "/")))

    @cached_property
    def _namesakes(self) -> dict[str, list[str]]:
        namesakes: dict[str, list[str]] = {}
        for path in self.companions:
            namesakes.setdefault(_bare(path), []).append(path)
        return namesakes

    def find(self, path: str) -> str | None:
        """The companion at `path`, or else the nearest of that name: exporters write their own folders."""
        if path in self.companions:
            return path
        wanted, home = path.casefold().split("/"), self.path_of("scan").casefold().split("/")

        def nearness(other: str) -> tuple[int, int, int]:
            parts = other.casefold().split("/")
            return _shared_start(parts, home), _shared_start(parts[::-1], wanted[::-1]), -len(parts)

        found = [other for other in self._namesakes.get(_bare(path), []) if other in self.companions]
        return max(sorted(found), key=nearness, default=None)

    def read(self, path: str) -> bytes | None:
        """A companion's content. If there is none to be had, the file is listed as missing."""
        if (found := self.find(path)) is None:
            self.lacks(path, "did not come with the scan")
            return None
        if posixpath.dirname(found) not in (
            "",
            posixpath.dirname(path),
            posixpath.dirname(self.path_of("x")),
        ):
            self.notes.append(f"{found} was taken for {posixpath.basename(path)}, by its name.")
        try:
            return self.companions[found]()
        except Refused as refusal:
            self.lacks(path, f"cannot be used ({refusal.reason})")
            return None

    def lacks(self, path: str, why: str) -> None:
        if (name := posixpath.basename(path)) not in self.missing:
            self.missing.append(name)
            self.notes.append(f"{name} {why}, so the texture is left out. Add that file to get it.")
