"""Labelled collections: who is in which file, from a folder, a ZIP or a list of uploads."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from os import PathLike
from pathlib import Path, PurePosixPath

from facelib.errors import Refused
from facelib.files.archives import MAX_FILE_BYTES, check_count, is_clutter, unzip
from facelib.files.datasets import Conditions, is_part, is_stray, published
from facelib.files.photos import PHOTO_SUFFIXES, Photo, check_size, decode_photo, read_bytes
from facelib.files.scans import SCAN_SUFFIXES, Scan, decode_scan
from facelib.files.scans.companions import Companions
from facelib.files.scans.reading import pictures_named_in, scans_among

_DEVICE_NAMES = (
    r"(img|dsc[nf]?|pxl|p|image|photo|picture|pic|screenshot|whatsapp image|camera|untitled"
    r"|scan|head|face|model|mesh|cloud|textured( output)?)?"
)


@dataclass(frozen=True)
class Entry:
    """A file that has not been read yet."""

    path: str
    """Within its collection, with forward slashes."""
    read: Callable[[], bytes] = field(repr=False)
    person: str = ""
    """Empty when neither folder nor file name says who it is."""
    companions: Companions = field(default_factory=dict, repr=False, compare=False)
    """The files in which a scan may find its materials and textures."""
    conditions: Conditions = Conditions()

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.path).suffix.lower()

    @property
    def is_scan(self) -> bool:
        return self.suffix in SCAN_SUFFIXES

    def photo(self) -> Photo:
        return decode_photo(self.read(), self.path)

    def scan(self) -> Scan:
        return decode_scan(self.read(), self.path, self.companions)


@dataclass(eq=False)
class _Neighbours(Companions):
    """Any file of a collection can be had by its path, but only those in one person's folder are listed.

    So a search by name never gives a scan somebody else's `texture.jpg`.
    """

    files: Companions
    folder: str

    def __getitem__(self, path: str) -> Callable[[], bytes]:
        return self.files[path]

    def __iter__(self) -> Iterator[str]:
        return (path for path in self.files if path.startswith(self.folder))

    def __len__(self) -> int:
        return sum(1 for _ in self)


def tidy_name(name: str) -> str:
    """One spelling for a name, however a system encoded its accents and spaces."""
    return " ".join(unicodedata.normalize("NFC", name.encode(errors="replace").decode()).split())


def _name_in(stem: str) -> str:
    """`ada_lovelace_02` names a person and so does `subject7_02`, but `IMG_0042` does not."""
    if numbered := re.fullmatch(r"((?:s|p|id|subject|person)?_?\d{1,3})[_-]\d{1,3}", stem, re.IGNORECASE):
        return numbered[1].replace("_", " ")
    name = re.split(r"[\s_.(-]*\d", stem)[0].replace("_", " ")
    return "" if re.fullmatch(_DEVICE_NAMES, name, re.IGNORECASE) else name


def _wrapping_depth(paths: list[PurePosixPath]) -> int:
    """How many folders wrap everything."""
    depth = 0
    while paths and all(len(p.parts) > depth + 1 and p.parts[depth] == paths[0].parts[depth] for p in paths):
        depth += 1
    return depth


def _photos_and_scans(entries: list[Entry]) -> list[Entry]:
    """Scans are given their companions, and the pictures that are their textures are not photos."""
    files = {entry.path: entry.read for entry in entries}
    scans = set(scans_among(files))
    wanted = [entry for entry in entries if entry.suffix in PHOTO_SUFFIXES or entry.path in scans]
    depth = _wrapping_depth([PurePosixPath(entry.path) for entry in wanted])

    def near(path: str) -> Companions:
        return _Neighbours(files, "".join(f"{folder}/" for folder in path.split("/")[:-1][: depth + 1]))

    textures = {picture for path in files for picture in pictures_named_in(path, near(path))}
    return [replace(e, companions=near(e.path)) if e.is_scan else e for e in wanted if e.path not in textures]


def _by_folders(entries: list[Entry]) -> list[Entry]:
    paths = [PurePosixPath(entry.path) for entry in entries]
    depth = _wrapping_depth(paths)
    names = [p.parts[depth] if len(p.parts) > depth + 1 else _name_in(p.stem) for p in paths]
    flat = all(len(path.parts) == depth + 1 for path in paths)
    numbered = all(name and re.search(r"\d", path.stem) for name, path in zip(names, paths))
    if depth and flat and not (numbered and len(set(names)) > 1):
        names = [paths[0].parts[depth - 1]] * len(paths)
    return [replace(entry, person=tidy_name(name)) for entry, name in zip(entries, names)]


def _opened(entries: Iterable[Entry]) -> Iterator[Entry]:
    """The entries, with each ZIP that a public set comes in giving way to the files in it."""
    held = 0
    for entry in entries:
        if not is_part(entry.path):
            yield entry
            continue
        held += len(data := entry.read())
        check_size(f"{entry.path}, with the set's other ZIPs", held, MAX_FILE_BYTES)
        for file in unpack(entry.path, data):
            yield replace(file, path=f"{entry.path[: -len('.zip')]}/{file.path}")


def label(entries: Iterable[Entry]) -> list[Entry]:
    """The photos and scans among `entries`, each with its person.

    A public set's own names are understood: see `datasets`. Otherwise folders that wrap everything are
    passed over. The next folder down names the person, and a file beside those folders is named by the
    start of its own name. If all files share one folder and their names do not tell several people apart,
    that folder is the person.
    """
    files = _opened(entry for entry in entries if not is_clutter(entry.path))
    wanted = _photos_and_scans([file for file in files if not (is_clutter(file.path) or is_stray(file.path))])
    labelled = [
        replace(entry, person=known.person, conditions=known.conditions)
        if (known := published(entry.path))
        else entry
        for entry in _by_folders(wanted)
    ]
    return sorted(labelled, key=lambda entry: entry.path)


def unpack(name: str, source: bytes | Path) -> list[Entry]:
    """The files in a ZIP, not yet labelled."""
    return [Entry(path, read) for path, read in unzip(name, source).items()]


def files_in(source: str | PathLike[str]) -> list[Entry]:
    """The files in a folder or a ZIP, not yet labelled."""
    root = Path(source)
    if not root.exists():
        raise Refused(str(source), "no such file or directory")
    if not root.is_dir():
        return unpack(str(source), root)
    files = [path for path in root.rglob("*") if path.is_file()]
    check_count(str(source), len(files))
    return [
        Entry(file.relative_to(root).as_posix(), partial(read_bytes, file, MAX_FILE_BYTES)) for file in files
    ]


def read_collection(source: str | PathLike[str]) -> list[Entry]:
    """The labelled photos and scans in a folder or a ZIP: a subfolder for each person, or a public set."""
    if not (labelled := label(files_in(source))):
        raise Refused(str(source), "holds no photos or scans")
    return labelled
