import csv

import cv2
import numpy as np
import pytest
from numpy.testing import assert_allclose

from facelib import (
    SAMPLES,
    FaceMap,
    Light,
    Matching,
    NoFace,
    Photo,
    Pose,
    Refused,
    match,
    read_photo,
    relight,
)
from facelib.matching.correction import pin
from facelib.matching.cues import Cues
from facelib.matching.solve import fit_cues
from facelib.matching.space import anyone
from facelib.model.head import head
from facelib.synthesis.facemap import filled
from facelib.synthesis.render import portrait_pose, render


def angles(pose):
    return np.array([pose.slant, pose.tilt, pose.roll])


def on_canvas(shape, *placed):
    canvas = np.full((*shape, 3), 190, np.uint8)
    for pixels, side, left, top in placed:
        canvas[top : top + side, left : left + side] = cv2.resize(pixels, (side, side))
    return Photo("canvas", canvas)


def test_the_solver_recovers_pose_and_shape_despite_outliers():
    rng, pose = np.random.default_rng(1), Pose(35, -12, 8, 1.4, 210, 190)
    shape, chosen = head().shape(rng.normal(size=20)), np.arange(0, len(head().mean), 5)
    seen = pose.project(shape[chosen])
    seen[::10] += rng.normal(0, 40, seen[::10].shape)
    cues = Cues("points", head().mean[chosen], seen, np.full((len(chosen), 2), 0.3))
    fit = fit_cues([cues], anyone(), cues.rough_pose, iterations=30)
    assert_allclose(angles(fit.pose), angles(pose), atol=0.3)
    assert np.abs(fit.shape - shape).mean() < 0.2
    assert_allclose(fit.at(0).shape, head().mean)


def test_sample_poses_are_recovered():
    with (SAMPLES / "protocol.csv").open() as file:
        rows = list(csv.DictReader(file))[::13]
    fits = [match(SAMPLES / row["file"]) for row in rows]
    truth = [[float(row[angle]) for angle in ("slant", "tilt", "roll")] for row in rows]
    assert np.abs(np.array([angles(fit.pose) for fit in fits]) - truth).mean() < 3
    assert all(fit.trusted and len(fit.history) > 1 for fit in fits)


@pytest.mark.parametrize(
    "change",
    [
        lambda pixels: pixels.mean(2, keepdims=True).repeat(3, 2),
        lambda pixels: pixels * [1, 0.8, 0.55],
        lambda pixels: pixels // 4,
        lambda pixels: cv2.resize(pixels, (130, 130), interpolation=cv2.INTER_AREA),
        lambda pixels: pixels[60:200, 50:190],
        lambda pixels: on_canvas((1500, 2000), (pixels, 200, 1500, 200)).pixels,
        np.rot90,
    ],
    ids=["grey", "tungsten", "dim", "small", "close-up", "far", "sideways"],
)
def test_the_slant_survives_what_happens_to_photos(sample, change):
    photo = read_photo(sample("Elm", "left-25-1"))
    changed = Photo("changed", np.ascontiguousarray(change(photo.pixels), np.uint8))
    assert match(changed).pose.slant == pytest.approx(match(photo).pose.slant, abs=6)


def test_the_largest_face_comes_first_and_another_can_be_chosen(sample):
    left, right = (read_photo(sample("Oak", name)).pixels for name in ("left-25-1", "right-25-1"))
    photo = on_canvas((400, 700), (left, 250, 10, 60), (right, 380, 300, 10))
    assert match(photo).pose.slant < -15 < 15 < match(photo, Matching(face=2)).pose.slant
    with pytest.raises(Refused, match="only 2"):
        match(photo, Matching(face=3))


@pytest.mark.parametrize("grain", [1, 8, 40, 480])
def test_no_face_in_a_wall_or_in_noise(grain):
    blotches = np.random.default_rng(grain).normal((205, 160, 135), 30, (grain, grain, 3)).clip(0, 255)
    with pytest.raises(NoFace, match="wall: no face"):
        match(Photo("wall", cv2.resize(blotches.astype(np.uint8), (640, 480))))


def test_a_profile_on_a_busy_wall_is_read_as_one(gallery):
    person, wall = gallery.person("Oak"), np.random.default_rng(0).integers(0, 255, (12, 12, 3), np.uint8)
    for slant in (-88, 80):
        texture = relight(
            FaceMap(filled(person.texture()), person.texture().weight),
            person.mesh,
            Light.from_angles(slant / 2, 20, ambient=0.5),
        )
        head_alone, mask = render(person.mesh, portrait_pose(slant, 5), texture.colour, (256, 256))
        pixels = np.where(mask[..., None], 255 * head_alone, cv2.resize(wall, (256, 256))).astype(np.uint8)
        assert angles(match(Photo("profile", pixels)).pose) == pytest.approx([slant, 5, 0], abs=7)


def test_pins_mend_a_bad_fit(sample):
    good = match(sample("Oak", "left-25-1"))
    bad = good.moved(Pose.from_vector(good.pose.vector + np.array([-30, 10, 8, 0.15, 20, -15])))
    pins = {
        name: good.landmarks()[name]
        for name in ("right_eye_outer", "left_eye_outer", "nose_tip", "mouth_left")
    }
    mended = pin(bad, pins)
    assert all(np.linalg.norm(mended.landmarks()[name] - pixel) < 1.5 for name, pixel in pins.items())
    assert_allclose(angles(mended.pose), angles(good.pose), atol=7)
