"""Cuts the head from the MakeHuman body and closes its eyes and mouth, so that it is one surface."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components, depth_first_order

from facelib.geometry.mesh import unique_edges
from tools.head import makehuman

FROM_NOSE_TIP = np.array([0.0, 10.0, -105.0])
"""Where the origin lies, in millimetres: about midway between the ears."""

COLLAR_HEIGHT, COLLAR_SLOPE = -112, 0.3
"""The plane through the neck at which the head is cut off."""

OPENINGS = {"right_eye": (3, 3, 1.2), "mouth": (2, 1, -0.5), "left_eye": (3, 3, 1.2)}
"""In order of x: rings of hidden skin to peel off, rows in the patch, and its bulge in millimetres."""


@dataclass(frozen=True)
class Surface:
    """The head, and how to carry any MakeHuman morph onto it."""

    vertices: np.ndarray
    triangles: np.ndarray
    blend: sparse.csr_array
    """(head vertices, body vertices)"""
    rims: dict[str, np.ndarray]
    """The vertices round each opening, in order, from the corner with the least x and over the top."""
    patches: dict[str, np.ndarray]
    """The vertices added inside each opening."""
    source_uv: np.ndarray
    """(body vertices, 2), for reading MakeHuman's masks."""

    def mask(self, name: str) -> np.ndarray:
        return self.blend @ makehuman.mask(name, self.source_uv)


def graph(edges: np.ndarray, size: int) -> sparse.csr_array:
    return sparse.csr_array((np.ones(edges.size), (edges.ravel(), edges[:, ::-1].ravel())), (size, size))


def borders(faces: np.ndarray) -> list[np.ndarray]:
    """Each border of a mesh as a loop of vertices."""
    edges, counts = unique_edges(faces)
    links = graph(edges[counts == 1], faces.max() + 1)
    labels = connected_components(links)[1]
    starts = {labels[vertex]: vertex for vertex in edges[counts == 1].ravel()}
    return [depth_first_order(links, start)[0] for start in starts.values()]


def _outer_quads(body: np.ndarray, quads: np.ndarray, uv_count: int) -> np.ndarray:
    """Head and neck, without the sockets and the inside of the mouth, which are small texture islands."""
    islands = connected_components(graph(unique_edges(quads[..., 1])[0], uv_count))[1][quads[:, 0, 1]]
    centres = body[quads[..., 0]].mean(1)
    above_collar = centres[:, 1] + COLLAR_SLOPE * centres[:, 2] > COLLAR_HEIGHT
    cavities = [
        island
        for island in np.unique(islands[above_collar])
        if np.ptp(centres[islands == island, 0]) < 100 and centres[islands == island, 1].min() > -90
    ]
    return quads[above_collar & ~np.isin(islands, cavities)]


def _rim(quads: np.ndarray, body: np.ndarray, place: int) -> np.ndarray:
    """One of the three openings, counted by x."""
    loops = [loop for loop in borders(quads) if body[loop, 2].min() > 40]
    loop = sorted(loops, key=lambda loop: body[loop, 0].mean())[place]
    loop = np.roll(loop, -body[loop, 0].argmin())
    corner = body[loop, 0].argmax()
    over_the_top = body[loop[1:corner], 1].mean() > body[loop[corner + 1 :], 1].mean()
    return loop if over_the_top else np.roll(loop[::-1], 1)


def _zip(upper: np.ndarray, lower: np.ndarray, x: np.ndarray) -> list[list[int]]:
    """Triangles between two rows of vertices that share their ends."""
    triangles, i, j = [[upper[0], lower[1], upper[1]]], 1, 1
    while i < len(upper) - 2 or j < len(lower) - 2:
        if j == len(lower) - 2 or (i < len(upper) - 2 and x[upper[i + 1]] < x[lower[j + 1]]):
            triangles.append([upper[i], lower[j], upper[i + 1]])
            i += 1
        else:
            triangles.append([upper[i], lower[j], lower[j + 1]])
            j += 1
    return [*triangles, [upper[i], lower[j], upper[-1]]]


def cut_head(body: np.ndarray) -> Surface:
    """The head of a MakeHuman `body` (its vertices), moved into facelib's model space."""
    _, uv, groups = makehuman.base_mesh()
    skin = np.unique(groups["body"][..., 0])
    head = skin[body[skin, 1] > body[skin, 1].max() - 250]
    body = body - body[head[body[head, 2].argmax()]] - FROM_NOSE_TIP
    outer = _outer_quads(body, groups["body"], len(uv))
    source_uv = np.zeros((len(body), 2))
    source_uv[outer[..., 0]] = uv[outer[..., 1]]

    quads, rims = outer[..., 0], {}
    for place, (name, (peels, _, _)) in enumerate(OPENINGS.items()):
        for _ in range(peels):
            quads = quads[~np.isin(quads, _rim(quads, body, place)).any(1)]
        rims[name] = _rim(quads, body, place)

    # Splitting along the shorter diagonal keeps the mesh symmetric.
    diagonals = np.linalg.norm(body[quads[:, :2]] - body[quads[:, 2:]], axis=2)
    quads = np.where((diagonals[:, 0] > diagonals[:, 1])[:, None], np.roll(quads, 1, axis=1), quads)
    triangles = [*quads[:, :3].tolist(), *quads[:, [0, 2, 3]].tolist()]

    blend, vertices, patches = sparse.eye_array(len(body), format="csr"), body, {}
    for name, (_, rows, bulge) in OPENINGS.items():
        rim, first = rims[name], len(vertices)
        corner = body[rim, 0].argmax()
        upper, lower = rim[: corner + 1], np.r_[rim[0], rim[: corner - 1 : -1]]
        across = np.linspace(body[upper[0], 0], body[upper[-1], 0], 13)[1:-1]
        top, bottom = (
            sparse.csr_array(
                np.array([np.interp(across, np.sort(body[lid, 0]), one) for one in np.eye(len(lid))]).T
            )
            @ blend[lid]
            for lid in (upper, lower)
        )
        chains = [upper]
        for down in np.linspace(0, 1, rows + 2)[1:-1]:
            row = (1 - down) * top + down * bottom
            dome = bulge * np.sin(np.pi * down) * np.sin(np.linspace(0, np.pi, 13)[1:-1])
            chains.append(np.r_[upper[0], len(vertices) + np.arange(len(across)), upper[-1]])
            vertices = np.vstack([vertices, row @ body + np.outer(dome, [0, 0, 1])])
            blend = sparse.vstack([blend, row], format="csr")
        for above, below in zip(chains, [*chains[1:], lower]):
            triangles += _zip(above, below, vertices[:, 0])
        patches[name] = np.arange(first, len(vertices))

    kept = np.unique(triangles)
    collar = max(borders(np.array(triangles)), key=len)
    vertices[collar, 1] = COLLAR_HEIGHT - COLLAR_SLOPE * vertices[collar, 2]
    return Surface(
        vertices[kept],
        np.searchsorted(kept, triangles).astype(np.int32),
        blend[kept],
        {name: np.searchsorted(kept, rim) for name, rim in rims.items()},
        {name: np.searchsorted(kept, patch) for name, patch in patches.items()},
        source_uv,
    )
