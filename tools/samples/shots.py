"""The photos taken of each person: ten for training, and two under each of eleven conditions."""

from dataclasses import dataclass

import numpy as np

from facelib.geometry.pose import Pose
from tools.samples.people import Person

JITTER_DEGREES = 2.0
SIDE_LIGHT_DEGREES = 62.0


@dataclass(frozen=True)
class Setup:
    """What the photographer asks for. A positive `lamp` is degrees round to the picture's left."""

    slant: float = 0
    tilt: float = 0
    roll: float = 0
    lamp: float = 0
    size: float = 1


TRAINING = (
    Setup(),
    Setup(35),
    Setup(-35),
    Setup(12, -16),
    Setup(-12, 16),
    Setup(58),
    Setup(-58),
    Setup(-8, lamp=SIDE_LIGHT_DEGREES),
    Setup(8, lamp=-SIDE_LIGHT_DEGREES),
    Setup(18, 6, -10),
)
CONDITIONS = {
    "front": Setup(),
    "left-25": Setup(25),
    "right-25": Setup(-25),
    "left-50": Setup(50),
    "right-50": Setup(-50),
    "up": Setup(tilt=-20),
    "down": Setup(tilt=20),
    "rolled": Setup(roll=18),
    "lit-left": Setup(lamp=SIDE_LIGHT_DEGREES),
    "lit-right": Setup(lamp=-SIDE_LIGHT_DEGREES),
    "small": Setup(size=0.6),
}


@dataclass(frozen=True, eq=False)
class Shot:
    """One photo as it was really taken."""

    name: str
    group: str
    pose: Pose
    """The head's angles to the camera. `scale` is relative to the usual framing; x and y are millimetres."""
    lamp: float
    expression: dict[str, float]
    gaze: np.ndarray
    """A unit vector in model space."""
    seed: int

    @property
    def trunk(self) -> Pose:
        return Pose(0.55 * self.pose.slant, 0.15 * self.pose.tilt, 0.15 * self.pose.roll)


def _take(person: Person, name: str, group: str, setup: Setup, mirrored_roll: bool = False) -> Shot:
    rng = person.random(name)
    asked = [setup.slant, setup.tilt, -setup.roll if mirrored_roll else setup.roll]
    jitter = rng.normal(0, JITTER_DEGREES, 3).clip(-4, 4) * (0.3 if name == "train-01" else 1)
    slant, tilt, roll = (asked + jitter).round(1).tolist()
    x, y = rng.normal(0, 3, 2)
    pose = Pose(slant, tilt, roll, setup.size * rng.uniform(0.96, 1.03), x + 0.25 * slant, y)
    smile = rng.uniform(0.22, 0.68)
    expression = {"smile": smile, "raise cheeks": 0.35 * smile, "raise brows": rng.uniform(0, 0.12)}
    expression["close eyes"] = rng.uniform(0.03, 0.12) - tilt / 250
    to_camera = np.clip(pose.towards_camera[:2], -0.3, 0.3) * [1, 0.25]
    glance = to_camera * (1 if abs(slant) < 20 else rng.random()) + rng.normal(0, 0.02, 2)
    gaze = np.r_[glance, np.sqrt(1 - glance @ glance)]
    return Shot(name, group, pose, setup.lamp, expression, gaze, int(rng.integers(2**31)))


def shots(person: Person) -> list[Shot]:
    """The training photos in order, and then the probes. The second of a rolled pair leans the other way."""
    training = [_take(person, f"train-{i:02}", "training", setup) for i, setup in enumerate(TRAINING, 1)]
    return training + [
        _take(person, f"{group}-{take}", group, setup, take == 2)
        for group, setup in CONDITIONS.items()
        for take in (1, 2)
    ]
