from dataclasses import replace

import numpy as np
import pytest

from facelib import FacelibError, Gallery, Method, Person, Photo, Pose, match, read_photo
from facelib.model.head import head
from facelib.recognition.by_synthesis import BLACK, Representation, Sampler, represent
from facelib.recognition.interface import Probe
from facelib.settings import Basis


def probe_of(path):
    return Probe(read_photo(path), match(path))


@pytest.mark.parametrize("method", Method)
def test_every_method_ranks_the_right_person_first(gallery, sample, method, network):
    for person in gallery.people:
        ranking = gallery.identify(sample(person, "front-1"), method).ranking
        assert ranking[0].person == person
        assert [score for _, score in ranking] == sorted((score for _, score in ranking), reverse=True)


def test_one_frontal_photo_is_enough_for_a_turned_one(gallery, sample):
    frontal = Gallery().adding((name, person.views[0]) for name, person in gallery.people.items())
    assert all(
        frontal.identify(sample(name, "left-50-1")).ranking[0].person == name for name in gallery.people
    )


def test_least_squares_recovers_a_known_mix_of_textures(gallery, sample):
    sampler, person = Sampler(probe_of(sample("Oak", "left-25-1"))), represent(gallery.person("Oak"))
    texture = np.log(sampler.compare(person).sampled + BLACK)
    basis = np.random.default_rng(0).normal(0, 0.3, (2, len(texture))).astype(np.float32)
    built = Representation(person.points, texture - [0.7, -0.2] @ basis, basis, person.known)
    assert sampler.compare(built).coefficients == pytest.approx([0.7, -0.2], abs=0.01)
    assert sampler.compare(built).score > 0.99 > 0.9 > sampler.compare(built, Basis.NONE).score


def test_showing_nothing_does_not_win(gallery, sample):
    sampler, person = Sampler(probe_of(sample("Oak", "front-1"))), represent(gallery.person("Oak"))
    assert sampler.compare(replace(person, known=0 * person.known)).score == 0


def test_colour_plays_no_part_in_test_a(gallery, sample):
    probe = probe_of(sample("Elm", "right-25-1"))
    grey = (probe.photo.pixels @ [0.299, 0.587, 0.114]).round().astype(np.uint8)
    scores = gallery.recogniser("synthesis").scores
    assert scores(Probe(Photo("grey", np.dstack([grey] * 3)), probe.fit)) == pytest.approx(
        scores(probe), abs=0.005
    )


def test_depth_comes_from_the_view_that_saw_it(gallery):
    view = gallery.person("Oak").views[0]
    front = replace(view, fit=replace(view.fit, pose=Pose(0), shape=head().mean + np.array([4, 0, 0])))
    side = replace(view, fit=replace(view.fit, pose=Pose(90), shape=head().mean + np.array([0, 0, 6])))
    assert (Person("x", (front, side)).shape - head().mean).mean(0) == pytest.approx([4, 0, 6], abs=0.6)


def test_a_doubtful_fit_gets_no_name(gallery, sample):
    probe = probe_of(sample("Oak", "front-1"))
    assert gallery.rank(probe).person == "Oak"
    assert gallery.rank(Probe(probe.photo, replace(probe.fit, doubt="unsure"))).person is None


def test_an_empty_gallery_says_so(sample):
    with pytest.raises(FacelibError, match="empty"):
        Gallery().identify(sample("Oak", "front-1"))
