import numpy as np
from numpy.testing import assert_allclose

from facelib.geometry.mesh import unique_edges
from facelib.geometry.pose import Pose
from facelib.model.atlas import atlas
from facelib.model.deformation import CUBE_MM, SYMMETRIC, displacement_bases
from facelib.model.head import head
from facelib.model.submodels import colour_model, edge_model, outline, wire_frame

MIRROR = np.array([-1, 1, 1])


def test_the_head_is_one_surface_open_only_at_the_neck():
    edges, sharers = unique_edges(head().triangles)
    assert len(head().mean) - len(edges) + len(head().triangles) == 1
    assert head().mean[edges[sharers == 1], 1].max() < -80


def test_the_head_has_adult_measures_and_faces_the_camera():
    at = {name: head().mean[vertex] for name, vertex in head().landmarks.items()}
    assert 85 < at["left_eye_outer"][0] - at["right_eye_outer"][0] < 95
    assert 46 < at["mouth_left"][0] - at["mouth_right"][0] < 56
    assert head().mesh().normals[head().landmarks["nose_tip"], 2] > 0.9
    assert 55 < np.ptp(head().mean[head().parts["ears"] > 0.5, 1]) < 72


def test_mirroring_the_atlas_mirrors_the_face():
    places, face = atlas().paint(head().mean), atlas().face
    assert np.percentile(np.abs(places[:, ::-1] * MIRROR - places)[face], 99.5) < 0.5


def test_the_wire_frame_is_the_papers_size_and_faces_outwards():
    mesh = wire_frame().mesh(head().mean)
    assert (len(mesh.vertices), len(mesh.triangles)) == (59, 100)
    assert np.median(mesh.normals[:, 2]) > 0.5


def test_sub_models_follow_the_head():
    smiling = head().mean + head().expressions["smile"]
    for points in (edge_model()["lips"], colour_model()["lip"]):
        assert np.ptp(points.on(smiling)[:, 0]) > np.ptp(points.on(head().mean)[:, 0]) + 3


def test_the_outline_is_where_the_skin_is_edge_on():
    normals, direction = head().mesh().normals, Pose(40, 10).towards_camera
    assert_allclose(outline(normals, direction).on(normals) @ direction, 0, atol=1e-5)


def test_exactly_the_27_bases_with_l_2_keep_symmetry():
    bases, mirrored = displacement_bases(head().mean), displacement_bases(head().mean * MIRROR)
    symmetric = np.abs(mirrored * MIRROR[:, None] - bases).max((0, 1)) < 1e-3
    assert (len(symmetric), symmetric.sum()) == (81, 27)
    assert (symmetric == SYMMETRIC).all()


def test_the_bases_are_orthogonal_on_their_cube():
    grid = (np.indices((8, 8, 8)).reshape(3, -1).T + 0.5) / 8 - 0.5
    bases = displacement_bases(grid * CUBE_MM).reshape(-1, 81)
    bases /= np.linalg.norm(bases, axis=0)
    assert_allclose(bases.T @ bases, np.eye(81), atol=1e-4)
