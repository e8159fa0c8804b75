"""Weighing the evidence that a probe shows each person.

Two kinds count: fine detail that falls in the same places, and the pattern of redness, yellowness and
roughness over the face. The skin's overall colour does not, as another day or camera changes it.
A score is in units of chance: a stranger's is about 0, give or take 1.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from facelib.errors import FacelibError
from facelib.matching.patches import agreement, mirrored, patch_means
from facelib.recognition.interface import Probe, Recogniser
from facelib.recognition.person import Person
from facelib.recognition.skin.signature import Reading
from facelib.recognition.skin.usual import SLANTS, shares, usual
from facelib.settings import Comparing
from facelib.synthesis.sampling import sample

CHANCE = 6.0
"""A stranger's evidence scatters by this times the square of the stand-ins' correlation."""
LEAST_CHANCE = 0.11
TONE_GAIN = 5.0
TONE_CHANCE = 0.11
"""How much strangers' tone patterns correlate, one way or the other."""
SEEN = 0.08
FEW, MANY = 8, 20
TWIN_SHARE, TWIN_WORTH = 0.8, 1.5
"""A stranger scores about this share of a mirror twin, and that estimate is worth so many strangers."""


@dataclass(frozen=True, eq=False)
class Evidence:
    """What spoke for and against each enrolled view. It sums to the view's total, before the cohort."""

    patches: np.ndarray
    """(ROWS − 1, COLUMNS − 1, views)"""
    shifts: np.ndarray
    """(ROWS − 1, COLUMNS − 1, views, 2), how far each patch slid."""
    tones: np.ndarray
    """(views, 3)"""

    @property
    def totals(self) -> np.ndarray:
        return self.patches.sum((0, 1)) + self.tones.sum(1)


def threshold_for(people: int, views: int) -> float:
    """The more views are tried, the likelier a stranger is to match one by luck.

    A person's best of several views is lucky too, and a small gallery has too few others to show by how much.
    """
    best_of_several = np.clip(np.log(views / people), 0, 1.2) * 14 / (10 + people)
    return round(float(np.sqrt(2 * np.log(50 * max(views, 2))) + best_of_several), 2)


class Skin(Recogniser):
    def __init__(self, people: Sequence[Person], settings: Comparing = Comparing()) -> None:
        self.settings, self.count = settings, len(people)
        owned = [
            (number, view) for number, person in enumerate(people) for view in person.views if view.shows_skin
        ]
        if not owned:
            raise FacelibError("No one here has a photo or a coloured scan to be recognised by.")
        self.together = np.hypot(settings.detail, TONE_GAIN * TONE_CHANCE)
        self.owners, self.views = np.array([number for number, _ in owned]), [view for _, view in owned]
        self.threshold = threshold_for(self.count, len(self.views))

        signatures = [view.signature for view in self.views]
        slants = np.array([view.fit.pose.slant for view in self.views])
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

    def _patch_evidence(
        self, reading: Reading, cells: np.ndarray, views: slice
    ) -> tuple[np.ndarray, np.ndarray]:
        """Each patch's evidence and shift, for the `cells` of some views followed by the stand-ins'."""
        seen, theirs, reach = patch_means(reading.weight), self.seen[..., views], self.settings.slide
        wanted = (seen > SEEN) & (theirs.max(-1) > SEEN**0.75)
        found = agreement(reading.detail, cells, wanted, (reach, round(2 * reach / 3)))
        own, stand_ins = np.split(found.correlations, [theirs.shape[-1]], axis=-1)
        by_chance = stand_ins @ self.stand_in_shares[:, views]

        weights = (seen**0.75 * wanted)[..., None] * theirs
        level = (weights * by_chance).sum((0, 1)) / (weights.sum((0, 1)) + 1e-9)
        scatter = np.maximum(CHANCE * level**2, LEAST_CHANCE) * np.sqrt((weights**2).sum((0, 1)) + 1)
        patches = self.settings.detail * weights * (own - by_chance) / (scatter * self.together)
        return patches, found.shifts[:, :, : theirs.shape[-1]]

    def _weigh(self, reading: Reading, slant: float) -> Evidence:
        tones = TONE_GAIN * self._tone_correlations(reading, slant) / (3 * self.together)
        switches = np.array([self.settings.colour, self.settings.colour, self.settings.roughness])
        return Evidence(*self._patch_evidence(reading, self.cells, np.s_[:]), tones * switches)

    def evidence(self, probe: Probe) -> Evidence:
        return self._weigh(_read(probe), probe.fit.pose.slant)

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

    def _twin(self, reading: Reading, evidence: Evidence) -> float:
        """About what the best view's mirror image would score: a look-alike from the same camera and room.

        Eyes and brows match it as well as they match the view itself, but moles and creases do not.
        """
        best = int(evidence.totals.argmax())
        cells = np.concatenate(
            [mirrored(self.cells[:, :, best : best + 1]), self.cells[:, :, len(self.views) :]], axis=2
        )
        patches = self._patch_evidence(reading, cells, np.s_[best : best + 1])[0][..., 0]
        # Skin that was borrowed from the other side is its own mirror image, and says nothing.
        seen = self.seen[..., best]
        real = np.minimum(seen, seen[:, ::-1]) > 0.6 * np.maximum(seen, seen[:, ::-1])
        share = max((seen * real).sum() / (seen.sum() + 1e-9), 0.5)
        return max(patches[real].sum() / share + evidence.tones[best].sum() / 2, 0)

    def scores(self, probe: Probe) -> np.ndarray:
        """Each person's best view, less what strangers get for sharing a camera or a room with the probe.

        In a large gallery the other people show how much that is. In a small one a mirror twin helps out.
        """
        evidence = self._weigh(reading := _read(probe), probe.fit.pose.slant)
        best = self.best_views(evidence.totals)
        if not self.settings.cohort:
            return best
        others = np.sort(best)[:-1]
        usual_score = np.median(others) if len(others) else 0
        twin = TWIN_SHARE * self._twin(reading, evidence) if len(others) < MANY else usual_score
        common = max((len(others) * usual_score + TWIN_WORTH * twin) / (len(others) + TWIN_WORTH), -0.5)
        # A few people say little about how far strangers scatter, so the spread is drawn towards 1.
        squares = ((others - usual_score) ** 2).clip(0, 9).sum()
        return (best - common) / np.sqrt((FEW + squares) / (FEW + max(len(others) - 1, 0)))


def _read(probe: Probe) -> Reading:
    return Reading.of(sample(probe.photo.pixels, probe.fit.mesh, probe.fit.pose))
