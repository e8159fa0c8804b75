"""From the evidence for each view to a score for each person, less what a stranger would get."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from facelib.recognition.calibration import calibration
from facelib.recognition.interface import Probe, Recogniser, Views
from facelib.recognition.person import Person
from facelib.recognition.skin.evidence import ALL, Chosen, Evidence, Lineup
from facelib.recognition.skin.signature import Reading, Signature
from facelib.recognition.views import ScanView, Template, View
from facelib.settings import Comparing
from facelib.synthesis.facemap import FaceMap, sharpest_texture
from facelib.synthesis.sampling import sample

LOWEST = -9.0
"""The score of someone who has no skin to show."""
SCAN_SLANTS = (0, -55, 55)
MIRRORED = 1.0
"""A photo may be mirrored if the leader's twin gets this much more evidence than the leader."""
TOLL = 0.5
"""Turning it back is a second chance for a stranger, and costs this much."""


def face_map(probe: Probe) -> FaceMap:
    return sample(probe.photo.pixels, probe.fit.mesh, probe.fit.pose)


def read(probe: Probe, mirror: bool = False) -> Reading:
    face, slant = probe.derived(face_map), probe.fit.pose.slant
    return Reading.of(face.mirrored(), -slant) if mirror else Reading.of(face, slant)


def enrolled_skin(view: View) -> FaceMap:
    """A scan's comes from pictures of it, as a photo's would."""
    if not isinstance(view, ScanView):
        return view.face_map()
    maps = []
    for slant in SCAN_SLANTS:
        pixels, fit, shown = view.rendered(slant)
        face = sample(np.dstack([pixels, shown]), fit.mesh, fit.pose)
        weight = face.weight * (face.colour[..., 3] > 0.99) * (1 if slant == 0 else 0.8)
        maps.append(FaceMap(face.colour[..., :3], weight))
    return sharpest_texture(maps)


@dataclass(frozen=True, eq=False)
class SkinComparison:
    """One probe beside the chosen views."""

    reading: Reading
    evidence: Evidence
    """For each chosen view."""
    totals: np.ndarray
    """For every view. One that was not chosen has a stranger's 0."""
    leader: int
    """The best view."""
    twin_lead: float
    """How much more the detail of the leader's mirror image got than the leader's own."""
    discount: float
    """What a stranger gets for sharing a camera, a pose or a pair of glasses with the probe."""
    mirrored: bool
    """Whether the photo was turned back, as many phones mirror a selfie."""

    @property
    def scores(self) -> np.ndarray:
        return self.totals - self.discount


def twin_discount(own: float, twin: float, margin: float) -> float:
    """Detail counts for at most `margin` times its lead over the twin's. This is the rest of it."""
    return max(min(own - margin * (own - twin), own), 0)


def both_turned(slant: float, other: float) -> float:
    """From 0 to 1. Strangers who are turned alike share the fit's errors, and have little of a twin."""
    return float(np.interp(min(abs(slant), abs(other)), (5, 30), (0, 1)))


class Skin(Recogniser):
    name, defaults, scale = "skin", Comparing(), "z-score: a stranger gets about 0"

    def __init__(self, people: Sequence[Person], settings: Comparing | None = None) -> None:
        super().__init__(people, settings)
        self.views = Views(people)
        self.lineup = Lineup(
            [Signature(**each) for each in self.templates(self.views.all)], self.views.slants
        )
        slope, offset = calibration()["evidence"]["skin"]
        self.threshold = round((self.views.thresholds(network=False).name - offset) / slope, 2)

    @classmethod
    def template_key(cls) -> str:
        return "skin-2"

    @classmethod
    def make_template(cls, view: View) -> Template:
        return vars(Signature.of(enrolled_skin(view), view.fit.pose.slant))

    def scores(self, probe: Probe) -> np.ndarray:
        return self.views.best(self.compare(probe).scores, LOWEST)

    def compare(self, probe: Probe, chosen: Chosen = ALL, prior: np.ndarray | float = 0) -> SkinComparison:
        """The `prior` is what else speaks for each view, as a z-score. It helps to pick the leader."""
        straight = self._compare(probe, chosen, prior, mirror=False)
        if straight.twin_lead > MIRRORED:
            turned = self._compare(probe, chosen, prior, mirror=True)
            turned = replace(turned, discount=turned.discount + TOLL)
            if (turned.scores + prior).max() > (straight.scores + prior).max():
                return turned
        return straight

    def _compare(
        self, probe: Probe, chosen: Chosen, prior: np.ndarray | float, mirror: bool
    ) -> SkinComparison:
        reading, numbers = probe.derived(read, mirror), np.arange(len(self.views.all))[chosen]
        evidence, totals = self.lineup.weigh(reading, self.settings, chosen), np.zeros(len(self.views.all))
        totals[chosen] = evidence.totals
        best = (totals + prior)[chosen].argmax()
        own, twin = float(evidence.detail[best]), self.lineup.twin(reading, self.settings, numbers[best])
        # The others can only raise the bar. Had they been taken by another camera, they would lower it.
        cohort, weights = max(self.views.cohort_level(totals), 0), calibration()["skin"]
        by_pose = weights["turned"] * both_turned(reading.slant, self.views.slants[numbers[best]])
        by_pose = cohort + by_pose * max(evidence.totals[best] - cohort, 0)
        discount = max(by_pose, twin_discount(own, twin, weights["twin"])) if self.settings.cohort else 0
        return SkinComparison(reading, evidence, totals, int(numbers[best]), twin - own, discount, mirror)
