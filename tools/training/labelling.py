"""Model-labels a sitter: one shape fitted to all of their photos at once.

The network of the last round gives the cues. Making the skin's detail agree between the views, and the
outline with the backdrop, then takes the labels past what that network knew.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace

import cv2
import numpy as np

from facelib.geometry.pose import Pose
from facelib.geometry.raster import rasterise
from facelib.geometry.solver import Objective, Step, Term, cauchy, minimise, prior
from facelib.landmarks.face_mesh import face_mesh, window_round
from facelib.landmarks.window import Window
from facelib.matching.cues import Cues, mesh_cues
from facelib.matching.finding import look, window_for
from facelib.matching.fit import Fit
from facelib.matching.space import ShapeSpace
from facelib.model.head import head
from facelib.synthesis.facemap import weighted_mean
from facelib.synthesis.sampling import look_up
from tools.training.bootstrap import frontal_places
from tools.training.picture import Detail

GRAINS_MM = (2.5, 2.5, 1.6, 1.1, 1.1)
OUTLINE_WEIGHT = 3.0


def _evidence(pixels: np.ndarray) -> list[Cues]:
    """Several looks at a studio portrait, and Face Mesh's opinion too if it is frontal."""
    window = Window(len(pixels) / 2, len(pixels) / 2, 0.6 * len(pixels))
    for _ in range(3):
        window = window_for(pose := look(pixels, window).pose)
    windows = [
        replace(window, side=window.side * zoom, roll=window.roll + turn)
        for zoom, turn in ((0.93, 4), (1.02, -4))
    ]
    looks = [look(pixels, each, mirror=mirror).cues for each in windows for mirror in (False, True)]
    evidence = [replace(cues, weight=cues.weight / 3) for cues in looks]
    if abs(pose.slant) < 20:
        points = face_mesh(pixels, window_round(pose.project(frontal_places())))[0]
        evidence.append(replace(mesh_cues(face_mesh(pixels, window_round(points))[0]), weight=0.3))
    return evidence


def _outline(pixels: np.ndarray, fit: Fit, space: ShapeSpace) -> Objective:
    """The face's outline should lie where the studio's backdrop ends. Hair may stand out beyond it."""
    person = (_opacity(pixels) > 0.5).astype(np.uint8)
    person = cv2.morphologyEx(person, cv2.MORPH_CLOSE, np.ones((3, 3)))
    beyond = cv2.distanceTransform(1 - person, cv2.DIST_L2, 5) - cv2.distanceTransform(person, cv2.DIST_L2, 5)
    beyond = cv2.GaussianBlur(beyond, (0, 0), 1) / fit.pose.scale
    layers = np.dstack([beyond, *np.gradient(beyond)[::-1]])
    raster = rasterise(fit.pose.project(fit.mesh.vertices), head().triangles, person.shape)
    rim = raster.anchors()[
        ~cv2.erode(raster.mask.astype(np.uint8), cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3))).astype(
            bool
        )[raster.mask]
    ]
    _, y, z = rim.on(head().mean).T
    points = space.at(rim[(z > 45) & (y < 65) & (rim.on(head().parts["face"]) > 0.3)][::2])

    def terms(parameters: np.ndarray) -> list[Term]:
        projected, jacobian = points.project(parameters)
        found = look_up(layers, projected[None, :, :2])[0]
        residuals = found[:, :1] + 0.4  # The rim's pixels lie just inside the outline.
        weights = OUTLINE_WEIGHT * (residuals[:, 0] > -6)
        return [
            Term(
                "outline",
                residuals / 1.5,
                lambda: found[:, None, 1:] @ jacobian()[:, :2] / 1.5,
                cauchy,
                weights,
            )
        ]

    return terms if len(points.base) else lambda parameters: []


def _widened(jacobian: Callable[[], np.ndarray], columns: np.ndarray, width: int) -> Callable[[], np.ndarray]:
    def wide() -> np.ndarray:
        narrow = jacobian()
        result = np.zeros((*narrow.shape[:2], width), np.float32)
        result[..., columns] = narrow
        return result

    return wide


def fit_together(photos: Sequence[np.ndarray], smiling: Sequence[bool]) -> list[Fit]:
    """The photos share a shape, and each has its own pose and expression."""
    space, own = ShapeSpace(head().mean, head().identity), 6 + len(head().expressions)
    shared = space.personal.shape[2]
    starts = shared + own * np.arange(len(photos))
    columns = [np.r_[start : start + 6, :shared, start + 6 : start + own] for start in starts]
    evidence = [_evidence(pixels) for pixels in photos]
    parameters, stiffness = np.zeros((2, shared + own * len(photos)))
    for index, cues, smiles in zip(columns, evidence, smiling):
        parameters[index] = space.start(cues[0].rough_pose)
        stiffness[index] = np.r_[np.zeros(6), np.full(shared, 1.3), np.full(own - 6, 0.6 if smiles else 2.5)]
    from_cues = [[cues.objective(space, cues.rough_pose.scale) for cues in each] for each in evidence]

    def solve(objectives: Sequence[Sequence[Objective]], iterations: int) -> list[Fit]:
        def terms(values: np.ndarray) -> list[Term]:
            found = [
                (term, index)
                for index, each in zip(columns, objectives)
                for one in each
                for term in one(values[index])
            ]
            wide = [
                replace(t, name=str(n), jacobian=_widened(t.jacobian, index, len(values)))
                for n, (t, index) in enumerate(found)
            ]
            return [*wide, prior("deformation", values, stiffness)]

        parameters[:] = minimise(terms, parameters.copy(), iterations=iterations)[-1].parameters
        return [Fit.from_history(space, [Step(parameters[index], {})]) for index in columns]

    fits = solve(from_cues, 6)
    for grain in GRAINS_MM:
        details = [Detail.of(pixels, fit, grain) for pixels, fit in zip(photos, fits)]
        values, weights = np.stack([detail.read(fit) for detail, fit in zip(details, fits)], axis=1)
        objectives = []
        for view, detail in enumerate(details):
            trust = weights * np.where(np.equal(smiling, smiling[view]), 1, 0.3)[:, None]
            trust[view] *= 0.4  # A view is its own reference in part, or two views would swap places.
            overlap = 4 * np.minimum(weights[view], trust.sum(0) - trust[view])
            objectives.append(
                [
                    *from_cues[view],
                    detail.objective(space, weighted_mean(values, trust), overlap),
                    _outline(photos[view], fits[view], space),
                ]
            )
        fits = solve(objectives, 2)
    return fits


def _opacity(pixels: np.ndarray) -> np.ndarray:
    """0 where the studio's plain backdrop shows, up to 1."""
    backdrop = np.median(pixels[: len(pixels) // 2, np.r_[:25, -25:0]].reshape(-1, 3), axis=0)
    shift = (pixels - backdrop).astype(np.float32)
    unlike = np.abs(shift.mean(2)) / 70 + np.abs(shift[..., 0] - shift[..., 2]) / 35
    return (1.8 * unlike - 0.55).clip(0, 1)


def matte(pixels: np.ndarray, vertices: np.ndarray, pose: Pose) -> np.ndarray:
    """Opacity in bytes. The head itself is opaque, however like the backdrop its highlights are."""
    on_head = rasterise(pose.project(vertices), head().triangles, pixels.shape[:2]).mask.astype(np.uint8)
    core = cv2.erode(on_head, np.ones((15, 15)))
    return (255 * np.maximum(_opacity(pixels), core)).astype(np.uint8)
