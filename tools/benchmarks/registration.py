"""Registration beside Open3D, MeshMonk and trimesh, on one core. Needs open3d-cpu, meshmonk and rtree.

Each head is turned and moved at random. facelib is told nothing more. The peers are given millimetres
and the template's face alone, and the two dense ones start from the best similarity through the true
landmarks. Times are CPU seconds, without reading the file.
"""

import argparse
import json
import os
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import meshmonk
import numpy as np
import open3d
import trimesh
from scipy.spatial import KDTree
from scipy.spatial.transform import Rotation
from threadpoolctl import threadpool_limits

from facelib.files.scans import Scan, read_scan
from facelib.geometry.mesh import vertex_normals
from facelib.geometry.similarity import Similarity
from facelib.model.head import head
from facelib.registration.register import register

VOXEL_MM, MIDDLE_MM, FOUND_MM = 5, 70, 6


@dataclass(frozen=True, eq=False)
class Case:
    scan: Scan
    marked: list[int]
    """The head's vertices whose true places are `marks`."""
    marks: np.ndarray

    @property
    def start(self) -> np.ndarray:
        """The template's face, laid on the true landmarks."""
        return Similarity.aligning(head().mean[self.marked], self.marks)(head().mean[face()[0]])


@cache
def face() -> tuple[np.ndarray, np.ndarray]:
    """The numbers of the face's vertices in the head, and its triangles among those."""
    inside = (head().parts["face"][head().triangles] > 0.5).all(1)
    vertices, triangles = np.unique(head().triangles[inside], return_inverse=True)
    return vertices, triangles.reshape(-1, 3)


def by_facelib(case: Case) -> np.ndarray:
    result = register(case.scan)
    return result.to_file(result.vertices)[face()[0]]


def by_open3d(case: Case) -> np.ndarray:
    """Rigid only: FPFH features, RANSAC and point-to-plane ICP, set as in Open3D's tutorial."""
    tools, near = open3d.pipelines.registration, open3d.geometry.KDTreeSearchParamHybrid

    def described(vertices: np.ndarray, triangles: np.ndarray) -> tuple[Any, Any, Any]:
        mesh = open3d.geometry.TriangleMesh(
            open3d.utility.Vector3dVector(vertices.astype(float)), open3d.utility.Vector3iVector(triangles)
        )
        fine = mesh.compute_vertex_normals().sample_points_uniformly(len(vertices) * 3)
        coarse = fine.voxel_down_sample(VOXEL_MM).normalize_normals()
        return fine, coarse, tools.compute_fpfh_feature(coarse, near(5 * VOXEL_MM, 100))

    template = head().mean[face()[0]]
    source, source_coarse, source_features = described(template, face()[1])
    target, target_coarse, target_features = described(case.scan.vertices, case.scan.triangles)
    reach = 1.5 * VOXEL_MM
    rough = tools.registration_ransac_based_on_feature_matching(
        *(source_coarse, target_coarse, source_features, target_features, True, reach),
        checkers=[
            tools.CorrespondenceCheckerBasedOnEdgeLength(0.9),
            tools.CorrespondenceCheckerBasedOnDistance(reach),
        ],
    )
    to_plane = tools.TransformationEstimationPointToPlane()
    settled = tools.registration_icp(source, target, reach, rough.transformation, to_plane)
    return trimesh.transform_points(template, settled.transformation)


def by_meshmonk(case: Case) -> np.ndarray:
    def features(vertices: np.ndarray, triangles: np.ndarray) -> np.ndarray:
        return np.c_[vertices, vertex_normals(vertices, triangles)].astype(np.float32)

    return meshmonk.pyramid_register(
        floating_features=features(case.start, face()[1]),
        target_features=features(case.scan.vertices, case.scan.triangles),
        floating_faces=face()[1].astype(np.int32),
        target_faces=case.scan.triangles,
        rigid_params={},
    ).aligned_vertices


def by_trimesh(case: Case) -> np.ndarray:
    source = trimesh.Trimesh(case.start, face()[1], process=False)
    target = trimesh.Trimesh(case.scan.vertices, case.scan.triangles, process=False)
    return np.asarray(trimesh.registration.nricp_amberg(source, target))


METHODS: dict[str, Callable[[Case], np.ndarray]] = {
    "facelib register": by_facelib,
    "Open3D FPFH, RANSAC, ICP": by_open3d,
    "MeshMonk rigid, pyramid": by_meshmonk,
    "trimesh nricp_amberg": by_trimesh,
}


def surface_error(case: Case, fitted: np.ndarray) -> float:
    """The median distance from the middle of the fitted face, between its vertices too, to the scan."""
    points = trimesh.sample.sample_surface(trimesh.Trimesh(fitted, face()[1]), 20_000, seed=0)[0]
    nose = fitted[np.searchsorted(face()[0], head().landmarks["nose_tip"])]
    points = points[np.linalg.norm(points - nose, axis=1) < MIDDLE_MM]
    scan = trimesh.Trimesh(case.scan.vertices, case.scan.triangles)
    targets, triangles = trimesh.sample.sample_surface(scan, 400_000, seed=0)[:2]
    nearest = KDTree(targets).query(points)[1]
    return float(
        np.median(np.abs(((points - targets[nearest]) * scan.face_normals[triangles[nearest]]).sum(1)))
    )


def read_cases(folder: Path) -> list[Case]:
    rng, cases = np.random.default_rng(0), []
    for name, truth in json.loads((folder / "truth.json").read_text()).items():
        if truth["exact"]:
            turn = Rotation.random(rng=rng).as_matrix()
            move, scan = (
                Similarity(turn, truth["mm_per_unit"], rng.uniform(-500, 500, 3)),
                read_scan(folder / name),
            )
            marked = [head().landmarks[mark] for mark in truth["landmarks"]]
            marks = move(np.array(list(truth["landmarks"].values())))
            cases.append(Case(Scan(name, move(scan.vertices), scan.triangles), marked, marks))
    return cases


def report(name: str, cases: list[Case]) -> str:
    """One row of the table. The errors are over the heads that were found."""
    seconds, surfaces, offsets = [], [], []
    for case in cases:
        before = time.process_time()
        fitted = METHODS[name](case)
        seconds.append(time.process_time() - before)
        offset = np.linalg.norm(fitted[np.searchsorted(face()[0], case.marked)] - case.marks, axis=1).mean()
        if offset < FOUND_MM:
            offsets.append(offset)
            surfaces.append(surface_error(case, fitted))
    errors = f"{np.mean(surfaces):.2f} | {np.mean(offsets):.2f}" if offsets else "- | -"
    return f"| {name} | {np.median(seconds):.2f} | {len(offsets)} of {len(cases)} | {errors} |"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tools.benchmarks.registration", description=__doc__)
    parser.add_argument("scans", type=Path, help="a folder whose truth.json marks some heads as exact")
    parser.add_argument("--heads", type=int, help="use only the first so many")
    options = parser.parse_args()

    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    open3d.utility.random.seed(0)
    open3d.utility.set_verbosity_level(open3d.utility.VerbosityLevel.Error)
    meshmonk.set_log_level("error")
    cases = read_cases(options.scans)[: options.heads]
    with threadpool_limits(1):
        by_facelib(cases[0])  # Loading the networks and the compiled loops is done once a process.
        print("| Method | CPU seconds | Found | Surface (mm) | Landmarks (mm) |\n|---|---|---|---|---|")
        for name in METHODS:
            print(report(name, cases), flush=True)


if __name__ == "__main__":
    main()
