"""The photos and syntheses behind one answer."""

from typing import NamedTuple

import numpy as np

from facelib.errors import Refused
from facelib.experiments.results import Case, probe_of
from facelib.experiments.sweep import Point
from facelib.figures.overlays import with_fit
from facelib.figures.pictures import Frame
from facelib.figures.style import BACKDROP
from facelib.figures.syntheses import likeness
from facelib.recognition.by_synthesis import Synthesis, simplified
from facelib.recognition.gallery import Gallery
from facelib.recognition.interface import Probe

SIZE = 320


class Exhibit(NamedTuple):
    picture: np.ndarray
    title: str
    detail: str


def framed(case: Case, size: int = SIZE) -> np.ndarray:
    """A probe's face, its whole photo if no face was found, or a blank if that cannot be read."""
    if case.view:
        return Frame.of(case.view.photo.pixels, case.view.fit.pose, size=size).pixels
    try:
        photo = case.source() if case.source else None
    except Refused:
        photo = None
    return Frame.of(photo.pixels, size=size).pixels if photo else np.full((size, size, 3), BACKDROP, np.uint8)


def _synthesis(point: Point, probe: Probe, frame: Frame, name: str) -> tuple[np.ndarray, str]:
    """As the method itself drew them or, if it draws no one, as test A would have."""
    method = point.gallery.recogniser(point.method, point.settings)
    place, words = point.results.people.index(name), "synthesised"
    if not isinstance(method, Synthesis):
        method, place, words = Synthesis([point.gallery.people[name]]), 0, "as test A would draw them"
    model, fit = method.representations[place], simplified(probe.fit, method.settings)
    comparison = method.sampler(probe).compare(model, method.basis)
    return likeness(frame, fit, method.modelled[place], model.known, comparison).synthesis, words


def _nearest_photo(gallery: Gallery, name: str, probe: Probe) -> np.ndarray:
    towards = probe.fit.pose.towards_camera
    view = max(gallery.people[name].views, key=lambda view: view.fit.pose.towards_camera @ towards)
    return Frame.of(view.photo.pixels, view.fit.pose, size=SIZE).pixels


def behind(point: Point, place: int) -> list[Exhibit]:
    """One probe and its fit. Then the right person and their best rival, each enrolled and synthesised."""
    case, scores = point.results.cases[place], dict(zip(point.results.people, point.results.scores[place]))
    exhibits = [Exhibit(framed(case), f"A test photo of {case.person}", case.name)]
    if not case.view:
        return exhibits
    probe = probe_of(case.view)
    frame, pose = Frame.of(probe.photo.pixels, probe.fit.pose, size=SIZE), probe.fit.pose
    angles = f"slant {round(pose.slant)}°, tilt {round(pose.tilt)}°"
    exhibits.append(Exhibit(with_fit(frame, probe.fit), "Its fit", probe.fit.doubt or angles))
    rival = max((name for name in scores if name != case.person), key=scores.__getitem__, default="")
    for name in filter(scores.__contains__, (case.person, rival)):
        synthesis, words = _synthesis(point, probe, frame, name)
        exhibits.append(Exhibit(_nearest_photo(point.gallery, name, probe), name, "a training photo"))
        exhibits.append(Exhibit(synthesis, f"{name} scores {scores[name]:.2f}", words))
    return exhibits
