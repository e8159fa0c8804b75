from dataclasses import replace

import numpy as np
import pytest

import facelib
from facelib.experiments.alterations import masked
from facelib.figures.skins import Pairing, left_out


def test_the_parts_that_are_drawn_add_up_to_the_score(gallery):
    probe, alone = facelib.sample_probe("Oak", "left-25-1"), facelib.Comparing(cohort=False)
    for name, score in gallery.rank(probe, "skin", alone).ranking:
        assert sum(Pairing(gallery, probe, name, alone).parts.values()) == pytest.approx(score, abs=0.01)


def test_the_bars_with_their_discount_add_up_to_the_z_score(gallery):
    probe = facelib.sample_probe("Oak", "left-25-1")
    for name, score in gallery.rank(probe, "skin").ranking:
        assert sum(Pairing(gallery, probe, name).bars().data[0].x) == pytest.approx(score, abs=0.01)


def test_a_mask_is_marked_and_bare_skin_is_not():
    bare = facelib.sample_probe("Oak", "front-1")
    covered = facelib.Probe(facelib.Photo("masked", masked(bare)), bare.fit)
    assert left_out(bare)[1] < 0.15 and 0.35 < left_out(covered)[1] < 0.75


def test_the_close_up_undoes_a_known_error_of_the_fit(gallery):
    view = gallery.people["Oak"].views[0]
    slipped = view.fit.moved(replace(view.fit.pose, x=view.fit.pose.x + 3 * view.fit.pose.scale))
    pair = Pairing(gallery, facelib.Probe(view.photo, slipped), "Oak")
    enrolled, in_place, slid = (each.ravel() for each in pair.close_ups(pair.telling()))
    assert np.corrcoef(enrolled, slid)[0, 1] > 0.7 > np.corrcoef(enrolled, in_place)[0, 1]


def test_a_mirrored_selfie_is_drawn_as_it_was_scored(gallery, sample):
    photo, alone = facelib.read_photo(sample("Oak", "left-25-1")), facelib.Comparing(cohort=False)
    selfie = facelib.Photo("selfie", photo.pixels[:, ::-1].copy())
    plain, turned = (
        Pairing(gallery, facelib.Probe(each, facelib.match(each)), "Oak", alone) for each in (photo, selfie)
    )
    assert turned.mirrored and not plain.mirrored
    score = gallery.rank(turned.probe, "skin", alone).ranking[0].score
    assert sum(turned.parts.values()) == pytest.approx(score, abs=0.51)  # A second try pays a toll.
    blues = [np.diff(each.on_face(32)[..., ::2].astype(int))[..., 0] for each in (plain, turned)]
    assert np.corrcoef(blues[0][:, ::-1].ravel(), blues[1].ravel())[0, 1] > 0.8
