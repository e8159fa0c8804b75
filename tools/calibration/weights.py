"""The weights of fusion. Each step fills in its part of the calibration."""

from functools import partial
from itertools import product
from typing import Any

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, log_expit

from facelib.landmarks.identity import fetch_network
from facelib.recognition.combined import Combined, Findings
from facelib.recognition.interface import Probe, Views
from facelib.recognition.network.method import Network
from facelib.recognition.network.space import likeness_of_samples
from facelib.recognition.skin.evidence import Lineup
from facelib.recognition.skin.method import Skin, both_turned, read, twin_discount
from facelib.recognition.skin.signature import Signature
from facelib.settings import Comparing
from tools.calibration.sets import Sets, TuningSet

NAMING, RANKING = -8.0, -4.0
"""The log odds of a genuine pair. The lower they are, the more a fit attends to strangers' highest scores."""
Chosen = dict[str, Any]
Features = dict[str, np.ndarray]
"""For each set, (probes, people, k)."""


def logistic(
    sets: Sets,
    features: Features,
    known: Features | None = None,
    prior: float = NAMING,
    *,
    positive: bool = False,
) -> tuple[np.ndarray, float]:
    """The weights that turn features into evidence, over what is `known` already, and the cross-entropy."""
    rows = np.concatenate([each.reshape(-1, each.shape[-1]) for each in features.values()]).astype(float)
    start = prior + np.log(10) * (np.concatenate([each.ravel() for each in known.values()]) if known else 0)
    pairs = [(sets[name].genuine.ravel(), sets[name].weight) for name in features]
    signs = np.concatenate([np.where(genuine, 1, -1) for genuine, _ in pairs])
    shares = np.concatenate([w * np.where(g, 1 / g.sum(), np.exp(-prior) / (~g).sum()) for g, w in pairs])

    def cost(weights: np.ndarray) -> tuple[float, np.ndarray]:
        margins = signs * (rows @ weights + start)
        return -shares @ log_expit(margins), -(shares * signs * expit(-margins)) @ rows

    bounds = [(0, None)] * (rows.shape[1] - 1) + [(None, None)] if positive else None
    best = minimize(cost, np.zeros(rows.shape[1]), jac=True, bounds=bounds)
    return best.x / np.log(10), best.fun / sum(weight for _, weight in pairs)


def _with_offset(scores: np.ndarray) -> np.ndarray:
    return np.dstack([scores, np.ones(scores.shape[:2])])


def _lineup(photos: TuningSet) -> Lineup:
    views = Views(photos.people)
    return Lineup([Signature(**each) for each in Skin.templates(views.all)], views.slants)


def skin(sets: Sets, chosen: Chosen) -> None:
    """How well strangers' detail correlates, and what detail and each tone are worth."""
    lineups, slide = {name: _lineup(photos) for name, photos in sets.items()}, Comparing.slide

    def levels(lineup: Lineup, probe: Probe) -> np.ndarray:
        found = lineup.correlate(probe.derived(read, False), slide)
        return np.c_[found.mean(found.own), found.predictors()]

    def parts(lineup: Lineup, probe: Probe) -> np.ndarray:
        reading = probe.derived(read, False)
        return np.c_[lineup.correlate(reading, slide).excess().sum((0, 1)), lineup.correlate_tones(reading)]

    def of_every_pair(job: Any) -> Features:
        return {name: sets[name].each(partial(job, each)) for name, each in lineups.items()}

    strangers = np.vstack([each[~sets[name].genuine] for name, each in of_every_pair(levels).items()])
    chosen["skin"] = {"chance": np.linalg.lstsq(strangers[:, 1:], strangers[:, 0])[0].tolist()}
    features = of_every_pair(parts)
    weights = logistic(
        sets, {name: _with_offset(each) for name, each in features.items()}, prior=RANKING, positive=True
    )[0][:-1]
    weights /= np.sqrt(
        np.mean([(each[~sets[name].genuine] @ weights).var() for name, each in features.items()])
    )
    chosen["skin"] |= {"detail": float(weights[0]), "tones": weights[1:].tolist()}


def skin_evidence(sets: Sets, chosen: Chosen) -> None:
    """How much the leader loses to their twin and for a shared pose, and the evidence that a score is."""

    def measured(photos: TuningSet) -> np.ndarray:
        """(probes, 2, 4): the total, detail, twin and shared pose, for the person and their best rival."""
        lineup, views = _lineup(photos), Views(photos.people)

        def measure(probe: Probe) -> list[tuple[float, ...]]:
            evidence = lineup.weigh(reading := probe.derived(read, False), Comparing())
            totals, genuine = evidence.totals, photos.genuine[photos.probes.index(probe)]
            return [
                (
                    totals[n],
                    evidence.detail[n],
                    lineup.twin(reading, Comparing(), n),
                    both_turned(reading.slant, views.slants[n]),
                )
                for n in (int(genuine.argmax()), int(np.where(genuine, -np.inf, totals).argmax()))
            ]

        return photos.each(measure)

    def named(weights: tuple[float, float]) -> float:
        """The share of people named, with no cohort to help, if no set had over 5% of its rivals named."""
        scores = []
        for total, detail, twin, turned in (each.T for each in rows):
            by_twin = np.vectorize(twin_discount, [float])(detail, twin, weights[0])
            scores.append(total - np.maximum(by_twin, weights[1] * turned * total))
        threshold = max(np.quantile(rivals, 0.95) for _, rivals in scores)
        rates = [np.mean(people > threshold) for people, _ in scores]
        return float(np.average(rates, weights=[each.weight for each in sets.values()]))

    rows = [measured(photos) for photos in sets.values()]
    grid = list(product((1.25, 1.5, 1.75, 2.0), (0.0, 0.3, 0.4, 0.5, 0.6)))
    print(*(f"twin {each[0]}, turned {each[1]}: {named(each):.1%} named" for each in grid), sep="\n")
    chosen["skin"] |= dict(zip(("twin", "turned"), max(grid, key=named)))
    chosen["evidence"], chosen["naming"] = {"skin": (1, 0)}, dict.fromkeys(("network", "skin"), (0, 0))
    scores = {name: _with_offset(photos.each(Skin(photos.people).scores)) for name, photos in sets.items()}
    chosen["evidence"]["skin"] = logistic(sets, scores)[0].tolist()


def network(sets: Sets, chosen: Chosen) -> None:
    """How much the synthesised and the frontalised drawings count beside the photos themselves."""
    chosen["network"] = {"samples": likeness_of_samples(fetch_network())}
    chosen["evidence"]["network"] = (1, 0)
    costs = {}
    for weights in product((0, 0.25, 0.5), repeat=2):
        chosen["network"] |= dict(zip(("synthesised", "frontalised"), weights))
        cosines = {name: photos.each(Network(photos.people).cosines) for name, photos in sets.items()}
        costs[weights] = logistic(sets, {name: _with_offset(each) for name, each in cosines.items()})[1]
        print(f"synthesised {weights[0]}, frontalised {weights[1]}: cross-entropy {costs[weights]:.4f}")
    chosen["network"] |= dict(zip(("synthesised", "frontalised"), min(costs, key=costs.__getitem__)))
    news = sets["news"]
    chosen["network"]["strangers"] = float(np.median(news.each(Network(news.people).cosines)[~news.genuine]))


def network_evidence(sets: Sets, chosen: Chosen) -> None:
    """The evidence that a cosine amounts to at each pair of poses, and what `skin` adds to it."""

    def predictors(photos: TuningSet) -> np.ndarray:
        method = Network(photos.people)
        return photos.each(lambda probe: method.predictors(probe, method.cosines(probe)))

    def skins(photos: TuningSet) -> np.ndarray:
        method = Combined(photos.people)
        blank = Findings(method.skin.views, method.thresholds)

        def score(probe: Probe) -> np.ndarray:
            found = method.with_skin(method.with_network(blank, probe, second_look=True), probe)
            assert found.skin
            return found.skin.scores

        return _with_offset(photos.each(score))

    features, evidence = {name: predictors(photos) for name, photos in sets.items()}, chosen["evidence"]
    evidence["network"] = logistic(sets, features)[0].tolist()
    known = {name: each @ evidence["network"] for name, each in features.items()}
    evidence["skin beside the network"] = evidence["skin"]  # A first guess, to pick each probe's leader by.
    evidence["skin beside the network"] = logistic(sets, {n: skins(s) for n, s in sets.items()}, known)[
        0
    ].tolist()
