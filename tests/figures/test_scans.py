import numpy as np
import trimesh

from facelib.figures import registrations, scans
from facelib.files.scans import Scan
from facelib.model.head import head

CENTRE = np.array([512_345.0, 5_412_345.0, 300.0])


def ball(subdivisions):
    mesh = trimesh.creation.icosphere(subdivisions, 0.1)
    return Scan("ball", mesh.vertices + CENTRE, mesh.faces.astype(np.int32))


def test_a_large_scan_is_lightened_and_keeps_its_shape():
    vertices, triangles, _ = scans.lightened(ball(6))
    assert scans.MOST_TRIANGLES / 2 < len(triangles) <= scans.MOST_TRIANGLES
    assert np.allclose(np.linalg.norm(vertices - CENTRE, axis=1), 0.1, rtol=0.01)


def test_points_far_from_the_origin_are_drawn_in_the_box_and_labelled_as_in_their_file():
    cloud = Scan("cloud", ball(4).vertices, np.empty((0, 3), np.int32))
    figure = scans.raw(scans.lightened(cloud), scans.framing(cloud))
    assert 130 < np.abs(figure.data[0].x).max() < 160
    assert figure.layout.scene.zaxis.ticktext == ("5412344.93", "5412345.07")


def test_a_heat_map_stripes_only_what_is_unknown():
    lengths, pose = np.zeros(len(head().mean)), registrations.view()
    known = registrations.heat_map(head().mean, lengths, 3, pose)
    lengths[head().mean[:, 0] > 0] = np.nan
    changed = (registrations.heat_map(head().mean, lengths, 3, pose) != known).any(2)
    assert not changed[:, :190].any() and changed[150:250, 230:280].all()
