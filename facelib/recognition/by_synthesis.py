"""Recognition by synthesis: Lee and Ranganath's tests A and B (§3.4, eq. 8 to 12).

Only luminance is used. The departures from the print:

- Textures hold the logarithm of luminance. Exposure and shading then add instead of multiplying, and
  least squares can remove them. Contrast is free too.
- The paper's basis is empty for one photo, so test A adds six smooth shadings that suit anyone.
- Hidden texels are dropped from the basis as well as from the probe, and the error is taken as a share of
  what there was to explain. Otherwise whoever shows least wins.
- The basis is singular (its columns have a weighted sum of zero), so the solution is damped.
- Skin that none of a person's photos saw is taken from their other cheek, and counts for less.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache

import cv2
import numpy as np

from facelib.compiled import compiled
from facelib.geometry.mesh import Anchors
from facelib.matching.fit import Fit
from facelib.matching.own_shape import with_shape
from facelib.model.atlas import atlas, rasterise_flat
from facelib.model.head import head
from facelib.model.submodels import wire_frame
from facelib.recognition.calibration import calibration
from facelib.recognition.interface import Probe, Recogniser
from facelib.recognition.person import Person
from facelib.settings import Basis, Synthesising
from facelib.synthesis.facemap import deviations, weighted_mean
from facelib.synthesis.sampling import at_resolution, look_up, projected_area

SIZE = 128
DAMPING = 1e-4
BLACK = 0.04
"""Added before the logarithm, so that noise in the darks stays small."""
MIRROR_TRUST = 0.3
SHADINGS = 7
"""One even light, and the six smooth ones."""


@cache
def texels() -> Anchors:
    """The paper's N texture points: the texels of a small atlas that lie on the face."""
    return atlas(SIZE).texels[atlas(SIZE).face.ravel()]


@cache
def _under_wire_frame() -> tuple[np.ndarray, Anchors]:
    """Which of the dense head's vertices the wire frame covers, and where on its triangles they lie."""
    wire, uv, size = wire_frame(), np.zeros((len(head().mean), 2)), 512
    uv[head().triangles] = head().uv
    flat = rasterise_flat(wire.uv, wire.triangles, size)
    columns, rows = (uv * size).astype(int).clip(0, size - 1).T
    covered = flat.mask[rows, columns]
    return covered, Anchors(wire.triangles[flat.index[rows, columns]], flat.weights[rows, columns])[covered]


def simplified(fit: Fit, settings: Synthesising) -> Fit:
    """The fit with the generic head's shape, or pressed flat onto the wire frame, if the settings say so."""
    if not settings.own_shape:
        fit = with_shape(fit, head().mean)
    if settings.wire_frame:
        (covered, places), shape = _under_wire_frame(), fit.shape.copy()
        shape[covered] = places.on(wire_frame().points.on(shape))
        fit = replace(fit, shape=shape)
    return fit


def as_modelled(person: Person, settings: Synthesising) -> Person:
    """The person with every fit `simplified`."""
    views = tuple(replace(view, fit=simplified(view.fit, settings)) for view in person.views)
    return Person(person.name, views)


@dataclass(frozen=True, eq=False)
class Representation:
    """One person as the paper holds them (§3.3), at the N texture points."""

    points: np.ndarray
    """(N, 3), on their own shape."""
    mean: np.ndarray
    """(N,), eq. 8."""
    basis: np.ndarray
    """(photos, N), eq. 9."""
    known: np.ndarray
    """(N,), 1 where their photos saw the skin well, down to 0."""


def represent(person: Person) -> Representation:
    face, maps = atlas(SIZE).face, person.face_maps(SIZE)
    weights = np.stack([view.weight * face for view in maps])
    textures = np.log(np.stack([view.luminance for view in maps]) + BLACK)
    textures -= weighted_mean(textures[:, face].T, weights[:, face].T)[:, None, None]
    mean, seen = weighted_mean(textures, weights), np.minimum(2 * weights.sum(0), 1)
    trust = np.stack([seen, MIRROR_TRUST * (1 - seen) * seen[:, ::-1]])
    mean = weighted_mean(np.stack([mean, mean[:, ::-1]]), trust)
    basis = np.ascontiguousarray(deviations(textures, weights)[:, face])
    return Representation(texels().on(person.shape), mean[face], basis, trust.sum(0)[face])


@dataclass(frozen=True, eq=False)
class Comparison:
    """A probe beside one person's synthesis, at the N texture points, in the probe's luminance."""

    sampled: np.ndarray
    synthesised: np.ndarray
    weight: np.ndarray
    coefficients: np.ndarray
    """The paper's x: how much of each photo's deviation went into the synthesis."""
    score: float
    """√(1 − e / e₀), with e the error of eq. 12 and e₀ what light alone leaves: 1 at best, 0 at worst."""


class Sampler:
    """Reads one probe through anyone's shape, at the probe's pose."""

    def __init__(self, probe: Probe) -> None:
        mesh, grey = probe.fit.mesh, cv2.cvtColor(probe.photo.pixels, cv2.COLOR_RGB2GRAY)
        grey, pose = at_resolution(grey, probe.fit.pose, SIZE / 220)
        self.luminance = grey.astype(np.float32) / 255
        self.weight = projected_area(mesh, pose, texels(), grey.shape)
        self.projection = pose.matrix[:2].T.astype(np.float32)
        self.shift = pose.project(texels().on(mesh.vertices - probe.fit.shape))[:, :2].astype(np.float32)
        """Where each point falls, but for the person's shape: the probe's place and its expression."""
        self.shadings = (
            texels().on(np.c_[np.ones(len(mesh.vertices)), mesh.normals, mesh.vertices / 100]).T.copy()
        )
        self._grams: dict[Representation, np.ndarray] = {}

    def read(self, person: Representation) -> np.ndarray:
        """(N,), the probe's luminance where this person's texture points would fall."""
        return look_up(self.luminance, (person.points @ self.projection + self.shift)[None])[0]

    def _rows(self, person: Representation) -> np.ndarray:
        return np.vstack([self.shadings, person.mean, person.basis, np.log(self.read(person) + BLACK)])

    def solve(self, person: Representation, basis: Basis) -> tuple[np.ndarray, float]:
        """Equations 11 and 12: the mix of shadings, mean and deviations nearest the probe, and its score."""
        if person not in self._grams:  # Tests A and B solve different parts of the same normal equations.
            self._grams[person] = _gram(self._rows(person), self.weight * person.known)
        shadings = SHADINGS if basis in (Basis.SHADINGS, Basis.BOTH) else 1
        photos = len(person.basis) if basis in (Basis.PHOTOS, Basis.BOTH) else 0
        mix, error = _explain(self._grams[person], np.r_[:shadings, SHADINGS : SHADINGS + 1 + photos])
        _, by_light_alone = _explain(self._grams[person], np.arange(shadings))
        if not (mix[SHADINGS] > 0 and by_light_alone > 1e-5):
            return mix, 0
        return mix, min(max(1 - error / by_light_alone, 0), 1) ** 0.5

    def compare(self, person: Representation, basis: Basis = Basis.BOTH) -> Comparison:
        """The same, with the synthesis that the mix makes."""
        mix, score = self.solve(person, basis)
        synthesised = np.exp((mix.astype(np.float32) @ self._rows(person)[:-1]).clip(None, 0.1)) - BLACK
        weight = self.weight * person.known
        return Comparison(self.read(person), synthesised, weight, mix[SHADINGS + 1 :], score)


@compiled
def _gram(rows: np.ndarray, weight: np.ndarray) -> np.ndarray:
    """The weighted mean of the product of every two rows."""
    gram = np.empty((len(rows), len(rows)))
    for i in range(len(rows)):
        weighted = rows[i] * weight
        for j in range(i + 1):
            total = np.float32(0)
            for n in range(len(weight)):
                total += weighted[n] * rows[j, n]
            gram[i, j] = gram[j, i] = total
    return gram / (weight.sum() + 1e-9)


@compiled
def _explain(gram: np.ndarray, used: np.ndarray) -> tuple[np.ndarray, float]:
    """Least squares for the probe, which is the last row, by the `used` rows: the mix and its error."""
    damping = np.diag(np.where(used > SHADINGS, DAMPING, 1e-7))
    mix = np.zeros(len(gram) - 1)
    mix[used] = np.linalg.solve(gram[used][:, used] + damping, gram[-1][used])
    return mix, gram[-1, -1] - (mix * gram[-1, :-1]).sum()


def _sampler(probe: Probe, settings: Synthesising) -> Sampler:
    return Sampler(Probe(probe.photo, simplified(probe.fit, settings)))


class Synthesis(Recogniser):
    """Test A: the mean texture, relit by the texture basis."""

    name, defaults = "synthesis", Synthesising()
    use_basis = True

    def __init__(self, people: Sequence[Person], settings: Synthesising | None = None) -> None:
        super().__init__(people, settings)
        self.threshold = calibration()["claims"][self.name]
        self.basis = self.settings.basis if self.use_basis else Basis.NONE
        self.geometry = replace(self.settings, basis=Basis.BOTH)
        plain = self.geometry == Synthesising()
        self.modelled = [each if plain else each.derived(as_modelled, self.geometry) for each in people]
        self.representations = [person.derived(represent) for person in self.modelled]

    def sampler(self, probe: Probe) -> Sampler:
        return probe.derived(_sampler, self.geometry)

    def scores(self, probe: Probe) -> np.ndarray:
        sampler = self.sampler(probe)
        return np.array([sampler.solve(person, self.basis)[1] for person in self.representations], float)


class MeanTexture(Synthesis):
    """Test B: the mean texture alone."""

    name = "mean-texture"
    use_basis = False
