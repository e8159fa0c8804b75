"""Making embeddings comparable by one set of thresholds, whoever is in the photo and whichever network."""

from functools import cache

import numpy as np

from facelib.files.photos import read_photo
from facelib.files.samples import SAMPLES
from facelib.geometry.mesh import unit
from facelib.landmarks.identity import IdentityNetwork
from facelib.landmarks.networks import models_present
from facelib.matching.match import match
from facelib.model.head import ASSETS
from facelib.recognition.calibration import calibration
from facelib.recognition.network.crops import aligned
from facelib.settings import Matcher, Matching

FILE = ASSETS / "nuisance.npy"
RENDER_DIRECTIONS = 2
"""So many come first, and say that a face is a render. The rest are for what is worn, and for webcams."""


@cache
def nuisance() -> np.ndarray:
    """(k, 128), the ways in which SFace moves everyone alike."""
    return np.load(FILE)


def nuisances(embeddings: np.ndarray, network: IdentityNetwork) -> np.ndarray:
    """(..., k), how far unit vectors go in each of those directions. Another network's are not known."""
    return embeddings @ nuisance().T if network.is_sface else np.zeros((*embeddings.shape[:-1], 1))


def projected(embeddings: np.ndarray, network: IdentityNetwork) -> np.ndarray:
    """Unit vectors (..., d) without those directions. This is nuisance attribute projection."""
    return unit(embeddings - nuisances(embeddings, network) @ nuisance() if network.is_sface else embeddings)


def likeness_of_samples(network: IdentityNetwork) -> float:
    """The cosine that nine in ten pairs of different sample people stay under."""
    matching = Matching(Matcher.DEFAULT if models_present() else Matcher.PAPER)
    photos = map(read_photo, sorted((SAMPLES / "photos").glob("*/train-01.jpg")))
    faces = unit(np.array([network.embed(aligned(each.pixels, match(each, matching))) for each in photos]))
    return float(np.quantile((faces @ faces.T)[np.triu_indices(len(faces), 1)], 0.9))


@cache
def strictness(network: IdentityNetwork) -> float:
    """By how much to multiply 1 − cosine, so that this network's strangers score no higher than SFace's."""
    if network.is_sface:
        return 1.0
    return max((1 - calibration()["network"]["samples"]) / max(1 - likeness_of_samples(network), 1e-6), 1.0)
