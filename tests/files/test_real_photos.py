"""One sample portrait, saved in the ways that people really save theirs, keeps its slant."""

import io

import numpy as np
import pytest
from PIL import Image

from facelib.files.photos import decode_photo
from facelib.matching.match import match


def saved(image, format="JPEG", **options):
    image.save(buffer := io.BytesIO(), format, **options)
    return buffer.getvalue()


def turned_by_a_phone(image):
    exif = Image.Exif()
    exif[0x0112] = 5
    return saved(image.transpose(Image.Transpose.TRANSPOSE), exif=exif)


def cut_out(image):
    """A loud colour hides under the transparent border."""
    canvas = Image.new("RGBA", (image.width + 80, image.height + 80), (255, 0, 255, 0))
    canvas.paste(image, (40, 40))
    return saved(canvas, "PNG")


def on_a_wall(image, side, corner):
    canvas = Image.new("RGB", (6000, 4000), (200, 200, 195))
    canvas.paste(image.resize((side, side)), corner)
    return saved(canvas)


WAYS = {
    "exif": turned_by_a_phone,
    "cmyk": lambda image: saved(image.convert("CMYK")),
    "palette": lambda image: saved(image, "GIF"),
    "pgm": lambda image: saved(image.convert("L"), "PPM"),
    "16-bit": lambda image: saved(Image.fromarray(np.asarray(image.convert("L"), np.uint16) * 257), "PNG"),
    "cut-out": cut_out,
    "24 megapixels": lambda image: on_a_wall(image, 4000, (1000, 0)),
    "far away": lambda image: on_a_wall(image, 630, (4350, 750)),
}


@pytest.mark.parametrize("way", WAYS)
def test_the_slant_survives_the_file(sample, way):
    with Image.open(sample("Elm", "left-25-1")) as image:
        plain, awkward = (
            match(decode_photo(data, "é 사진 (1).JPG")) for data in (saved(image), WAYS[way](image))
        )
    assert awkward.trusted and awkward.pose.slant == pytest.approx(plain.pose.slant, abs=6)


def test_a_heic_is_known_by_its_content(sample, request):
    """`elm.heic` is the same sample, since the decoder that facelib ships with cannot write one."""
    photo = decode_photo(request.path.with_name("elm.heic").read_bytes(), "really-heic.jpg")
    assert match(photo).pose.slant == pytest.approx(match(sample("Elm", "left-25-1")).pose.slant, abs=6)
