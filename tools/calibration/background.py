"""What is usual in a face, for `skin` and the network, from London's `fit` people and our samples alone."""

import numpy as np

from facelib.experiments.results import probe_of
from facelib.geometry.mesh import unit
from facelib.landmarks.identity import IdentityNetwork
from facelib.matching.patches import FRAME, to_cells
from facelib.recognition.network import space
from facelib.recognition.network.method import crop_of
from facelib.recognition.skin import background
from facelib.recognition.skin.background import SLANTS, blend, centred, shares
from facelib.recognition.skin.method import read
from facelib.recognition.skin.signature import Reading
from tools.calibration.sets import Sets, TuningSet

COHORT = 8
LEAST_SPREAD = np.array([0.005, 0.005, 0.05])


def _readings(photos: TuningSet) -> list[Reading]:
    """Of every photo and its mirror image."""
    probes = [*photos.probes, *(probe_of(person.views[0]) for person in photos.people)]
    return [read(probe, mirror).completed() for probe in probes for mirror in (False, True)]


def _mean_details(faces: list[Reading]) -> np.ndarray:
    blends = np.array([blend(face.slant, face.softness) for face in faces]).T
    details = np.tensordot(blends, [face.detail[FRAME] for face in faces], 1)
    return details / (2 + np.tensordot(blends, [np.minimum(4 * face.weight[FRAME], 1) for face in faces], 1))


def _cohort(faces: list[Reading], means: np.ndarray) -> np.ndarray:
    """Draws from a Gaussian with the covariance of the frontal faces. Each mixes all, so none is anyone."""
    details = np.array([face.less(means) for face in faces if abs(face.slant) < 25])
    mixes = np.random.default_rng(0).normal(size=(COHORT, len(details))) / np.sqrt(len(details))
    return np.stack([to_cells(1.3 * np.tanh(0.9 * each)) for each in np.tensordot(mixes, details, 1)], axis=2)


def measure_skin(sets: Sets) -> None:
    sharp, soft = _readings(sets["studio"]), _readings(sets["webcam"]) + _readings(sets["dim webcam"])
    details, by_slant = _mean_details(sharp + soft), shares(np.array([face.slant for face in sharp]), SLANTS)
    weights = np.array([face.tone_weight for face in sharp]) + 1e-4
    tones = centred(np.array([face.tones for face in sharp]), weights)
    means = np.tensordot(by_slant.T, tones * weights, 1) / np.tensordot(by_slant.T, weights, 1)
    variance = np.average((tones - np.tensordot(by_slant, means, 1)) ** 2, 0, weights)
    np.savez_compressed(
        background.FILE,
        details=details.astype(np.float16),
        cohort=_cohort(soft, details),
        tones=means.astype(np.float32),
        tone_spread=(np.sqrt(variance) + LEAST_SPREAD).astype(np.float32),
    )


def measure_nuisance(sets: Sets, network: IdentityNetwork) -> None:
    """How the mean embedding of the same people moves under each condition, and where renders lie."""

    def mean(*names: str) -> np.ndarray:
        views = [person.views[0] for name in names for person in sets[name].people]
        return unit(np.array([network.embed(crop_of(probe_of(view))) for view in views])).mean(0)

    masks = ("blue masks", "white masks", "black masks")
    conditions = (masks, ("thin glasses", "heavy glasses"), ("sunglasses",), ("webcam", "dim webcam"))
    plain = mean("studio")
    directions = np.array(
        [mean("synthetic"), mean("synthetic, turned"), *(mean(*names) - plain for names in conditions)]
    )
    np.save(space.FILE, np.linalg.qr(directions.T)[0].T.astype(np.float32))
