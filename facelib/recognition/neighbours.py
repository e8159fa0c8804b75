"""Keeping other people's faces out of a view, which has a margin round the head and goes to disk."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from facelib.files.photos import Photo
from facelib.landmarks.detector import FINEST_TILE, PYRAMID_RATIO, detect, tiles, whole
from facelib.landmarks.networks import models_present
from facelib.matching.faces import Box, Face, find_faces, found_so_far
from facelib.matching.finding import CONFIDENT_LOG_ODDS
from facelib.recognition.views import View, kept_area
from facelib.settings import Matcher

GLANCE_MARGIN = 0.2
"""The glance takes in this much more on each side, as the detector misses a face that is cut in half."""
SMALL = 0.4
"""Ears and hair raise faint alarms under this share of the face's height."""


def face_digest(photo_digest: str, number: int) -> str:
    """Each face of a photo is a source of its own."""
    return photo_digest if number == 1 else hashlib.sha256(f"{photo_digest}/{number}".encode()).hexdigest()


def _area(box: Box, margin: float = 0) -> tuple[slice, slice]:
    across, down = round(margin * box.width), round(margin * box.height)
    return (
        slice(max(box.top - down, 0), box.top + box.height + down),
        slice(max(box.left - across, 0), box.left + box.width + across),
    )


def _may_have_company(face: Face) -> bool:
    """A glance by the detector at what a view would keep, for a small part of the cost of a search."""
    kept, own = kept_area(face.photo, face.fit), face.working_box
    rows, columns = _area(kept, GLANCE_MARGIN)
    pixels = np.ascontiguousarray(face.photo.pixels[rows, columns])
    windows = [whole(*pixels.shape[:2])]
    if windows[0].side > FINEST_TILE:
        height, width = pixels.shape[:2]
        windows += tiles(height, width, windows[0].side / PYRAMID_RATIO)
    found = (each for window in windows for each in detect(pixels, window, 0))
    seen = (d.window for d in found if d.window.side > SMALL * own.height or d.log_odds > CONFIDENT_LOG_ODDS)
    left, top = own.left - columns.start, own.top - rows.start
    return any(not (0 < at.x - left < own.width and 0 < at.y - top < own.height) for at in seen)


def neighbours(face: Face) -> list[Box]:
    """The boxes of the photo's other faces. A plain portrait is not searched for them."""
    found = found_so_far(face.photo)
    faces = [each for some in found.values() for each in some]
    by_network = list(found) != [Matcher.PAPER] and models_present()
    if by_network and (face.number > 1 or _may_have_company(face)):
        faces = list(find_faces(face.photo))
    return [each.working_box for each in faces if not _is_same(each.working_box, face.working_box)]


def _is_same(box: Box, other: Box) -> bool:
    return bool(np.abs(np.subtract(box, other)).max() < 0.3 * max(other.width, other.height))


def view_alone(face: Face, others: Sequence[Box], photo_digest: str) -> View:
    """The face's view, with the `others` painted out and a digest of its own."""
    photo, own = face.photo, _area(face.working_box, 0.1)
    if others:
        pixels = photo.pixels.copy()
        for box in others:
            pixels[_area(box)] = cv2.mean(photo.pixels[_area(box)])[:3]
        pixels[own] = photo.pixels[own]
        photo = Photo(photo.name, pixels)
    return replace(View.of(photo, face.fit), digest=face_digest(photo_digest, face.number))
