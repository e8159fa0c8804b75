import numpy as np
import pytest
from numpy.testing import assert_allclose

from facelib.geometry.pose import Pose
from facelib.model.atlas import atlas
from facelib.model.head import head
from facelib.synthesis.facemap import FaceMap, deviations, filled, mean_texture
from facelib.synthesis.render import portrait_pose, render
from facelib.synthesis.sampling import sample

PLACES = atlas().paint(head().mean)
TEXTURE = (0.5 + 0.2 * np.sin(np.abs(PLACES) / 15)).astype(np.float32)
"""Smooth and symmetric."""


def seen_at(slant, size=300, error_mm=0):
    pose = portrait_pose(slant, 8, 5, size=size)
    picture, mask = render(head().mesh(), pose, TEXTURE, (size, size))
    picture[~mask] = (0, 1, 0)
    believed = Pose.from_vector(pose.vector + np.eye(6)[4] * error_mm * pose.scale)
    return sample((255 * picture).round().astype(np.uint8), head().mesh(), believed)


@pytest.mark.parametrize(("slant", "size"), [(0, 300), (40, 300), (-80, 900)])
def test_sampling_undoes_rendering(slant, size):
    face = seen_at(slant, size)
    assert (face.seen & atlas().face).sum() > 0.35 * atlas().face.sum()
    assert np.percentile(np.abs(face.colour - TEXTURE)[face.seen], 98) < 0.02


def test_no_background_reaches_the_cheek_when_the_fit_is_a_little_off():
    face = seen_at(35, error_mm=-1.5)
    assert face.colour[face.seen, 1].max() < 0.75


def test_skin_behind_the_nose_is_hidden_though_it_faces_the_camera():
    facing = atlas().paint(head().mesh().normals) @ portrait_pose(55, 8, 5).towards_camera
    beside_nose = np.linalg.norm(PLACES - [-22, -8, 85], axis=2) < 9
    assert (beside_nose & (facing > 0.3)).any()
    assert not seen_at(55).seen[beside_nose].any()


def test_the_unseen_cheek_is_filled_from_the_other():
    face = seen_at(70)
    unseen = atlas().face & ~face.seen & (face.mirrored().weight > 0.3)
    assert unseen.sum() > 3000
    assert np.abs(filled(face) - TEXTURE)[unseen].mean() < 0.02


def test_equations_8_and_9():
    textures, weights = np.array([[1.0, 1, 1], [4, 4, 4]]), np.array([[2.0, 1, 0], [1, 0, 0]])
    mean = mean_texture([FaceMap(t.reshape(1, 3, 1), w[None]) for t, w in zip(textures, weights)])
    assert_allclose(mean.colour.ravel(), [2, 1, 0])
    assert mean.seen.tolist() == [[True, True, False]]
    assert_allclose(deviations(textures, weights), [[-1, 0, 0], [2, 0, 0]])
