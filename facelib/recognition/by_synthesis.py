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
from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

from facelib.geometry.mesh import Anchors
from facelib.model.atlas import atlas
from facelib.recognition.interface import Probe, Recogniser
from facelib.recognition.person import Person
from facelib.synthesis.facemap import deviations, weighted_mean
from facelib.synthesis.sampling import at_resolution, look_up, projected_area

SIZE = 128
DAMPING = 1e-4
BLACK = 0.04
"""Added before the logarithm, so that noise in the darks stays small."""
MIRROR_TRUST = 0.3


@cache
def texels() -> Anchors:
    """The paper's N texture points: the texels of a small atlas that lie on the face."""
    return atlas(SIZE).texels[atlas(SIZE).face.ravel()]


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
    score: float
    """√(1 − e / e₀), with e the error of eq. 12 and e₀ what light alone leaves: 1 at best, 0 at worst."""


class Sampler:
    """Reads one probe through anyone's shape, at the probe's pose."""

    def __init__(self, probe: Probe) -> None:
        mesh, grey = probe.fit.mesh, cv2.cvtColor(probe.photo.pixels, cv2.COLOR_RGB2GRAY)
        grey, self.pose = at_resolution(grey, probe.fit.pose, SIZE / 220)
        self.luminance = grey.astype(np.float32) / 255
        self.weight = projected_area(mesh, self.pose, texels(), grey.shape)
        self.expression = texels().on(mesh.vertices - probe.fit.shape)
        self.shadings = (
            texels().on(np.c_[np.ones(len(mesh.vertices)), mesh.normals, mesh.vertices / 100]).T.copy()
        )

    def compare(self, person: Representation, *, use_basis: bool = True) -> Comparison:
        """Equations 11 and 12: the mix of a person's textures that comes nearest to the probe."""
        sampled = look_up(self.luminance, self.pose.project(person.points + self.expression)[None, :, :2])[0]
        light, basis = (self.shadings, person.basis) if use_basis else (self.shadings[:1], person.basis[:0])
        rows, weight = (
            np.vstack([light, person.mean, basis, np.log(sampled + BLACK)]),
            self.weight * person.known,
        )
        gram = ((rows * weight) @ rows.T).astype(float) / (weight.sum() + 1e-9)

        def explain(count: int) -> tuple[np.ndarray, float]:
            """Least squares for the probe, which is the last row, by the first `count` rows."""
            damping = np.diag(np.where(np.arange(count) > len(light), DAMPING, 1e-7))
            solution = np.linalg.solve(gram[:count, :count] + damping, gram[:count, -1])
            return solution, gram[-1, -1] - solution @ gram[:count, -1]

        (solution, error), (_, by_light_alone) = explain(len(rows) - 1), explain(len(light))
        contrast = solution[len(light)]
        score = (
            np.sqrt(np.clip(1 - error / by_light_alone, 0, 1))
            if contrast > 0 and by_light_alone > 1e-5
            else 0
        )
        synthesised = np.exp((solution.astype(np.float32) @ rows[:-1]).clip(None, 0.1)) - BLACK
        return Comparison(sampled, synthesised, weight, solution[len(light) + 1 :], float(score))


class Synthesis(Recogniser):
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
