import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.spatial.transform import Rotation

from facelib.geometry.pose import Pose, procrustes

poses = st.builds(
    Pose,
    st.floats(-170, 170),
    st.floats(-80, 80),
    st.floats(-170, 170),
    st.floats(0.2, 5),
    st.floats(-500, 500),
    st.floats(-500, 500),
)
POINTS = np.random.default_rng(0).normal(0, 50, (20, 3))


@given(poses)
def test_rotation_is_the_documented_one(pose):
    expected = Rotation.from_euler("yxz", [-pose.slant, pose.tilt, pose.roll], degrees=True)
    assert_allclose(pose.rotation, expected.as_matrix(), atol=1e-12)


@given(st.floats(-3, 3), st.floats(-1.5, 1.5))
def test_projection_is_the_papers_equation_5(slant, tilt):
    cos, sin = np.cos, np.sin
    printed = [[cos(slant), 0, -sin(slant)], [-sin(slant) * sin(tilt), cos(tilt), -cos(slant) * sin(tilt)]]
    assert_allclose(Pose(*np.degrees([slant, tilt])).rotation[:2], printed, atol=1e-12)


def test_signs_are_as_the_picture_shows_them():
    nose, crown = np.array([0, 0, 100.0]), np.array([0, 100.0, 0])
    assert Pose(slant=30).project(nose)[0] < 0
    assert Pose(tilt=30).project(nose)[1] > 0
    assert Pose(roll=30).project(crown)[0] < 0


@given(poses)
def test_aligning_recovers_a_pose(pose):
    assert_allclose(Pose.aligning(POINTS, pose.project(POINTS)).vector, pose.vector, atol=1e-6)


@given(poses)
def test_jacobian_matches_finite_differences(pose):
    nudged = [Pose.from_vector(pose.vector + 1e-6 * axis).project(POINTS) for axis in np.eye(6)]
    expected = np.stack([(points - pose.project(POINTS)) / 1e-6 for points in nudged], axis=-1)
    assert_allclose(pose.jacobian(POINTS), expected, atol=2e-3)


def test_procrustes_never_reflects():
    assert np.linalg.det(procrustes(POINTS, POINTS * [-1, 1, 1])[0]) > 0


def test_resizing_keeps_pixel_centres():
    assert Pose(x=10.5, y=20.5).resized(0.5, (10, 20)) == Pose(scale=0.5, x=0, y=0)
