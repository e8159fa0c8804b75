"""Labelled collections: who is in which file, from a folder, a ZIP or a list of uploads."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import islice
from os import PathLike
from pathlib import Path, PurePosixPath

from facelib.errors import Refused
from facelib.files.archives import MAX_FILE_BYTES, MAX_FILES, check_count, is_clutter, unzip
from facelib.files.datasets import Conditions, is_part, is_stray, published
from facelib.files.names import Proposals, likeliest, propose, wrapping_depth
from facelib.files.names import tidy_name as tidy_name
from facelib.files.photos import PHOTO_SUFFIXES, Photo, check_size, decode_photo, is_picture, read_bytes
from facelib.files.scans import SCAN_SUFFIXES, Scan, decode_scan
from facelib.files.scans.companions import Companions
from facelib.files.scans.reading import pictures_named_in, scans_among

_PAPERS = {".txt", ".md", ".rtf", ".pdf", ".doc", ".docx", ".odt", ".html", ".log", ".ini", ".url", ".db", ""}
_PAPERS |= {".csv", ".tsv", ".xls", ".xlsx", ".ods", ".json", ".xml", ".yaml", ".yml", ".xmp", ".aae", ".pts"}
_PAPERS |= {".mtl", ".bin", ".gallery", *PHOTO_SUFFIXES}
"""What lies beside photos and scans without being anyone's: notes, tables, materials and textures."""
UNUSABLE = "not a photo or a scan in a format that facelib reads"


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
    proposals: Proposals = ()
    """Every name that the path allows. `person` is the likeliest, until the faces have been compared."""
    problem: str = ""
    """Why the file cannot be used, if that is known without reading it."""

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


def _is_photo(entry: Entry) -> bool:
    """By its suffix or, if it has none that says anything, by its content."""
    if entry.suffix in PHOTO_SUFFIXES or re.fullmatch(r"\.[a-z][a-z\d]{1,3}|\.3..", entry.suffix):
        return entry.suffix in PHOTO_SUFFIXES
    try:
        return is_picture(entry.read())
    except Refused:
        return False


def _photos_and_scans(entries: list[Entry]) -> list[Entry]:
    """Scans are given their companions, and the pictures that are their textures are not photos."""
    files = {entry.path: entry.read for entry in entries}
    scans = set(scans_among(files))
    wanted = [entry for entry in entries if entry.path in scans or _is_photo(entry)]
    depth = wrapping_depth([PurePosixPath(entry.path) for entry in wanted])

    def near(path: str) -> Companions:
        return _Neighbours(files, "".join(f"{folder}/" for folder in path.split("/")[:-1][: depth + 1]))

    textures = {picture for path in files for picture in pictures_named_in(path, near(path))}
    return [replace(e, companions=near(e.path)) if e.is_scan else e for e in wanted if e.path not in textures]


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


def _less_clutter(entries: Iterable[Entry]) -> list[Entry]:
    files = _opened(entry for entry in entries if not is_clutter(entry.path))
    return [file for file in files if not (is_clutter(file.path) or is_stray(file.path))]


def label(entries: Iterable[Entry], source: str = "") -> list[Entry]:
    """The photos and scans among `entries`, each with the names that its path proposes.

    A public set's own names are understood: see `datasets`. For any others, see `names`.
    """
    wanted = _photos_and_scans([file for file in _less_clutter(entries) if not file.problem])
    proposals = propose((entry.path for entry in wanted), source)
    labelled = [
        replace(entry, person=known.person, conditions=known.conditions)
        if (known := published(entry.path))
        else replace(entry, person=likeliest(proposals[entry.path]), proposals=proposals[entry.path])
        for entry in wanted
    ]
    return sorted(labelled, key=lambda entry: entry.path)


def passed_over(entries: Iterable[Entry], labelled: Sequence[Entry]) -> list[Entry]:
    """The files that `label` could not use and that may be all there is of someone, each with its `problem`.

    Notes and the like are not among them, unless they are in a folder of their own where a person's would be.
    """
    paths = [PurePosixPath(entry.path) for entry in labelled]
    taken, used = {entry.path for entry in labelled}, {folder for path in paths for folder in path.parents}
    homes = {path.parent for path in paths if path.parent.name}

    def is_harmless(file: Entry) -> bool:
        folders = PurePosixPath(file.path).parents
        in_company = folders[0] in used or not homes.isdisjoint(folders) or file.suffix in PHOTO_SUFFIXES
        return is_part(file.path) or (file.suffix in _PAPERS and in_company and not file.problem)

    others = (e for e in entries if not (e.path in taken or is_clutter(e.path) or is_stray(e.path)))
    return [replace(file, problem=file.problem or UNUSABLE) for file in others if not is_harmless(file)]


def collect(files: Sequence[Entry], source: str) -> list[Entry]:
    """The labelled photos and scans, and then the files that must be refused by name."""
    path = Path(os.path.abspath(source))  # noqa: PTH100  A link's own name is the one that counts.
    labelled = label(files, path.stem if path.suffix.lower() == ".zip" else path.name)
    others = passed_over(files, labelled)
    if not labelled and all(file.suffix in _PAPERS and file.problem == UNUSABLE for file in others):
        raise Refused(source, "holds no photos or scans")
    return labelled + others


def unpack(name: str, source: bytes | Path) -> list[Entry]:
    """The files in a ZIP, not yet labelled."""
    return [Entry(path, read) for path, read in unzip(name, source).items()]


def _walk(root: Path, folder: Path, above: frozenset[Path] = frozenset()) -> Iterator[Entry]:
    """Links are followed, but for one that leads back to a folder that it is in."""
    try:
        children, above = sorted(folder.iterdir()), above | {folder.resolve()}
    except OSError as error:
        why = f"the folder cannot be read: {error.strerror}".lower()
        yield Entry(folder.relative_to(root).as_posix() if above else str(root), bytes, problem=why)
        return
    for child in children:
        path = child.relative_to(root).as_posix()
        if not os.path.exists(child):  # noqa: PTH110  `Path.exists` raises where access is denied.
            yield Entry(path, bytes, problem="it cannot be reached, or is a link that leads nowhere")
        elif not child.is_dir():
            yield Entry(path, partial(read_bytes, child, MAX_FILE_BYTES))
        elif not is_clutter(path) and not any(each.is_relative_to(child.resolve()) for each in above):
            yield from _walk(root, child, above)


def files_in(source: str | PathLike[str]) -> list[Entry]:
    """The files in a folder or a ZIP, not yet labelled."""
    root = Path(source)
    if not root.exists():
        raise Refused(str(source), "no such file or directory")
    if not root.is_dir():
        return unpack(str(source), root)
    files = list(islice(_walk(root, root), MAX_FILES + 1))
    check_count(str(source), len(files))
    return files


def read_collection(source: str | PathLike[str]) -> list[Entry]:
    """The labelled photos and scans in a folder or a ZIP, and the files in it that have a `problem`."""
    return collect(files_in(source), str(source))
