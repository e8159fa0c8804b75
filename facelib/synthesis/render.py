"""From the atlas to a picture: the head, textured, at any pose."""

import numpy as np

from facelib.geometry.mesh import Mesh
from facelib.geometry.pose import Pose
from facelib.geometry.raster import rasterise
from facelib.model.atlas import texel_centres
from facelib.synthesis.sampling import look_up


def render(
    mesh: Mesh, pose: Pose, texture: np.ndarray, shape: tuple[int, ...]
) -> tuple[np.ndarray, np.ndarray]:
    """A picture of this `shape` with the square `texture` on the mesh, and the mask of the mesh in it.

    The texture may hold anything, in any number of channels. Off the mesh the picture is 0.
    """
    raster = rasterise(pose.project(mesh.vertices), mesh.triangles, (shape[0], shape[1]))
    picture = look_up(texture, texel_centres(raster.paint_corners(mesh.uv), len(texture)))
    picture[~raster.mask] = 0
    return picture, raster.mask


def portrait_pose(slant: float = 0, tilt: float = 0, roll: float = 0, *, size: int = 256) -> Pose:
    """A view that frames the whole head in a square picture."""
    return Pose(slant, tilt, roll, size / 300, size / 2, size * 0.49)
