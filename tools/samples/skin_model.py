"""Skin colour in the atlas, fitted on the London Set's `fit` people: a mean, two trends and a few modes."""

from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from facelib.files.photos import read_photo
from facelib.model.atlas import atlas
from facelib.model.head import head
from facelib.synthesis.facemap import spread
from facelib.synthesis.sampling import sample
from tools.london import fit_people
from tools.samples.people import Person
from tools.samples.regions import folded, patch, ramp
from tools.training.bootstrap import fit_frontal

SIZE = 512
GAMMA = 2.2
MODES = 14
MODE_SPREAD = 0.6
"""Standard deviations."""
SHADING_REMOVED = 0.8
ALBEDO_RANGE = (0.37, 0.075)
"""The mean reflectance of the palest skin and of the darkest."""
WARMTH = np.array([0.03, 0.0, -0.07])
"""Added to the logarithm of a colour, to offset the white gloss on top. Dark skin needs more."""
MOST_LIKENESS = 0.4
"""A draw of the modes that correlates more than this with any sitter's own pattern is thrown away."""


@dataclass(frozen=True, eq=False)
class SkinModel:
    """All in the logarithm of linear colour. A pattern is a texture less its overall colour."""

    colours: np.ndarray
    """(2, 3), the overall colour at tone 0 and its change up to tone 1."""
    trends: np.ndarray
    """(3, size, size, 3), the mean pattern and its change with tone and with being male."""
    modes: np.ndarray
    """(MODES, size, size, 3), each one standard deviation of what the trends leave."""
    sitters: np.ndarray
    """(sitters, MODES), the coefficients of each sitter."""
    variances: np.ndarray
    """(MODES,)"""
    sitter_norms: np.ndarray
    """(sitters,), the length of all that the trends leave of each sitter's pattern."""

    def likeness(self, coefficients: np.ndarray) -> float:
        """The highest correlation between these modes and any one sitter's own pattern."""
        products = self.sitters @ (self.variances * coefficients)
        return float((products / self.sitter_norms).max() / np.sqrt(self.variances @ coefficients**2))

    def coefficients(self, person: Person) -> np.ndarray:
        rng = person.random("skin modes")
        while True:
            coefficients = rng.normal(0, MODE_SPREAD, MODES)
            if self.likeness(coefficients) <= MOST_LIKENESS:
                return coefficients

    def albedo(self, person: Person) -> np.ndarray:
        """(size, size, 3) linear RGB of bare skin, with no brows or eyes."""
        pattern = np.tensordot([1, 0.6 * person.tone, 0.7 * person.male], self.trends, 1)
        pattern += np.tensordot(self.coefficients(person), self.modes, 1)
        return np.exp(pattern + [1, person.tone] @ self.colours + (1 + 1.5 * person.tone) * WARMTH).astype(
            np.float32
        )


def _trust() -> tuple[np.ndarray, np.ndarray]:
    """The middle of the face, and the bare skin in it: not the eyes, brows or nostrils."""
    places = atlas(SIZE).paint(head().mean)
    x, y, z = folded(places)
    middle = ramp(np.hypot(x / 62, (y + 2) / 84), 1, 0.72) * ramp(z, 40, 55)
    features = patch(places, (31, 26), (17, 7)) + patch(places, (10, -19), (9, 5))
    features += patch(places, (33, 45), (32, 10))
    return middle, ramp(features, 0.42, 0.25)


def _read_sitter(photo_path: Path, weight: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """One sitter's overall colour, and their pattern with most of the studio's shading divided out."""
    photo = read_photo(photo_path)
    fit = fit_frontal(photo)
    colour = GAMMA * np.log(sample(photo.pixels, fit.mesh, fit.pose, size=SIZE).colour + 0.02)
    x, y, z = np.moveaxis(atlas(SIZE).paint(fit.mesh.normals), -1, 0)
    across, up, _ = np.moveaxis(atlas(SIZE).paint(head().mean), -1, 0) / 60
    terms = np.stack([np.ones_like(x), x, y, z, x * x, y * y, across, across**2, up, up**2], axis=-1)
    used = (weight > 0.3) & (atlas(SIZE).paint(head().parts["lips"]) < 0.1)
    shading = terms @ np.linalg.lstsq(terms[used], colour[used].mean(1))[0]
    colour -= SHADING_REMOVED * (shading - np.median(shading[used]))[..., None]
    overall = np.median(colour[used], axis=0)
    return overall, (colour - overall).clip(-0.9, 0.3).astype(np.float32)


def fit_skin_model(london: Path) -> SkinModel:
    middle, bare = _trust()
    rows = fit_people(london)
    read = [_read_sitter(london / row["person"] / "neutral_front.jpg", middle * bare) for row in rows]
    overall = np.array([colour for colour, _ in read])
    # Blurring takes away moles and scars, which belong to one sitter.
    smooth = [cv2.GaussianBlur(spread(pattern, bare * (middle > 0.2)), (0, 0), 1.3) for _, pattern in read]
    patterns = (np.array(smooth) * middle[..., None]).reshape(len(rows), -1)

    brightness = overall.mean(1)
    tone = (brightness.max() - brightness) / np.ptp(brightness)
    causes = np.c_[np.ones(len(rows)), tone, [row["gender"] == "male" for row in rows]].astype(np.float32)
    colours = np.linalg.lstsq(causes[:, :2], overall - brightness[:, None])[0]
    palest, darkest = np.log(ALBEDO_RANGE)
    colours += [[palest], [darkest - palest]]

    trends = np.linalg.pinv(causes) @ patterns
    own = patterns - causes @ trends
    energies, blends = np.linalg.eigh(own @ own.T)
    blends, count = blends[:, ::-1][:, :MODES], len(rows)
    return SkinModel(
        colours,
        trends.reshape(-1, SIZE, SIZE, 3),
        (blends.T @ own / count**0.5).reshape(-1, SIZE, SIZE, 3),
        blends * count**0.5,
        energies[::-1][:MODES] / count,
        np.linalg.norm(own, axis=1),
    )
