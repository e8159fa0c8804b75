"""The pictures that colour a scan's triangles."""

import io
from dataclasses import dataclass

import numpy as np
from PIL import Image

from facelib.errors import Refused
from facelib.files.photos import MAX_PIXELS

MAX_TOTAL_PIXELS = 600_000_000
KEPT_PIXELS = 4096 * 4096
"""A scan's pictures are reduced to about this many pixels in all, far more than the atlas can take."""

_FORMATS = ("JPEG", "PNG", "WEBP", "AVIF", "TIFF", "BMP", "GIF", "PPM", "TGA")


@dataclass(frozen=True, eq=False)
class Texture:
    pictures: tuple[np.ndarray, ...]
    """Each (h, w, 3) RGB bytes."""
    picture_of: np.ndarray
    """(t,) each triangle's picture, or -1 if it has none."""
    uv: np.ndarray
    """(t, 3, 2) from a picture's bottom left. They belong to corners, so a seam never splits the surface."""

    def sample(self, triangles: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """RGB bytes (n, 3) at barycentric `weights` (n, 3) of `triangles` (n,) that have a picture."""
        uv = np.einsum("nc,ncd->nd", weights, self.uv[triangles])
        picture_of = self.picture_of[triangles]
        colours = np.zeros((len(uv), 3), np.uint8)
        for number, picture in enumerate(self.pictures):
            chosen = picture_of == number
            colours[chosen] = _bilinear(picture, uv[chosen])
        return colours


def _bilinear(picture: np.ndarray, uv: np.ndarray) -> np.ndarray:
    from scipy.ndimage import map_coordinates

    u, v = np.where(np.abs(uv - 0.5) > 0.501, uv % 1, uv).T  # Beyond its edges, a picture repeats.
    at = np.array([(1 - v) * picture.shape[0] - 0.5, u * picture.shape[1] - 0.5])
    return np.column_stack([map_coordinates(picture[..., c], at, order=1, mode="nearest") for c in range(3)])


def decode_pictures(name: str, contents: list[bytes]) -> list[np.ndarray | None]:
    """The pixels of each picture of the scan called `name`, or None for one that cannot be read."""
    images = [_open(name, content) for content in contents]
    total = sum(image.width * image.height for image in images if image)
    if total > MAX_TOTAL_PIXELS:
        raise Refused(name, f"its textures exceed the limit of {MAX_TOTAL_PIXELS // 10**6} megapixels in all")
    shrink = (KEPT_PIXELS / max(total, KEPT_PIXELS)) ** 0.5
    return [_pixels(image, shrink) if image else None for image in images]


def _open(name: str, content: bytes) -> Image.Image | None:
    too_large = Refused(name, f"a texture is larger than the limit of {MAX_PIXELS // 10**6} megapixels")
    try:
        image = Image.open(io.BytesIO(content), formats=_FORMATS)
    except Image.DecompressionBombError as error:
        raise too_large from error
    except (OSError, ValueError):
        return None
    if image.width * image.height > MAX_PIXELS:
        raise too_large
    return image


def _pixels(image: Image.Image, shrink: float) -> np.ndarray | None:
    size = max(round(image.width * shrink), 1), max(round(image.height * shrink), 1)
    try:
        image.draft(None, size)
        if image.mode.startswith("I"):  # Deep grey, which Pillow would clip to white.
            return np.asarray(image.point(lambda value: value / 257).convert("RGB").resize(size))
        return np.asarray(image.convert("RGB").resize(size, Image.Resampling.BOX))
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError):
        return None
    finally:
        image.close()
