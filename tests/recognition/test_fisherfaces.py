import numpy as np
import pytest

from facelib import FacelibError, Gallery
from facelib.recognition.discriminant import Discriminant, similarities
from facelib.settings import Score


def test_lda_finds_the_axis_that_separates_and_not_the_one_that_varies_most():
    rng = np.random.default_rng(0)
    samples = rng.normal(size=(2, 300, 30)) * np.r_[30, np.ones(29)]
    samples[1, :, :2] += (10, 6)
    (axis,) = Discriminant.of(samples, 5).axes
    assert np.abs(axis).argmax() == 1 and abs(axis[1]) > 5 * abs(axis[0])


def test_unknown_texels_favour_no_one():
    samples = np.random.default_rng(0).normal(size=(3, 5, 20))
    assert not Discriminant.of(samples, 2).project(samples[0, 0], np.zeros(20)).any()


@pytest.mark.parametrize("size", [1, 1e4])
def test_every_score_is_1_at_a_persons_mean_and_lower_at_its_opposite(size):
    means = size * np.array([[3.0, 0], [-3, 0.5], [0, 4]])
    for score in Score:
        at_mean, opposite = (similarities(sign * means[0], means)[score] for sign in (1, -1))
        assert at_mean[0] == pytest.approx(1) and at_mean.argmax() == 0 and opposite[0] < 0.3


def test_the_gradient_score_ignores_a_step_that_leads_to_no_rival():
    means = np.array([[5.0, 0], [-5, 0]])
    scores = similarities(np.array([5.0, 4]), means)
    assert scores[Score.GRADIENT][0] == pytest.approx(1) and scores[Score.EUCLIDEAN][0] < 0.7


def test_true_claims_are_accepted_and_false_ones_rejected(gallery, sample):
    for photo in ("lit-right-1", "left-25-1"):
        verdicts = {
            name: gallery.verify(name, sample("Elm", photo), "fisherfaces").accepted
            for name in gallery.people
        }
        assert verdicts == {name: name == "Elm" for name in gallery.people}


@pytest.mark.parametrize("count", [2, 4])
def test_a_stranger_is_not_named(gallery, sample, count):
    few = Gallery(dict(list(gallery.people.items())[:count]))
    assert not any(
        few.identify(sample(name, "front-1"), "fisherfaces").person for name in ("Fir", "Hazel", "Willow")
    )


def test_one_person_is_not_enough(gallery, sample):
    with pytest.raises(FacelibError, match="two or more"):
        Gallery({"Oak": gallery.person("Oak")}).verify("Oak", sample("Oak", "front-1"), "fisherfaces")
