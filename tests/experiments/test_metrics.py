from types import SimpleNamespace

import numpy as np
import pytest
from scipy.stats import norm

from facelib.errors import FacelibError
from facelib.experiments.metrics import Claims, deviate
from facelib.experiments.study import Case, Results


def normal(mean, count):
    return norm.ppf((np.arange(count) + 0.5) / count, mean)


def test_errors_are_counted_and_a_score_on_the_threshold_is_accepted():
    claims = Claims(np.array([0.9, 0.5, 0.3, 0.8]), np.array([0.1, 0.5, 0.2, 0.6, 0.0]))
    assert claims.errors(0.5) == (40, 25)
    assert np.array(claims.curve)[:, [0, -1]].tolist() == [[100, 0], [0, 100]]


@pytest.mark.parametrize("apart", [0, 1, 3])
def test_two_normal_spreads_meet_half_way(apart):
    rate, threshold = Claims(normal(apart, 2000), normal(0, 5000)).equal_error
    assert rate == pytest.approx(100 * norm.cdf(-apart / 2), abs=0.1)
    assert threshold == pytest.approx(apart / 2, abs=0.01)


def test_normal_spreads_give_a_straight_det_curve():
    errors = Claims(normal(2, 5000), normal(0, 5000)).errors(np.linspace(0, 2, 9))
    assert deviate(np.array(errors)).sum(0) == pytest.approx(-2, abs=0.01)


@pytest.mark.parametrize(
    ("genuine", "impostor", "rate"), [([3, 4], [0, 1], 0), ([1, 1], [1, 1, 1], 50), ([0, 1], [3, 4], 100)]
)
def test_perfect_tied_and_reversed_scores(genuine, impostor, rate):
    claims = Claims(np.array(genuine), np.array(impostor))
    assert claims.equal_error.rate == rate
    if not rate:
        assert claims.equal_error.threshold == 2


def test_results_give_claims_and_a_bad_fit_is_never_accepted():
    good, doubtful = (SimpleNamespace(fit=SimpleNamespace(trusted=trusted)) for trusted in (True, False))
    cases = Case("a", "", good), Case("stranger", "", good), Case("b", "", doubtful), Case("b", "", None)
    scores = np.array([[0.9, 0.1], [0.2, 0.3], [0.8, 0.9], [-np.inf, -np.inf]])
    claims = Claims.of(Results(("a", "b"), cases, scores))
    assert claims.genuine.tolist() == [0.9, -np.inf, -np.inf]
    assert claims.errors(-100) == pytest.approx((60, 200 / 3))
    assert np.isfinite(claims.equal_error).all()


def test_one_person_gives_no_false_claims_and_is_told_so():
    with pytest.raises(FacelibError, match="two people"):
        Claims(np.array([0.9]), np.array([]))
