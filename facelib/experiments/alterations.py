"""What if the photo had been worse, or taken from another side or in another light?

Each function makes a new picture from a fitted probe. Sizes are in millimetres on the face, so that they
mean the same in a large photo and in a small one.
"""

from dataclasses import replace

import cv2
import numpy as np

from facelib.files.photos import decode_photo, encode_picture
from facelib.geometry.pose import Pose
from facelib.lighting.delighting import delight
from facelib.lighting.light import Light, relight
from facelib.matching.fit import Fit
from facelib.model.head import head
from facelib.recognition.interface import Probe
from facelib.synthesis.facemap import FaceMap, filled
from facelib.synthesis.render import render
from facelib.synthesis.sampling import FACE_MIDDLE, sample

FACE_WIDTH_MM = 150
COPY_MM, COPY_SCALE = 340, 1.2
"""A copy shows a square this wide, at no more than this many pixels a millimetre."""
GREY, CLOTH = 150, (120, 170, 205)
PENUMBRA_MM, GAMMA = 16, 2.2


def _bytes(values: np.ndarray) -> np.ndarray:
    return values.round().clip(0, 255).astype(np.uint8)


def shrunk(probe: Probe, pixels_across: float, rng: np.random.Generator) -> np.ndarray:
    """With only so many pixels across the face, and enlarged again. A smaller face is left as it is."""
    pixels, factor = probe.photo.pixels, min(pixels_across / (FACE_WIDTH_MM * probe.fit.pose.scale), 1)
    size = pixels.shape[1::-1]
    small = cv2.resize(pixels, [max(round(factor * side), 1) for side in size], interpolation=cv2.INTER_AREA)
    return cv2.resize(small, size, interpolation=cv2.INTER_CUBIC)


def blurred(probe: Probe, sigma_mm: float, rng: np.random.Generator) -> np.ndarray:
    return cv2.GaussianBlur(probe.photo.pixels, (0, 0), sigma_mm * probe.fit.pose.scale)


def noisy(probe: Probe, sigma: float, rng: np.random.Generator) -> np.ndarray:
    """The same noise goes into red, green and blue, so a grey photo stays grey."""
    return _bytes(probe.photo.pixels + rng.normal(0, sigma, (*probe.photo.pixels.shape[:2], 1)))


def compressed(probe: Probe, quality: float, rng: np.random.Generator) -> np.ndarray:
    return decode_photo(encode_picture(probe.photo.pixels, "JPEG", quality=int(quality)), "").pixels


def _face_box(probe: Probe) -> tuple[np.ndarray, np.ndarray]:
    """The top left corner of the box round the face, and its extent."""
    on_face = probe.fit.pose.project(probe.fit.shape[head().parts["face"] > 0.5])[:, :2]
    return on_face.min(0), np.ptp(on_face, axis=0)


def _with_box(probe: Probe, corner: np.ndarray, extent: np.ndarray) -> np.ndarray:
    (left, top), (right, bottom) = np.array([corner, corner + extent]).round().astype(int).clip(0)
    pixels = probe.photo.pixels.copy()
    pixels[top:bottom, left:right] = GREY
    return pixels


def occluded(probe: Probe, percent: float, rng: np.random.Generator) -> np.ndarray:
    """With a grey box, placed at random, over this share of the box round the face."""
    (corner, extent), share = _face_box(probe), np.sqrt(percent / 100)
    return _with_box(probe, corner + rng.uniform(size=2) * (1 - share) * extent, share * extent)


def covered(probe: Probe, percent: float, rng: np.random.Generator) -> np.ndarray:
    """With this share of the face hidden from the brow down, as by a hat that is pulled ever lower."""
    corner, extent = _face_box(probe)
    return _with_box(probe, corner, extent * (1, percent / 100))


def masked(probe: Probe) -> np.ndarray:
    """With a blue cloth mask from the tip of the nose down."""
    mesh, pixels = probe.fit.mesh, probe.photo.pixels.copy()
    nose = mesh.vertices[head().landmarks["nose_tip"]]
    below = (head().parts["face"] > 0.5) & (mesh.vertices[:, 1] < nose[1] + 8)
    corners = probe.fit.pose.project(mesh.vertices[below])[:, :2].round().astype(np.int32)
    return cv2.fillConvexPoly(pixels, cv2.convexHull(corners), CLOTH, cv2.LINE_AA)


def shadowed(probe: Probe, stops: float, rng: np.random.Generator) -> np.ndarray:
    """With the light on the picture's right of the face halved so many times."""
    pose, pixels = probe.fit.pose, probe.photo.pixels
    across_mm = (np.arange(pixels.shape[1]) - pose.project(FACE_MIDDLE)[0]) / pose.scale
    depth = stops * (1 + np.tanh(across_mm / PENUMBRA_MM)) / 2
    return _bytes(pixels * 2 ** (-depth[:, None] / GAMMA))


def _portrait(probe: Probe, texture: FaceMap, pose: Pose) -> np.ndarray:
    """The probe's own head on grey. Skin that it did not show is filled in."""
    scale = min(probe.fit.pose.scale, COPY_SCALE)
    size = max(round(COPY_MM * scale), 64)
    pose = replace(pose, scale=scale, x=size / 2, y=size / 2)
    picture, mask = render(probe.fit.mesh, pose, filled(texture), (size, size))
    return _bytes(np.where(mask[..., None], 255 * picture, GREY))


def reposed(probe: Probe, slant: float, tilt: float) -> np.ndarray:
    return _portrait(probe, sample(probe.photo.pixels, probe.fit.mesh, probe.fit.pose), Pose(slant, tilt))


def relit(probe: Probe, left: float, up: float) -> np.ndarray:
    """With its own light taken off, under one lamp so many degrees to the picture's left and above."""
    mesh, pose = probe.fit.mesh, probe.fit.pose
    albedo = delight(sample(probe.photo.pixels, mesh, pose), mesh).albedo
    whole = FaceMap(filled(albedo), np.ones_like(albedo.weight))
    return _portrait(probe, relight(whole, mesh, Light.from_angles(left, up, ambient=0.08)), pose)


def misfitted(fit: Fit, degrees: float, rng: np.random.Generator) -> Fit:
    """The fit turned this far in a random direction, about the middle of the face, as a matcher might err."""
    heading, pose = rng.uniform(0, 2 * np.pi), fit.pose
    turned = replace(
        pose, slant=pose.slant + degrees * np.cos(heading), tilt=pose.tilt + degrees * np.sin(heading)
    )
    x, y, _ = pose.project(FACE_MIDDLE) - turned.project(FACE_MIDDLE)
    return fit.moved(replace(turned, x=pose.x + x, y=pose.y + y))
