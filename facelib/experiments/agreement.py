"""Whether photos of one person look more alike with the light off (Kittler et al., §3.3)."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Self

import numpy as np

from facelib.geometry.mesh import unit
from facelib.lighting.delighting import Delit, delight
from facelib.matching.fit import Fit
from facelib.matching.own_shape import with_shape
from facelib.model.atlas import atlas
from facelib.model.head import head
from facelib.recognition.interface import Probe
from facelib.recognition.person import Person
from facelib.settings import Delighting
from facelib.synthesis.facemap import FaceMap
from facelib.synthesis.sampling import sample

PAPER_BEFORE = np.array([[1, 0.7847, 0.5872], [0.7847, 1, 0.6989], [0.5872, 0.6989, 1]])
PAPER_AFTER = np.array([[1, 0.8252, 0.7424], [0.8252, 1, 0.7880], [0.7424, 0.7880, 1]])
"""As printed, for three photos of one real person."""
SEEN = 0.05


def correlations(faces: Sequence[FaceMap]) -> np.ndarray:
    """(faces, faces): how each pair's luminance correlates on the skin that both saw. 0 if there is none."""
    matrix = np.eye(len(faces))
    for i, j in combinations(range(len(faces)), 2):
        shared = atlas(len(faces[i].weight)).face & (np.minimum(faces[i].weight, faces[j].weight) > SEEN)
        if shared.any():
            pair = np.array([faces[each].luminance[shared].clip(0, 1) for each in (i, j)], float)
            first, second = unit(pair - pair.mean(1, keepdims=True))
            matrix[i, j] = matrix[j, i] = first @ second
    return matrix


def between_photos(matrix: np.ndarray) -> float:
    """The mean of a similarity matrix without its diagonal."""
    return float(matrix[np.triu_indices(len(matrix), 1)].mean())


def delight_probe(probe: Probe, settings: Delighting = Delighting()) -> Delit:
    mesh = probe.fit.mesh
    return delight(sample(probe.photo.pixels, mesh, probe.fit.pose), mesh, settings)


@dataclass(frozen=True, eq=False)
class Agreement:
    """Photos of one person, each delit through its fit, and their similarity matrices."""

    probes: Sequence[Probe]
    delit: Sequence[Delit]
    before: np.ndarray
    after: np.ndarray

    @classmethod
    def of(cls, probes: Sequence[Probe], settings: Delighting = Delighting()) -> Self:
        delit = [delight_probe(probe, settings) for probe in probes]
        textures, albedos = [each.texture for each in delit], [each.albedo for each in delit]
        return cls(probes, delit, correlations(textures), correlations(albedos))


def laid_on(probes: Sequence[Probe], person: Person) -> list[Probe]:
    return [Probe(probe.photo, person.laid_on(probe.photo, probe.fit)) for probe in probes]


def by_shape(probes: Sequence[Probe], people: Sequence[Person]) -> list[Agreement]:
    """Through the generic head, and then through each one's shape.

    None is refined against the photo, which needs a known skin, so the shape is all that differs.
    """

    def refitted(shape: np.ndarray) -> list[Fit]:
        return [with_shape(probe.fit, shape) for probe in probes]

    return [
        Agreement.of([Probe(probe.photo, fit) for probe, fit in zip(probes, refitted(shape))])
        for shape in (head().mean, *(person.shape for person in people))
    ]
