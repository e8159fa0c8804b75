"""A registered scan, and the verdict on it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from facelib.files.scans import encode_mesh
from facelib.geometry.mesh import vertex_normals
from facelib.geometry.similarity import Similarity
from facelib.geometry.solver import Step
from facelib.model.atlas import SIZE, atlas
from facelib.model.head import blend, head
from facelib.registration.cloud import Cloud, dot
from facelib.registration.prior import Warp, over_surface
from facelib.synthesis.facemap import FaceMap

UNMEASURED_COLOUR = (150, 150, 150)


@dataclass(frozen=True, eq=False)
class Registration:
    """A scan on the head model. Points are in model space, where every face has the mean's size."""

    name: str
    cloud: Cloud = field(repr=False)
    """The head's part of the scan."""
    to_file: Similarity
    """From model space to the scan file's own coordinates."""
    mm_per_unit: float
    warp: Warp = field(repr=False)
    stages: Sequence[np.ndarray] = field(repr=False)
    """The head's vertices after the global warp and after each round of the dense stage."""
    icp: Sequence[Step] = field(repr=False)
    notes: tuple[str, ...]
    """What was assumed, in words for the user."""

    @property
    def vertices(self) -> np.ndarray:
        return self.stages[-1]

    @property
    def shape(self) -> np.ndarray:
        """The vertices with the scan's expression taken off."""
        return (self.vertices - blend(head().expression, self.warp.expression)).astype(np.float32)

    def errors(self, vertices: np.ndarray, reach: float = 2.5) -> np.ndarray:
        """Millimetres from each of a head's vertices to the scan. NaN where no scan lies within `reach`."""
        closest, trust = over_surface(
            self.cloud, vertices, vertex_normals(vertices, head().triangles), reach + self.cloud.spacing
        )
        lengths = np.abs(dot(vertices - closest.points, closest.normals))
        return np.where(trust > 0, lengths * self.to_file.scale * self.mm_per_unit, np.nan)

    @cached_property
    def measured(self) -> np.ndarray:
        """For each vertex, whether the scan placed it. The others come from the shape prior."""
        return np.isfinite(self.errors(self.vertices))

    @cached_property
    def coverage(self) -> float:
        """The share of the face that the scan covers."""
        return float(atlas().paint(self.measured)[atlas().face].mean())

    @cached_property
    def surface_mm(self) -> float:
        """The median distance from the fitted face, between its vertices too, to the scan."""
        texels = atlas(64).texels[atlas(64).face.ravel()]
        closest, trust = over_surface(
            self.cloud, texels.on(self.vertices), texels.on(head().mesh(self.vertices).normals), 8
        )
        lengths = np.abs(dot(texels.on(self.vertices) - closest.points, closest.normals))[trust > 0]
        return float(np.median(lengths) * self.to_file.scale * self.mm_per_unit)

    @cached_property
    def warp_mm(self) -> float:
        """How far the scan's face typically lies from the likeliest head: small for any real face."""
        moved = np.linalg.norm(self.vertices - self.stages[0], axis=1)
        return float(np.mean(moved[self.measured & (head().parts["face"] > 0.5)]))

    @property
    def doubt(self) -> str | None:
        """Why the result should not be trusted, or None."""
        if self.coverage < 0.3:
            return f"the scan covers only {self.coverage:.0%} of the face"
        if self.warp.strangeness > 2.2 or self.warp_mm > 1.5:
            return "the surface is unlike any head that the model knows"
        if self.surface_mm > self.to_file.scale * self.mm_per_unit:  # A millimetre, on a face of usual size.
            return "the surface is too rough to follow"
        return None

    @property
    def trusted(self) -> bool:
        return self.doubt is None

    def landmarks(self) -> dict[str, np.ndarray]:
        """The head's named points, in the scan file's own coordinates."""
        return {name: self.to_file(self.vertices[vertex]) for name, vertex in head().landmarks.items()}

    def to_bytes(self, suffix: str = ".ply") -> bytes:
        """The fitted head as a mesh file in the scan file's own coordinates, with the scan's colour."""
        colours = None
        if self.cloud.colours is not None:
            nearest = self.cloud.colours[self.cloud.tree.query(self.vertices, eps=0.5)[1]]
            colours = np.where(self.measured[:, None], nearest, UNMEASURED_COLOUR).astype(np.uint8)
        return encode_mesh(self.to_file(self.vertices), head().triangles, suffix, colours)

    def face_map(self, size: int = SIZE) -> FaceMap:
        return colour_map(self.cloud, self.vertices, size)


def colour_map(cloud: Cloud, vertices: np.ndarray, size: int) -> FaceMap:
    """A cloud's colour in the atlas of the head with these vertices. Without colour, nothing is seen."""
    if cloud.colours is None:
        return FaceMap(np.zeros((size, size, 3), np.float32), np.zeros((size, size), np.float32))
    reach = 1.5 + 1.5 * cloud.spacing
    lengths, near = cloud.tree.query(atlas(size).texels.on(vertices), 3, eps=0.2, distance_upper_bound=reach)
    shares = 1 / (lengths**2 + 0.1)
    colour = np.einsum("nk,nkc->nc", shares, cloud.colours[near % len(cloud)]) / (
        255 * shares.sum(1)[:, None] + 1e-9
    )
    weight = np.isfinite(lengths[:, 0]).reshape(size, size) & atlas(size).mask
    return FaceMap(colour.reshape(size, size, 3).astype(np.float32), weight.astype(np.float32))
