"""The default method: the identity network's evidence, with that of `skin` where it leaves room for doubt.

Each score is turned into evidence, the base-10 logarithm of a likelihood ratio, by logistic regression.
Evidence from different sources then simply adds. With no network, `skin` works alone, on the same scale.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from facelib.recognition.calibration import calibration
from facelib.recognition.interface import Probe, Recogniser, Views
from facelib.recognition.naming import TIE, Thresholds
from facelib.recognition.network.method import Network
from facelib.recognition.person import Person
from facelib.recognition.skin.method import Skin, SkinComparison
from facelib.settings import Assisting

LOWEST = -20.0
"""The evidence for someone who has no face to show."""
SHORTLIST = 12
"""How many of the network's best views `skin` is asked about."""
CLEAR = 1.0
"""No more is asked once the evidence is this far beyond a name, or twice as far short of a "perhaps"."""


@dataclass(frozen=True, eq=False)
class Findings:
    """The evidence about one face. The parts are for each of the `views`, and None if they were not asked."""

    views: Views
    thresholds: Thresholds
    cosines: np.ndarray | None = None
    by_network: np.ndarray | None = None
    skin: SkinComparison | None = None
    by_skin: np.ndarray | None = None
    second_look: bool = False

    @cached_property
    def totals(self) -> np.ndarray:
        return np.sum([part for part in (self.by_network, self.by_skin) if part is not None], axis=0)

    @cached_property
    def evidence(self) -> np.ndarray:
        """For each person."""
        return self.views.best(self.totals, LOWEST)

    @property
    def settled(self) -> bool:
        """Whether more evidence could hardly change the answer."""
        second, best = np.sort(np.r_[LOWEST, self.evidence])[-2:]
        named = best >= max(self.thresholds.name, second + TIE) + CLEAR
        return bool(named or best < self.thresholds.perhaps - 2 * CLEAR)


class Combined(Recogniser):
    name, defaults, scale = "combined", Assisting(), "evidence: log₁₀ of the likelihood ratio"

    def __init__(self, people: Sequence[Person], settings: Assisting | None = None) -> None:
        super().__init__(people, settings)
        self.skin, self.network = Skin(people), Network(people, settings) if Network.available() else None
        self.thresholds = self.skin.views.thresholds(network=bool(self.network))
        self.threshold = self.thresholds.name

    def warm_up(self) -> None:
        """Load the compiled loops of `skin` now. The first hard face would otherwise wait for them."""
        view = self.skin.views.all[0]
        self.skin.compare(Probe(view.photo, view.fit), np.array([0]))

    def scores(self, probe: Probe) -> np.ndarray:
        return self.examine(probe).evidence

    def examine(self, probe: Probe) -> Findings:
        """The cheapest evidence first, and more only while the answer is open."""
        findings = Findings(self.skin.views, self.thresholds)
        if not self.network:
            skin, (slope, offset) = self.skin.compare(probe), calibration()["evidence"]["skin"]
            return replace(findings, skin=skin, by_skin=slope * skin.scores + offset)
        if self.network.network.can_glance:
            glance = self.with_network(findings, probe, second_look=False, first="glance")
            if glance.settled:
                return glance
        findings = self.with_network(findings, probe, second_look=False)
        if not findings.settled:
            findings = self.with_skin(findings, probe)
        return findings if findings.settled else self.with_network(findings, probe, second_look=True)

    def with_network(
        self, findings: Findings, probe: Probe, *, second_look: bool, first: str = "photo"
    ) -> Findings:
        assert self.network
        cosines = self.network.cosines(probe, second_look=second_look, first=first)
        evidence = self.network.predictors(probe, cosines, first) @ calibration()["evidence"]["network"]
        return replace(findings, cosines=cosines, by_network=evidence, second_look=second_look)

    def with_skin(self, findings: Findings, probe: Probe) -> Findings:
        """Much of what `skin` sees the network has seen too, so beside the network it counts for less."""
        slope, offset = calibration()["evidence"]["skin beside the network"]
        shortlist = np.sort(np.argsort(-findings.totals)[:SHORTLIST])
        skin = self.skin.compare(probe, shortlist, findings.totals / slope)
        return replace(findings, skin=skin, by_skin=slope * skin.scores + offset)
