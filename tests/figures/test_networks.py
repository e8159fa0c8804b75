"""The figures of the network's lesson show the real computation."""

from dataclasses import fields

import pytest

import facelib
from facelib.experiments.degrading import DEGRADATIONS, Stage, degrade
from facelib.figures import fusion
from facelib.figures.networks import Showing
from facelib.recognition.naming import Candidate, Decision, Thresholds


@pytest.fixture
def probe():
    return facelib.sample_probe("Oak", "left-50-1")


@pytest.mark.parametrize("in_3d", [False, True])
def test_the_cosines_under_the_crops_are_the_methods_own_with_no_other_help(gallery, probe, network, in_3d):
    showing = Showing(gallery, probe)
    off = dict.fromkeys((field.name for field in fields(facelib.Assisting)), False)
    expected = showing.cosines(facelib.Assisting(**off | {"align_3d": in_3d}))
    assert showing.plain_cosines(in_3d) == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize("with_network", [False, True])
def test_the_parts_add_up_to_the_evidence_of_the_decision(gallery, probe, with_network, request):
    if with_network:
        request.getfixturevalue("network")
    listed = fusion.accounts(gallery, probe)
    assert {each.person: each.total for each in listed} == pytest.approx(dict(gallery.decide(probe).leaders))
    assert ("network" in listed[0].evidence) == with_network


@pytest.mark.parametrize("how", DEGRADATIONS.values(), ids=DEGRADATIONS)
def test_each_degradation_starts_from_the_real_decision_and_costs_evidence(gallery, probe, how):
    first, mild, *_, worst = degrade(gallery, probe, "Oak", how)
    assert first.evidence == pytest.approx({"skin": dict(gallery.decide(probe).leaders)["Oak"]})
    assert worst.evidence["skin"] < mild.evidence["skin"] > first.evidence["skin"] / 4


def test_the_caption_follows_the_figures():
    decision = Decision((Candidate("Ada", 5),), Thresholds(2, 0))

    def caption(*values):
        return fusion.outcome([Stage(f"{n} mm", None, {"skin": v}, decision) for n, v in enumerate(values)])

    assert "throughout" in caption(5, 2) and "at 1 mm" in caption(5, 1, 3) and "as it is" in caption(1, 3)


def test_sface_and_skin_fail_in_different_places(gallery, sface):
    probe = facelib.sample_probe("Oak", "front-1")
    covered, noisy = (
        degrade(gallery, probe, "Oak", DEGRADATIONS[how])[2].evidence for how in ("Cover", "Noise")
    )
    assert covered["skin"] > covered["network"] and noisy["network"] > noisy["skin"]
