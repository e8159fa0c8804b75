"""The thresholds, each set by how many strangers it may let through."""

from collections.abc import Iterator
from functools import partial
from typing import cast

import numpy as np

from facelib import sample_gallery, sample_study
from facelib.batch import attempt_each
from facelib.experiments.results import Case, probe_of
from facelib.recognition.combined import CLEAR, Combined, Findings
from facelib.recognition.fisherfaces import Fisherfaces
from facelib.recognition.interface import Probe
from facelib.recognition.methods import method_class
from facelib.recognition.naming import FEWEST_PEOPLE, Thresholds
from facelib.recognition.network.method import Network
from tools.calibration.sets import Sets, TuningSet
from tools.calibration.weights import Chosen

NAMED = {"network": 0.0025, "skin": 0.004}
"""The share of strangers who may be given a name. Most of the sets are harder than everyday photos."""
PERHAPS = 0.1
"""The share of strangers who may be told "not sure"."""
RENDERS = 2
"""The column of `Network.predictors` that says how far both faces are renders."""
FALSE_ACCEPTS = 0.01
"""Of the false claims, by one of the papers' methods alone."""


def _galleries(photos: TuningSet) -> Iterator[np.ndarray]:
    """Each half of the people, and two galleries that are too small to have a cohort."""
    everyone = np.arange(len(photos.people))
    yield from (everyone[::2], everyone[1::2], everyone[:5], everyone[5:10])


def _leaders(photos: TuningSet, enrolled: np.ndarray) -> np.ndarray:
    """(probes, 2, 2): with the network and without, the leader and the highest threshold that names them."""
    method = Combined([photos.people[n] for n in enrolled])
    alone = Combined(method.people)
    alone.network, chances = None, np.log10(max(len(enrolled), FEWEST_PEOPLE))

    def lead(probe: Probe) -> list[tuple[int, float]]:
        first = method.with_network(Findings(method.skin.views, method.thresholds), probe, second_look=False)
        second = method.with_skin(first, probe)
        last, by_skin = method.with_network(second, probe, second_look=True).evidence, alone.scores(probe)
        most = max(first.evidence.max() - CLEAR, second.evidence.max() - CLEAR, last.max())
        return [
            (enrolled[last.argmax()], most - chances),
            (enrolled[by_skin.argmax()], by_skin.max() - chances),
        ]

    return photos.each(lead)


def naming(sets: Sets, chosen: Chosen) -> None:
    strangers, genuine = {}, {}
    for name, photos in sets.items():
        trials = [(_leaders(photos, some), photos.genuine[:, some].any(1)) for some in _galleries(photos)]
        strangers[name] = np.vstack([found[~enrolled, :, 1] for found, enrolled in trials])
        truth = photos.genuine.argmax(1)[:, None]
        right = [
            np.where(found[..., 0] == truth, found[..., 1], -np.inf)[enrolled] for found, enrolled in trials
        ]
        genuine[name] = np.vstack(right[:2])
    weights = np.concatenate(
        [np.full(len(each), sets[name].weight / len(each)) for name, each in strangers.items()]
    )
    pooled = np.vstack(list(strangers.values()))
    for column, (source, share) in enumerate(NAMED.items()):
        levels = np.quantile(
            pooled[:, column], [1 - share, 1 - PERHAPS], weights=weights, method="inverted_cdf"
        )
        chosen["naming"][source] = levels.tolist()
        print(f"\nBy {source}, in percent: enrolled people named, strangers named, strangers not sure")
        for name in sets:
            named, *passed = (
                100 * np.mean(cast(np.ndarray, scores[name])[:, column] > level)
                for scores, level in zip((genuine, strangers, strangers), (levels[0], *levels))
            )
            print(f"{name:26}{named:6.1f}{passed[0]:6.1f}{passed[1] - passed[0]:6.1f}")


def renders(sets: Sets, chosen: Chosen) -> None:
    """How much two renders lose. A few sample people are near twins, and none may be given another's name."""
    gallery, cases = sample_gallery(), [case for case in sample_study().cases if case.view]
    method, weights = Network(list(gallery.people.values())), chosen["evidence"]["network"]
    names, needed = np.array(list(gallery.people))[method.views.owners], Thresholds.of(1, network=True).name

    def shortfall(case: Case) -> float:
        assert case.view
        probe = probe_of(case.view)
        looks = (method.cosines(probe, second_look=second) for second in (False, True))
        rivals = np.vstack([method.predictors(probe, each)[names != case.person] for each in looks])
        return float(((rivals @ weights - needed).clip(0) / rivals[:, RENDERS].clip(0.1)).max())

    weights[RENDERS] -= max(cast(float, each) for _, each in attempt_each(shortfall, cases))


def _false_claims(photos: TuningSet, scores: np.ndarray) -> float:
    return float(np.quantile(scores[~photos.genuine[:, : scores.shape[1]]], 1 - FALSE_ACCEPTS))


def _claiming_the_first_two(method: Fisherfaces, probe: Probe) -> list[float]:
    return [method.score(probe, claimed) for claimed in range(2)]


def claims(sets: Sets, chosen: Chosen) -> None:
    """For the papers' methods, in the studio. Fisherfaces' is a line in one over its number of axes."""
    studio, names = sets["studio"], ("synthesis", "mean-texture", "eigenfaces")
    chosen["claims"] = dict.fromkeys(names, 0) | {"fisherfaces": (0, 0)}
    for name in names:
        chosen["claims"][name] = round(
            _false_claims(studio, studio.each(method_class(name)(studio.people).scores)), 2
        )
    sizes, levels = np.array([2, 3, 5, 10, 20]), []
    for size in sizes:
        method = Fisherfaces(studio.people[:size])
        scores = studio.each(partial(_claiming_the_first_two, method))
        levels.append(_false_claims(studio, scores))
    chosen["claims"]["fisherfaces"] = np.polyfit(1 / (sizes - 1), levels, 1)[::-1].tolist()
