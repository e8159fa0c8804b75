"""Who has been enrolled so far, in little memory, so that one face under two names is noticed."""

from collections import defaultdict

import numpy as np

from facelib.geometry.mesh import unit
from facelib.landmarks.identity import identity_network
from facelib.recognition.calibration import calibration
from facelib.recognition.combined import CLEAR, Combined
from facelib.recognition.interface import Probe
from facelib.recognition.naming import Thresholds
from facelib.recognition.network.method import Network
from facelib.recognition.network.space import projected, strictness
from facelib.recognition.person import Person
from facelib.recognition.views import View

FEW_PEOPLE, FEW_VIEWS = 50, 3
"""So many views of so many people are kept whole. Beyond that only the network's embeddings are compared."""


class Roster:
    def __init__(self) -> None:
        self._network = identity_network()
        self._spellings: dict[str, str] = {}
        self._owners: dict[str, dict[int, str]] = defaultdict(dict)
        self._names: list[str] = []
        self._embeddings: list[np.ndarray] = []
        self._views: dict[str, list[View]] = defaultdict(list)

    def add(self, name: str, view: View) -> None:
        self._spellings.setdefault(name.casefold(), name)
        self._owners[view.digest].setdefault(_face_key(view), name)
        if view.shows_skin and self._network:
            self._names.append(name)
            self._embeddings.append(self._embedding(view))
        if view.shows_skin and len(self._views) <= FEW_PEOPLE and len(self._views[name]) < FEW_VIEWS:
            self._views[name].append(view)

    def spelling(self, name: str) -> str:
        """The first name that is this one but for capitals."""
        return self._spellings.get(name.casefold(), name)

    def owner(self, view: View, *, only_face: bool) -> str | None:
        """Who has this very face of this very file. Another face of a group photo may be someone else's."""
        owners = self._owners.get(view.digest, {})
        return owners.get(_face_key(view)) or (next(iter(owners.values()), None) if only_face else None)

    def double(self, name: str, view: View) -> str | None:
        """Someone of another name whom this face would clearly be taken for."""
        few = len(self._views) <= FEW_PEOPLE
        if not (view.shows_skin and (few or self._network)):
            return None
        names, evidence = self._by_views(name, view) if few else self._by_embeddings(view)
        needed = Thresholds.of(max(len(names), len(self._names)), network=bool(self._network)).name
        needed += CLEAR if self._network else 2 * CLEAR  # To `skin`, one hard light makes two people alike.
        clear = [n for n in np.flatnonzero(evidence >= needed) if names[n] != name]
        return names[max(clear, key=lambda n: evidence[n])] if clear else None

    def _embedding(self, view: View) -> np.ndarray:
        assert self._network
        return projected(unit(Network.template(view)["photo"].sum(0)), self._network)

    def _by_embeddings(self, view: View) -> tuple[list[str], np.ndarray]:
        """The evidence from the cosine alone, less what these people share beyond any strangers."""
        slope, *_, offset = calibration()["evidence"]["network"]
        cosines = 1 - strictness(self._network) * (1 - np.array(self._embeddings) @ self._embedding(view))
        shared = max(np.median(cosines) - calibration()["network"]["strangers"], 0)
        return self._names, slope * (cosines - shared) + offset

    def _by_views(self, name: str, view: View) -> tuple[list[str], np.ndarray]:
        others = [Person(other, tuple(views)) for other, views in self._views.items() if other != name]
        if not others:
            return [], np.zeros(0)
        return [other.name for other in others], Combined(others).scores(Probe(view.photo, view.fit))


def _face_key(view: View) -> int:
    """Tells apart the faces of one photo."""
    return hash((view.jpeg, round(view.fit.pose.x), round(view.fit.pose.y)))
