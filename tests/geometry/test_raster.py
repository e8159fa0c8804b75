import numpy as np
from numpy.testing import assert_allclose

from facelib.geometry.raster import rasterise

SQUARE = np.array([[2, 2, 0], [12, 2, 0], [12, 12, 0], [2, 12, 0]], float)
HALVES = np.array([[0, 1, 2], [0, 2, 3]])


def test_each_pixel_sees_its_own_coordinates():
    raster = rasterise(SQUARE, HALVES, (16, 16))
    assert raster.mask.sum() == 11 * 11
    assert_allclose(raster.paint(SQUARE)[raster.mask][:, [1, 0]], np.argwhere(raster.mask), atol=1e-5)


def test_the_nearer_surface_wins_in_either_order():
    for depths in ((1, 5), (5, 1)):
        points = np.vstack([np.add(SQUARE, [0, 0, depth]) for depth in depths])
        assert_allclose(rasterise(points, np.vstack([HALVES, HALVES + 4]), (16, 16)).depth[3:12, 3:12], 5)


def test_triangles_off_the_picture_or_without_area_draw_nothing():
    for points in (SQUARE + 1e6, SQUARE - 1e6, SQUARE * [1, 0, 1], SQUARE * np.nan):
        assert not rasterise(points, HALVES, (16, 16)).mask.any()
