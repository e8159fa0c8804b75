"""Weighing the evidence that a probe shows the face in each of some views.

Two kinds count: fine detail that falls in the same places, and the pattern of redness, yellowness and
roughness over the face. The skin's overall colour does not, as another day or camera changes it.
Evidence is in units of chance: a stranger's is about 0, give or take 1.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from facelib.matching.patches import agreement, on_face, patch_means
from facelib.recognition.skin.signature import Reading, Signature
from facelib.recognition.skin.usual import SLANTS, shares, usual
from facelib.settings import Comparing

CHANCE, LEAST_CHANCE = 6.0, 0.11
"""A stranger's evidence from detail scatters by CHANCE times the square of the stand-ins' correlation."""
TONE_GAIN = 5.0
TONE_CHANCE = 0.11
"""How much strangers' tone patterns correlate, one way or the other."""
SEEN = 0.08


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
    def totals(self) -> np.ndarray:
        return self.patches.sum((0, 1)) + self.tones.sum(1)


class Lineup:
    """Some views' signatures, packed side by side with stand-ins of like pose and sharpness."""

    def __init__(self, signatures: Sequence[Signature], slants: np.ndarray) -> None:
        self.seen = np.stack([each.seen for each in signatures], axis=-1)
        weights = np.array([each.tone_weight for each in signatures], np.float32)
        tones = usual().unusual(np.array([each.tones for each in signatures], np.float32), weights, slants)
        sums = (tones * weights, tones**2 * weights, weights)
        self.tones = [np.ascontiguousarray(each.transpose(2, 0, 1)) for each in sums]

        softness = shares(np.array([each.softness for each in signatures]), usual().softnesses)
        blend = (shares(slants, SLANTS)[:, :, None] * softness[:, None]).reshape(len(slants), -1)
        needed = blend.max(0) > 0.2
        stand_ins = usual().stand_ins.reshape(len(needed), *usual().stand_ins.shape[2:])[needed]
        blend = np.repeat(blend[:, needed], stand_ins.shape[1], axis=1)
        self.stand_in_shares = (blend / blend.sum(1, keepdims=True)).T
        self.cells = np.stack([*(each.cells for each in signatures), *np.concatenate(stand_ins)], axis=2)

    def weigh(self, probe: Reading, slant: float, settings: Comparing) -> Evidence:
        patches, shifts = self._detail(probe, settings.slide)
        switches = np.array([settings.colour, settings.colour, settings.roughness])
        tones = TONE_GAIN * switches * self._tones(probe, slant) / len(switches)
        together = np.hypot(settings.detail, TONE_GAIN * TONE_CHANCE)
        return Evidence(settings.detail * patches / together, shifts, tones / together)

    def _detail(self, probe: Reading, slide: int) -> tuple[np.ndarray, np.ndarray]:
        """How far each patch correlates beyond the stand-ins, weighted by how well both sides saw it."""
        seen, count = patch_means(probe.weight), self.seen.shape[-1]
        wanted = on_face() & (seen > SEEN) & (self.seen.max(-1) > SEEN)
        found = agreement(probe.detail, self.cells, wanted, (slide, round(2 * slide / 3)))
        own, stand_ins = np.split(found.correlations, [count], axis=-1)
        by_chance = stand_ins @ self.stand_in_shares

        weights = ((seen * wanted)[..., None] * self.seen) ** 0.75
        level = (weights * by_chance).sum((0, 1)) / (weights.sum((0, 1)) + 1e-9)
        scatter = np.maximum(CHANCE * level**2, LEAST_CHANCE) * np.sqrt((weights**2).sum((0, 1)) + 1)
        return weights * (own - by_chance) / scatter, found.shifts[:, :, :count]

    def _tones(self, probe: Reading, slant: float) -> np.ndarray:
        """(views, 3), the correlation of each tone's pattern over the skin that both sides saw."""
        weights = probe.tone_weight
        tones = usual().unusual(probe.tones, weights, slant)
        product, theirs, own = (
            (enrolled @ mine.T[..., None])[..., 0]
            for enrolled, mine in zip(self.tones, (tones * weights, weights, tones**2 * weights))
        )
        return (product / np.sqrt(theirs * own + 1)).T
