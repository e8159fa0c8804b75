import gc
import io
import weakref
from concurrent.futures import ThreadPoolExecutor

import cv2
import numpy as np
import pytest
from PIL import Image

from facelib import SAMPLES, Matcher, Matching, NoFace, Photo, Refused, match, read_photo
from facelib.errors import ModelsMissing
from facelib.files.photos import decode_photo
from facelib.matching import finding
from facelib.matching.faces import find_face, find_faces


def collage(sides, columns):
    """Sample portraits, one in the corner of each square cell."""
    cell, files = max(sides), sorted(SAMPLES.rglob("front-1.*"))
    canvas = np.full((cell * -(-len(sides) // columns), cell * columns, 3), 190, np.uint8)
    for i, side in enumerate(sides):
        top, left = cell * (i // columns), cell * (i % columns)
        portrait = cv2.resize(
            read_photo(files[i % len(files)]).pixels, (side, side), interpolation=cv2.INTER_AREA
        )
        canvas[top : top + side, left : left + side] = portrait
    return Photo("collage", canvas)


def centre(box):
    return np.array([box.left + box.width / 2, box.top + box.height / 2])


def cells(faces, cell, columns):
    return [int(centre(face.box) // cell @ [1, columns]) for face in faces]


@pytest.fixture
def detector_passes(monkeypatch):
    passes, detect = [], finding.detect
    monkeypatch.setattr(finding, "detect", lambda *given: passes.append(given[1]) or detect(*given))
    return passes


def test_every_face_of_a_collage_is_found_once():
    faces = find_faces(collage([160] * 15, 5))
    assert sorted(cells(faces, 160, 5)) == list(range(15))
    assert [face.number for face in faces] == list(range(1, 16))


def test_faces_are_numbered_by_size_and_small_ones_are_trusted():
    faces = find_faces(collage([150, 400, 70, 280, 105, 210], 3))
    assert cells(faces, 400, 3) == [1, 3, 5, 0, 4, 2]
    assert all(face.fit.trusted for face in faces)


def test_faces_cheek_to_cheek_are_kept_apart(sample):
    alone = find_face(sample("Oak", "front-1"))
    left, _, width, _ = alone.box
    faces = find_faces(Photo("row", np.tile(alone.photo.pixels[:, left : left + width], (1, 4, 1))))
    assert sorted(centre(face.box)[0] // width for face in faces) == [0, 1, 2, 3]
    assert all(face.fit.trusted for face in faces)


def test_a_number_means_the_same_face_however_it_is_asked_for():
    photo = collage([200, 204, 196, 200], 2)
    for face in find_faces(photo):
        assert match(Photo("again", photo.pixels), Matching(face=face.number)).pose == face.fit.pose


def test_a_portrait_takes_one_pass_of_the_detector_and_has_one_face(sample, detector_passes):
    photo = read_photo(sample("Oak", "front-1"))
    first = find_face(photo)
    assert len(detector_passes) == 1
    assert [face.fit for face in find_faces(photo)] == [first.fit]


def test_a_photo_is_searched_once_by_any_number_of_threads(detector_passes):
    photo = collage([200] * 3, 3)
    find_faces(Photo("alone", photo.pixels))
    once = len(detector_passes)
    with ThreadPoolExecutor(3) as pool:
        fits = list(pool.map(lambda number: match(photo, Matching(face=number)), (1, 2, 3)))
    assert fits == [face.fit for face in find_faces(photo)]
    assert len(detector_passes) == 2 * once


def test_the_search_keeps_no_photo_alive():
    photo = collage([200] * 2, 2)
    fit, pixels = match(photo), weakref.ref(photo.pixels)
    gc.disable()
    try:
        del photo
        assert fit.trusted and pixels() is None
    finally:
        gc.enable()


def test_a_search_that_failed_is_made_again(sample, monkeypatch):
    def missing(*_):
        raise ModelsMissing("no networks")

    photo = read_photo(sample("Oak", "front-1"))
    with monkeypatch.context() as patch, pytest.raises(ModelsMissing):
        patch.setattr(finding, "detect", missing)
        find_faces(photo)
    assert len(find_faces(photo)) == 1


@pytest.mark.parametrize("matcher", Matcher)
def test_both_matchers_number_faces_and_refuse_what_is_not_there(matcher):
    photo, wall = collage([180, 256], 2), Photo("wall", np.full((300, 400, 3), 150, np.uint8))
    assert cells(find_faces(photo, matcher), 256, 2) == [1, 0]
    with pytest.raises(Refused, match="no face 3: only 2"):
        find_face(photo, Matching(matcher, 3))
    assert find_faces(wall, matcher) == ()
    with pytest.raises(NoFace):
        find_face(wall, Matching(matcher))


@pytest.mark.parametrize(("width", "orientation"), [(3000, 1), (6001, 6)])
def test_a_box_is_in_the_upright_pixels_of_the_file(sample, width, orientation):
    small = find_face(sample("Oak", "front-1"))
    canvas, exif, file = Image.new("RGB", (width, 1500), "grey"), Image.Exif(), io.BytesIO()
    canvas.paste(Image.fromarray(cv2.resize(small.photo.pixels, None, fx=4, fy=4)), (1700, 300))
    exif[0x0112] = orientation
    canvas.rotate(90 * (orientation == 6), expand=True).save(file, "JPEG", exif=exif)
    face = find_face(decode_photo(file.getvalue(), "large.jpg"))
    assert face.photo.file_size == (width, 1500)
    assert face.box == pytest.approx(np.multiply(small.box, 4) + np.array([1700, 300, 0, 0]), abs=25)
    assert face.working_box == pytest.approx(np.multiply(face.box, face.photo.size[0] / width), abs=2)


def test_a_box_holds_the_features_and_stays_in_the_picture(sample):
    face = find_face(Photo("close-up", read_photo(sample("Oak", "front-1")).pixels[70:190, 75:185].copy()))
    left, top, width, height = face.box
    assert 0 <= left < left + width <= 110 and 0 <= top < top + height <= 120
    assert all(left < x < left + width and top < y < top + height for x, y in face.fit.landmarks().values())
