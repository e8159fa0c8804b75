"""Weighing the evidence that a probe shows each person.

Two kinds count: fine detail that falls in the same places, and the pattern of redness, yellowness and
roughness over the face. The skin's overall colour does not, as another day or camera changes it.
A score is in units of chance: a stranger's is about 0, give or take 1.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from facelib.errors import FacelibError
from facelib.matching.patches import agreement, patch_means
from facelib.recognition.interface import Probe, Recogniser
from facelib.recognition.person import Person
from facelib.recognition.skin.signature import Reading
from facelib.recognition.skin.usual import SLANTS, shares, usual
from facelib.settings import Comparing
from facelib.synthesis.sampling import sample

CHANCE = 6.0
"""A stranger's evidence scatters by this times the square of the stand-ins' correlation."""
LEAST_CHANCE = 0.11
TONE_GAIN = 6.0
TONE_CHANCE = 0.11
"""How much strangers' tone patterns correlate, one way or the other."""
SEEN = 0.08
FEW = 8


@dataclass(frozen=True, eq=False)
class Evidence:
    """What spoke for and against each enrolled view. All of it sums to the view's score."""

    patches: np.ndarray
    """(ROWS − 1, COLUMNS − 1, views)"""
    shifts: np.ndarray
    """(ROWS − 1, COLUMNS − 1, views, 2), how far each patch slid."""
    tones: np.ndarray
    """(views, 3)"""

    @property
    def totals(self) -> np.ndarray:
        return self.patches.sum((0, 1)) + self.tones.sum(1)


class Skin(Recogniser):
    def __init__(self, people: Sequence[Person], settings: Comparing = Comparing()) -> None:
        self.settings, self.count = settings, len(people)
        owned = [
            (number, view) for number, person in enumerate(people) for view in person.views if view.shows_skin
        ]
        if not owned:
            raise FacelibError("No one here has a photo or a coloured scan to be recognised by.")
        self.owners, self.views = np.array([number for number, _ in owned]), [view for _, view in owned]
        # The more strangers are tried, the likelier one is to score well by luck.
        self.threshold = round(float(np.sqrt(2 * np.log(80 * max(len(self.views), 2)))), 2)

        signatures, slants = (
            [view.signature for view in self.views],
            np.array([v.fit.pose.slant for v in self.views]),
        )
        self.seen = np.stack([each.seen for each in signatures], axis=-1) ** 0.75
        weights = np.array([each.tone_weight for each in signatures], np.float32)
        tones = usual().unusual(np.array([each.tones for each in signatures], np.float32), weights, slants)
        self.tones = [
            np.ascontiguousarray(each.transpose(2, 0, 1))
            for each in (tones * weights, tones**2 * weights, weights)
        ]

        softness = shares(np.array([each.softness for each in signatures]), usual().softnesses)
        blend = (shares(slants, SLANTS)[:, :, None] * softness[:, None]).reshape(len(slants), -1)
        needed = blend.max(0) > 0.2
        stand_ins = usual().stand_ins.reshape(len(needed), *usual().stand_ins.shape[2:])[needed]
        blend = np.repeat(blend[:, needed], stand_ins.shape[1], axis=1)
        self.stand_in_shares = (blend / blend.sum(1, keepdims=True)).T
        self.cells = np.stack([*(each.cells for each in signatures), *np.concatenate(stand_ins)], axis=2)

    def evidence(self, probe: Probe) -> Evidence:
        reading = Reading.of(sample(probe.photo.pixels, probe.fit.mesh, probe.fit.pose))
        seen, reach = patch_means(reading.weight), self.settings.slide
        wanted = (seen > SEEN) & (self.seen.max(-1) > SEEN**0.75)
        found = agreement(reading.detail, self.cells, wanted, (reach, round(2 * reach / 3)))
        own, stand_ins = np.split(found.correlations, [len(self.views)], axis=-1)
        by_chance = stand_ins @ self.stand_in_shares

        weights = (seen**0.75 * wanted)[..., None] * self.seen
        level = (weights * by_chance).sum((0, 1)) / (weights.sum((0, 1)) + 1e-9)
        scatter = np.maximum(CHANCE * level**2, LEAST_CHANCE) * np.sqrt((weights**2).sum((0, 1)) + 1)
        patches = self.settings.detail * weights * (own - by_chance) / scatter
        tones = TONE_GAIN * self._tone_correlations(reading, probe.fit.pose.slant) / 3
        tones *= [self.settings.colour, self.settings.colour, self.settings.roughness]
        both = np.hypot(self.settings.detail, TONE_GAIN * TONE_CHANCE)
        return Evidence(patches / both, found.shifts[:, :, : len(self.views)], tones / both)

    def _tone_correlations(self, reading: Reading, slant: float) -> np.ndarray:
        """(views, 3), over the skin that both saw."""
        weights = reading.tone_weight
        tones = usual().unusual(reading.tones, weights, slant)
        product, theirs, own = (
            (enrolled @ mine.T[..., None])[..., 0]
            for enrolled, mine in zip(self.tones, (tones * weights, weights, tones**2 * weights))
        )
        return (product / np.sqrt(theirs * own + 1)).T

    def best_views(self, totals: np.ndarray) -> np.ndarray:
        """Each person's best total, with 0 for someone who has no skin to show."""
        best = np.where(np.isin(np.arange(self.count), self.owners), -np.inf, 0)
        np.maximum.at(best, self.owners, totals)
        return best

    def scores(self, probe: Probe) -> np.ndarray:
        """Each person's best view against the others in the gallery, who may share a camera or a room."""
        best = self.best_views(self.evidence(probe).totals)
        if self.count == 1 or not self.settings.cohort:
            return best
        others = np.sort(best)[:-1]
        common = max(np.median(others) * (1 - 1 / self.count), -0.5)
        # A few people say little about how far strangers scatter, so the spread is drawn towards 1.
        spread = np.sqrt((FEW + ((others - others.mean()) ** 2).clip(0, 9).sum()) / (FEW + len(others) - 1))
        return (best - common) / spread
