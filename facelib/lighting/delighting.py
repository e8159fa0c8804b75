"""Taking the light off a face: Kittler et al.'s algorithm 1, and a version that does not stall.

As printed, albedo = intensity / shading explains the photo exactly under any light, so the second round
finds the same light as the first. Ours departs from it in these ways:

- The light is fitted to an albedo whose broad changes are the average face's. Only fine detail is the
  photo's own, so what the light failed to explain is still there for the next round.
- Clipped texels are left out, and highlights and other outliers count for less and less.
- One lamp casts shadows from the head's shape.
- The division is bounded, and leans on the other side of the face where it is in doubt: see `albedo.py`.

Nothing of a claimed person but their shape is used, so their albedo cannot leak into the photo's.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property

import cv2
import numpy as np

from facelib.geometry.mesh import Anchors, Mesh, unit
from facelib.geometry.solver import cauchy
from facelib.lighting.albedo import divided, recovered, softly_divided
from facelib.lighting.average import mean_albedo
from facelib.lighting.harmonics import ORDERS, harmonics
from facelib.lighting.light import GAMMA, LUMA, Light, displayed, linear
from facelib.lighting.shadows import lamplight
from facelib.model.atlas import atlas
from facelib.settings import Delighting
from facelib.synthesis.facemap import FaceMap

COARSE = 64
"""The light is fitted in an atlas of this size."""
CLIPPED = 0.985
OUTLIER = 0.2
"""A texel that is this share brighter or darker than expected starts to count as an outlier."""
DARKEST = 0.1
"""As displayed. Shading is never taken to be darker than this."""
BROAD_MM = 7.0
DAMPING = np.r_[np.array([0, 2e-4, 1e-3])[ORDERS], 0]


@dataclass(frozen=True, eq=False)
class Round:
    light: Light
    error: float
    """The typical difference between the photo and the relit albedo that the light was fitted to."""


@dataclass(frozen=True, eq=False)
class Delit:
    """A face map split into albedo and shading. The best-lit skin has a shading of 1."""

    texture: FaceMap = field(repr=False)
    mesh: Mesh = field(repr=False)
    history: Sequence[Round] = field(repr=False)
    settings: Delighting

    @property
    def light(self) -> Light:
        return self.history[-1].light

    def at(self, iteration: int) -> "Delit":
        """As it stood after this many rounds, from 1."""
        return Delit(self.texture, self.mesh, self.history[:iteration], self.settings)

    @cached_property
    def shading(self) -> np.ndarray:
        """(size, size, 3), as displayed: the texture is the albedo times this."""
        return atlas(len(self.texture.weight)).paint(
            (self.light.on(self.mesh) + DARKEST**GAMMA) ** (1 / GAMMA)
        )

    @cached_property
    def albedo(self) -> FaceMap:
        """The skin's own colour."""
        if self.settings.plain:
            return divided(self.texture, self.shading)
        return (recovered if self.settings.symmetry else softly_divided)(self.texture, self.shading)


@cache
def _skin() -> tuple[np.ndarray, Anchors]:
    face = atlas(COARSE).face
    return face, atlas(COARSE).texels[face.ravel()]


def _solve(basis: np.ndarray, values: np.ndarray, weights: np.ndarray, damping: np.ndarray) -> np.ndarray:
    """Weighted least squares for `values` (n, c) by the columns of `basis` (n, k)."""
    weighted = basis.T * weights
    gram = (weighted @ basis).astype(float)
    return np.linalg.solve(gram + np.diag(damping * gram[0, 0] + 1e-12), weighted @ values)


def delight(texture: FaceMap, mesh: Mesh, settings: Delighting = Delighting()) -> Delit:
    """Estimate light and albedo in turn, for a `texture` that was read off a photo through `mesh`."""
    face, texels = _skin()
    colour, seen = (
        cv2.resize(a, face.shape, interpolation=cv2.INTER_AREA) for a in (texture.colour, texture.weight)
    )
    intensity, weights = linear(colour[face]), seen[face] + 1e-6
    if not settings.colour:
        intensity = (intensity @ LUMA)[:, None].repeat(3, axis=1)
    if not settings.plain:
        weights *= 1e-3 + (colour[face].min(1) < CLIPPED)
    grey, average = intensity @ LUMA, linear(mean_albedo(COARSE).luminance)
    basis = np.c_[texels.on(harmonics(mesh.normals)) * (settings.order >= ORDERS), np.zeros(len(grey))]
    damping = DAMPING * (1e-3 if settings.plain else 1)
    albedo, trust, direction = average[face], weights, np.array([0, 0, 1.0])
    history: list[Round] = []

    for _ in range(settings.iterations):
        if settings.shadows and not settings.plain:
            lit = texels.on(mesh.normals)
            if (
                history
            ):  # Attached shadows would bend the estimate, so only skin that the lamp reaches counts.
                lit = lit * (basis[:, 9:] > 0)
            pull = _solve(albedo[:, None] * np.c_[np.ones(len(lit)), lit], grey, trust, np.full(4, 1e-4))[1:]
            direction = unit(pull + 1e-9 * direction)
            basis[:, 9] = texels.on(lamplight(mesh.vertices, mesh.normals, mesh.triangles, direction))
        solution = _solve(albedo[:, None] * basis, intensity, trust, damping)
        # The lamp takes the photo's overall colour and gives out no darkness. The harmonics explain the rest.
        lamp = max(solution[9] @ LUMA, 0) * (trust @ intensity) / (trust @ grey)
        rest = intensity - np.outer(albedo * basis[:, 9], lamp)
        solution = np.vstack([_solve(albedo[:, None] * basis[:, :9], rest, trust, damping[:9]), lamp])
        shading = (basis @ (solution @ LUMA)).clip(0)
        level = max(np.percentile(shading[weights > 0.1 * weights.max()], 85), 1e-9)
        shading = shading + level * DARKEST**GAMMA
        ratio = displayed(grey / 4) / displayed(albedo * shading / 4)
        # White light is assumed on the whole, so the skin keeps its colour.
        tint = (weights @ basis @ solution).clip(1e-12)
        scaled = solution * (tint @ LUMA) / (tint * level)
        history.append(
            Round(
                Light(scaled[:9], scaled[9], direction),
                float(np.average(np.abs(ratio - 1).clip(0, 1), weights=weights)),
            )
        )

        if settings.plain:
            albedo = grey / shading
            continue
        # Errors are judged against the brightness, as the eye does, or the lit side would decide everything.
        trust = weights * cauchy(((ratio - 1) / OUTLIER) ** 2)[1] / (shading / level + 0.1)
        own, known = np.zeros((2, *face.shape), np.float32)
        own[face] = np.log((grey / (average[face] * shading) + 1e-9).clip(0.3, 3))
        known[face] = weights * (shading / level).clip(0, 0.3)
        broad, near = (
            cv2.GaussianBlur(each, (0, 0), BROAD_MM * COARSE / 256) for each in (known * own, known)
        )
        fine = own - broad / (near + 1e-9)
        albedo = (average * np.exp(fine * known / (known + 0.2)))[face]
    return Delit(texture, mesh, history, settings)
