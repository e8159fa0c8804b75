"""One photo made worse step by step, and the evidence that each source still finds in it.

The fit is kept from the untouched photo, so that it is the sources that fail and not the matcher.
"""

from collections.abc import Callable
from typing import NamedTuple, cast

import numpy as np

from facelib.experiments import alterations
from facelib.files.photos import Photo
from facelib.landmarks.window import Window
from facelib.recognition.calibration import calibration
from facelib.recognition.combined import Combined, Findings
from facelib.recognition.gallery import Gallery
from facelib.recognition.interface import Probe
from facelib.recognition.naming import Decision
from facelib.synthesis.sampling import FACE_MIDDLE

CLOSE_MM, MOST_PIXELS = 300, 512


class Degradation(NamedTuple):
    axis: str
    label: str
    """A format for one level."""
    alter: Callable[[Probe, float, np.random.Generator], np.ndarray]
    levels: tuple[float, ...]
    """The mildest first."""


DEGRADATIONS = {
    "Cover": Degradation("Share of the face hidden", "{}%", alterations.covered, (20, 35, 50, 65)),
    "Shadow": Degradation("Depth of the shadow", "{} stops", alterations.shadowed, (3, 6, 9, 12)),
    "Blur": Degradation("Blur (σ on the face)", "{} mm", alterations.blurred, (1, 2, 3, 5)),
    "Shrink": Degradation("Width of the face, at most", "{} px", alterations.shrunk, (64, 40, 28, 16)),
    "Noise": Degradation("Noise (σ, grey levels of 255)", "{}", alterations.noisy, (10, 20, 40, 60)),
}


class Stage(NamedTuple):
    label: str
    probe: Probe
    evidence: dict[str, float]
    """For one person, by the name of each source working alone."""
    decision: Decision


def evidence_alone(probe: Probe, gallery: Gallery, person: str) -> dict[str, float]:
    """What the network, if there is one, and `skin` each make of this person without the other."""
    method, place = cast(Combined, gallery.recogniser(Combined)), list(gallery.people).index(person)
    slope, offset = calibration()["evidence"]["skin"]
    by_skin = {"skin": float(slope * method.skin.scores(probe)[place] + offset)}
    if not method.network:
        return by_skin
    findings = method.with_network(Findings(method.skin.views, method.thresholds), probe, second_look=False)
    return {"network": float(findings.evidence[place])} | by_skin


def _close_up(probe: Probe) -> Probe:
    """The square round the face, which is far quicker to alter than a whole photo."""
    pose = probe.fit.pose
    (x, y, _), side = pose.project(FACE_MIDDLE), CLOSE_MM * pose.scale
    size, corner = min(round(side), MOST_PIXELS), (x - (side - 1) / 2, y - (side - 1) / 2)
    photo = Photo(probe.photo.name, Window(x, y, side).cut(probe.photo.pixels, size))
    return Probe(photo, probe.fit.moved(pose.resized(size / side, corner)))


def degrade(gallery: Gallery, probe: Probe, person: str, how: Degradation) -> list[Stage]:
    """The photo as it is, and then at each level."""
    close, probes = probe.derived(_close_up), {"as it is": probe}
    for level in how.levels:
        pixels = how.alter(close, level, np.random.default_rng(0))
        probes[how.label.format(level)] = Probe(Photo(close.photo.name, pixels), close.fit)
    return [
        Stage(label, each, evidence_alone(each, gallery, person), gallery.decide(each))
        for label, each in probes.items()
    ]
