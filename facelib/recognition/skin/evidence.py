"""Weighing the evidence that a probe shows the face in each of some views.

Two kinds count: fine detail that falls in the same places, and the pattern of redness, yellowness and
roughness over the face. The skin's overall colour does not, as another day or camera changes it.
Evidence is a z-score: a stranger's is about 0, give or take 1.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from facelib.matching.patches import agreement, mirrored, on_face, patch_means
from facelib.recognition.calibration import calibration
from facelib.recognition.skin.background import background
from facelib.recognition.skin.signature import MIRROR_TRUST, Reading, Signature
from facelib.settings import Comparing

SEEN = 0.08
LEAST_CHANCE = 0.1
BLURRED = (0.81, 0.86)
"""As both photos' softness passes through this range, their detail turns from skin into JPEG blocks."""
Chosen = np.ndarray | slice
"""Some of the views, by number."""
ALL = slice(None)


@dataclass(frozen=True, eq=False)
class Correlations:
    """Each patch of a probe beside some views. The arrays are (ROWS − 1, COLUMNS − 1, views)."""

    own: np.ndarray
    cohort: np.ndarray
    """The synthetic cohort's mean, which is the same for every view."""
    weights: np.ndarray
    """How well both sides saw the patch."""
    shifts: np.ndarray
    kinds: np.ndarray
    """(views, 5): the view's own level of chance, its softness, the probe's, and the slants of the two."""
    reach: float
    """How far the patches could slide, as a share of the usual."""

    def mean(self, values: np.ndarray) -> np.ndarray:
        return (self.weights * values).sum((0, 1)) / (self.weights.sum((0, 1)) + 1e-9)

    def predictors(self) -> np.ndarray:
        """(views, 10), from which a linear regression tells how well a stranger would correlate."""
        chance, theirs, mine, *slants = self.kinds.T
        turn, sideways = (
            np.abs(slants[0] - slants[1]).clip(0, 90) / 90,
            np.abs(slants).min(0).clip(0, 90) / 90,
        )
        one, both = np.ones_like(turn), (theirs - 0.7) * (mine - 0.7)
        by_cohort = self.mean(self.cohort)[:, None] * np.c_[one, chance, theirs, mine, both, turn]
        return np.c_[by_cohort, np.sqrt(self.reach) * np.c_[one, chance, sideways, sideways * turn]]

    def excess(self) -> np.ndarray:
        """How far each patch correlates beyond chance. The sum has the same spread for any strangers."""
        level = self.predictors() @ calibration()["skin"]["chance"]
        chance = self.cohort + (level - self.mean(self.cohort)).astype(np.float32)
        spread = np.maximum(level, LEAST_CHANCE) ** 2 * np.sqrt((self.weights**2).sum((0, 1)) + 1)
        sharpness = np.interp(self.kinds[:, 1:3].min(1), BLURRED, (1, 0.2))
        return self.weights * (self.own - chance) * (sharpness / spread).astype(np.float32)


@dataclass(frozen=True, eq=False)
class Evidence:
    """What spoke for and against each view."""

    patches: np.ndarray
    """(ROWS − 1, COLUMNS − 1, views)"""
    shifts: np.ndarray
    """(ROWS − 1, COLUMNS − 1, views, 2), how far each patch slid."""
    tones: np.ndarray
    """(views, 3)"""

    @property
    def detail(self) -> np.ndarray:
        return self.patches.sum((0, 1))

    @property
    def totals(self) -> np.ndarray:
        return self.detail + self.tones.sum(1)


class Lineup:
    """Some views' signatures, packed side by side with the synthetic cohort."""

    def __init__(self, signatures: Sequence[Signature], slants: np.ndarray) -> None:
        self.slants, self.seen = slants, np.stack([each.seen for each in signatures], axis=-1)
        self.kinds = np.array([(each.chance, each.softness) for each in signatures])
        cells = [each.cells[:, :, None] for each in signatures]
        self.cells = np.concatenate([*cells, background().cohort], axis=2)
        weights = np.array([each.tone_weight for each in signatures], np.float32)
        tones = background().unusual(
            np.array([each.tones for each in signatures], np.float32), weights, slants
        )
        sums = (tones * weights, tones**2 * weights, weights)
        self.tones = [np.ascontiguousarray(each.transpose(2, 0, 1)) for each in sums]

    def weigh(self, probe: Reading, settings: Comparing, chosen: Chosen = ALL) -> Evidence:
        found, gains = self.correlate(probe, settings.slide, chosen), calibration()["skin"]
        switches = np.array([settings.colour, settings.colour, settings.roughness])
        tones = switches * gains["tones"] * self.correlate_tones(probe, chosen)
        return Evidence(settings.detail * gains["detail"] * found.excess(), found.shifts, tones)

    def twin(self, probe: Reading, settings: Comparing, view: int) -> float:
        """The evidence from detail for a view's mirror image.

        That is a perfect look-alike with its moles elsewhere, in the same room and glasses and by the same
        camera. Where the view's skin was borrowed from the other cheek it has no twin, and the rest speaks.
        """
        found, seen = (
            self.correlate(probe, settings.slide, np.array([view]), mirror=True),
            self.seen[..., view],
        )
        borrowed = seen < 1.3 * MIRROR_TRUST * seen[:, ::-1]
        valid = ~(borrowed | borrowed[:, ::-1])[..., None]
        total = (found.excess() * valid).sum() / (0.15 + 0.85 * found.mean(valid)[0])
        return float(settings.detail * calibration()["skin"]["detail"] * total)

    def correlate(
        self, probe: Reading, slide: int, chosen: Chosen = ALL, *, mirror: bool = False
    ) -> Correlations:
        seen, theirs, cells = patch_means(probe.weight), self.seen[..., chosen], self.cells
        if chosen is not ALL:
            some = mirrored(cells[:, :, chosen]) if mirror else cells[:, :, chosen]
            cells = np.ascontiguousarray(np.concatenate([some, background().cohort], axis=2))
        wanted, count = on_face() & (seen > SEEN) & (theirs.max(-1) > SEEN), theirs.shape[-1]
        found = agreement(probe.distinctive, cells, wanted, (slide, round(2 * slide / 3)))
        own, cohort = np.split(found.correlations, [count], axis=-1)
        return Correlations(
            own,
            cohort.mean(-1, keepdims=True),
            ((seen * wanted)[..., None] * theirs) ** 0.75,
            found.shifts[:, :, :count],
            np.c_[
                self.kinds[chosen],
                np.full(count, probe.softness),
                self.slants[chosen],
                np.full(count, probe.slant),
            ],
            slide / Comparing.slide,
        )

    def correlate_tones(self, probe: Reading, chosen: Chosen = ALL) -> np.ndarray:
        """(views, 3), the correlation of each tone's pattern over the skin that both sides saw."""
        weights = probe.tone_weight
        tones = background().unusual(probe.tones, weights, probe.slant)
        product, theirs, own = (
            (enrolled[:, chosen] @ mine.T[..., None])[..., 0]
            for enrolled, mine in zip(self.tones, (tones * weights, weights, tones**2 * weights))
        )
        return (product / np.sqrt(theirs * own + 1)).T
