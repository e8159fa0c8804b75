"""The paper's matcher recovers the pose of a painted head, and refuses pictures without one."""

from dataclasses import replace

import cv2
import numpy as np
import pytest
from scipy.spatial import KDTree

from facelib.errors import NoFace
from facelib.files.photos import Photo
from facelib.geometry.pose import Pose
from facelib.geometry.raster import rasterise
from facelib.matching.paper import PaperMatching, find_features, match_paper
from facelib.matching.paper.energy import objective
from facelib.matching.paper.template import template
from facelib.matching.space import deformable
from facelib.model.head import head
from facelib.model.submodels import colour_model, edge_model

LIGHT, MEDIUM, DARK = (235, 190, 170), (185, 130, 100), (90, 58, 44)
WALL = (170, 185, 195)
TRUTH = Pose(30, 5, -4, 0.8, 165, 140)


def portrait(pose=TRUTH, skin=MEDIUM, vertices=None, shape=(300, 320)):
    """A shaded head against a wall, with hair, brows, eyes and lips painted on."""
    mesh = head().mesh(vertices)
    raster = rasterise(pose.project(mesh.vertices), mesh.triangles, shape)
    places = raster.anchors().on(head().mean)
    colours = np.tile(np.float32(skin), (len(places), 1))
    colours[places[:, 1] - 0.6 * places[:, 2].clip(max=50) > 55] *= 0.2
    paints = [
        (colour_model()["lip"], 2.5, (0.9, 0.6, 0.68)),
        (colour_model()["bright"], 2.0, np.divide(220, skin)),
        (colour_model()["dark"], 2.2, 0.3),
        (edge_model()["mouth"], 1.5, 0.5),
    ]
    for anchors, reach, tint in paints:
        colours[KDTree(anchors.on(head().mean)).query(places)[0] < reach] = np.multiply(skin, tint)
    shading = 0.6 + 0.4 * raster.anchors().on(mesh.normals @ pose.towards_camera)
    pixels = np.where(raster.mask[..., None], raster.spread(colours * shading[:, None]), WALL)
    return as_photo(pixels + np.random.default_rng(0).normal(0, 1.5, pixels.shape))


def as_photo(pixels):
    return Photo("test.png", pixels.clip(0, 255).astype(np.uint8))


def misplacement(fit, pose, vertices=None):
    """The mean millimetres between the fit's landmarks and the true ones."""
    points = (head().mean if vertices is None else vertices)[list(head().landmarks.values())]
    found = np.array(list(fit.landmarks().values()))
    return np.linalg.norm(found - pose.project(points)[:, :2], axis=1).mean() / pose.scale


def assert_recovers(fit, pose):
    assert fit.trusted
    assert fit.pose.vector[:3] == pytest.approx(pose.vector[:3], abs=8)
    assert fit.pose.scale == pytest.approx(pose.scale, rel=0.06)
    assert misplacement(fit, pose) < 3


@pytest.fixture(scope="module")
def fit():
    return match_paper(portrait())


@pytest.mark.parametrize("angles", [(0, 0, 0), (-25, 15, 0), (45, -10, 10), (-60, 0, -8), (80, 0, 0)])
def test_recovers_the_pose(angles):
    pose = Pose(*angles, 0.8, 160, 140)
    assert_recovers(match_paper(portrait(pose)), pose)


@pytest.mark.parametrize("skin", [LIGHT, DARK])
@pytest.mark.parametrize("light", [(1, 1, 1), (1.05, 0.9, 0.6), (0.65, 0.85, 1.1)])
def test_any_skin_in_any_light(skin, light):
    assert_recovers(match_paper(as_photo(portrait(skin=skin).pixels * light)), TRUTH)


def test_a_grey_photo():
    grey = portrait().pixels.mean(axis=2, keepdims=True).repeat(3, axis=2)
    assert_recovers(match_paper(as_photo(grey)), TRUTH)


@pytest.mark.parametrize("factor", [0.4, 6])
def test_the_pose_is_in_the_pixels_of_the_photo(factor):
    pixels = cv2.resize(portrait().pixels, None, fx=factor, fy=factor, interpolation=cv2.INTER_AREA)
    assert_recovers(match_paper(as_photo(pixels)), TRUTH.resized(factor))


def test_deforming_brings_the_model_nearer_to_another_face():
    space = deformable()
    vertices = space.vertices(np.r_[TRUTH.vector, np.random.default_rng(0).normal(0, 5, 81)])
    photo = portrait(vertices=vertices)
    supple, stiff = (match_paper(photo, PaperMatching(deformation_weight=weight)) for weight in (0.1, 1e4))
    assert supple.residual < stiff.residual
    assert misplacement(supple, TRUTH, vertices) < misplacement(stiff, TRUTH, vertices)


def test_the_history_leads_from_the_undeformed_model_to_the_fit(fit):
    assert all(list(step.energies) == ["edge", "colour", "deformation"] for step in fit.history)
    assert np.array_equal(fit.at(0).shape, head().mean)
    assert fit.at(len(fit.history) - 1).pose == fit.pose
    assert misplacement(fit, TRUTH) < misplacement(fit.at(0), TRUTH) < 15
    assert 0 < fit.residual < 2


def test_the_second_face_is_the_smaller():
    small = Pose(-20, 0, 0, 0.6, 120, 150)
    photo = as_photo(np.hstack([portrait().pixels, portrait(small, shape=(300, 260)).pixels]))
    assert misplacement(match_paper(photo), TRUTH) < 4
    assert misplacement(match_paper(photo, face=2), replace(small, x=small.x + 320)) < 4
    with pytest.raises(NoFace, match="no face number 3"):
        match_paper(photo, face=3)


def test_regions_and_fields_lie_under_the_true_features():
    features = find_features(portrait())
    pose = features.from_photo(TRUTH)
    assert features.to_photo(pose).vector == pytest.approx(TRUTH.vector)
    for channel, name in ((0, "lip"), (2, "dark")):
        columns, rows = pose.project(colour_model()[name].on(head().mean))[:, :2].round().astype(int).T
        assert features.skin[rows, columns].mean() > 0.9
        assert features.colour_field(0)[rows, columns, channel].mean() > 0.8
    coarse, *_, fine = map(features.edge_field, features.levels)
    assert np.all(fine[features.edges] == 1)
    assert np.all(coarse >= fine)


def test_the_solver_is_given_the_true_slope_of_the_energy():
    features = find_features(portrait())
    pose = features.from_photo(TRUTH)
    terms = objective(features.fields, 0, template(head().mesh(), pose), PaperMatching(), 81)
    start = deformable().start(replace(pose, slant=36, scale=1.05 * pose.scale, x=pose.x + 3))
    slope = 2 * sum(term.normal_equations()[1] for term in terms(start))
    for index, step in ((0, 0.02), (3, 2e-4), (4, 0.02)):
        nudge = step * (np.arange(len(start)) == index)
        after, before = (sum(term.energy for term in terms(start + sign * nudge)) for sign in (1, -1))
        assert slope[index] == pytest.approx((after - before) / (2 * step), rel=0.1)


def faceless_pictures():
    rng = np.random.default_rng(2)
    wall = np.full((240, 320, 3), WALL, np.uint8)
    room = wall.copy()
    for corners in rng.integers(0, 320, (25, 4)).tolist():
        cv2.rectangle(room, corners[:2], corners[2:], rng.integers(40, 230, 3).tolist(), -1)
    clouds = cv2.GaussianBlur(rng.normal(size=(240, 320)), (0, 0), 4)
    return {
        "black": 0 * wall,
        "skin-coloured wall": rng.normal(MEDIUM, 3, wall.shape),
        "noise": rng.integers(0, 256, wall.shape),
        "mottle": np.multiply.outer(1 + 0.25 * clouds / clouds.std(), MEDIUM),
        "egg": cv2.ellipse(wall.copy(), (160, 120), (60, 85), 0, 0, 360, MEDIUM, -1),
        "room": room,
        "strip": rng.integers(0, 256, (3, 2000, 3)),
        "stripe": cv2.line(wall.copy(), (0, 120), (320, 120), MEDIUM, 7),
    }


@pytest.mark.parametrize("name", faceless_pictures())
def test_refuses_a_picture_with_no_face(name):
    with pytest.raises(NoFace, match=r"test\.png: no face"):
        match_paper(as_photo(faceless_pictures()[name]))


def test_doubts_a_tiny_face():
    pixels = cv2.resize(portrait().pixels, None, fx=0.2, fy=0.2, interpolation=cv2.INTER_AREA)
    assert "too small" in match_paper(as_photo(pixels)).doubt
