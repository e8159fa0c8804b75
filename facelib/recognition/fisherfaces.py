"""Kittler et al.'s system (§3 and §4): fit the person's own shape, take the light off, and compare by LDA.

LDA must see how one person varies, and a single scan does not show it. So each person is relit and turned
in 3D and delit again, and what delighting leaves over is the variation to be ignored.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from facelib.errors import FacelibError
from facelib.geometry.mesh import Mesh
from facelib.geometry.pose import Pose
from facelib.lighting.delighting import delight
from facelib.lighting.light import Light, relight
from facelib.matching.fit import Fit
from facelib.matching.own_shape import refine, with_shape
from facelib.model.atlas import atlas
from facelib.model.head import head
from facelib.recognition.calibration import calibration
from facelib.recognition.discriminant import Discriminant, similarities
from facelib.recognition.interface import Probe, Recogniser
from facelib.recognition.person import Person
from facelib.recognition.skin.method import Skin
from facelib.settings import Comparing, Discriminating
from facelib.synthesis.detail import detail
from facelib.synthesis.facemap import FaceMap, filled
from facelib.synthesis.sampling import look_up, sample

SIZE = 192
SAMPLES = 12
"""Synthesised for each person."""
SHORTLIST = 8
MAX_PEOPLE = 300
"""LDA holds every person's samples at once, and its cost grows with the cube of their number."""


def as_picture(vector: np.ndarray) -> np.ndarray:
    """A feature vector, such as a Fisherface, laid back in the atlas."""
    picture = np.zeros((SIZE, SIZE), np.float32)
    picture[atlas(SIZE).face] = vector
    return picture


def features(face: FaceMap) -> tuple[np.ndarray, np.ndarray]:
    """A face's detail as a vector, and how well each entry is known."""
    skin = atlas(SIZE).face
    return np.tanh(detail(face)[skin]), np.minimum(2 * face.weight[skin], 1)


def _prepared(texture: FaceMap, mesh: Mesh, settings: Discriminating) -> FaceMap:
    return delight(texture, mesh, settings.delighting).albedo if settings.delight else texture


@dataclass(frozen=True, eq=False)
class Samples:
    faces: np.ndarray
    """(SAMPLES, n)"""
    known: np.ndarray
    """(n,)"""


def synthesise(person: Person, settings: Discriminating) -> Samples:
    """One person under random lights and small errors of pose. Everyone gets the same draws."""
    rng, albedo, mesh = np.random.default_rng(0), person.albedo(SIZE, settings.delighting), person.mesh
    albedo = FaceMap(filled(albedo), np.maximum(albedo.weight, 0.3 * albedo.weight[:, ::-1]))
    usual, known = features(albedo)
    texels = np.moveaxis(np.indices((SIZE, SIZE))[::-1], 0, -1)
    faces = []
    for _ in range(SAMPLES):
        light = Light.from_angles(rng.uniform(-65, 65), rng.uniform(-40, 40), ambient=rng.uniform(0.02, 0.3))
        lit = relight(albedo, mesh, light)
        # A fit that is off by a small turn about the nose reads each texel from a little to one side.
        turn = Pose(*rng.normal(0, (1.2, 1.2, 0.3))).rotation - np.eye(3)
        slip = atlas(SIZE).paint((mesh.vertices - (0, 0, 90)) @ turn[:2].T + rng.normal(0, 0.3, 2))
        misread = look_up(lit.colour, texels + slip * SIZE / 256)
        faces.append(_prepared(FaceMap(misread, lit.weight), mesh, settings))
    vectors = [usual + seen / (known + 1e-3) * (vector - usual) for vector, seen in map(features, faces)]
    return Samples(np.array(vectors, np.float32), known)


class Fisherfaces(Recogniser):
    name, defaults = "fisherfaces", Discriminating()

    def __init__(self, people: Sequence[Person], settings: Discriminating | None = None) -> None:
        super().__init__(people, settings)
        if (shown := sum(person.shows_skin for person in people)) < 2:
            raise FacelibError(
                "Fisherfaces learns what tells people apart, so it needs two or more, each with a photo or "
                "a coloured scan."
            )
        if len(people) > MAX_PEOPLE:
            raise FacelibError(
                f"Fisherfaces takes at most {MAX_PEOPLE} people. The default method has no limit."
            )
        samples = [person.derived(synthesise, self.settings) for person in people]
        faces, known = (
            np.array([each.faces for each in samples]),
            np.array([each.known for each in samples])[:, None],
        )
        average = (faces * known).mean(1).sum(0) / (known.sum((0, 1)) + 1e-6)
        self.samples = average + known * (faces - average)
        self.rough = Skin(people, Comparing(cohort=False))
        self.means = self.samples.mean(1)
        self.space = Discriminant.of(self.samples, min(self.settings.dimensions, shown - 1))
        # The fewer the axes, the more often a stranger lands near someone.
        least, more = calibration()["claims"][self.name]
        self.threshold = round(least + more / len(self.space.axes), 2)

    def place(self, probe: Probe, fit: Fit) -> tuple[np.ndarray, np.ndarray]:
        """The probe read through `fit`, and everyone's mean as far as the probe shows it, in LDA space."""
        texture = sample(probe.photo.pixels, fit.mesh, fit.pose, size=SIZE)
        vector, known = features(_prepared(texture, fit.mesh, self.settings))
        return self.space.project(vector, known), self.space.project(self.means, known)

    def fit_for(self, probe: Probe, claimed: int) -> Fit:
        person = self.people[claimed]
        shape = person.shape if self.settings.own_shape else head().mean
        return refine(probe.photo.pixels, with_shape(probe.fit, shape), person.detail)

    def score(self, probe: Probe, claimed: int) -> float:
        return float(
            similarities(*self.place(probe, self.fit_for(probe, claimed)))[self.settings.score][claimed]
        )

    def scores(self, probe: Probe) -> np.ndarray:
        """`skin` makes a shortlist with the photo's own fit. Those on it are scored through their shape."""
        first, *others = np.argsort(-self.rough.scores(probe))[:SHORTLIST]
        scores = similarities(*self.place(probe, self.fit_for(probe, first)))[self.settings.score]
        for index in others:
            if scores.max() < self.threshold:  # Once someone is accepted, the rest need no closer look.
                scores[index] = self.score(probe, index)
        return scores
