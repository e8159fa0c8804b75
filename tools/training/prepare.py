"""Gathers the ingredients of training: `python -m tools.training.prepare LONDON PROBES OUT.npz`."""

import argparse
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from joblib import Parallel, delayed

from facelib.files.photos import read_photo
from facelib.landmarks.window import Window
from facelib.matching.fit import Fit
from facelib.model.atlas import atlas
from facelib.model.head import head
from facelib.synthesis.facemap import FaceMap, filled, sharpest_texture
from facelib.synthesis.sampling import sample
from tools.london import fit_people
from tools.training.bootstrap import fit_frontal
from tools.training.hair import TILE
from tools.training.labelling import fit_together, matte

EXPRESSIONS = ("neutral", "smiling")
DRAPED_MM = 360
View = tuple[np.ndarray, Fit]


def skin(face: FaceMap, reach_mm: float) -> np.ndarray:
    """A whole bald texture, trusting only skin within `reach_mm` of the midline and below the hair."""
    x, y, z = np.moveaxis(atlas(TILE).paint(head().mean), -1, 0)
    edge = np.minimum.reduce([reach_mm - np.abs(x), 72 - 0.006 * x**2 - y, z - 28, y + 95])
    colour = filled(FaceMap(face.colour, np.minimum(face.weight, 1) * (edge / 30).clip(0, 1) ** 2))
    colour *= 1 - atlas(TILE).paint(head().parts["ears"])[..., None] * np.array([0, 0.08, 0.06], np.float32)
    return (255 * colour).astype(np.uint8)


def surroundings(folder: Path) -> np.ndarray:
    """The light probes as ordinary pictures."""
    probes = [
        cv2.resize(cv2.imread(str(file), cv2.IMREAD_UNCHANGED), (1024, 512))
        for file in sorted(folder.glob("*.hdr"))
    ]
    return np.stack(
        [(255 * (p / np.percentile(p, 90)).clip(0, 1) ** 0.45)[..., ::-1] for p in probes]
    ).astype(np.uint8)


def from_frontal_photos(folder: Path) -> dict[str, Any]:
    skins, shapes = [], []
    for person in fit_people(folder):
        photos = [read_photo(folder / person["person"] / f"{name}_front.jpg") for name in EXPRESSIONS]
        fits = [fit_frontal(photo) for photo in photos]
        skins.append([skin(sample(p.pixels, f.mesh, f.pose, size=TILE), 70) for p, f in zip(photos, fits)])
        shapes.append(fits[0].shape)
    return {"skins": np.array(skins), "shapes": np.array(shapes)}


def _sitter(folder: Path) -> tuple[list[np.ndarray], list[View]]:
    """A sitter's two skins, and their photos with the backdrop made clear."""
    cv2.setNumThreads(1)
    files = sorted(folder.glob("*.jpg"))
    photos, smiling = [read_photo(file).pixels for file in files], ["smiling" in file.name for file in files]
    fits = fit_together(photos, smiling)
    skins = []
    for wanted in (False, True):
        maps = [sample(p, f.mesh, f.pose, size=TILE) for p, f, s in zip(photos, fits, smiling) if s == wanted]
        skins.append(skin(sharpest_texture(maps), 100))
    views = []
    for pixels, fit in zip(photos, fits):
        side = round(DRAPED_MM * fit.pose.scale)
        x, y, _ = fit.pose.project(np.array([0, 0, 20.0]))
        cut = Window(x, y, side).cut(np.dstack([pixels, matte(pixels, fit.mesh.vertices, fit.pose)]), TILE)
        views.append(
            (cut, fit.moved(fit.pose.resized(TILE / side, (x - (side - 1) / 2, y - (side - 1) / 2))))
        )
    return skins, views


def from_all_photos(folder: Path) -> dict[str, Any]:
    sitters = Parallel(n_jobs=-1)(delayed(_sitter)(folder / row["person"]) for row in fit_people(folder))
    views = [view for _, own in sitters for view in own]
    quality = [cv2.IMWRITE_WEBP_QUALITY, 92]
    return {
        "skins": np.array([skins for skins, _ in sitters]),
        "shapes": np.array([own[0][1].shape for _, own in sitters]),
        "heads": np.array([fit.mesh.vertices for _, fit in views], np.float16),
        "poses": np.array([fit.pose.vector for _, fit in views]),
    } | {f"photo/{n}": cv2.imencode(".webp", cut, quality)[1] for n, (cut, _) in enumerate(views)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("london", "probes", "out"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--first-round", action="store_true", help="do without the surface network")
    options = parser.parse_args()
    people = (from_frontal_photos if options.first_round else from_all_photos)(options.london)
    np.savez_compressed(options.out, surroundings=surroundings(options.probes), **people)


if __name__ == "__main__":
    main()
