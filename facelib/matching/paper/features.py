"""Pre-processing (Lee and Ranganath, §3.2): the regions and edges that the model is matched to.

We first cut out the skin and bring it to about one pixel a millimetre, so that every size below holds
for a photo of any resolution.
"""

from dataclasses import dataclass, field

import cv2
import numpy as np

from facelib.errors import NoFace
from facelib.files.photos import Photo
from facelib.geometry.pose import Pose
from facelib.matching.paper.fields import DIRECTIONS, Fields, region_kind
from facelib.matching.paper.morphology import depth_in, grown, opened, shrunk
from facelib.matching.paper.settings import DEFAULTS, PaperMatching
from facelib.matching.paper.skin import find_backdrop, find_skin, margin_of, skin_regions, tones

SEGMENTING_SIDE, NARROWEST_SIDE = 256, 16
"""In pixels: the longer side of the picture in which skin is sought, and the least its shorter may be."""
FACE_RADIUS_MM = 60.0
"""The largest circle that fits into the skin of a typical face."""
MARGIN_MM = 50.0
"""How much is kept round the skin."""
LONGEST_SKIN_MM = 330.0
"""Skin further than this below the top of its region is cut off."""
FACE_LENGTH_MM = 210.0
"""Within this of the top of its region, skin is face. The thresholds are set there, away from collars."""
FEATURE_MM = 19
"""Brows, eyes, nostrils and lips are all thinner than this."""
DARK_SHARE, BRIGHT_SHARE, LIP_SHARE = 0.12, 0.015, 0.04
"""How much of the skin region each kind of feature may take up."""
LEAST_CONTRAST, LEAST_REDNESS = 0.08, 0.02
"""How far a feature must stand out from the skin round it, in `tones`."""


@dataclass(frozen=True, eq=False)
class Features:
    """What the matcher sees. Every mask is (h, w), like the picture."""

    picture: np.ndarray = field(repr=False)
    """(h, w, 3) RGB bytes: the part of the photo round the skin, at about one pixel a millimetre."""
    scale: float
    """Its pixels for each of the photo's."""
    corner: tuple[float, float]
    """The photo's pixel at which it was cut."""
    plainness: float
    """The share of the photo's margin that is plain backdrop."""
    figure: np.ndarray = field(repr=False)
    """Everything but the plain backdrop."""
    skin: np.ndarray = field(repr=False)
    dark: np.ndarray = field(repr=False)
    bright: np.ndarray = field(repr=False)
    lip: np.ndarray = field(repr=False)
    edges: np.ndarray = field(repr=False)
    fields: Fields = field(repr=False)

    @property
    def levels(self) -> range:
        """From coarse to fine."""
        return range(len(self.fields.widths))

    def edge_field(self, level: int) -> np.ndarray:
        """(h, w) in 0..1: the edge potential, for a curve in the direction that suits each place best."""
        return self.fields.potentials(level)[:DIRECTIONS].max(axis=0)

    def colour_field(self, level: int) -> np.ndarray:
        """(h, w, 3) in 0..1: the potentials of lip, bright and dark, as red, green and blue."""
        potentials = self.fields.potentials(level)
        return np.dstack([potentials[region_kind(name)] for name in ("lip", "bright", "dark")])

    def from_photo(self, pose: Pose) -> Pose:
        """A pose in the photo's pixels, in this picture's, for drawing a fit over the fields."""
        return pose.resized(self.scale, self.corner)

    def to_photo(self, pose: Pose) -> Pose:
        """A pose in this picture's pixels, in the photo's."""
        return pose.resized(1 / self.scale, (-self.corner[0] * self.scale, -self.corner[1] * self.scale))


def segment(photo: Photo) -> tuple[np.ndarray, np.ndarray, list[np.ndarray]]:
    """Masks of the figure, the skin and each patch of skin, the largest first, at `SEGMENTING_SIDE`."""
    reduction = SEGMENTING_SIDE / max(photo.pixels.shape)
    if reduction * min(photo.size) < NARROWEST_SIDE:
        return np.zeros((0, 0), bool), np.zeros((0, 0), bool), []
    tone = tones(cv2.GaussianBlur(_resized(photo.pixels, reduction), (0, 0), 0.8))
    figure = opened(~find_backdrop(tone), 2)
    skin = find_skin(tone, figure) if figure.any() else figure
    return figure, skin, skin_regions(skin)


def find_features(photo: Photo, settings: PaperMatching = DEFAULTS, *, face: int = 1) -> Features:
    """The regions, edges and potential fields of the `face`-th largest patch of skin."""
    missing = NoFace(photo.name, "no face found" if face == 1 else f"no face number {face} found")
    reduction = SEGMENTING_SIDE / max(photo.pixels.shape)
    figure, skin, regions = segment(photo)
    if len(regions) < face:
        raise missing

    plainness = float(np.mean(~figure[margin_of(figure)]))
    corner, size, zoom = _frame(regions[face - 1])
    scale = zoom * reduction
    source = min(scale, 1)
    picture = _cut(_resized(photo.pixels, source), corner * source / reduction, size, scale / source)
    inside = _cut(np.ones(figure.shape, np.float32), corner, size, zoom, cv2.BORDER_CONSTANT) > 0.5
    figure, skin, region = (
        _cut(mask.astype(np.float32), corner, size, zoom) > 0.5 for mask in (figure, skin, regions[face - 1])
    )
    region &= inside
    if not region.any():
        raise missing

    tone = tones(cv2.GaussianBlur(picture, (0, 0), 1.0))
    dark, bright, lip = _feature_regions(tone, region)
    edges, across = _edges(tone, grown(region, 4), settings.canny_threshold)
    plain = skin & region & ~dark
    masks = {"dark": dark, "bright": bright, "lip": lip, "skin": plain, "figure": figure, "surround": ~region}
    fields = Fields.around(edges, across, masks, settings.field_width)
    left, top = map(float, corner / reduction)
    return Features(
        picture * inside[..., None],
        scale,
        (left, top),
        plainness,
        figure,
        region,
        dark,
        bright,
        lip,
        edges,
        fields,
    )


def _resized(pixels: np.ndarray, factor: float) -> np.ndarray:
    smoothing = cv2.INTER_AREA if factor < 1 else cv2.INTER_LINEAR
    return cv2.resize(pixels, None, fx=factor, fy=factor, interpolation=smoothing)


def _frame(region: np.ndarray) -> tuple[np.ndarray, np.ndarray, float]:
    """The corner of a box round this skin, its size in millimetres, and the millimetres in a pixel."""
    zoom = FACE_RADIUS_MM / float(depth_in(region).max())
    left, top, *extent = cv2.boundingRect(region.view(np.uint8))
    size = np.minimum(np.multiply(extent, zoom), (2 * LONGEST_SKIN_MM, LONGEST_SKIN_MM)) + 2 * MARGIN_MM
    return np.array([left, top]) - MARGIN_MM / zoom, size.astype(int), zoom


def _cut(
    picture: np.ndarray, corner: np.ndarray, size: np.ndarray, zoom: float, border: int = cv2.BORDER_REPLICATE
) -> np.ndarray:
    matrix = np.c_[zoom * np.eye(2), (0.5 - corner) * zoom - 0.5]
    return cv2.warpAffine(picture, matrix, size.tolist(), borderMode=border)


def _feature_regions(tone: np.ndarray, region: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Dark, bright and lip: the thin patches that stand out most from the skin above and below them."""
    brightness, redness, _ = cv2.split(tone)
    upright = np.ones((FEATURE_MM, 3), np.uint8)

    above_collar = region.copy()
    above_collar[region.any(axis=1).argmax() + int(FACE_LENGTH_MM) :] = False

    def most(contrast: np.ndarray, share: float, least: float) -> np.ndarray:
        return region & (contrast > max(np.quantile(contrast[above_collar], 1 - share), least))

    dark = most(cv2.morphologyEx(brightness, cv2.MORPH_BLACKHAT, upright), DARK_SHARE, LEAST_CONTRAST)
    lightness = cv2.morphologyEx(brightness - 2 * redness, cv2.MORPH_TOPHAT, np.ones((9, 9), np.uint8))
    bright = most(lightness * (grown(dark, 4) & shrunk(region, 3)), BRIGHT_SHARE, LEAST_CONTRAST)
    red = cv2.morphologyEx(
        cv2.blur(redness, (7, 3)), cv2.MORPH_TOPHAT, np.ones((FEATURE_MM + 10, 3), np.uint8)
    )
    return dark, bright, opened(most(red, LIP_SHARE, LEAST_REDNESS), 1)


def _edges(tone: np.ndarray, region: np.ndarray, threshold: float) -> tuple[np.ndarray, np.ndarray]:
    """Canny's edges within a region, and the gradient (h, w, 2) across them."""
    gradient = np.dstack([cv2.Sobel(tone[..., 0], cv2.CV_32F, *order) for order in ((1, 0), (0, 1))])
    # Canny takes whole numbers, and Sobel's filter reads a blurred step as about 2.5 times its height.
    dx, dy = cv2.split((gradient * (100 / (2.5 * threshold))).astype(np.int16))
    return (cv2.Canny(dx, dy, 50, 100, L2gradient=True) > 0) & region, gradient
