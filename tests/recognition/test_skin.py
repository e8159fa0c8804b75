from itertools import product

import cv2
import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from facelib import SAMPLES, Gallery, Photo, match, read_photo, sample_probe
from facelib.matching.patches import COLUMNS, ROWS, agreement, to_cells
from facelib.model.atlas import atlas
from facelib.recognition.interface import Probe
from facelib.recognition.skin.occlusion import uncovered
from facelib.recognition.skin.signature import Reading
from facelib.synthesis.sampling import sample as unwrap
from tools.calibration.conditions import camera, glasses, mask

NOISE = np.random.default_rng(0).normal(size=(2, 256, 256)).astype(np.float32)
EVERYONE = sorted(folder.name for folder in (SAMPLES / "photos").iterdir())


@given(st.integers(-6, 6), st.integers(-4, 4))
def test_patches_find_a_known_shift_and_nothing_in_another_face(right, down):
    assume(np.hypot(right / 6, down / 4) <= 1)
    faces = np.stack([to_cells(each) for each in NOISE], axis=2)
    found = agreement(
        np.roll(NOISE[0], (down, right), (0, 1)), faces, np.ones((ROWS - 1, COLUMNS - 1), bool), (6, 4)
    )
    assert (found.shifts[:, :, 0] == (right, down)).all()
    assert found.correlations[..., 0].min() > 0.8 > 0.2 > found.correlations[..., 1].max()


@pytest.mark.parametrize("count", [1, 2, 4])
def test_the_enrolled_are_named_and_strangers_are_not(gallery, sample, count):
    few = Gallery(dict(list(gallery.people.items())[:count]))
    for name, photo in product(EVERYONE, ("front-1", "left-25-1", "lit-right-1")):
        answer = few.identify(sample(name, photo), "skin").person
        assert answer == (name if name in few.people else None)


def test_another_camera_changes_little_and_grey_is_still_recognised(gallery, sample):
    photo = read_photo(sample("Maple", "right-25-1"))
    fit, method = match(photo), gallery.recogniser("skin")

    def score(pixels):
        return method.score(
            Probe(Photo("changed", pixels.astype(np.uint8)), fit), list(gallery.people).index("Maple")
        )

    grey = np.dstack([cv2.cvtColor(photo.pixels, cv2.COLOR_RGB2GRAY)] * 3)
    assert score(255 * (photo.pixels / 255 * [0.9, 0.75, 0.6]) ** 0.85) == pytest.approx(
        score(photo.pixels), rel=0.15
    )
    assert score(grey) > method.threshold
    reading = Reading.of(unwrap(grey, fit.mesh, fit.pose), fit.pose.slant)
    assert not method.lineup.weigh(reading, method.settings).tones[:, :2].any()


def test_a_saved_gallery_scores_the_same(gallery, sample):
    again = Gallery.from_bytes(gallery.to_bytes())
    first, second = (dict(each.identify(sample("Oak", "up-1"), "skin").ranking) for each in (gallery, again))
    assert first == pytest.approx(second, abs=1e-3)


@pytest.mark.parametrize("count", [1, 4])
def test_a_mirrored_selfie_is_named(gallery, sample, count):
    few = Gallery().adding((name, gallery.person(name).views[0]) for name in list(gallery.people)[-count:])
    assert (
        few.identify(Photo("selfie", read_photo(sample("Oak", "front-1")).pixels[:, ::-1].copy())).person
        == "Oak"
    )


def test_one_photo_under_two_names_gives_neither(gallery, sample):
    view = gallery.person("Oak").views[0]
    twice = Gallery().adding(
        [("A", view), ("B", view), *((name, gallery.person(name).views[0]) for name in ("Elm", "Maple"))]
    )
    match = twice.identify(sample("Oak", "front-1"))
    assert (match.person, match.perhaps) == (None, ("A", "B"))


WORN = {"mask": mask((140, 190, 220)), "frames": glasses(4, 0.6), "sunglasses": glasses(3, 0.7, dark=True)}


def wearing(name, photo, thing):
    return Photo(name, WORN[thing](sample_probe(name, photo), np.random.default_rng(0)))


@pytest.mark.parametrize("thing", WORN)
def test_what_is_worn_is_not_read_as_skin(thing):
    probe = sample_probe("Hazel", "front-1")
    bare, worn = (
        unwrap(p.pixels, probe.fit.mesh, probe.fit.pose)
        for p in (probe.photo, wearing("Hazel", "front-1", thing))
    )
    face = atlas().face & bare.seen
    covered = face & (np.abs(worn.colour - bare.colour).max(2) > 0.25)
    assert uncovered(worn).weight[covered].sum() < 0.25 * worn.weight[covered].sum()
    assert uncovered(bare).weight[face].sum() > 0.85 * bare.weight[face].sum()


@pytest.mark.parametrize("thing", WORN)
def test_strangers_who_wear_the_same_are_not_named(thing):
    wearer = Gallery().enrol("Oak", wearing("Oak", "train-01", thing))
    named = {name for name in EVERYONE if wearer.identify(wearing(name, "front-1", thing)).person}
    assert named == {"Oak"}


def test_people_from_another_camera_do_not_lower_the_bar(gallery):
    webcam = camera(0.7, (0.8, 0.8, 0.9), lamp=10)
    me, *strangers = (
        Photo(name, webcam(sample_probe(name, "train-01"), np.random.default_rng(n)))
        for n, name in enumerate(sorted(set(EVERYONE) - set(gallery.people)))
    )
    alone = Gallery().enrol("me", me)
    among = gallery.adding(alone.enrolments())
    for stranger in strangers:
        before, after = alone.identify(stranger), among.identify(stranger)
        assert after.person is None
        assert after.ranking[0].person != "me" or after.ranking[0].score <= before.ranking[0].score + 1e-3
