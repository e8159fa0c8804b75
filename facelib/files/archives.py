"""The files in a ZIP. Nothing is written to disk, and each is inflated only when read."""

import io
import lzma
import zipfile
import zlib
from collections.abc import Callable, Sized
from functools import partial
from pathlib import Path, PurePosixPath

from facelib.errors import Refused
from facelib.files.photos import check_size

MAX_FILES = 50_000
MAX_FILE_BYTES = 600_000_000
MAX_UNPACKED_BYTES = 8_000_000_000

_DAMAGE = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, RuntimeError, EOFError, OSError, ValueError)


def unzip(name: str, source: bytes | Path) -> dict[str, Callable[[], bytes]]:
    """For each file's path, with forward slashes, a function that gives its content."""
    try:
        archive = zipfile.ZipFile(io.BytesIO(source) if isinstance(source, bytes) else source)
    except _DAMAGE as error:
        raise Refused(name, "not a folder or a readable ZIP") from error
    members = [member for member in archive.infolist() if not member.filename.endswith("/")]
    check_count(name, members)
    if sum(member.file_size for member in members) > MAX_UNPACKED_BYTES:
        raise Refused(name, f"unpacks to more than the limit of {MAX_UNPACKED_BYTES // 10**9} GB")

    def read(member: zipfile.ZipInfo) -> bytes:
        check_size(_path_of(member), member.file_size, MAX_FILE_BYTES)
        try:
            with archive.open(member) as file:
                return file.read(member.file_size)
        except _DAMAGE as error:
            raise Refused(_path_of(member), "damaged or locked with a password in the ZIP") from error

    return {_path_of(member): partial(read, member) for member in members}


def _path_of(member: zipfile.ZipInfo) -> str:
    """macOS writes UTF-8 names without the flag that says so, and some Windows tools write backslashes."""
    path = member.filename
    if not member.flag_bits & 0x800:
        unflagged = path.encode("cp437", errors="replace").decode(errors="replace")
        path = path if "\N{REPLACEMENT CHARACTER}" in unflagged or "?" in unflagged else unflagged
    return PurePosixPath(path.replace("\\", "/")).as_posix().lstrip("/")


def check_count(name: str, files: Sized) -> None:
    if len(files) > MAX_FILES:
        raise Refused(name, f"holds more than the limit of {MAX_FILES:,} files")


def is_clutter(path: str) -> bool:
    """What operating systems leave behind."""
    return any(part.startswith(".") or part == "__MACOSX" for part in path.split("/"))
