"""The model's side of the match: the edge and colour points that show at one pose (§2.1)."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy.spatial import KDTree

from facelib.geometry.mesh import Anchors, Mesh
from facelib.geometry.pose import Pose
from facelib.matching.paper.fields import DIRECTIONS, edge_kind, region_kind
from facelib.matching.paper.settings import PaperMatching
from facelib.model.atlas import atlas
from facelib.model.head import head
from facelib.model.submodels import colour_model, edge_model, outline
from facelib.synthesis.sampling import Visibility

SHARES = {"curves": 0.8, "outline": 0.7, "dark": 0.6, "bright": 0.04, "lip": 0.2}
SHARES |= {"skin": 1.0, "figure": 0.6, "surround": 0.7}
"""What each group of points costs when none of them finds a feature. It is the same at every pose."""
SPACING_MM = {"skin": 9.0, "figure": 20.0, "surround": 6.0}
FEATURE_SPACING_MM = 3.5
"""Points are thinned to this in the picture, so that what is foreshortened counts for less."""
CLEAR_OF_FEATURES_MM = 5.0
SURROUND_MM = 8.0
"""How far outside the outline the skin should have ended."""
JAW_MM, SILHOUETTE_MM = -60.0, 8.0
"""An outline is a clear edge below this height, or this near the background. Elsewhere it is skin on skin."""
HAIRLINE_MM, THROAT_MM, EARS_MM = 65.0, -100.0, 20.0
"""Above, below and behind these, an outline belongs to hair and collars."""


@dataclass(frozen=True, eq=False)
class Template:
    """Points that follow the head, each drawn to one kind of feature."""

    anchors: Anchors
    offsets: np.ndarray
    """(n, 3), from the anchors to the points, in millimetres."""
    kinds: np.ndarray
    """(n,), the field that each point feels."""
    shares: np.ndarray
    """(n,), each point's part of its group's entry in `SHARES`."""

    @property
    def on_edge(self) -> np.ndarray:
        return self.kinds < DIRECTIONS

    def on(self, vertices: np.ndarray) -> np.ndarray:
        """The points (n, 3) on a head with these vertices."""
        return self.anchors.on(vertices) + self.offsets

    def weights(self, settings: PaperMatching) -> np.ndarray:
        return self.shares * np.where(self.on_edge, settings.edge_weight, settings.colour_weight)


@cache
def _curves() -> tuple[Anchors, np.ndarray]:
    """The edge model's points, and the direction (n, 3) of the curve at each."""
    curves = edge_model().values()
    return Anchors.join(*curves), np.vstack([np.gradient(c.on(head().mean), axis=0) for c in curves])


@cache
def _regions() -> dict[str, Anchors]:
    """The paper's colour model, with points added on the plain skin and over the whole head.

    Without them nothing stops the model from shrinking into a patch of clutter. The eyelids and the line
    between the lips count as dark too.
    """
    regions = dict(colour_model())
    creases = (edge_model()[name] for name in ("left_eye", "right_eye", "mouth"))
    regions["dark"] = Anchors.join(regions["dark"], *creases)
    grid = atlas(64)
    regions["figure"] = everywhere = grid.texels[grid.mask.ravel()]
    features = KDTree(Anchors.join(*colour_model().values()).on(head().mean))
    plain = features.query(everywhere.on(head().mean))[0] > CLEAR_OF_FEATURES_MM
    bare = (everywhere.on(head().parts["face"] + head().parts["ears"]) > 0.5) & (
        everywhere.on(head().mean)[:, 1] < HAIRLINE_MM
    )
    regions["skin"] = everywhere[plain & bare]
    return regions


def _face_outline(mesh: Mesh, pose: Pose, visibility: Visibility) -> Anchors:
    """The parts of the head's outline that a photo can be expected to show as edges."""
    rim = outline(mesh.normals, pose.towards_camera)
    points = rim.on(mesh.vertices)
    _, up, forward = points.T
    bare = (up < HAIRLINE_MM) & (up > THROAT_MM) & (forward > EARS_MM)
    return rim[bare & ((up < JAW_MM) | (visibility.clearance(points) < SILHOUETTE_MM))]


def template(mesh: Mesh, pose: Pose) -> Template:
    """The points of this head that show at `pose`. The outline is found afresh, since it slides."""
    visibility = Visibility(mesh, pose)
    flatten = (pose.matrix[:2] / pose.scale).T

    def group(
        name: str, anchors: Anchors, kinds: np.ndarray | int, offsets: np.ndarray | float = 0
    ) -> Template:
        points = anchors.on(mesh.vertices)
        shown = np.flatnonzero(visibility.unhidden(points))
        cells = np.floor(points[shown] @ flatten / SPACING_MM.get(name, FEATURE_SPACING_MM))
        kept = shown[np.unique(cells @ (1, 1000), return_index=True)[1]]
        offsets, kinds = np.broadcast_to(offsets, points.shape), np.broadcast_to(kinds, len(points))
        return Template(
            anchors[kept], offsets[kept], kinds[kept], np.full(len(kept), SHARES[name]) / len(kept)
        )

    curves, along = _curves()
    rim = _face_outline(mesh, pose, visibility)
    outwards = rim.on(mesh.normals)
    outer = visibility.clearance(rim.on(mesh.vertices) + SURROUND_MM * outwards) == 0
    groups = [
        group("curves", curves, edge_kind((along @ flatten)[:, ::-1] * (1, -1))),
        group("outline", rim, edge_kind(outwards @ flatten)),
        group("surround", rim[outer], region_kind("surround"), SURROUND_MM * outwards[outer]),
        *(group(name, anchors, region_kind(name)) for name, anchors in _regions().items()),
    ]
    return Template(
        Anchors.join(*(part.anchors for part in groups)),
        np.vstack([part.offsets for part in groups]),
        np.concatenate([part.kinds for part in groups]),
        np.concatenate([part.shares for part in groups]),
    )
