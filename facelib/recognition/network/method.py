"""Embedding the enrolled views and the probe, and comparing them by cosine."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from facelib.errors import ModelsMissing
from facelib.geometry.mesh import unit
from facelib.landmarks.identity import IdentityNetwork, identity_network, why_no_network
from facelib.recognition.calibration import calibration
from facelib.recognition.interface import Probe, Recogniser, Views
from facelib.recognition.network.crops import aligned, turned
from facelib.recognition.network.space import RENDER_DIRECTIONS, nuisances, projected, strictness
from facelib.recognition.person import Person
from facelib.recognition.skin.method import face_map
from facelib.recognition.views import ScanView, Template, View
from facelib.settings import Assisting

SLANTS = np.array([-65, 0, 65])
"""An enrolled view is drawn at each of these, but for the one that is nearest to its own."""
TURNED, FRONTALISED = 30, 0.6
"""A probe that is turned by more than so many degrees is drawn again at this share of its slant."""
SCAN_SHARE = 0.5
"""A scan is drawn otherwise than a rendered photo, so the two have only about this much of that in common."""


def _nearest(slant: float) -> int:
    return int(np.abs(SLANTS - slant).argmin())


def _network() -> IdentityNetwork:
    if not (network := identity_network()):
        raise ModelsMissing(why_no_network())
    return network


def _embed(view: View, network: IdentityNetwork, settings: Assisting) -> Template:
    def embed(*crops: np.ndarray) -> np.ndarray:
        return unit(np.array([network.embed(each) for each in crops]))

    crop = partial(aligned, in_3d=settings.align_3d, exposure=settings.exposure)
    others = [n for n in range(len(SLANTS)) if n != _nearest(view.fit.pose.slant)]
    if isinstance(view, ScanView):
        own, *drawn = (crop(*view.rendered(slant)[:2]) for slant in (0, *SLANTS[others]))
    else:
        own = crop(view.photo.pixels, view.fit)
        drawn = turned(view.face_map(), view.fit.mesh, list(SLANTS[others]), exposure=settings.exposure)
    photo = embed(own, own[:, ::-1])
    synthesised = np.zeros((len(SLANTS), photo.shape[1]), np.float32)
    synthesised[others] = embed(*drawn)
    return {"photo": photo, "synthesised": synthesised}


def _embed_all(person: Person, network: IdentityNetwork, settings: Assisting) -> list[Template]:
    return [_embed(view, network, settings) for view in person.views if view.shows_skin]


def crop_of(probe: Probe, align_3d: bool = True, exposure: bool = True) -> np.ndarray:
    return aligned(probe.photo.pixels, probe.fit, in_3d=align_3d, exposure=exposure)


def look(probe: Probe, network: IdentityNetwork, which: str, align_3d: bool, exposure: bool) -> np.ndarray:
    """The unit embedding of the "photo", its "mirror" image, its "frontalised" drawing or a "glance"."""
    if which == "frontalised":
        slant = FRONTALISED * probe.fit.pose.slant
        (crop,) = turned(probe.derived(face_map), probe.fit.mesh, [slant], exposure=exposure)
    else:
        crop = probe.derived(crop_of, align_3d, exposure)[:, :: -1 if which == "mirror" else 1]
    return unit(network.glance(crop) if which == "glance" else network.embed(crop))


class Network(Recogniser):
    name, defaults, scale = "network", Assisting(), "cosine: 1 is a perfect match"

    def __init__(self, people: Sequence[Person], settings: Assisting | None = None) -> None:
        super().__init__(people, settings)
        self.network, self.views, chosen = _network(), Views(people), calibration()["network"]
        if self.settings.align_3d and self.settings.exposure:
            templates = self.templates(self.views.all)
        else:
            templates = [t for each in people for t in each.derived(_embed_all, self.network, self.settings)]
        photos, synthesised = (
            np.array([each[part] for each in templates]) for part in ("photo", "synthesised")
        )
        photos = unit(photos[:, : 1 + self.settings.mirror].sum(1))
        weight = chosen["synthesised"] * self.settings.synthesise
        self.embeddings = projected(photos + weight * synthesised.swapaxes(0, 1), self.network)
        """(SLANTS, views, d)"""
        self.nuisances, self.strictness = nuisances(photos, self.network), strictness(self.network)
        self.nuisances[[isinstance(view, ScanView) for view in self.views.all], :RENDER_DIRECTIONS] *= (
            SCAN_SHARE
        )
        slope, *_, offset = calibration()["evidence"]["network"]
        needed = (self.views.thresholds(network=True).name - offset) / slope
        self.threshold = round(1 - (1 - needed) / self.strictness, 2)

    @classmethod
    def available(cls) -> bool:
        return identity_network() is not None

    @classmethod
    def template_key(cls) -> str | None:
        """It holds the network's fingerprint, so embeddings from two networks are never compared."""
        return f"network-1-{network.fingerprint}" if (network := identity_network()) else None

    @classmethod
    def make_template(cls, view: View) -> Template:
        return _embed(view, _network(), cls.defaults)

    def _seen(self, probe: Probe, which: str) -> np.ndarray:
        return probe.derived(look, self.network, which, self.settings.align_3d, self.settings.exposure)

    def cosines(self, probe: Probe, *, second_look: bool = True, first: str = "photo") -> np.ndarray:
        """For each view. A second look adds the mirror image and the frontalised face, at thrice the time."""
        embedding, slant = self._seen(probe, first), probe.fit.pose.slant
        if second_look and self.settings.mirror:
            embedding = unit(embedding + self._seen(probe, "mirror"))
        if second_look and self.settings.frontalise and abs(slant) > TURNED:
            embedding = embedding + calibration()["network"]["frontalised"] * self._seen(probe, "frontalised")
        return self.embeddings[_nearest(slant)] @ projected(embedding, self.network)

    def scores(self, probe: Probe) -> np.ndarray:
        return self.views.best(self.cosines(probe), -1.0)

    def predictors(self, probe: Probe, cosines: np.ndarray, first: str = "photo") -> np.ndarray:
        """(views, 5), what the evidence rests on: the cosine, the turn, two kinds of shared nuisance, and 1.

        Across poses a lower cosine will do, while two renders, or two faces in the same glasses, need a
        higher one. In some galleries everyone is alike, so what the others score above the usual comes off.
        """
        usual, cosines = calibration()["network"]["strangers"], 1 - self.strictness * (1 - cosines)
        cosines = cosines - max(self.views.cohort_level(cosines - usual), 0)
        mine, theirs = (np.abs(each).clip(0, 90) / 90 for each in (probe.fit.pose.slant, self.views.slants))
        shared = self.nuisances * nuisances(self._seen(probe, first), self.network)
        renders, worn = (each.sum(1) for each in np.split(shared, [RENDER_DIRECTIONS], axis=1))
        return np.c_[cosines, (mine - theirs) ** 2, renders, worn, np.ones(len(cosines))]
