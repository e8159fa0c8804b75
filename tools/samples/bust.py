"""A person's shape: the head model on a neck and clothed shoulders, smoothed by subdivision."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy import sparse
from scipy.ndimage import gaussian_filter1d

from facelib.geometry.mesh import Mesh, unique_edges
from facelib.geometry.pose import Pose
from facelib.model.head import blend, head
from tools.head.surface import borders, graph
from tools.samples.people import Person
from tools.samples.regions import ramp

SKIN, EYES, SHIRT = range(3)

NECK_RINGS = [(1.07, 6), (1.13, 13), (1.12, 14), (1.17, 8), (1.22, 9), (1.34, 18), (1.32, 20)]
"""Rings under the head's own collar, as (widening, drop in mm). The shirt's rolled hem is among them."""
BARE_RINGS = 2
TRUNK_RINGS = [(0, 0), (0.25, 0.3), (0.6, 0.65), (0.9, 0.92), (1.02, 1.3), (1.1, 2.2), (1.13, 4), (1.13, 7)]
"""Rings from the hem to the chest, as shares of the way out and of the way down to the shoulders."""
SHOULDERS_MM = (195.0, -163.0, 92.0)
"""Half their width, their height, and half the depth of the chest."""
EYE_RECESS_MM = 0.7


@dataclass(frozen=True, eq=False)
class Topology:
    """What every bust shares."""

    smoothing: sparse.csr_array
    """(fine vertices, coarse vertices)"""
    triangles: np.ndarray
    uv: np.ndarray
    """(t, 3, 2) in the head's atlas. The neck and shirt repeat its lowest texels."""
    materials: np.ndarray
    """(t,) SKIN, EYES or SHIRT."""


@cache
def _collar() -> np.ndarray:
    """The loop of vertices at which the head ends, running towards +x at the throat."""
    loop = borders(head().triangles)[0]
    x, _, z = head().mean[loop].T
    return loop if z @ (np.roll(x, -1) - np.roll(x, 1)) > 0 else loop[::-1]


def _body_rings(collar: np.ndarray, breadth: float) -> np.ndarray:
    """(rings, n, 3), from the neck down to the chest."""
    hem = gaussian_filter1d(collar, 2, axis=0, mode="wrap")
    centre = collar.mean(0)
    outwards = (hem - centre) * [1, 0, 1]
    bearing = np.arctan2(outwards[:, 0], outwards[:, 2])
    sag = np.outer(1 + 0.7 * np.cos(bearing).clip(0) ** 2, [0, -1, 0])
    neck = [hem + (widening - 1) * outwards + drop * sag for widening, drop in NECK_RINGS]
    width, height, depth = SHOULDERS_MM
    level = height - 38 * np.cos(bearing).clip(0) ** 2
    shoulders = np.c_[breadth * width * np.sin(bearing), level, centre[2] + depth * np.cos(bearing)]
    way = shoulders - neck[-1]
    trunk = [neck[-1] + way * [out, 0, out] for out, _ in TRUNK_RINGS[1:]]
    for ring, (_, down) in zip(trunk, TRUNK_RINGS[1:]):
        ring[:, 1] += min(down, 1) * way[:, 1] - 40 * max(down - 1, 0)
    return np.array(neck + trunk)


def _loop_subdivision(triangles: np.ndarray) -> tuple[sparse.csr_array, np.ndarray]:
    """Loop's weights for the old vertices and then the new, and the new vertex (t, 3) on each side."""
    size = triangles.max() + 1
    edges, counts = unique_edges(triangles)
    sides = np.sort(np.stack([triangles, np.roll(triangles, -1, axis=1)], axis=-1), axis=-1)
    side_edges = np.searchsorted(edges @ [size, 1], sides @ [size, 1])
    shape = (len(edges), size)
    ends = sparse.csr_array((np.ones(edges.size), (np.arange(edges.size) // 2, edges.ravel())), shape)
    opposite = (side_edges.ravel(), np.roll(triangles, 1, axis=1).ravel())
    wings = sparse.csr_array((np.ones(triangles.size), opposite), shape)
    new = sparse.diags_array(1 / (6 + counts)) @ (3 * ends + wings)
    links = graph(edges, size)
    old = 5 / 8 * sparse.eye_array(size) + sparse.diags_array(3 / 8 / links.sum(1)) @ links
    return sparse.vstack([old, new], format="csr"), size + side_edges


def _quartered(corners: np.ndarray, middles: np.ndarray) -> np.ndarray:
    """Four triangles for each one, from values (t, 3, ...) at its corners and on its sides."""
    six = np.concatenate([corners, middles], axis=1)
    return six[:, [0, 3, 5, 1, 4, 3, 2, 5, 4, 3, 4, 5]].reshape(-1, *corners.shape[1:])


@cache
def topology() -> Topology:
    model, collar = head(), _collar()
    count = len(_body_rings(model.mean[collar], 1))
    rings = np.vstack([collar, len(model.mean) + np.arange(count * len(collar)).reshape(count, -1)])
    onward = np.roll(rings, -1, axis=1)
    quads = np.stack([rings[:-1], rings[1:], onward[1:], onward[:-1]], axis=-1)
    body = quads[..., [0, 1, 2, 0, 2, 3]].reshape(-1, 3)
    triangles = np.vstack([model.triangles, body])

    vertex_uv = np.zeros((len(model.mean), 2))
    vertex_uv[model.triangles] = model.uv
    vertex_uv = np.vstack([vertex_uv, np.tile(vertex_uv[collar], (count, 1))])
    uv = np.vstack([model.uv, vertex_uv[body]])

    on_eye = model.parts["eyes"][model.triangles].any(1)
    clothed = np.arange(count).repeat(2 * len(collar)) >= BARE_RINGS
    materials = np.r_[np.where(on_eye, EYES, SKIN), np.where(clothed, SHIRT, SKIN)]
    smoothing, middles = _loop_subdivision(triangles)
    fine_uv = _quartered(uv, (uv + np.roll(uv, -1, axis=1)) / 2)
    return Topology(smoothing, _quartered(triangles, middles), fine_uv, materials.repeat(4))


def on_shoulders(vertices: np.ndarray, breadth: float = 1) -> Mesh:
    """The smooth bust of a head with these vertices. The head's vertices keep their numbers in it."""
    shared = topology()
    vertices = vertices - np.outer(head().parts["eyes"], [0, 0, EYE_RECESS_MM])
    coarse = np.vstack([vertices, *_body_rings(vertices[_collar()], breadth)])
    return Mesh(shared.smoothing @ coarse, shared.triangles, shared.uv)


def bust(person: Person, expression: dict[str, float] | None = None) -> Mesh:
    """The person looking straight ahead, in model space, without hair."""
    amounts = np.array([(expression or {}).get(name, 0) for name in head().expressions])
    vertices = head().shape(person.identity) + blend(head().expression, amounts)
    return on_shoulders(vertices, 1.04 if person.male else 0.92)


def turned(points: np.ndarray, pose: Pose, trunk: Pose) -> np.ndarray:
    """Points (..., 3) of a bust or its hair, with the head at `pose` and the neck twisting to `trunk`."""
    on_head = ramp(points[..., 1:2] + 0.55 * points[..., 2:], -128, -58)
    pivot = np.array([0, -60, -25])
    with_trunk = (points - pivot) @ trunk.rotation.T + pose.rotation @ pivot
    return on_head * (points @ pose.rotation.T) + (1 - on_head) * with_trunk
