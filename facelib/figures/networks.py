"""Pictures of what the identity network is shown, and the cosines that come of them."""

from functools import partial

import cv2
import numpy as np
import plotly.graph_objects as go

from facelib.figures.overlays import draw_dots
from facelib.figures.style import BLUE, GREY, INK, YELLOW, chart, css, literal
from facelib.landmarks.identity import SIZE, identity_network
from facelib.matching.fit import Fit
from facelib.recognition.gallery import Gallery
from facelib.recognition.interface import Probe
from facelib.recognition.memo import Memo
from facelib.recognition.network.crops import EXPECTED, aligned, lifted, turned
from facelib.recognition.network.method import FRONTALISED, SLANTS, TURNED, Network, crop_of, look
from facelib.recognition.network.space import projected
from facelib.recognition.person import Person
from facelib.recognition.skin.method import face_map
from facelib.recognition.views import ScanView, View
from facelib.settings import Assisting

ZOOM = 3


def enlarged(crop: np.ndarray) -> np.ndarray:
    return cv2.resize(crop, None, fx=ZOOM, fy=ZOOM, interpolation=cv2.INTER_CUBIC)


def with_expected_points(crop: np.ndarray) -> np.ndarray:
    """Enlarged, with a dot at each of the five places where the network expects a feature."""
    picture, points = enlarged(crop), (EXPECTED + 0.5) * ZOOM * len(crop) / SIZE - 0.5
    draw_dots(picture, points, INK, 19)
    draw_dots(picture, points, YELLOW, 13)
    return picture


def _picture_of(view: View) -> tuple[np.ndarray, Fit]:
    return view.rendered(0)[:2] if isinstance(view, ScanView) else (view.photo.pixels, view.fit)


def _nearest_slant(fit: Fit) -> float:
    return float(min(SLANTS, key=lambda slant: abs(slant - fit.pose.slant)))


def _by_frontal_view(person: Person) -> Person:
    views = (view for view in person.views if view.shows_skin)
    return Person(person.name, (max(views, key=lambda view: view.fit.pose.towards_camera[2]),))


class Showing(Memo):
    """A probe beside the most frontal view of the likeliest person, and of the runner-up if there is one."""

    def __init__(self, gallery: Gallery, probe: Probe) -> None:
        leaders = [gallery.people[name] for name, _ in gallery.decide(probe).leaders]
        self.probe, self.people = probe, [_by_frontal_view(each) for each in leaders if each.shows_skin][:2]
        self.names = [person.name for person in self.people]

    def crops(self, in_3d: bool) -> list[np.ndarray]:
        """The probe's and then each person's, aligned and otherwise unassisted."""
        return self.derived(Showing._crops, in_3d)

    def _crops(self, in_3d: bool) -> list[np.ndarray]:
        pictures = [_picture_of(person.views[0]) for person in self.people]
        theirs = [aligned(pixels, fit, in_3d=in_3d, exposure=False) for pixels, fit in pictures]
        return [self.probe.derived(crop_of, in_3d, False), *theirs]

    def plain_cosines(self, in_3d: bool) -> dict[str, float]:
        """Between the probe's crop and each person's. Empty if there is no network."""
        return self.derived(Showing._plain_cosines, in_3d)

    def _plain_cosines(self, in_3d: bool) -> dict[str, float]:
        if not (network := identity_network()):
            return {}
        mine = projected(self.probe.derived(look, network, "photo", in_3d, False), network)
        theirs = projected(np.array([network.embed(crop) for crop in self.crops(in_3d)[1:]]), network)
        return dict(zip(self.names, (theirs @ mine).tolist()))

    def cosines(self, settings: Assisting = Assisting()) -> dict[str, float]:
        """As the method `network` gives them, with this help."""
        return dict(zip(self.names, Network(self.people, settings).scores(self.probe).tolist()))

    def _drawings(self, exposure: bool) -> list[np.ndarray]:
        view, fit = self.people[0].views[0], self.probe.fit
        draw = partial(turned, exposure=exposure)
        (frontalised,) = draw(self.probe.derived(face_map), fit.mesh, [FRONTALISED * fit.pose.slant])
        if isinstance(view, ScanView):
            return [frontalised, aligned(*view.rendered(_nearest_slant(fit))[:2], exposure=exposure)]
        return [frontalised, *draw(view.face_map(), view.fit.mesh, [_nearest_slant(fit)])]

    def shown(self, settings: Assisting = Assisting()) -> dict[str, np.ndarray]:
        """The probe's "photo", "mirror" and "frontalised"; the leader's "enrolled" and "synthesised"."""
        photo, enrolled = (lifted(c) if settings.exposure else c for c in self.crops(settings.align_3d)[:2])
        frontalised, synthesised = self.derived(Showing._drawings, settings.exposure)
        crops = [photo, photo[:, ::-1].copy(), frontalised, enrolled, synthesised]
        return dict(zip(("photo", "mirror", "frontalised", "enrolled", "synthesised"), map(enlarged, crops)))

    def left_out(self, settings: Assisting = Assisting()) -> dict[str, str]:
        """Those of the pictures that the network is not given, each with the reason."""
        reasons = {}
        if abs(self.probe.fit.pose.slant) <= TURNED:
            reasons["frontalised"] = f"not needed within {TURNED}°"
        if _nearest_slant(self.probe.fit) == _nearest_slant(self.people[0].views[0].fit):
            reasons["synthesised"] = "not needed: the poses are near"
        switches = {
            "mirror": settings.mirror,
            "frontalised": settings.frontalise,
            "synthesised": settings.synthesise,
        }
        return reasons | {name: "switched off" for name, on in switches.items() if not on}

    def bars(self, settings: Assisting = Assisting()) -> go.Figure:
        """Each person's cosine with no help at all, and with this help."""
        figure = chart("Cosine with the photo", "Candidate", height=130 + 70 * len(self.names))
        series = {"No help": (self.plain_cosines(False), GREY), "As switched": (self.cosines(settings), BLUE)}
        for name, (cosines, colour) in series.items():
            figure.add_bar(
                x=list(cosines.values()),
                y=[literal(person) for person in cosines],
                name=name,
                orientation="h",
                marker_color=css(colour),
                texttemplate="%{x:.2f}",
                textposition="outside",
                textfont_size=16,
                constraintext="none",
                cliponaxis=False,
                hoverinfo="skip",
            )
        lowest = min(min(cosines.values()) for cosines, _ in series.values())
        return figure.update_layout(
            xaxis_range=[min(0, lowest - 0.06), 1.05], yaxis={"type": "category", "autorange": "reversed"}
        )
