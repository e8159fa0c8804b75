"""A textured head as a file that other programs open."""

import numpy as np
import trimesh
from PIL import Image

from facelib.geometry.mesh import Mesh


def split_seams(mesh: Mesh) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The mesh with one texture coordinate a vertex, which doubles the vertices along its seams.

    Returns the old index (n,) and the texture coordinates (n, 2) of each vertex, and the triangles (t, 3).
    """
    corners = np.c_[mesh.triangles.ravel(), mesh.uv.reshape(-1, 2)]
    distinct, triangles = np.unique(corners, axis=0, return_inverse=True)
    return distinct[:, 0].astype(int), distinct[:, 1:], triangles.reshape(-1, 3)


def to_glb(mesh: Mesh, texture: np.ndarray) -> bytes:
    """Binary glTF, in metres as that format asks, with the `texture` (size, size, 3) of RGB in 0..1."""
    source, uv, triangles = split_seams(mesh)
    material = trimesh.visual.material.PBRMaterial(
        baseColorTexture=Image.fromarray((255 * texture.clip(0, 1)).round().astype(np.uint8)),
        metallicFactor=0.0,
        roughnessFactor=0.9,
    )
    # Our v runs down the picture and trimesh's runs up.
    visual = trimesh.visual.TextureVisuals(uv=uv * (1, -1) + (0, 1), material=material)
    surface = trimesh.Trimesh(
        mesh.vertices[source] / 1000,
        triangles,
        vertex_normals=mesh.normals[source],
        visual=visual,
        process=False,
    )
    return trimesh.exchange.gltf.export_glb(trimesh.Scene(surface), include_normals=True)
