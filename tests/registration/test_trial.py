import pytest

from facelib.registration.icp import template
from facelib.registration.trial import Knock, run_trial
from facelib.settings import Kernel, Registering


def errors(knock, settings=Registering()):
    trial = run_trial(template(), knock, settings)
    return [trial.error_mm(method, trial.last) for method in ("Plain ICP", "LM-ICP")]


def test_a_knock_is_as_large_as_it_says():
    assert Knock(turn=35).move.degrees == pytest.approx(35)
    trial = run_trial(template(), Knock(turn=0, shift=12, outliers=25))
    assert trial.error_mm("Plain ICP", 0) == trial.error_mm("LM-ICP", 0) == pytest.approx(12)
    assert len(trial.face) == 3 * len(trial.outliers)


def test_without_outliers_both_come_back():
    assert max(errors(Knock(turn=10, shift=5, outliers=0))) < 2


def test_outliers_defeat_plain_icp_and_a_squared_kernel_but_not_a_robust_one():
    plain, robust = errors(Knock())
    _, squared = errors(Knock(), Registering(kernel=Kernel.SQUARED))
    assert robust < 2 and min(plain, squared) > 8
