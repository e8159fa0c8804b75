import json
from functools import cache

import numpy as np
import pytest
import trimesh
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from facelib import SAMPLES, NoFace, Refused, Registering, Scan, read_scan, register
from facelib.files.scans import decode_scan
from facelib.geometry.similarity import Similarity
from facelib.model.head import head
from facelib.registration.cloud import Cloud
from facelib.registration.icp import face_points, lm_icp, template
from facelib.registration.variation import variation

TRUTH = json.loads((SAMPLES / "scans.json").read_text())
NO_TRIANGLES = np.zeros((0, 3), np.int32)


@cache
def in_millimetres(name="Oak/turned.ply"):
    scan, unit = read_scan(SAMPLES / "scans" / name), TRUTH[name]["mm_per_unit"]
    marks = {mark: unit * np.array(point) for mark, point in TRUTH[name]["landmarks"].items()}
    return unit * scan.vertices, scan.triangles, marks


def error(result, marks, move=Similarity()):
    return np.mean([np.linalg.norm(move.inverse()(result.landmarks()[name]) - marks[name]) for name in marks])


@given(st.lists(st.floats(-1.5, 1.5), min_size=7, max_size=7))
def test_a_similarity_is_recovered_from_points_and_undone(vector):
    move, points = Similarity.from_vector(np.array(vector)), head().mean[::100].astype(float)
    assert Similarity.aligning(points, move(points)).vector == pytest.approx(vector, abs=1e-4)
    assert move.then(move.inverse())(points) == pytest.approx(points, abs=1e-6)


def test_a_mirror_image_is_never_aligned_by_reflection():
    assert np.linalg.det(Similarity.aligning(head().mean, -head().mean).rotation) == pytest.approx(1)


def test_lm_icp_undoes_a_known_move():
    move, points = Similarity.from_vector(np.array([0.1, -0.2, 0.1, 0.02, 6, -5, 4])), face_points(template())
    steps = lm_icp(move(points))
    assert Similarity.from_vector(steps[-1].parameters)(move(points)) == pytest.approx(points, abs=0.6)


def test_a_sphere_has_the_curvature_of_its_radius():
    directions = trimesh.creation.icosphere(4).vertices
    assert Cloud(40 * directions, directions).curvature() == pytest.approx(1 / 40)


@pytest.mark.parametrize(("seed", "mm_per_unit", "winding"), [(1, 1000, 1), (2, 25.4, -1), (3, 3.3, 1)])
def test_any_orientation_unit_and_winding(seed, mm_per_unit, winding):
    vertices, triangles, marks = in_millimetres()
    move = Similarity(
        Rotation.random(random_state=seed).as_matrix(), 1 / mm_per_unit, np.array([70, -4, 900.0])
    )
    result = register(Scan("scan", move(vertices), triangles[:, ::winding]))
    assert result.trusted and error(result, marks, move) < 2.5 and result.surface_mm < 0.3
    assert result.mm_per_unit == pytest.approx(mm_per_unit, rel=0.15 if mm_per_unit == 3.3 else 0)
    written = decode_scan(result.to_bytes(), "out.ply").vertices
    assert written[head().landmarks["nose_tip"]] == pytest.approx(result.landmarks()["nose_tip"])


def test_the_middle_of_a_face_among_stray_points():
    vertices, _, marks = in_millimetres()
    middle = vertices[np.linalg.norm(vertices - marks["nose_tip"], axis=1) < 78]
    strays = marks["nose_tip"] + np.random.default_rng(0).uniform(-150, 150, (len(middle) // 20, 3))
    result = register(Scan("part", np.vstack([middle, strays]), NO_TRIANGLES))
    assert error(result, marks) < 3 and 0.3 < result.coverage < 0.8
    assert (
        result.measured[head().landmarks["nose_tip"]]
        and not result.measured[head().parts["ears"] > 0.5].any()
    )


def test_the_user_overrules_a_landmark_and_the_unit():
    vertices, triangles, marks = in_millimetres()
    wanted = vertices[np.linalg.norm(vertices - marks["mouth_left"] - 3, axis=1).argmin()]
    result = register(
        Scan("s", vertices, triangles), Registering(unit="cm"), landmarks={"mouth_left": wanted}
    )
    assert result.landmarks()["mouth_left"] == pytest.approx(wanted, abs=0.3)
    assert result.mm_per_unit == 10


def test_what_is_not_a_face_is_refused():
    ball = trimesh.creation.icosphere(4)
    lumpy = ball.vertices * (1 + 0.1 * np.sin(7 * ball.vertices).prod(1))[:, None]
    with pytest.raises(NoFace, match="lumps: no face"):
        register(Scan("lumps", lumpy, ball.faces.astype(np.int32)))
    with pytest.raises(Refused, match="too coarse"):
        register(Scan("few", lumpy[:40], NO_TRIANGLES))


def test_variation_within_and_between_people():
    def at(x):
        return np.array([[x, 0, 0.0]])

    found = variation({"a": [at(0), at(2)], "b": [at(7)]})
    assert (found.within, found.between) == (pytest.approx([2**0.5]), pytest.approx([18**0.5]))
    assert vars(variation({"a": [at(0)]})) == {"within": None, "between": None}
