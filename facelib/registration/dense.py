"""Dense correspondence, after Mao et al.: local matches, then an elastic surface with restricted movement."""

from collections.abc import Mapping
from functools import cache

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import splu

from facelib.geometry.mesh import Anchors, unique_edges, unit, vertex_normals
from facelib.model.head import head
from facelib.model.nearest import nearest_vertices
from facelib.registration.cloud import Cloud, dot
from facelib.registration.prior import over_surface
from facelib.registration.start import Marks

GRAIN_MM = 2.0
"""Curvature is measured on points this far apart."""
LIKENESS = {"distance": 2.5, "normal": 0.2, "curvature": 0.03}
"""The differences that weigh alike in a local match: millimetres, radians and 1 / millimetres."""
ROUNDS = ((15, 8.0), (8, 6.0), (4, 5.0), (1, 4.0), (0.25, 2.5), (0.04, 1.5))
"""Each round's stiffness, and how far in millimetres a point may look for its match."""
MATCHED_ROUNDS = 3
"""The first rounds match by likeness. The rest only settle onto the surface."""
MARK_PULL = 0.5
EAR_TRUST = 0.03
"""Ears are thin and often under hair, so they follow the scan only loosely."""
RESTRAINT = 0.01
"""Holds each vertex to the global warp, so that what the scan lacks keeps the prior's shape."""


@cache
def _feelers() -> tuple[Anchors, sparse.csr_array]:
    """The vertices and the middles of the triangles, and the same as a matrix over the vertices."""
    middles = Anchors(head().triangles, np.full(head().triangles.shape, 1 / 3))
    feelers = Anchors.join(Anchors.at_vertices(np.arange(len(head().mean))), middles)
    rows = np.arange(len(feelers)).repeat(3)
    return feelers, sparse.csr_array((feelers.weights.ravel(), (rows, feelers.corners.ravel())))


@cache
def _membrane() -> sparse.csr_array:
    """The energy of moving neighbouring vertices differently. Short edges are stiffer."""
    edges = unique_edges(head().triangles)[0]
    lengths = np.linalg.norm(head().mean[edges[:, 0]] - head().mean[edges[:, 1]], axis=1).clip(1, None)
    values = np.outer(np.sqrt(3 / lengths), [1, -1]).ravel()
    stretch = sparse.csr_array((values, (np.arange(len(edges)).repeat(2), edges.ravel())))
    return stretch.T @ stretch


def curvature_of(cloud: Cloud, vertices: np.ndarray) -> tuple[Cloud, np.ndarray]:
    """A coarser cloud, with its normals turned outwards by the head in it, and its curvature."""
    coarse, own = cloud.thinned(GRAIN_MM), Cloud(vertices, vertex_normals(vertices, head().triangles))
    lengths, nearest = own.tree.query(coarse.points, eps=0.5, distance_upper_bound=20)
    near = np.isfinite(lengths)
    coarse = coarse[near].facing(own.normals[nearest[near]])
    return coarse, coarse.curvature()


def _most_alike(own: Cloud, own_curvature: np.ndarray, scan: Cloud, curvature: np.ndarray) -> np.ndarray:
    """For each point, the blend of the nearby scan points that are most like it."""
    lengths, near = scan.tree.query(own.points, 8, eps=0.6)
    unlike = (lengths / LIKENESS["distance"]) ** 2
    unlike += 2 * (1 - dot(scan.normals[near], own.normals[:, None])) / LIKENESS["normal"] ** 2
    unlike += ((curvature[near] - own_curvature[:, None]) / LIKENESS["curvature"]) ** 2
    shares = np.exp((unlike.min(1, keepdims=True) - unlike) / 2)
    return np.einsum("nk,nkd->nd", shares / shares.sum(1, keepdims=True), scan.points[near])


def fit_dense(
    cloud: Cloud, start: np.ndarray, marks: Marks, pins: Mapping[int, np.ndarray]
) -> list[np.ndarray]:
    """The head's vertices after each round, from `start` onto the cloud. `pins` hold vertices at points."""
    feelers, matrix = _feelers()
    coarse, curvature = curvature_of(cloud, start)
    held, wanted = np.full(len(start), RESTRAINT), np.zeros_like(start)
    marked = nearest_vertices(marks.places)
    # The cloud has settled the depth, so a mark pulls only across the face.
    wanted[marked, :2] = (marks.points - (start[marked] + marks.places - head().mean[marked]))[:, :2]
    held[marked] += MARK_PULL * marks.weights
    for vertex, point in pins.items():
        held[vertex], wanted[vertex] = 1000, point - start[vertex]

    history, own_curvature = [start], None
    for number, (stiffness, reach) in enumerate(ROUNDS):
        own = Cloud(matrix @ history[-1], unit(feelers.on(vertex_normals(history[-1], head().triangles))))
        closest, trust = over_surface(cloud, own.points, own.normals, reach)
        targets, used = own.points.copy(), trust > 0
        if number < MATCHED_ROUNDS:
            if own_curvature is None:
                even = own.thinned(GRAIN_MM)
                own_curvature = even.curvature()[even.tree.query(own.points)[1]]
            targets[used] = _most_alike(own[used], own_curvature[used], coarse, curvature)
        targets -= closest.normals * dot(targets - closest.points, closest.normals)[:, None]
        pulls = matrix.T * (trust * (1 - (1 - EAR_TRUST) * feelers.on(head().parts["ears"])))
        system = pulls @ matrix + stiffness * _membrane() + sparse.diags_array(held)
        factors = splu(system.tocsc(), "MMD_AT_PLUS_A", diag_pivot_thresh=0, options={"SymmetricMode": True})
        history.append(start + factors.solve(pulls @ (targets - matrix @ start) + held[:, None] * wanted))
    return history
