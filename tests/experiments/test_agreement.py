import numpy as np
import pytest

from facelib.experiments.agreement import PAPER_AFTER, PAPER_BEFORE, between_photos, correlations
from facelib.synthesis.facemap import FaceMap


def test_correlation_ignores_exposure_and_unseen_skin():
    skin, other = np.random.default_rng(0).random((2, 64, 64, 3), np.float32)
    whole = np.ones((64, 64), np.float32)
    left = whole * (np.arange(64) < 32)
    dim = np.where(left[..., None] > 0, skin / 2, other)
    faces = [FaceMap(skin, whole), FaceMap(dim, left), FaceMap(1 - skin, 1 - left)]
    assert correlations(faces) == pytest.approx(np.array([[1, 1, -1], [1, 1, 0], [-1, 0, 1]]), abs=1e-4)


def test_the_papers_means():
    assert [round(between_photos(each), 3) for each in (PAPER_BEFORE, PAPER_AFTER)] == [0.690, 0.785]
