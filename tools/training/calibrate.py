"""Measures where Face Mesh's points land on the head: `python -m tools.training.calibrate INGREDIENTS`."""

import argparse
from pathlib import Path

import numpy as np

from facelib.geometry.pose import Pose
from facelib.landmarks.face_mesh import face_mesh, pose_features, window_round
from facelib.model.head import ASSETS, head
from facelib.model.nearest import nearest_vertices
from tools.training.bootstrap import frontal_places
from tools.training.camera import backdrop, photograph
from tools.training.examples import ingredients, random_figure

FIGURES, SHOTS = 700, 5


def landing(picture: np.ndarray, vertices: np.ndarray, pose: Pose) -> tuple[np.ndarray, np.ndarray] | None:
    """Face Mesh's pose features, and where its points fell on the mean head. None if it lost the face."""
    frontal = frontal_places()
    points = truth = pose.project(frontal)
    for _ in range(2):
        points, log_odds = face_mesh(picture, window_round(points))
    if log_odds < 3 or np.linalg.norm((points - truth)[:, :2], axis=1).mean() > 14 * pose.scale:
        return None
    points[:, 2] += (truth - points)[:, 2].mean()
    places = (points - pose.project(np.zeros(3))) @ np.linalg.inv(pose.matrix).T
    return pose_features(frontal, points), places - (vertices - head().mean)[nearest_vertices(frontal)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ingredients", type=Path)
    stock, rng, shots = ingredients(parser.parse_args().ingredients), np.random.default_rng(0), []
    for figure in (random_figure(stock, rng) for _ in range(FIGURES)):
        for _ in range(SHOTS):
            picture, _, pose = photograph(figure, backdrop(stock["surroundings"], rng), rng)
            if abs(pose.slant) < 80 and (landed := landing(picture, figure.head, pose)):
                shots.append((*landed, pose.towards_camera))
    features, places, directions = (np.array(column) for column in zip(*shots))

    def regress(values: np.ndarray) -> np.ndarray:
        return np.tensordot(values, np.linalg.pinv(features), (0, 1)).astype(np.float32)

    table = regress(places)
    errors = places - np.moveaxis(table @ features.T, -1, 0)
    along = np.einsum("snd,sd->sn", errors, directions)
    across = np.sqrt(((errors**2).sum(2) - along**2).clip(0) / 2)
    log_spread = regress(np.log(np.stack([across, 1.5 * np.abs(along)], axis=-1) + 0.2))
    np.savez(ASSETS / "face_mesh.npz", frontal=frontal_places(), places=table, log_spread=log_spread)
    print(f"{len(shots)} pictures, median error {np.median(across):.2f} mm")


if __name__ == "__main__":
    main()
