import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from facelib import Delighting, FaceMap, Light, delight, relight
from facelib.geometry.mesh import unit
from facelib.lighting.average import mean_albedo
from facelib.lighting.harmonics import from_lamp, harmonics
from facelib.lighting.light import LUMA
from facelib.lighting.shadows import lamplight
from facelib.model.atlas import atlas
from facelib.model.head import head

SPHERE = unit(np.random.default_rng(0).normal(size=(100_000, 3)))
MESH, FRONT = head().mesh(), atlas().face & (atlas().paint(head().mesh().normals[:, 2]) > 0.3)
MOLE = np.s_[150:153, 92:95]


def skin():
    """The average face, darker, with a mole on one cheek."""
    colour = 0.8 * mean_albedo().colour
    colour[MOLE] *= 0.5
    return FaceMap(colour, FRONT.astype(np.float32))


def likeness(first, second):
    return np.corrcoef(first.luminance[FRONT], second.luminance[FRONT])[0, 1]


def test_the_harmonics_are_orthonormal():
    basis = harmonics(SPHERE)
    assert 4 * np.pi * basis.T @ basis / len(basis) == pytest.approx(np.eye(9), abs=0.02)


@given(st.floats(-180, 180), st.floats(-89, 89))
def test_nine_harmonics_describe_any_lamp(left, up):
    light, normals = Light.from_angles(left, up), SPHERE[:2000]
    error = harmonics(normals) @ from_lamp(light.direction) - (normals @ light.direction).clip(0)
    assert np.abs(error).max() < 0.1
    assert Light.from_angles(*light.angles).direction == pytest.approx(light.direction, abs=1e-6)


def test_the_nose_shadows_the_far_cheek_only():
    direction = Light.from_angles(65, 0).direction
    lost = (MESH.normals @ direction).clip(0) - lamplight(
        MESH.vertices, MESH.normals, MESH.triangles, direction
    )
    x, y, z = MESH.vertices.T
    cheeks = (np.abs(np.abs(x) - 25) < 8) & (np.abs(y + 8) < 8) & (z > 70)
    assert direction[0] < 0 and lost[cheeks & (x > 0)].mean() > 0.02 > 10 * lost[cheeks & (x < 0)].mean()


@pytest.mark.parametrize(("left", "up"), [(0, 0), (35, 10), (-55, 20), (10, -30)])
def test_a_known_light_and_albedo_are_recovered(left, up):
    delit = delight(relight(skin(), MESH, Light.from_angles(left, up)), MESH)
    assert delit.light.angles == pytest.approx((left, up), abs=6)
    assert likeness(delit.albedo, skin()) > 0.88


def test_a_mole_stays_on_its_own_cheek():
    albedo = delight(relight(skin(), MESH, Light.from_angles(20, 0)), MESH).albedo.luminance
    usual = albedo[156:160, 92:95].mean()
    assert albedo[MOLE].mean() < 0.7 * usual < 0.85 * albedo[:, ::-1][MOLE].mean()


def test_the_printed_algorithm_stalls_and_ours_beats_it_under_hard_light():
    photo = relight(skin(), MESH, Light.from_angles(60, 25, ambient=0.03))
    plain, ours = (delight(photo, MESH, Delighting(plain=plain, iterations=4)) for plain in (True, False))
    second, last = (unit(plain.history[n].light.soft @ LUMA) for n in (1, 3))
    assert second @ last > 0.999
    assert likeness(ours.albedo, skin()) > likeness(plain.albedo, skin()) + 0.1


def test_a_light_of_two_colours_is_told_apart_only_in_colour():
    warm, cold = Light.from_angles(50, 0).scaled(np.array([1, 0.7, 0.4])), Light.from_angles(-50, 0)
    photo = relight(skin(), MESH, Light(warm.coefficients + cold.coefficients * [0.4, 0.7, 1]))

    def tint_across(settings):
        albedo = delight(photo, MESH, settings).albedo.colour[140:148]
        redness = np.log(albedo[..., 0] / albedo[..., 2])
        return abs(redness[:, 88:100].mean() - redness[:, 156:168].mean())

    assert tint_across(Delighting(symmetry=False)) < 0.3 * tint_across(
        Delighting(symmetry=False, colour=False)
    )


def test_dark_skin_stays_dark():
    dark = FaceMap(0.35 * skin().colour, skin().weight)
    albedo = delight(relight(dark, MESH, Light.from_angles(30, 0)), MESH).albedo
    assert albedo.colour[FRONT].mean(0) == pytest.approx(dark.colour[FRONT].mean(0), rel=0.15)


@pytest.mark.parametrize(("level", "seen"), [(0, 1), (1, 1), (0.5, 0)])
@pytest.mark.parametrize("plain", [False, True])
def test_black_white_and_unseen_faces_give_numbers(level, seen, plain):
    face = FaceMap(np.full_like(skin().colour, level), seen * skin().weight)
    assert np.isfinite(delight(face, MESH, Delighting(plain=plain)).albedo.colour).all()
