"""Pictures of synthesised faces (Lee and Ranganath, figure 6 and eq. 8 to 12)."""

from dataclasses import dataclass

import cv2
import numpy as np

from facelib.figures.overlays import LAMP
from facelib.figures.pictures import Frame, as_picture, dimmed, face_only, hatched, heat, over
from facelib.figures.style import PLASTER
from facelib.geometry.mesh import Mesh
from facelib.geometry.pose import Pose
from facelib.matching.fit import Fit
from facelib.model.atlas import atlas
from facelib.model.head import head
from facelib.recognition.by_synthesis import SIZE, Comparison, Representation
from facelib.recognition.person import Person
from facelib.synthesis.facemap import FaceMap, filled, spread
from facelib.synthesis.render import portrait_pose, render

FULL_RESIDUAL = 0.5
"""The difference that is drawn brightest, as a share of the face's mean luminance."""
MID_GREY = 0.52
WELL_KNOWN = 0.35
"""Skin that a person's photos vouch for less than this is marked as filled in."""


def unwrapped(face: FaceMap) -> np.ndarray:
    """The atlas, blank where nothing was seen."""
    return over(as_picture(face.colour), np.minimum(8 * face.weight, 1))


def whole_texture(face: FaceMap, *, marked: bool = True) -> np.ndarray:
    """The atlas with unseen skin filled in and, if `marked`, striped."""
    texture = as_picture(filled(face))
    return hatched(texture, ~face.seen) if marked else texture


def plaster_texture(mesh: Mesh) -> np.ndarray:
    """For a head whose skin nothing has seen: plaster lit from the front, so that its shape shows."""
    shading = 0.65 + 0.35 * atlas().paint(mesh.normals @ LAMP)
    return as_picture(shading[..., None] ** 2 * PLASTER / 255)


def portrait(
    mesh: Mesh, texture: np.ndarray, slant: float, tilt: float = 0, *, size: int = 320
) -> np.ndarray:
    return over(*render(mesh, portrait_pose(slant, tilt, size=size), texture, (size, size)))


def _render_points(mesh: Mesh, pose: Pose, size: int, *layers: np.ndarray) -> list[np.ndarray]:
    """Up to three `layers` (N,) of values at the texture points as pictures, and last the face's mask."""
    face = atlas(SIZE).face
    texture = np.zeros((SIZE, SIZE, len(layers)), np.float32)
    texture[face] = np.stack(layers, axis=1)
    soft = cv2.GaussianBlur(face.astype(np.float32), (0, 0), 1)
    picture, _ = render(
        mesh, pose, np.dstack([spread(texture, face), (4 * soft - 2).clip(0, 1)]), (size, size)
    )
    return list(picture.transpose(2, 0, 1))


def relit(mesh: Mesh, model: Representation, mix: np.ndarray, slant: float, *, size: int = 512) -> np.ndarray:
    """Equation 10: the mean texture plus `mix` of the first few basis vectors, all logarithms."""
    texture = model.mean + mix @ model.basis[: len(mix)]
    pose = Pose(slant, 0, 0, size / 230, size / 2 + size * slant / 300, size / 2)
    luminance, known, cover = _render_points(mesh, pose, size, MID_GREY * np.exp(texture), model.known)
    return over(hatched(as_picture(luminance), known < WELL_KNOWN), cover)


def deviation(model: Representation, photo: int) -> np.ndarray:
    """One basis vector (eq. 9) in the atlas. Mid-grey is no difference from the mean."""
    face = atlas(SIZE).face
    picture = np.zeros(face.shape, np.float32)
    picture[face] = 0.5 + 0.5 * model.basis[photo]
    return face_only(as_picture(picture), face)


@dataclass(frozen=True, eq=False)
class Likeness:
    """One candidate in the probe's pose and light, and what is left when that is taken from the probe."""

    synthesis: np.ndarray
    residual: np.ndarray


def likeness(frame: Frame, fit: Fit, person: Person, known: np.ndarray, comparison: Comparison) -> Likeness:
    """Draw a comparison where it was made: on the person's own shape, in the probe's frame."""
    mesh = head().mesh(person.shape + fit.mesh.vertices - fit.shape)
    compared = comparison.weight > 0
    level = max(float(np.average(comparison.sampled, weights=comparison.weight + 1e-9)), 1e-6)
    error = np.abs(comparison.sampled - comparison.synthesised) * compared / (FULL_RESIDUAL * level)
    luminance, error, known, cover = _render_points(
        mesh, frame.from_photo(fit.pose), len(frame.pixels), comparison.synthesised, error, known
    )
    behind = dimmed(frame.pixels, 0.3)
    synthesis = hatched(as_picture(luminance), known < WELL_KNOWN)
    return Likeness(over(synthesis, cover, behind), over(heat(error), cover, behind))
