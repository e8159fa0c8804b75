"""Labelled collections: who is in which file, from a folder, a ZIP or a list of uploads."""

import io
import re
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from os import PathLike
from pathlib import Path, PurePosixPath

from facelib.errors import Refused
from facelib.files.photos import PHOTO_SUFFIXES, Photo, check_size, decode_photo, read_bytes

MAX_FILES = 50_000
MAX_UNPACKED_BYTES = 8_000_000_000

_CAMERA_NAMES = (
    r"(img|dsc[nf]?|pxl|p|image|photo|picture|pic|scan|screenshot|whatsapp image|camera|untitled)?"
)


@dataclass(frozen=True)
class Entry:
    """A file that has not been read yet."""

    path: str
    """Within its collection, with forward slashes."""
    read: Callable[[], bytes] = field(repr=False)
    person: str = ""
    """Empty when neither folder nor file name says who it is."""

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.path).suffix.lower()

    def photo(self) -> Photo:
        return decode_photo(self.read(), self.path)


def tidy_name(name: str) -> str:
    """One spelling for a name, however a system encoded its accents and spaces."""
    return " ".join(unicodedata.normalize("NFC", name.encode(errors="replace").decode()).split())


def _is_clutter(path: str) -> bool:
    """What operating systems leave behind."""
    return any(part.startswith(".") or part == "__MACOSX" for part in path.split("/"))


def _name_in(stem: str) -> str:
    """`ada_lovelace_02` names a person, and `IMG_0042` does not."""
    name = re.split(r"[\s_.(-]*\d", stem)[0].replace("_", " ")
    return "" if re.fullmatch(_CAMERA_NAMES, name, re.IGNORECASE) else name


def label(entries: Iterable[Entry]) -> list[Entry]:
    """The photos among `entries`, each with its person.

    Folders that wrap everything are passed over. The next folder down names the person, and a file
    beside those folders is named by the start of its own name. If all files share one folder and their
    names do not tell several people apart, that folder is the person.
    """
    wanted = [entry for entry in entries if entry.suffix in PHOTO_SUFFIXES and not _is_clutter(entry.path)]
    paths = [PurePosixPath(entry.path) for entry in wanted]
    depth = 0
    while paths and all(len(p.parts) > depth + 1 and p.parts[depth] == paths[0].parts[depth] for p in paths):
        depth += 1
    names = [p.parts[depth] if len(p.parts) > depth + 1 else _name_in(p.stem) for p in paths]
    flat = all(len(path.parts) == depth + 1 for path in paths)
    numbered = all(name and re.search(r"\d", path.stem) for name, path in zip(names, paths))
    if depth and flat and not (numbered and len(set(names)) > 1):
        names = [paths[0].parts[depth - 1]] * len(paths)
    return sorted(
        (replace(e, person=tidy_name(name)) for e, name in zip(wanted, names)), key=lambda e: e.path
    )


def unpack(name: str, source: bytes | Path) -> list[Entry]:
    """The files in a ZIP. Nothing is written to disk, and each is inflated only when read."""
    try:
        archive = zipfile.ZipFile(io.BytesIO(source) if isinstance(source, bytes) else source)
    except (zipfile.BadZipFile, OSError, ValueError, NotImplementedError) as error:
        raise Refused(name, "not a folder or a readable ZIP") from error
    members = [member for member in archive.infolist() if not member.is_dir()]
    _check_count(name, members)
    if sum(member.file_size for member in members) > MAX_UNPACKED_BYTES:
        raise Refused(name, f"unpacks to more than the limit of {MAX_UNPACKED_BYTES // 10**9} GB")

    def read(member: zipfile.ZipInfo) -> bytes:
        check_size(_path_of(member), member.file_size)
        try:
            with archive.open(member) as file:
                return file.read(member.file_size)
        except (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError, OSError, ValueError) as error:
            raise Refused(_path_of(member), "damaged or locked with a password in the ZIP") from error

    return [Entry(_path_of(member), partial(read, member)) for member in members]


def _path_of(member: zipfile.ZipInfo) -> str:
    """macOS writes UTF-8 names without the flag that says so, and some Windows tools write backslashes."""
    path = member.filename
    if not member.flag_bits & 0x800:
        unflagged = path.encode("cp437", errors="replace").decode(errors="replace")
        path = path if "\N{REPLACEMENT CHARACTER}" in unflagged or "?" in unflagged else unflagged
    return PurePosixPath(path.replace("\\", "/")).as_posix().lstrip("/")


def _check_count(name: str, files: Sequence) -> None:
    if len(files) > MAX_FILES:
        raise Refused(name, f"holds more than the limit of {MAX_FILES:,} files")


def read_collection(source: str | PathLike[str]) -> list[Entry]:
    """The labelled photos in a folder or a ZIP that has a subfolder for each person."""
    root = Path(source)
    if not root.exists():
        raise Refused(str(source), "no such file or directory")
    if root.is_dir():
        files = [path for path in root.rglob("*") if path.is_file()]
        _check_count(str(source), files)
        entries = [Entry(file.relative_to(root).as_posix(), partial(read_bytes, file)) for file in files]
    else:
        entries = unpack(str(source), root)
    if not (labelled := label(entries)):
        raise Refused(str(source), "holds no photos")
    return labelled
