"""Pictures of what the `skin` method compares, and of what spoke for and against a match."""

from functools import cached_property
from typing import cast

import cv2
import numpy as np
import plotly.graph_objects as go

from facelib.errors import FacelibError
from facelib.figures.lights import CloseUp
from facelib.figures.overlays import draw_dots, draw_lines
from facelib.figures.pictures import as_picture, dimmed, over, signed
from facelib.figures.style import INK, ORANGE, SKY, YELLOW, chart, css
from facelib.matching.patches import CELL, centres
from facelib.model.atlas import SIZE, atlas
from facelib.recognition.gallery import Gallery
from facelib.recognition.interface import Probe
from facelib.recognition.skin.background import background
from facelib.recognition.skin.method import Skin, face_map
from facelib.recognition.skin.occlusion import uncovered
from facelib.recognition.skin.signature import TONES, Reading, tone_region
from facelib.settings import Comparing, Method

TOP, LEFT, SIDE, ZOOM = 28, 26, 204, 2
SQUARE = np.s_[TOP : TOP + SIDE, LEFT : LEFT + SIDE]
"""The part of the atlas that holds the face."""
FULL_EVIDENCE = 0.15
"""A patch must add at least this much to be drawn in full colour, so a stranger's map stays faint."""


def _square(picture: np.ndarray, seen: np.ndarray) -> np.ndarray:
    """The face in an atlas, enlarged, and blank where it was not seen."""
    picture = over(picture, np.minimum(8 * seen, 1))[SQUARE]
    return cv2.resize(picture, None, fx=ZOOM, fy=ZOOM, interpolation=cv2.INTER_CUBIC)


def _grey(detail: np.ndarray) -> np.ndarray:
    return as_picture(0.5 + 0.2 * detail)


def detail(reading: Reading) -> np.ndarray:
    return _square(_grey(reading.detail), reading.weight)


def distinctive(reading: Reading) -> np.ndarray:
    """The detail with the mean face taken off, which is what is compared."""
    return _square(_grey(reading.distinctive), reading.weight)


def mean_face(reading: Reading) -> np.ndarray:
    """What the background model took off."""
    return _square(_grey(reading.detail - reading.distinctive), reading.weight)


def left_out(probe: Probe, size: int = 384) -> tuple[np.ndarray, float]:
    """The photo, orange where it is taken not to be skin, and that part's share of the face that it shows."""
    face, close = probe.derived(face_map), CloseUp(probe, size)
    lost = face.weight - uncovered(face).weight
    share = lost[atlas().face].sum() / (face.weight[atlas().face].sum() + 1e-9)
    return over(ORANGE, 0.7 * close.laid(lost / (face.weight + 1e-3)).clip(0, 1), close.photo), float(share)


def tones(reading: Reading) -> dict[str, np.ndarray]:
    """For each tone, orange where a face has more than the mean face and blue where it has less."""
    layers = np.zeros((*tone_region().shape, 2 * len(TONES)), np.float32)
    layers[tone_region()] = np.c_[
        background().unusual(reading.tones, reading.tone_weight, reading.slant), reading.tone_weight
    ]
    layers = cv2.resize(layers, (SIZE, SIZE)).transpose(2, 0, 1)
    return {name: _square(signed(layers[i]), layers[len(TONES) + i]) for i, name in enumerate(TONES)}


class Pairing:
    """A probe beside the one view of a person that suits it best, with the evidence that scored them."""

    def __init__(
        self, gallery: Gallery, probe: Probe, person: str, settings: Comparing | None = None
    ) -> None:
        method = cast(Skin, gallery.recogniser(Method.SKIN, settings))
        own = np.flatnonzero(method.views.owners == list(gallery.people).index(person))
        if not len(own):
            raise FacelibError(f"{person} is known by shape alone, so there is no skin to compare.")
        compared = method.compare(probe)
        self.mirrored, self.reading, evidence = compared.mirrored, compared.reading, compared.evidence
        """If the method turned the photo back, the `reading` is turned back too."""
        best = own[evidence.totals[own].argmax()]
        self.probe, self.view, self.discount = probe, method.views.all[best], compared.discount
        self.patches, self.shifts = evidence.patches[..., best], evidence.shifts[:, :, best]
        self.parts = {"detail": float(self.patches.sum())} | dict(zip(TONES, evidence.tones[best].tolist()))

    @cached_property
    def enrolled(self) -> Reading:
        return Reading.of(self.view.face_map(), self.view.fit.pose.slant).completed()

    def telling(self, rank: int = 1) -> tuple[int, ...]:
        """The row and column of the patch that spoke most for the match, or next most, and so on."""
        order = np.argsort(-self.patches, axis=None, kind="stable")
        return tuple(map(int, np.unravel_index(order[rank - 1], self.patches.shape)))

    def slides(self, patch: tuple[int, ...]) -> np.ndarray:
        """A line from each patch's place to where it was found, and a box round one of them."""
        picture, compared = dimmed(distinctive(self.reading), 0.7), self.patches != 0
        starts = ZOOM * (centres() + 0.5 - (LEFT, TOP))
        ends = starts + ZOOM * self.shifts
        draw_lines(picture, np.stack([starts[compared], ends[compared]], axis=1), YELLOW, 2)
        draw_dots(picture, ends[compared], YELLOW, 5)
        corners = (ends[patch] + ZOOM * CELL * np.array([[-1], [1]])).round().astype(int).tolist()
        return cv2.rectangle(picture, *corners, SKY, 4)

    def close_ups(self, patch: tuple[int, ...]) -> list[np.ndarray]:
        """One patch as it was enrolled, the same place in the probe, and the place that it slid to."""
        centre = centres()[patch]
        places = [
            (self.enrolled, centre),
            (self.reading, centre),
            (self.reading, centre + self.shifts[patch]),
        ]
        cuts = [cv2.getRectSubPix(each.distinctive, (2 * CELL, 2 * CELL), at.tolist()) for each, at in places]
        return [_grey(cv2.resize(cut, (240, 240), interpolation=cv2.INTER_CUBIC)) for cut in cuts]

    def on_face(self, size: int = 384) -> np.ndarray:
        """The photo, blue where its detail spoke for the match and orange where it spoke against."""
        left, top = centres()[0, 0]
        to_atlas = np.array([[CELL, 0, left], [0, CELL, top]])
        full = max(np.abs(self.patches).max(), FULL_EVIDENCE)
        votes = cv2.warpAffine((self.patches / full).astype(np.float32), to_atlas, (SIZE, SIZE))
        face = CloseUp(self.probe, size)
        votes = face.laid(cv2.flip(votes, 1) if self.mirrored else votes)
        colours = np.where(votes[..., None] > 0, SKY, ORANGE)
        return over(colours, 0.9 * np.abs(votes).clip(0, 1), dimmed(face.photo, 0.6))

    def bars(self) -> go.Figure:
        """What each kind of evidence added, and what the discount took off."""
        figure = chart("Added to the z-score", "Kind", height=280)
        parts = self.parts | {"discount": -self.discount}
        values = list(parts.values())
        figure.add_bar(
            x=values,
            y=list(parts),
            orientation="h",
            marker_color=[css(SKY if value > 0 else ORANGE) for value in values],
            texttemplate="%{x:+.1f}",
            insidetextfont_color=css(INK),
            hoverinfo="skip",
        )
        span = [min(-1, *values) - 0.3, max(3, *values) + 0.3]
        return figure.update_layout(xaxis_range=span, yaxis_autorange="reversed", margin_t=10)
