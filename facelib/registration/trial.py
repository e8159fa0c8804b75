"""Plain ICP against LM-ICP, on a scan that has been knocked out of place and given outliers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.spatial.transform import Rotation

from facelib.geometry.mesh import unit
from facelib.geometry.similarity import Similarity
from facelib.geometry.solver import Step
from facelib.registration.cloud import Cloud
from facelib.registration.icp import FACE_CENTRE, face_points, lm_icp, plain_icp
from facelib.settings import Registering, setting

POINTS, ITERATIONS = 400, 30
AXIS, DIRECTION = unit(np.array([0.5, 0.6, 0.6])), unit(np.array([0.3, 0.6, 0.75]))
CLUMP, CLUMP_SPREAD_MM = np.array([45, -70, 140.0]), (16, 22, 12)
"""Where the outliers lie, like a hand before the chin. Spread evenly, their pulls would cancel."""


@dataclass(frozen=True)
class Knock:
    """What is done to a registered scan before ICP has to bring it back."""

    turn: int = setting(20, "Degrees about a slanting axis through the face.", 0, 90)
    shift: int = setting(15, "Millimetres, mostly up and forwards.", 0, 60)
    outliers: int = setting(20, "The percentage of all points that do not belong to the face.", 0, 50)

    @property
    def move(self) -> Similarity:
        rotation = Rotation.from_rotvec(self.turn * AXIS, degrees=True).as_matrix()
        return Similarity(rotation, 1, FACE_CENTRE - rotation @ FACE_CENTRE + self.shift * DIRECTION)


@dataclass(frozen=True, eq=False)
class Trial:
    face: np.ndarray
    outliers: np.ndarray
    """Both (n, 3), where they belong."""
    knock: Similarity
    histories: Mapping[str, Sequence[Step]]
    """By the method's name."""

    @property
    def last(self) -> int:
        return max(map(len, self.histories.values())) - 1

    def move(self, method: str, iteration: int) -> Similarity:
        """From where the scan belongs to where a method has it. One that has finished stays put."""
        step = self.histories[method][: iteration + 1][-1]
        return self.knock.then(Similarity.from_vector(step.parameters))

    def error_mm(self, method: str, iteration: int) -> float:
        """How far the face's points are, on average, from where they belong."""
        return float(np.linalg.norm(self.move(method, iteration)(self.face) - self.face, axis=1).mean())


def run_trial(cloud: Cloud, knock: Knock = Knock(), settings: Registering = Registering()) -> Trial:
    """Both methods, from the same points and the same start. `cloud` lies in model space."""
    count = POINTS * knock.outliers // 100
    face = face_points(cloud, POINTS - count)
    outliers = np.random.default_rng(0).normal(CLUMP, CLUMP_SPREAD_MM, (count, 3))
    points = knock.move(np.vstack([face, outliers]))
    histories = {
        "Plain ICP": plain_icp(points, iterations=ITERATIONS),
        "LM-ICP": lm_icp(points, settings, iterations=ITERATIONS),
    }
    return Trial(face, outliers, knock.move, histories)
