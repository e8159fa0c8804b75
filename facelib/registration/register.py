"""The whole of registration, stage after stage."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import islice

import numpy as np
from scipy.interpolate import RBFInterpolator

from facelib.errors import NoFace, Refused
from facelib.files.scans import ScanSource, read_scan
from facelib.geometry.similarity import Similarity
from facelib.geometry.solver import Step
from facelib.model.head import head
from facelib.registration.cloud import MIN_POINTS, Cloud, Surface
from facelib.registration.dense import fit_dense
from facelib.registration.icp import FACE_CENTRE, FACE_RADIUS_MM, distances, face_points, lm_icp
from facelib.registration.prior import fit_prior
from facelib.registration.result import Registration
from facelib.registration.start import Marks, find_marks, starts
from facelib.settings import Registering, Unit

SEARCH_POINTS, HEAD_POINTS = 30_000, 70_000
HEAD_RADIUS_MM = 175
MAX_STARTS, MAX_DOUBTFUL = 12, 3
MM_PER_UNIT = {Unit.MILLIMETRE: 1.0, Unit.CENTIMETRE: 10.0, Unit.METRE: 1000.0, Unit.INCH: 25.4}
SIZE_RANGE = 1.22
"""A face this many times larger or smaller than the mean is still believed to be in a standard unit."""
NO_FACE_MM = 2.1
"""A surface that lies this far from the likeliest head is not a face, however it looks."""
FIVE_LANDMARKS = ("right_eye_outer", "left_eye_outer", "nose_tip", "mouth_right", "mouth_left")


def _unit(mm_per_unit: float, chosen: Unit) -> tuple[float, str]:
    """Millimetres a unit and a note on why, given what would make the face average in size."""
    if chosen != Unit.AUTO:
        size = MM_PER_UNIT[chosen] / mm_per_unit
        odd = "" if 0.6 < size < 1.4 else f" That makes the face {size:.2g} times the usual size."
        return MM_PER_UNIT[chosen], f"The unit was given as {chosen}.{odd}"
    for unit, standard in MM_PER_UNIT.items():
        if 1 / SIZE_RANGE < standard / mm_per_unit < SIZE_RANGE:
            return (
                standard,
                f"Going by the size of the face, the unit is taken to be the {unit.name.lower()}.",
            )
    return (
        mm_per_unit,
        f"No usual unit fits, so the face is taken to be of average size: {mm_per_unit:.4g} mm a unit.",
    )


def _is_head_shaped(points: np.ndarray, settled: Similarity) -> bool:
    """Whether ICP stayed near its start, and most of the face's points lie on the mean head."""
    near = np.abs(distances(settled(points))[0]) < 6
    return settled.degrees < 35 and abs(np.log(settled.scale)) < 0.3 and near.mean() > 0.6


def _through(vertices: np.ndarray, pins: Mapping[int, np.ndarray]) -> np.ndarray:
    """Mao's warp: a smooth spline that takes the five landmarks to their pins, or leaves them be."""
    anchored = list({*pins, *(head().landmarks[name] for name in FIVE_LANDMARKS)})
    moves = [pins[vertex] - vertices[vertex] if vertex in pins else np.zeros(3) for vertex in anchored]
    spline = RBFInterpolator(vertices[anchored], moves, kernel="gaussian", epsilon=1 / 25, degree=-1)
    return vertices + spline(vertices)


def _head_cloud(surface: Surface, start: Similarity) -> Cloud | None:
    """The part of the scan that `start` takes to the head, moved there. None if it misses the face."""
    moved = start(surface.centres)
    on_head = np.linalg.norm(moved, axis=1) < HEAD_RADIUS_MM
    on_face = np.linalg.norm(moved - FACE_CENTRE, axis=1) < FACE_RADIUS_MM + 12
    if on_face.sum() < MIN_POINTS / 2:
        return None
    return surface.cloud(HEAD_POINTS, np.where(on_face, 1, 0.7 * on_head)).moved(start)


def _deform(
    name: str,
    cloud: Cloud,
    to_model: Similarity,
    icp: Sequence[Step],
    unit: Unit,
    landmarks: Mapping[str, np.ndarray],
) -> Registration:
    """The global warp and the dense stage, for a cloud that `to_model` has laid on the mean head."""
    marks = find_marks(cloud) if len(landmarks) < len(FIVE_LANDMARKS) else _given(landmarks, to_model)
    warp = fit_prior(cloud, marks)
    pins = {head().landmarks[mark]: to_model(np.asarray(point)) for mark, point in landmarks.items()}
    stages = fit_dense(cloud, _through(warp.placing(warp.vertices), pins), marks, pins)

    # The face is laid on the mean's, so that two scans of one person differ only in shape.
    last = Similarity.aligning(stages[-1], head().mean, head().parts["face"])
    to_model = to_model.then(last)
    mm_per_unit, note = _unit(to_model.scale, unit)
    stages = [last(vertices) for vertices in stages]
    return Registration(name, cloud.moved(last), to_model.inverse(), mm_per_unit, warp, stages, icp, (note,))


def register_placed(name: str, cloud: Cloud) -> Registration:
    """Register a cloud that lies in model space already, as one from a gallery does."""
    return _deform(name, cloud, Similarity(), (), Unit.MILLIMETRE, {})


def _given(landmarks: Mapping[str, np.ndarray], move: Similarity) -> Marks:
    places = head().mean[[head().landmarks[name] for name in landmarks]]
    return Marks(move(np.array(list(landmarks.values()))), places, np.full(len(landmarks), 30.0))


def register(
    scan: ScanSource, settings: Registering = Registering(), *, landmarks: Mapping[str, np.ndarray] = {}
) -> Registration:
    """Fit the head model to a scan in any unit, place and orientation.

    `landmarks`, in the file's own coordinates, overrule those that are found. Five or more also replace
    the search for the face, and then no network is needed.
    """
    scan = read_scan(scan)
    if unknown := set(landmarks) - set(head().landmarks):
        raise Refused(scan.name, f"there is no landmark called {unknown.pop()}")
    if not all(np.shape(point) == (3,) and np.isfinite(point).all() for point in landmarks.values()):
        raise Refused(scan.name, "each landmark must be three numbers")
    surface = Surface(scan)
    doubtful: list[Registration] = []
    if len(landmarks) >= len(FIVE_LANDMARKS):
        given = _given(landmarks, Similarity())
        guesses = iter([Similarity.aligning(given.points, given.places)])
    else:
        guesses = starts(surface.cloud(SEARCH_POINTS))
    for start in islice(guesses, MAX_STARTS):
        if (cloud := _head_cloud(surface, start)) is None:
            continue
        icp = lm_icp(points := face_points(cloud), settings)
        if (
            not _is_head_shaped(points, settled := Similarity.from_vector(icp[-1].parameters))
            and not landmarks
        ):
            continue
        result = _deform(
            scan.name, cloud.moved(settled), start.then(settled), icp, Unit(settings.unit), landmarks
        )
        result = replace(result, notes=(*scan.notes, *result.notes))
        if result.trusted:
            return result
        doubtful.append(result)
        if len(doubtful) == MAX_DOUBTFUL:
            break
    if not (doubtful := [result for result in doubtful if landmarks or result.warp_mm < NO_FACE_MM]):
        raise NoFace(
            scan.name,
            "no face found: from no side does it show eyes, a nose and a mouth in the shape of a head",
        )
    return min(doubtful, key=lambda result: result.warp_mm)
