"""Measures what is usual in a face, for the `skin` method: `python -m tools.training.usual LONDON`."""

import argparse
from pathlib import Path

import cv2
import numpy as np

from facelib.files.photos import read_photo
from facelib.matching.match import match
from facelib.matching.patches import to_cells
from facelib.model.head import ASSETS
from facelib.recognition.skin.signature import Reading, softness
from facelib.recognition.skin.usual import SLANTS, centred, shares
from facelib.synthesis.detail import evened
from facelib.synthesis.sampling import sample
from tools.london import fit_people

BLURS = (0.1, 1.3)
STAND_INS = 3
LEAST_SPREAD = np.array([0.005, 0.005, 0.05])


def readings(london: Path) -> tuple[list[Reading], np.ndarray]:
    """Every photo of the sitters and its mirror image, with their slants."""
    found, slants = [], []
    for file in (
        file for row in fit_people(london) for file in sorted((london / row["person"]).glob("*.jpg"))
    ):
        fit = match(photo := read_photo(file))
        face = sample(photo.pixels, fit.mesh, fit.pose)
        found += [Reading.of(each).completed() for each in (face, face.mirrored())]
        slants += [fit.pose.slant, -fit.pose.slant]
    return found, np.array(slants)


def stand_ins(group: list[Reading], blur: float) -> np.ndarray:
    """Draws from a Gaussian with the group's mean and covariance. Each mixes all, so none is anyone."""
    details = np.array([evened(cv2.GaussianBlur(each.band, (0, 0), blur), each.weight) for each in group])
    mixes = np.random.default_rng(0).normal(size=(STAND_INS, len(group))) / np.sqrt(len(group))
    return details.mean(0) + np.tensordot(mixes, details - details.mean(0), 1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("london", type=Path)
    faces, slants = readings(parser.parse_args().london)
    blend = shares(slants, SLANTS)
    groups = [[face for face, node in zip(faces, blend.argmax(1)) if node == n] for n in range(len(SLANTS))]
    details = np.array([[stand_ins(group, blur) for blur in BLURS] for group in groups])

    weights = np.array([face.tone_weight for face in faces]) + 1e-4
    tones = centred(np.array([face.tones for face in faces]), weights)
    means = np.tensordot(blend.T, tones * weights, 1) / np.tensordot(blend.T, weights, 1)
    variance = np.average((tones - np.tensordot(blend, means, 1)) ** 2, 0, weights)
    np.savez_compressed(
        ASSETS / "usual.npz",
        stand_ins=np.array([[[to_cells(each) for each in several] for several in row] for row in details]),
        softnesses=np.array([softness(several[0]) for several in details[len(SLANTS) // 2]]),
        tones=means.astype(np.float32),
        tone_spread=(np.sqrt(variance) + LEAST_SPREAD).astype(np.float32),
    )


if __name__ == "__main__":
    main()
