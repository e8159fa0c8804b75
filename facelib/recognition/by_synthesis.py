"""Recognition by synthesis: Lee and Ranganath's tests A and B (§3.4, eq. 8 to 12).

Only luminance is used. The departures from the print:

- Each texture is divided by its mean, since the paper's one camera had one exposure and users' do not.
- Hidden texels are dropped from the basis as well as from the probe, and the error is divided by the
  weight compared. Otherwise whoever shows least wins.
- The basis is singular (its columns have a weighted sum of zero), so the solution is damped.
- Skin that none of a person's photos saw is taken from their other cheek, and counts for less.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

from facelib.geometry.mesh import Anchors
from facelib.model.atlas import atlas
from facelib.recognition.interface import Probe
from facelib.recognition.person import Person
from facelib.synthesis.facemap import deviations, weighted_mean
from facelib.synthesis.sampling import at_resolution, look_up, projected_area

SIZE = 128
DAMPING = 0.01
MIRROR_TRUST = 0.3


@cache
def texels() -> Anchors:
    """The paper's N texture points: the texels of a small atlas that lie on the face."""
    return atlas(SIZE).texels[atlas(SIZE).face.ravel()]


def _levelled(texture: np.ndarray, weight: np.ndarray) -> tuple[np.ndarray, float]:
    level = max(float((weight * texture).sum() / max(weight.sum(), 1e-9)), 1e-6)
    return texture / level, level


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
    textures = np.stack([_levelled(view.luminance, weight)[0] for view, weight in zip(maps, weights)])
    mean, seen = weighted_mean(textures, weights), np.minimum(2 * weights.sum(0), 1)
    trust = np.stack([seen, MIRROR_TRUST * (1 - seen) * seen[:, ::-1]])
    mean = weighted_mean(np.stack([mean, mean[:, ::-1]]), trust)
    basis = deviations(textures, weights)
    return Representation(texels().on(person.shape), mean[face], basis[:, face], trust.sum(0)[face])


@dataclass(frozen=True, eq=False)
class Comparison:
    """A probe beside one person's synthesis, at the N texture points, in the probe's luminance."""

    sampled: np.ndarray
    synthesised: np.ndarray
    weight: np.ndarray
    coefficients: np.ndarray
    """The paper's x: how much of each photo's deviation went into the synthesis."""

    @property
    def score(self) -> float:
        """The error of eq. 12 as a similarity: 1 for none, 0 for as much as unrelated textures leave."""
        if (total := self.weight.sum()) < 1:
            return -1.0
        variance = self.weight @ (self.sampled - self.weight @ self.sampled / total) ** 2
        return float(1 - self.weight @ (self.sampled - self.synthesised) ** 2 / (2 * variance + 1e-9))


class Sampler:
    """Reads one probe through anyone's shape, at the probe's pose."""

    def __init__(self, probe: Probe) -> None:
        fit = probe.fit
        pixels, self.pose = at_resolution(
            cv2.cvtColor(probe.photo.pixels, cv2.COLOR_RGB2GRAY), fit.pose, SIZE / 220
        )
        self.luminance = pixels.astype(np.float32) / 255
        weight = projected_area(fit.mesh, self.pose, texels(), pixels.shape)
        self.visible = np.flatnonzero(weight)
        self.weight = weight
        self.expression = texels().on(fit.mesh.vertices - fit.shape)

    def compare(self, person: Representation, *, use_basis: bool = True) -> Comparison:
        """Equations 11 and 12: the mix of a person's textures that comes nearest to the probe."""
        where = self.pose.project(person.points + self.expression)[None, :, :2]
        sampled, weight = look_up(self.luminance, where)[0], self.weight * person.known
        basis = person.basis if use_basis else person.basis[:0]
        texture, level = _levelled(sampled, weight)
        mean = _levelled(person.mean, weight)[0]
        weighted = basis * weight
        damping = (DAMPING * 0.01 * weight.sum() + 1e-9) * np.eye(len(basis))
        coefficients = np.linalg.solve(weighted @ basis.T + damping, weighted @ (texture - mean))
        return Comparison(
            sampled, level * (mean + coefficients.astype(np.float32) @ basis), weight, coefficients
        )


class Synthesis:
    """Test A: the mean texture, relit by the texture basis."""

    threshold = 0.7
    use_basis = True

    def __init__(self, people: Sequence[Person]) -> None:
        self.people = [person.derived(represent) for person in people]

    def scores(self, probe: Probe) -> np.ndarray:
        sampler = Sampler(probe)
        return np.array([sampler.compare(person, use_basis=self.use_basis).score for person in self.people])


class MeanTexture(Synthesis):
    """Test B: the mean texture alone."""

    use_basis = False
