"""From a picture file, however it was saved, to upright RGB pixels of a workable size."""

import hashlib
import io
import shutil
import uuid
import warnings
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from os import PathLike
from pathlib import Path

import cv2
import numpy as np
import pi_heif
from PIL import Image, ImageOps

from facelib.errors import Refused

MAX_BYTES = 200_000_000
MAX_PIXELS = 120_000_000
MIN_SIDE = 32
WORKING_SIDE = 2000
"""Larger pictures are reduced to this on their longer side."""

PHOTO_SUFFIXES = {".jpg", ".jpeg", ".jfif", ".png", ".heic", ".heif", ".webp", ".avif", ".tif", ".tiff"}
PHOTO_SUFFIXES |= {".jpe", ".jif", ".mpo", ".hif", ".bmp", ".dib", ".gif", ".pgm", ".ppm", ".pnm"}
JPEG_START, JPEG_END = b"\xff\xd8", b"\xff\xd9"
_FORMATS = ("JPEG", "PNG", "HEIF", "WEBP", "AVIF", "TIFF", "BMP", "GIF", "PPM")

pi_heif.register_heif_opener()
warnings.filterwarnings("ignore", category=Image.DecompressionBombWarning)  # MAX_PIXELS is our guard.


@dataclass(frozen=True, eq=False)
class Photo:
    name: str
    pixels: np.ndarray = field(repr=False)
    """(h, w, 3) RGB bytes."""
    file_size: tuple[int, int] | None = None
    """The upright width and height in the file, if `pixels` were reduced from that."""

    @property
    def size(self) -> tuple[int, int]:
        """The width and height of `pixels`."""
        return self.pixels.shape[1], self.pixels.shape[0]

    @cached_property
    def digest(self) -> str:
        """The same for equal pixels, whatever the file was called. Use it as a cache key."""
        return hashlib.sha256(repr(self.pixels.shape).encode() + self.pixels.tobytes()).hexdigest()


PhotoSource = Photo | str | PathLike[str]


def read_bytes(path: str | PathLike[str], limit: int = MAX_BYTES) -> bytes:
    """A file's content, or a refusal that names it."""
    try:
        check_size(str(path), Path(path).stat().st_size, limit)
        return Path(path).read_bytes()
    except OSError as error:
        raise Refused(str(path), (error.strerror or "cannot be read").lower()) from error


def write_bytes(path: Path, data: bytes) -> None:
    """Save a file whole, making its folder if need be, or refuse by name and leave what was there."""
    target = path.resolve()
    draft = target.with_name(f".{uuid.uuid4().hex}.part")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        draft.write_bytes(data)
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        raise Refused(str(path), f"cannot be written: {error.strerror}".lower()) from error
    finally:
        with suppress(OSError):
            draft.unlink()


def check_size(name: str, size: int, limit: int = MAX_BYTES) -> None:
    if size == 0:
        raise Refused(name, "the file is empty")
    if size > limit:
        raise Refused(name, f"the file is larger than the limit of {limit // 10**6} MB")


def read_photo(source: PhotoSource) -> Photo:
    """The photo at a path. A `Photo` is returned as it is."""
    return source if isinstance(source, Photo) else decode_photo(read_bytes(source), str(source))


def is_picture(data: bytes) -> bool:
    """Whether these bytes start as a picture does, be it whole or not."""
    try:
        Image.open(io.BytesIO(data), formats=_FORMATS)
    except Image.UnidentifiedImageError:
        return False
    except (Image.DecompressionBombError, OSError, ValueError):
        pass
    return True


def decode_photo(data: bytes, name: str) -> Photo:
    """Decode a file's bytes by their content, not by the file's name."""
    check_size(name, len(data))
    try:
        return _decode(data, name)
    except Refused:
        # A JPEG may lack only its end marker. If so, nothing that is put before the marker reaches a pixel.
        if data.startswith(JPEG_START) and not data.endswith(JPEG_END):
            ended, padded = (_decode(data + more + JPEG_END, name) for more in (b"", bytes(range(1, 250))))
            if np.array_equal(ended.pixels, padded.pixels):
                return ended
        raise


def _decode(data: bytes, name: str) -> Photo:
    too_large = Refused(name, f"the picture is larger than the limit of {MAX_PIXELS // 10**6} megapixels")
    try:
        image = Image.open(io.BytesIO(data), formats=_FORMATS)
        if image.width * image.height > MAX_PIXELS:
            raise too_large
        shrink = min(WORKING_SIDE / max(image.size), 1)
        if shrink * min(image.size) < MIN_SIDE:
            raise Refused(name, f"the picture is too small or too narrow ({image.width} × {image.height})")
        file_size = image.size
        image.draft(None, (int(shrink * image.width), int(shrink * image.height)))
        stored_size = image.size
        ImageOps.exif_transpose(image, in_place=True)
        if image.size != stored_size:
            file_size = file_size[::-1]
        pixels = _as_rgb(image)
    except Image.DecompressionBombError as error:
        raise too_large from error
    except Image.UnidentifiedImageError as error:
        raise Refused(name, "not a picture in a format that facelib reads") from error
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError) as error:
        raise Refused(name, "the picture is damaged or cut short") from error
    if (shrink := WORKING_SIDE / max(pixels.shape)) < 1:
        pixels = cv2.resize(pixels, None, fx=shrink, fy=shrink, interpolation=cv2.INTER_AREA)
    return Photo(name, pixels, None if file_size == pixels.shape[1::-1] else file_size)


def _as_rgb(image: Image.Image) -> np.ndarray:
    if image.mode[0] in "IF":  # Deep grey, which Pillow would clip to white.
        deep = np.nan_to_num(np.asarray(image, np.float32)).clip(0)
        image = Image.fromarray((deep * (255 / max(deep.max(), 1e-9))).round().astype(np.uint8))
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "lightgrey"), image.convert("RGBA"))
    return np.asarray(image if image.mode == "RGB" else image.convert("RGB"))


def encode_picture(pixels: np.ndarray, format: str = "PNG", **options: int) -> bytes:
    """Grey, RGB or RGBA bytes as the content of a picture file, with no metadata."""
    buffer = io.BytesIO()
    Image.fromarray(pixels).save(buffer, format, **options)
    return buffer.getvalue()
