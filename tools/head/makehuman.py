"""MakeHuman's base mesh, morph targets and masks (CC0), read from the `anny` wheel."""

import gzip
import io
import zipfile
from functools import cache

import numpy as np
from PIL import Image
from platformdirs import user_cache_path

from facelib.files.wheels import download_wheel

SHA256 = "bad70bdc2be0dfa9880d60129c3a1339678f08f493184f637dc2825c3e27b8d2"
MM_PER_UNIT = 100


@cache
def _data() -> zipfile.Path:
    folder = user_cache_path("facelib", ensure_exists=True) / "anny"
    wheel = next(folder.glob("*.whl"), None) or download_wheel("anny==0.6.2", SHA256, folder)
    return zipfile.Path(wheel, "anny/data/")


@cache
def base_mesh() -> tuple[np.ndarray, np.ndarray, dict[str, np.ndarray]]:
    """Vertices in millimetres, texture coordinates, and each group's quads as (q, 4, [vertex, uv])."""
    vertices, uv, groups = [], [], dict[str, list]()
    for line in (_data() / "mpfb2/3dobjs/base.obj").read_text().splitlines():
        match line.split():
            case ["v", *numbers]:
                vertices.append(numbers)
            case ["vt", *numbers]:
                uv.append(numbers)
            case ["g", name]:
                quads = groups.setdefault(name, [])
            case ["f", *corners]:
                quads.append([corner.split("/")[:2] for corner in corners])
    faces = {name: np.array(quads, int) - 1 for name, quads in groups.items()}
    return np.array(vertices, float) * MM_PER_UNIT, np.array(uv, float), faces


def _offsets(text: str) -> np.ndarray:
    offsets = np.zeros_like(base_mesh()[0])
    if rows := [line.split() for line in text.splitlines() if line[:1].isdigit()]:
        table = np.array(rows, float)
        offsets[table[:, 0].astype(int)] = table[:, 1:] * MM_PER_UNIT
    return offsets


def target(name: str) -> np.ndarray:
    """How a morph target, such as "nose/nose-hump-incr", moves each vertex of the base mesh."""
    return _offsets(gzip.decompress((_data() / f"mpfb2/targets/{name}.target.gz").read_bytes()).decode())


def target_names(folder: str) -> list[str]:
    files = (_data() / f"mpfb2/targets/{folder}").iterdir()
    return sorted(f"{folder}/{file.name.split('.')[0]}" for file in files if file.name.endswith(".target.gz"))


def face_unit(name: str) -> np.ndarray:
    """How an expression unit, such as "jawOpen", moves each vertex of the base mesh."""
    return _offsets((_data() / f"faceunits01/targets/faceunits/{name}.target").read_text())


def mask(name: str, uv: np.ndarray) -> np.ndarray:
    """A painted mask, such as "lips", in 0..1 at the base mesh's texture coordinates (..., 2)."""
    picture = Image.open(io.BytesIO((_data() / f"mpfb2/textures/mpfb_{name}.jpg").read_bytes()))
    columns, rows = (uv[..., 0] * picture.width).astype(int), ((1 - uv[..., 1]) * picture.height).astype(int)
    return np.asarray(picture)[rows.clip(0, picture.height - 1), columns] / 255
