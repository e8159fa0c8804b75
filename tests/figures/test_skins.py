from dataclasses import replace

import numpy as np
import pytest

import facelib
from facelib.figures.skins import Pairing


def test_the_parts_that_are_drawn_add_up_to_the_score(gallery):
    probe, alone = facelib.sample_probe("Oak", "left-25-1"), facelib.Comparing(cohort=False)
    for name, score in gallery.rank(probe, "skin", alone).ranking:
        assert sum(Pairing(gallery, probe, name, alone).parts.values()) == pytest.approx(score, abs=0.01)


def test_the_close_up_undoes_a_known_error_of_the_fit(gallery):
    view = gallery.people["Oak"].views[0]
    slipped = view.fit.moved(replace(view.fit.pose, x=view.fit.pose.x + 3 * view.fit.pose.scale))
    pair = Pairing(gallery, facelib.Probe(view.photo, slipped), "Oak")
    enrolled, in_place, slid = (each.ravel() for each in pair.close_ups(pair.telling()))
    assert np.corrcoef(enrolled, slid)[0, 1] > 0.7 > np.corrcoef(enrolled, in_place)[0, 1]
