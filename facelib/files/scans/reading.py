"""From a scan file, a ZIP or their bytes to a `Scan`, or to a refusal that names the file."""

import threading
from contextlib import suppress
from dataclasses import replace
from os import PathLike
from pathlib import Path, PurePosixPath
from types import MappingProxyType

import numpy as np

from facelib.errors import Refused
from facelib.files.archives import MAX_FILE_BYTES, is_clutter, unzip
from facelib.files.photos import check_size, read_bytes
from facelib.files.scans import gltf, obj, off, pcd, ply, stl, tables
from facelib.files.scans.assembly import assemble
from facelib.files.scans.companions import Bundle, Companions, Folder
from facelib.files.scans.scan import Scan

_TEXT_SUFFIXES = {".txt", ".csv", ".tsv", ".pts", ".asc"}
"""These may just as well hold notes or landmarks."""
_READERS = {
    ".obj": obj.read_obj,
    ".ply": ply.read_ply,
    ".glb": gltf.read_gltf,
    ".gltf": gltf.read_gltf,
    ".stl": stl.read_stl,
    ".off": off.read_off,
    ".pcd": pcd.read_pcd,
} | dict.fromkeys([".xyz", ".xyzn", ".xyzrgb", *_TEXT_SUFFIXES], tables.read_table)
SCAN_SUFFIXES = {*_READERS, ".zip"}

ScanSource = Scan | str | PathLike[str]

_parsing = threading.Lock()
"""One scan at a time: a large one takes a gigabyte, and two threads that import trimesh at once fail."""


def _suffix(path: str) -> str:
    return PurePosixPath(path).suffix.lower()


def read_scan(source: ScanSource) -> Scan:
    """The scan at a path, which may use files in its own folder and below. A `Scan` is returned as it is."""
    if isinstance(source, Scan):
        return source
    companions = {} if _suffix(str(source)) == ".zip" else Folder(Path(source).parent)
    return decode_scan(read_bytes(source, MAX_FILE_BYTES), str(source), companions)


def decode_scan(data: bytes, name: str, companions: Companions = MappingProxyType({})) -> Scan:
    """Decode a file's bytes by the suffix of its `name`. It can refer to its `companions` and no further."""
    check_size(name, len(data), MAX_FILE_BYTES)
    suffix = _suffix(name)
    if suffix == ".zip":
        return _decode_zip(data, name, companions)
    if suffix not in _READERS:
        raise Refused(name, "not a scan that facelib reads: use OBJ, PLY, GLB, glTF, STL, OFF, PCD or XYZ")
    bundle = Bundle(name, companions)
    try:
        with _parsing, np.errstate(all="ignore"):
            return assemble(_READERS[suffix](data, bundle), bundle)
    except Refused:
        raise
    except MemoryError as error:
        raise Refused(name, "too large for the memory that is free") from error
    except Exception as error:  # The parsers meet damage with errors of every kind.
        raise Refused(name, f"damaged, cut short or not in the {suffix[1:].upper()} format") from error


def _decode_zip(data: bytes, name: str, companions: Companions) -> Scan:
    files = unzip(name, data)
    paths = _unpacked_scans(files)
    if not paths:
        raise Refused(name, "the ZIP holds no scan")
    if len(paths) > 1:
        raise Refused(name, f"the ZIP holds several scans, such as {paths[0]!r} and {paths[1]!r}; give one")
    inside = {f"{name}/{path}": read for path, read in files.items()}
    try:
        scan = decode_scan(files[paths[0]](), f"{name}/{paths[0]}", {**companions, **inside})
    except Refused as refusal:
        raise Refused(name, f"{paths[0]!r}: {refusal.reason}") from refusal
    return replace(scan, name=name)


def _unpacked_scans(files: Companions) -> list[str]:
    return scans_among({path: read for path, read in files.items() if _suffix(path) != ".zip"})


def scans_among(files: Companions) -> list[str]:
    """The paths of the scans in `files`. Text and ZIPs count only if their content says so."""
    paths = []
    for path, read in files.items():
        if (suffix := _suffix(path)) in SCAN_SUFFIXES and not is_clutter(path):
            with suppress(Refused):
                if suffix in _TEXT_SUFFIXES and not tables.looks_like_points(read()):
                    continue
                if suffix != ".zip" or _unpacked_scans(unzip(path, read())):
                    paths.append(path)
    return paths


def pictures_named_in(path: str, files: Companions) -> set[str]:
    """Those of `files` that the one at `path` uses as textures, be it for colour, bumps or gloss."""
    names: list[str] = []
    with suppress(Refused):
        if (suffix := _suffix(path)) == ".mtl":
            names = [name for _, _, name in obj.texture_maps(files[path]())]
        elif suffix == ".ply":
            names = ply.texture_files(files[path]())
        elif suffix in (".gltf", ".glb"):
            names = gltf.picture_files(files[path]())
    bundle = Bundle(path, files)
    return {found for name in names if (found := bundle.find(bundle.path_of(name)))}
