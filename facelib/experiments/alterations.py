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
GREY = 150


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


def occluded(probe: Probe, percent: float, rng: np.random.Generator) -> np.ndarray:
    """With a grey box, placed at random, over this share of the box round the face."""
    on_face = probe.fit.pose.project(probe.fit.shape[head().parts["face"] > 0.5])[:, :2]
    extent, share = np.ptp(on_face, axis=0), np.sqrt(percent / 100)
    corner = on_face.min(0) + rng.uniform(size=2) * (1 - share) * extent
    (left, top), (right, bottom) = np.array([corner, corner + share * extent]).round().astype(int).clip(0)
    pixels = probe.photo.pixels.copy()
    pixels[top:bottom, left:right] = GREY
    return pixels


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
