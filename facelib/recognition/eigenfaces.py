"""Turk and Pentland's eigenfaces: Lee and Ranganath's test C (§4.3).

It gets no help from 3D. The fit only says where the face is in the picture and how large, which the
paper took from the skin region. Every component is kept and the nearest photo wins.
"""

from collections.abc import Sequence

import cv2
import numpy as np

from facelib.files.photos import Photo
from facelib.geometry.mesh import unit
from facelib.landmarks.window import Window
from facelib.matching.fit import Fit
from facelib.model.head import head
from facelib.recognition.calibration import calibration
from facelib.recognition.interface import Probe, Recogniser
from facelib.recognition.person import Person

SIZE, SIDE_MM = 48, 190


def normalised_face(photo: Photo, fit: Fit) -> np.ndarray:
    """The face's luminance at a standard place, size and contrast, as a unit vector."""
    on_face = fit.pose.project(fit.shape[head().parts["face"] > 0.5])[:, :2]
    x, y = (on_face.min(0) + on_face.max(0)) / 2
    grey = cv2.cvtColor(Window(x, y, SIDE_MM * fit.pose.scale).cut(photo.pixels, SIZE), cv2.COLOR_RGB2GRAY)
    return unit((grey - grey.mean()).astype(np.float32).ravel())


def _faces(person: Person) -> list[np.ndarray]:
    return [normalised_face(view.photo, view.fit) for view in person.views]


def _face(probe: Probe) -> np.ndarray:
    return normalised_face(probe.photo, probe.fit)


class Eigenfaces(Recogniser):
    name = "eigenfaces"

    def __init__(self, people: Sequence[Person], settings: None = None) -> None:
        super().__init__(people, settings)
        self.threshold = calibration()["claims"][self.name]
        faces = np.vstack([person.derived(_faces) for person in people])
        self.firsts = np.cumsum([0, *(len(person.views) for person in people[:-1])])
        self.mean = faces.mean(0)
        self.eigenfaces = np.linalg.svd(faces - self.mean, full_matrices=False)[2][: len(faces) - 1]
        self.coefficients = (faces - self.mean) @ self.eigenfaces.T

    def scores(self, probe: Probe) -> np.ndarray:
        """The correlation with each person's nearest photo."""
        face = probe.derived(_face) - self.mean
        coefficients = self.eigenfaces @ face
        # The distance from face space is the same for everyone. It leaves the ranking, and exposes strangers.
        outside = face @ face - coefficients @ coefficients
        distances = ((self.coefficients - coefficients) ** 2).sum(1) + outside
        return 1 - np.minimum.reduceat(distances, self.firsts) / 2
