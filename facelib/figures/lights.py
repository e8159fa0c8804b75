"""Pictures of normals, harmonics, light, shading and albedo (Kittler et al., §3.3 and figure 2)."""

import cv2
import numpy as np

from facelib.figures.pictures import Frame, as_picture, over, signed
from facelib.geometry.pose import Pose
from facelib.geometry.raster import rasterise
from facelib.lighting.harmonics import harmonics
from facelib.lighting.light import GAMMA, Light, displayed
from facelib.model.atlas import atlas, texel_centres
from facelib.recognition.interface import Probe
from facelib.synthesis.facemap import FaceMap
from facelib.synthesis.sampling import look_up

CLOSE_MM = 215
STRONGEST_HARMONIC = 0.6
WHITE = 0.85
"""How a shading of 1 is drawn, which leaves room for what is brighter."""
FAINTEST_LAMP = 0.15


class CloseUp:
    """A face as it lies in its photo, on which anything in the atlas can be drawn."""

    def __init__(self, probe: Probe, size: int = 320) -> None:
        frame = Frame.of(probe.photo.pixels, probe.fit.pose, size=size, mm=CLOSE_MM)
        self.photo, self.mesh, self.pose = frame.pixels, probe.fit.mesh, frame.from_photo(probe.fit.pose)
        self._raster = rasterise(self.pose.project(self.mesh.vertices), self.mesh.triangles, (size, size))
        self._uv = self._raster.paint_corners(self.mesh.uv)
        soft = cv2.GaussianBlur(atlas().face.astype(np.float32), (0, 0), 1.5)
        self._cover = (4 * self._read(soft) - 2).clip(0, 1) * self._raster.mask

    def _read(self, texture: np.ndarray) -> np.ndarray:
        return look_up(texture.astype(np.float32), texel_centres(self._uv, len(texture)))

    def _show(self, texture: np.ndarray) -> np.ndarray:
        return over(as_picture(self._read(texture)), self._cover)

    def laid(self, values: np.ndarray) -> np.ndarray:
        """Values (size, size) in the atlas, where the photo shows them. They are 0 off the face."""
        return self._read(values) * self._cover

    def skin(self, face: FaceMap) -> np.ndarray:
        return self._show(face.colour)

    def shading(self, shading: np.ndarray) -> np.ndarray:
        return self._show(WHITE * shading)

    def normals(self) -> np.ndarray:
        """Red for x, green for y and blue for z."""
        return over(as_picture(0.5 + 0.5 * self._raster.paint(self.mesh.normals)), self._cover)

    def basis(self) -> list[np.ndarray]:
        values = self._raster.paint(harmonics(self.mesh.normals)) / STRONGEST_HARMONIC
        return [over(signed(each), self._cover) for each in np.moveaxis(values, -1, 0)]

    def sphere(self, light: Light) -> np.ndarray:
        return sphere(light, self.pose, len(self.photo))


def sphere(light: Light, pose: Pose = Pose(), size: int = 320) -> np.ndarray:
    """A white ball in the place of a head at `pose`, under the light's nine harmonics."""
    x, y = np.meshgrid(*np.linspace((-1.25, 1.25), (1.25, -1.25), size, dtype=np.float32).T)
    radius = np.hypot(x, y)
    normals = np.dstack([x, y, np.sqrt((1 - radius**2).clip(0))]) @ pose.rotation
    ball = as_picture(WHITE * 2 * displayed(harmonics(normals) @ light.coefficients / 2**GAMMA))
    return over(ball, ((1 - radius) * size / 2.5).clip(0, 1))


def bearing(light: Light) -> str:
    """Where a light comes from, in words. A face shows only half of a soft light, so that gets no angles."""
    if light.lamp.max() < FAINTEST_LAMP:
        return "soft, with no one lamp"
    left, up = light.angles
    return f"{abs(left):.0f}° {'left' if left > 0 else 'right'}, {abs(up):.0f}° {'up' if up > 0 else 'down'}"
