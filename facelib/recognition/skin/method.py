"""From the evidence for each view to a score for each person, and a threshold that turns strangers away."""

from collections.abc import Sequence

import numpy as np

from facelib.errors import FacelibError
from facelib.recognition.interface import Probe, Recogniser
from facelib.recognition.person import Person
from facelib.recognition.skin.evidence import Lineup
from facelib.recognition.skin.signature import Reading
from facelib.settings import Comparing
from facelib.synthesis.facemap import FaceMap
from facelib.synthesis.sampling import sample

LOWEST = -9.0
"""The score of someone who has no skin to show."""
MIRRORED = 1.5
"""A photo may be mirrored if the leader's twin gets this much more evidence than the leader."""
FEW, MANY = 8, 20
TWIN_SHARE, TWIN_WORTH = 0.8, 1.5
"""A stranger scores about this share of a mirror twin, and that estimate is worth so many strangers."""


def threshold_for(people: int, views: int) -> float:
    """The more views are tried, the likelier a stranger is to match one by luck.

    A person's best of several views is lucky too, and a small gallery has few others to show by how much.
    """
    best_of_several = np.clip(np.log(views / people), 0, 1.2) * 10 / (10 + people)
    return round(float(np.sqrt(2 * np.log(50 * max(views, 4))) + best_of_several), 2)


def _twins(person: Person) -> Lineup:
    """A person's mirror image: a perfect look-alike, from the same camera and room, with other moles."""
    views = [view for view in person.views if view.shows_skin]
    return Lineup(
        [view.signature.twin() for view in views], -np.array([view.fit.pose.slant for view in views])
    )


class Skin(Recogniser):
    def __init__(self, people: Sequence[Person], settings: Comparing = Comparing()) -> None:
        self.people, self.settings, self.count = people, settings, len(people)
        owned = [(n, view) for n, person in enumerate(people) for view in person.views if view.shows_skin]
        if not owned:
            raise FacelibError("No one here has a photo or a coloured scan to be recognised by.")
        self.owners, self.views = np.array([n for n, _ in owned]), [view for _, view in owned]
        self.shown = len(set(self.owners))
        self.threshold = threshold_for(self.shown, len(self.views))
        slants = np.array([view.fit.pose.slant for view in self.views])
        self.lineup = Lineup([view.signature for view in self.views], slants)

    def _standing(self, totals: np.ndarray, twin: float) -> np.ndarray:
        """Each person's best view, less what strangers get for sharing a camera or a room with the probe.

        In a large gallery the other people show how much that is. In a small one the leader's twin helps.
        """
        best = np.full(self.count, -np.inf)
        np.maximum.at(best, self.owners, totals)
        if self.settings.cohort:
            others = np.sort(best[np.isfinite(best)])[:-1]
            common = middle = np.median(others) if len(others) else 0
            if len(others) < MANY:
                common = (len(others) * middle + TWIN_WORTH * TWIN_SHARE * twin) / (len(others) + TWIN_WORTH)
            # A few people say little about how far strangers scatter, so the spread is drawn towards 1.
            squares = ((others - middle) ** 2).clip(0, 9).sum()
            best = (best - max(common, -0.5)) / np.sqrt((FEW + squares) / (FEW + max(len(others) - 1, 0)))
        return best.clip(LOWEST)

    def _judge(self, face: FaceMap, slant: float) -> tuple[np.ndarray, bool]:
        """The scores, and whether the face looks more like the leader's mirror image than like the leader."""
        reading = Reading.of(face)
        totals = self.lineup.weigh(reading, slant, self.settings).totals
        if self.shown > MANY and (scores := self._standing(totals, 0)).max() > self.threshold:
            return scores, False
        twin = self.people[self.owners[totals.argmax()]].derived(_twins).weigh(reading, slant, self.settings)
        # Tones are nearly symmetric, so half of what the twin gets for them is the person's own due.
        look_alike = max((twin.totals - twin.tones.sum(1) / 2).max(), 0)
        return self._standing(totals, look_alike), bool(twin.totals.max() > totals.max() + MIRRORED)

    def either_way(self, probe: Probe) -> tuple[np.ndarray, bool]:
        """The scores, and whether they are for the photo turned back, as many phones mirror a selfie."""
        face, slant = sample(probe.photo.pixels, probe.fit.mesh, probe.fit.pose), probe.fit.pose.slant
        scores, mirrored = self._judge(face, slant)
        # A second try is a second chance for a stranger, so it pays a small toll.
        if mirrored and (turned := self._judge(face.mirrored(), -slant)[0] - 0.5).max() > scores.max():
            return turned, True
        return scores, False

    def scores(self, probe: Probe) -> np.ndarray:
        return self.either_way(probe)[0]
