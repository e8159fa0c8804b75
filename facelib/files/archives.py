"""The files in a ZIP. Nothing is written to disk, and each is inflated only when read."""

import io
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path, PurePosixPath

from facelib.errors import Refused
from facelib.files.photos import check_size

MAX_FILES = 50_000
MAX_FILE_BYTES = 600_000_000
MAX_UNPACKED_BYTES = 8_000_000_000
MAX_DEPTH = 3
"""Of ZIPs within ZIPs."""

_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
"""Python inflates bzip2 and LZMA with no regard for the size that was declared."""
_LISTED = b"PK\x01\x02"
"""What each entry in a ZIP's list of files starts with."""
_CLUTTER = {"__macosx", "icon\r", "thumbs.db", "ehthumbs.db", "desktop.ini", "$recycle.bin", "@eadir"}
_CLUTTER |= {"system volume information", "lost+found"}
_DAMAGE = (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError, OSError, ValueError)


def unzip(name: str, source: bytes | Path) -> dict[str, Callable[[], bytes]]:
    """For each file's path, with forward slashes, a function that gives its content."""
    archive, count, size = _open(name, source), 0, 0
    for member in _all_members(name, archive):
        count, size = count + 1, size + member.file_size
        check_count(name, count)
        if size > MAX_UNPACKED_BYTES:
            raise Refused(name, f"unpacks to more than the limit of {MAX_UNPACKED_BYTES // 10**9} GB")
    return {_path_of(member): partial(_read, archive, member) for member in _members(archive)}


class _Unreadable(Refused):
    """Damage, which unlike a passed limit does not condemn the ZIP that holds the file."""


def _open(name: str, source: bytes | Path) -> zipfile.ZipFile:
    if isinstance(source, bytes):
        check_count(name, source.count(_LISTED))  # Listing millions of files would take gigabytes.
    try:
        return zipfile.ZipFile(io.BytesIO(source) if isinstance(source, bytes) else source)
    except _DAMAGE as error:
        raise _Unreadable(name, "not a folder or a readable ZIP") from error


def _members(archive: zipfile.ZipFile) -> list[zipfile.ZipInfo]:
    return [member for member in archive.infolist() if not member.filename.endswith("/")]


def _all_members(name: str, archive: zipfile.ZipFile, depth: int = 1) -> Iterator[zipfile.ZipInfo]:
    """Those of the ZIPs inside it too, so that nesting does not multiply the limits."""
    if depth > MAX_DEPTH:
        raise Refused(name, f"holds ZIPs within ZIPs beyond the limit of {MAX_DEPTH} deep")
    yield from (members := _members(archive))
    for member in members:
        if member.filename.lower().endswith(".zip") and 0 < member.file_size <= MAX_FILE_BYTES:
            with suppress(_Unreadable):
                yield from _all_members(name, _open(name, _read(archive, member)), depth + 1)


def _read(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    check_size(path := _path_of(member), member.file_size, MAX_FILE_BYTES)
    if member.compress_type not in _METHODS:
        raise _Unreadable(path, "packed by an unusual method; make the ZIP again with Deflate")
    try:
        with archive.open(member) as file:
            return file.read(member.file_size)
    except _DAMAGE as error:
        raise _Unreadable(path, "damaged or locked with a password in the ZIP") from error


def _path_of(member: zipfile.ZipInfo) -> str:
    """macOS writes UTF-8 names without the flag that says so, and some Windows tools write backslashes."""
    path = member.filename
    if not member.flag_bits & 0x800:
        unflagged = path.encode("cp437", errors="replace").decode(errors="replace")
        path = path if "\N{REPLACEMENT CHARACTER}" in unflagged or "?" in unflagged else unflagged
    return PurePosixPath(path.replace("\\", "/")).as_posix().lstrip("/")


def check_count(name: str, count: int) -> None:
    if count > MAX_FILES:
        raise Refused(name, f"holds more than the limit of {MAX_FILES:,} files")


def is_clutter(path: str) -> bool:
    """What operating systems leave behind."""
    return any(part.startswith((".", "~$")) or part.lower() in _CLUTTER for part in path.split("/"))
