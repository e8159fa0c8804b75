import numpy as np
import pytest

from facelib.experiments.rates import binned, cmc, confusion, pose_map, rate
from facelib.experiments.results import Case, Results
from facelib.files.datasets import Conditions


def with_hits(hits):
    """Results in which each row of `hits` is one person's photos."""
    people = tuple(map(str, range(len(hits))))
    cases = tuple(Case(name, "", None) for name, row in zip(people, hits) for _ in row)
    own = np.repeat(np.eye(len(hits)), len(hits[0]), axis=0)
    return Results(people, cases, own * np.where(np.ravel(hits), 1, -1)[:, None])


def test_photos_that_fail_together_widen_the_interval():
    together = np.repeat([[True], [False]] * 5, 40, axis=1)
    clustered, even = rate(with_hits(together)), rate(with_hits(together.T.reshape(10, 40)))
    assert clustered.value == even.value == 50
    assert (clustered.low, clustered.high) == pytest.approx((20, 80), abs=1)
    assert (even.low, even.high) == pytest.approx((45, 55), abs=0.5)


def test_the_interval_holds_the_true_rate_about_as_often_as_it_says():
    rng = np.random.default_rng(0)
    found = [rate(with_hits(rng.random((20, 10)) < rng.beta(1.4, 0.6, (20, 1)))) for _ in range(150)]
    assert 0.88 < np.mean([each.low < 70 < each.high for each in found]) < 0.99


def test_no_mistake_in_a_few_photos_is_no_certainty():
    assert rate(with_hits(np.ones((3, 2), bool))) == pytest.approx((100, 61, 100), abs=0.5)


def test_ranks_ties_failures_and_strangers():
    poses = [(0, 0), (2, 1), (48, -22), (52, -18), (None, None)]
    cases = tuple(Case(name, "", None, conditions=Conditions(*pose)) for name, pose in zip("abaxc", poses))
    scores = np.array([[3, 2, 1], [3, 2, 1], [0, 0, 0], [1, 2, 3], [-np.inf] * 3])
    results = Results(("a", "b", "c"), cases, scores)
    assert cmc(results).tolist() == [20, 40, 60]
    assert list(confusion(results)) == [("a", "a"), ("b", "a"), ("a", None), ("x", "c"), ("c", None)]
    assert pose_map(results) == {(0, 0): [0, 1], (50, -20): [2, 3]}


def test_a_posed_set_keeps_its_own_angles():
    assert binned([0, 15, -45, None], 25) == [0, 15, -45, None]
