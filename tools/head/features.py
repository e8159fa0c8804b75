"""Draws the paper's edge model, colour model and wire frame on the head (Lee and Ranganath, §2.1).

Everything is drawn on the left half of the face, in millimetres, as seen from the front (x, y) or from
the side (z, y), and then mirrored. It is stored as texture coordinates.
"""

import cv2
import numpy as np
from scipy.spatial import Delaunay, KDTree

from facelib.geometry.pose import Pose
from facelib.geometry.raster import rasterise
from tools.head.surface import Surface

BROW = [(11, 38), (20, 40.5), (31, 42.5), (42, 42.5), (53, 37.5)]
BROW_HALF_HEIGHT = 3.2
NOSE = [(14, -6), (17.5, -11), (18, -16), (14, -20.5), (7, -20.5), (0, -22.5)]
NOSTRIL = [(6, -19), (9, -18.3), (12, -19), (9, -19.8)]

WIRE_MIDLINE = [84, 44, 27, 8, -10, -23, -33, -41, -51, -68, -79]
WIRE_BORDER_FRONT = [(34, 80)]
WIRE_BORDER_SIDE = [(50, 62), (30, 34), (17, 2), (17, -32), (36, -58), (68, -74)]
WIRE_INSIDE = [(28, 62), (13, 40), (33, 45), (54, 38), (17, 22), (31, 29), (45, 24), (31, 18), (12, 4)]
WIRE_INSIDE += [(19, -16), (54, 3), (31, -2), (47, -30), (25, -41), (10, -33), (12, -49), (28, -62)]


def _mirror(uv: np.ndarray) -> np.ndarray:
    return np.c_[1 - uv[:, 0], uv[:, 1]]


def _evenly(points: np.ndarray | list, spacing: float = 2.5) -> np.ndarray:
    """A polyline resampled in equal steps."""
    points = np.asarray(points, float)
    run = np.r_[0, np.linalg.norm(np.diff(points, axis=0), axis=1).cumsum()]
    stops = np.linspace(0, run[-1], round(run[-1] / spacing) + 1)
    return np.stack([np.interp(stops, run, column) for column in points.T], axis=1)


def _fill(outline: np.ndarray | list, spacing: float) -> np.ndarray:
    """A grid of points inside a polygon."""
    polygon = np.asarray(outline, np.float32)
    axes = [np.arange(low + spacing / 2, high, spacing) for low, high in zip(polygon.min(0), polygon.max(0))]
    grid = np.stack(np.meshgrid(*axes), axis=-1).reshape(-1, 2)
    return grid[inside(polygon, grid) > 0]


def inside(polygon: np.ndarray, points: np.ndarray) -> np.ndarray:
    """How far inside a polygon each point lies. Outside is negative."""
    return np.array([cv2.pointPolygonTest(polygon.astype(np.float32), xy, True) for xy in points.tolist()])


class Sketch:
    """Turns points drawn on the front or the side of the head into texture coordinates."""

    def __init__(self, surface: Surface, uv: np.ndarray) -> None:
        self.surface = surface
        self.vertex_uv = np.zeros((len(surface.vertices), 2))
        self.vertex_uv[surface.triangles] = uv
        poses = {"front": Pose(0, scale=5, x=750, y=750), "side": Pose(90, scale=5, x=750, y=750)}
        self._views = {
            name: rasterise(pose.project(surface.vertices), surface.triangles, (1500, 1500)).paint_corners(uv)
            for name, pose in poses.items()
        }

    def _look(self, view: str, pixels: np.ndarray) -> np.ndarray:
        columns, rows = np.round(pixels + 750).astype(int).T
        uv = self._views[view][rows, columns]
        assert uv.any(1).all(), f"a point misses the head in the {view} view"
        return uv

    def front(self, points: np.ndarray | list) -> np.ndarray:
        return self._look("front", np.multiply(points, [5, -5]))

    def side(self, points: np.ndarray | list) -> np.ndarray:
        return self._look("side", np.multiply(points, [-5, -5]))

    def lips(self) -> np.ndarray:
        """The outline of the lips from the front: the mouth's rim, four rings of the mesh further out."""
        vertices, triangles = self.surface.vertices, self.surface.triangles
        lips = np.r_[self.surface.rims["mouth"], self.surface.patches["mouth"]]
        for _ in range(4):
            lips = np.unique(triangles[np.isin(triangles, lips).any(1)])
        hull = cv2.convexHull(vertices[lips, :2].astype(np.float32))[:, 0]
        return np.vstack([hull, hull[:1]])

    def edges(self) -> dict[str, np.ndarray]:
        vertices, rims = self.surface.vertices, self.surface.rims
        ear = np.flatnonzero((self.surface.mask("ears") > 0.9) & (vertices[:, 0] > 0))
        helix = ear[cv2.convexHull(vertices[ear][:, [2, 1]].astype(np.float32), returnPoints=False)[:, 0]]
        helix = np.roll(helix, -vertices[helix, 2].argmax() - 1)
        nearest = KDTree(vertices[ear]).query(_evenly(vertices[helix], 5))[1]
        brow = np.array(BROW)
        left = {
            "upper_brow": self.front(_evenly(np.add(brow, [0, BROW_HALF_HEIGHT]), 4)),
            "lower_brow": self.front(_evenly(np.add(brow, [0, -BROW_HALF_HEIGHT]), 4)),
            "eye": self.front(_evenly(vertices[np.r_[rims["left_eye"], rims["left_eye"][0]], :2], 3)),
            "nose": self.front(_evenly(NOSE, 3)),
            "ear": self.vertex_uv[ear[list(dict.fromkeys(nearest))]],
        }
        return {
            **{f"left_{name}": curve for name, curve in left.items()},
            **{f"right_{name}": _mirror(curve) for name, curve in left.items()},
            "lips": self.front(_evenly(self.lips(), 4)),
            "mouth": self.vertex_uv[self.surface.patches["mouth"]],
        }

    def regions(self) -> dict[str, np.ndarray]:
        eye = self.surface.vertices[self.surface.rims["left_eye"], :2]
        opening = _fill(eye, 2)
        from_pupil = np.linalg.norm(opening - eye.mean(0) - [0.5, 0], axis=1)
        brow = np.vstack([np.add(BROW, [0, 2.5]), np.add(BROW, [0, -2.5])[::-1]])
        lips = _fill(self.lips(), 3)
        left = {
            "dark": np.vstack([_fill(brow, 2.5), opening[from_pupil < 5], NOSTRIL]),
            "bright": opening[(from_pupil > 6.5) & (from_pupil < 11)],
            "lip": lips[lips[:, 0] > 0],
        }
        return {name: np.vstack([self.front(xy), _mirror(self.front(xy))]) for name, xy in left.items()}

    def wire_frame(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """59 vertices, 100 triangles, and the polygon round them."""
        midline = self.front([(0, y) for y in WIRE_MIDLINE]) * [0, 1] + [0.5, 0]
        border = np.vstack([self.front(WIRE_BORDER_FRONT), self.side(WIRE_BORDER_SIDE)])
        half = np.vstack([midline, border, self.front(WIRE_INSIDE)])
        outline = np.vstack([midline[:1], border, midline[-1:], _mirror(border)[::-1]])
        triangles = Delaunay(half).simplices[:, ::-1]
        triangles = triangles[inside(outline, half[triangles].mean(1)) > 0]
        twins = np.where(triangles < len(midline), triangles, triangles + len(half) - len(midline))
        uv, triangles = (
            np.vstack([half, _mirror(half[len(midline) :])]),
            np.vstack([triangles, twins[:, ::-1]]),
        )
        assert (len(uv), len(triangles)) == (59, 100), (len(uv), len(triangles))
        return uv, triangles, outline

    def landmarks(self) -> dict[str, int]:
        x = self.surface.vertices[:, 0]
        ends = {name: (rim[0], rim[x[rim].argmax()]) for name, rim in self.surface.rims.items()}
        return {
            "right_eye_outer": ends["right_eye"][0],
            "right_eye_inner": ends["right_eye"][1],
            "left_eye_inner": ends["left_eye"][0],
            "left_eye_outer": ends["left_eye"][1],
            "nose_tip": int(self.surface.vertices[:, 2].argmax()),
            "mouth_right": ends["mouth"][0],
            "mouth_left": ends["mouth"][1],
        }
