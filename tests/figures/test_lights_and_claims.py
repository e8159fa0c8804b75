import numpy as np
import pytest

from facelib.experiments.metrics import Claims
from facelib.figures import verification
from facelib.figures.discriminants import plane_through
from facelib.figures.lights import bearing, sphere
from facelib.lighting.light import Light


def test_the_sphere_is_brightest_towards_the_lamp():
    light = Light.from_angles(50, 30)
    ball = sphere(light, size=100)[..., 0]
    assert ball[30, 30] > ball[70, 30] > ball[70, 70]
    assert bearing(light) == "50° left, 30° up"


def test_the_leaders_plane_keeps_their_distance_and_puts_the_first_on_the_right():
    first, second = np.random.default_rng(0).normal(size=(2, 6))
    apart = (first - second) @ plane_through(first, second)
    assert apart == pytest.approx([np.linalg.norm(first - second), 0])


def test_the_roc_keeps_every_corner_and_marks_the_threshold():
    claims = Claims(np.array([0.3, 0.7, 0.8, 0.9]), np.array([0.0, 0.1, 0.2, 0.5]))
    _, curve, dot = verification.roc(claims, 0.4).data
    assert list(zip(curve.x, curve.y)) == [(100, 100), (25, 100), (25, 75), (0, 75), (0, 0)]
    assert (*dot.x, *dot.y) == (25, 75)
    assert np.isfinite(verification.det(claims, 2).data[2].x).all()
