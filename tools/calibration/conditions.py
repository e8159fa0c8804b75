"""What everyday photos do to a face, done to the photos that we may tune on.

Within one set everyone gets the same camera, lamp or mask, as that is when strangers look most alike.
"""

from collections.abc import Callable

import cv2
import numpy as np

from facelib.files.photos import decode_photo, encode_picture
from facelib.lighting.light import Light, relight
from facelib.model.atlas import SIZE, atlas
from facelib.model.head import head
from facelib.recognition.interface import Probe
from facelib.synthesis.facemap import FaceMap
from facelib.synthesis.render import render

Condition = Callable[[Probe, np.random.Generator], np.ndarray]
Colour = tuple[int, int, int]


def _jpeg(values: np.ndarray, quality: int) -> np.ndarray:
    data = encode_picture(values.round().clip(0, 255).astype(np.uint8), "JPEG", quality=quality)
    return decode_photo(data, "").pixels


def _shading(probe: Probe, light: Light, outside: float) -> np.ndarray:
    """(h, w, 3): how brightly this light would light the fitted head, in the photo's own values."""
    white = FaceMap(np.full((SIZE, SIZE, 3), 0.7, np.float32), atlas().mask * np.float32(1))
    shading = relight(white, probe.fit.mesh, light).colour / 0.7
    picture, mask = render(probe.fit.mesh, probe.fit.pose, shading, probe.photo.pixels.shape)
    return cv2.GaussianBlur(np.where(mask[..., None], picture, np.float32(outside)), (0, 0), 2)


def camera(scale: float, tint: tuple[float, float, float], lamp: float | None = None) -> Condition:
    """A poor camera that has `scale` pixels a millimetre, in a room with a soft `lamp` so far to the left."""

    def photograph(probe: Probe, rng: np.random.Generator) -> np.ndarray:
        pixels, factor = probe.photo.pixels * np.array(tint, np.float32), min(scale / probe.fit.pose.scale, 1)
        if lamp is not None:
            pixels *= _shading(probe, Light.from_angles(lamp, 35, ambient=0.3), 0.8)
        small = cv2.resize(pixels, None, fx=factor, fy=factor, interpolation=cv2.INTER_AREA)
        sharpened = 1.5 * cv2.GaussianBlur(small, (0, 0), 0.6) - 0.5 * cv2.GaussianBlur(small, (0, 0), 1.5)
        return _jpeg(sharpened + rng.normal(0, 2, small.shape), 80)

    return photograph


def one_flash(probe: Probe, rng: np.random.Generator) -> np.ndarray:
    """In grey, in a dark room, with one flash far to a side."""
    light = Light.from_angles(rng.choice([-1, 1]) * rng.uniform(50, 110), rng.uniform(-35, 50), ambient=0.02)
    lit = (probe.photo.pixels / 255 * _shading(probe, light, 0.15)).mean(2, keepdims=True)
    return _jpeg((255 * lit ** rng.uniform(1, 2) + rng.normal(2, 1, lit.shape)).repeat(3, 2), 95)


def _point(probe: Probe, *landmarks: str) -> np.ndarray:
    return probe.fit.mesh.vertices[[head().landmarks[name] for name in landmarks]].mean(0)


def _outline(probe: Probe, points: np.ndarray) -> list[np.ndarray]:
    return [probe.fit.pose.project(points)[:, :2].round().astype(np.int32)]


def mask(colour: Colour) -> Condition:
    """A pleated face mask, from the bridge of the nose to the chin."""

    def wear(probe: Probe, rng: np.random.Generator) -> np.ndarray:
        x, y, _ = atlas().paint(probe.fit.shape - _point(probe, "nose_tip")).transpose(2, 0, 1)
        cover = (
            (y < 17 - 0.004 * x**2) & (y > -85) & (np.abs(x) < 62) & (atlas().paint(head().mean)[..., 2] > 25)
        )
        pleats = 1 - 0.2 * (np.abs((y - 0.003 * x**2) % 17 - 8) < 1)
        cloth = np.dstack([pleats[..., None] * colour, cover]).astype(np.float32)
        drawn, _ = render(probe.fit.mesh, probe.fit.pose, cloth, probe.photo.pixels.shape)
        return _jpeg(drawn[..., 3:] * drawn[..., :3] + (1 - drawn[..., 3:]) * probe.photo.pixels, 90)

    return wear


def glasses(width_mm: float, squareness: float, *, dark: bool = False) -> Condition:
    """Frames whose rims are this wide, round for a `squareness` of 1 and a box for 0."""
    turn = np.linspace(0, 2 * np.pi, 48)
    circle = np.c_[np.cos(turn), np.sin(turn), 0 * turn]
    rim = np.sign(circle) * np.abs(circle) ** squareness * (26, 19, 0)

    def wear(probe: Probe, rng: np.random.Generator) -> np.ndarray:
        pixels, thickness = probe.photo.pixels.copy(), max(round(width_mm * probe.fit.pose.scale), 1)
        bridge = _point(probe, "left_eye_inner", "right_eye_inner") + np.array([0, rng.normal(-2, 1), 18])
        lines = [rim + bridge + (x, 0, 0) for x in (-33, 33)] + [bridge + np.array([[-7, 5, 0], [7, 5, 0]])]
        for lens in lines[:2] if dark else []:
            cv2.fillPoly(pixels, _outline(probe, lens), (35, 30, 30))
        for line in lines:
            cv2.polylines(pixels, _outline(probe, line), False, (40, 28, 22), thickness, cv2.LINE_AA)
        return _jpeg(pixels, 90)

    return wear
