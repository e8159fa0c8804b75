import errno
import io
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from facelib.errors import Refused
from facelib.files.photos import WORKING_SIDE, decode_photo, read_photo, write_bytes

RAMP = np.indices((60, 80)).transpose(1, 2, 0)[..., [0, 1, 1]].astype(np.uint8) * np.uint8([4, 3, 1])
PICTURE = Image.fromarray(RAMP)


def saved(image, format, **options):
    buffer = io.BytesIO()
    image.save(buffer, format, **options)
    return buffer.getvalue()


def difference(data, expected=RAMP):
    return np.abs(decode_photo(data, "wrong.suffix").pixels.astype(int) - expected).mean()


@pytest.mark.parametrize("format", ["JPEG", "PNG", "WEBP", "AVIF", "TIFF", "BMP", "GIF", "PPM"])
def test_every_format_gives_the_same_picture(format):
    assert difference(saved(PICTURE, format)) < 4


@pytest.mark.parametrize(
    ("orientation", "undo"),
    [(2, "FLIP_LEFT_RIGHT"), (3, "ROTATE_180"), (5, "TRANSPOSE"), (6, "ROTATE_90"), (8, "ROTATE_270")],
)
def test_exif_turns_are_applied(orientation, undo):
    exif = Image.Exif()
    exif[0x0112] = orientation
    assert difference(saved(PICTURE.transpose(Image.Transpose[undo]), "JPEG", exif=exif)) < 4


def test_cmyk_deep_grey_and_transparency():
    assert difference(saved(PICTURE.convert("CMYK"), "JPEG")) < 4
    grey = np.linspace(0, 255, 4800).reshape(60, 80).round()
    assert difference(saved(Image.fromarray((grey * 257).astype(np.uint16)), "PNG"), grey[..., None]) < 0.1
    assert difference(saved(Image.new("RGBA", (40, 40), (255, 0, 255, 0)), "PNG"), 211) == 0


@pytest.mark.parametrize("progressive", [False, True])
def test_a_jpeg_is_read_without_its_end_marker_but_not_with_less(progressive):
    noisy = Image.fromarray(np.random.default_rng(0).integers(0, 255, (200, 300, 3), np.uint8))
    whole = saved(noisy, "JPEG", progressive=progressive)
    for lost in (1, 2):
        assert difference(whole[:-lost], decode_photo(whole, "whole").pixels) == 0
    for lost in (200, len(whole) // 2):
        with pytest.raises(Refused, match="cut short"):
            decode_photo(whole[:-lost], "short")


def test_a_failed_write_leaves_the_earlier_file(tmp_path, monkeypatch):
    def fill_the_disk(path, data):
        path.write_text("half")
        raise OSError(errno.ENOSPC, "No space left on device")

    write_bytes(file := tmp_path / "head.ply", b"good")
    monkeypatch.setattr(Path, "write_bytes", fill_the_disk)
    with pytest.raises(Refused, match="no space"):
        write_bytes(file, b"better")
    assert [each.read_text() for each in tmp_path.iterdir()] == ["good"]


@pytest.mark.parametrize("width", [2400, 3200, 4800, 6000])
def test_a_large_photo_is_reduced(width):
    pixels = decode_photo(saved(PICTURE.resize((width, width * 3 // 4)), "JPEG"), "large.jpg").pixels
    assert pixels.shape == (WORKING_SIDE * 3 // 4, WORKING_SIDE, 3)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b"not a picture", "not a picture"),
        (saved(PICTURE, "JPEG")[:800], "cut short"),
        (saved(Image.new("1", (12000, 12000)), "PNG"), "megapixels"),
        (b"P5 20000 20000 255 ", "megapixels"),
        (saved(Image.new("L", (4, 4)), "PNG"), "too small"),
    ],
    ids=range(6),
)
def test_refusals_name_the_file_and_the_cause(data, cause):
    with pytest.raises(Refused, match=f"^bad.jpg: .*{cause}"):
        decode_photo(data, "bad.jpg")


def test_a_missing_file_and_a_folder_are_refused(tmp_path):
    for path in (tmp_path / "missing.jpg", tmp_path):
        with pytest.raises(Refused, match=path.name):
            read_photo(path)


@pytest.mark.filterwarnings("ignore")
@given(
    st.sampled_from(["JPEG", "PNG", "TIFF", "GIF", "WEBP"]),
    st.integers(0, 300),
    st.binary(min_size=1, max_size=3),
)
def test_a_damaged_file_is_read_or_refused(format, place, junk):
    data = saved(PICTURE, format)
    try:
        assert decode_photo(data[:place] + junk + data[place + len(junk) :], "x").pixels.shape[2] == 3
    except Refused as refusal:
        assert refusal.name == "x"
