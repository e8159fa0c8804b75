"""One person in mitsuba. The scene is loaded once, and each photo moves its vertices and its light.

Mitsuba needs a recent LLVM: 19 works and 15 aborts. DRJIT_LIBLLVM_PATH names the library to use.
"""

import tempfile
from pathlib import Path
from typing import Any

import mitsuba as mi
import numpy as np

from facelib.geometry.mesh import vertex_normals
from tools.samples import darkroom, lighting
from tools.samples.bust import EYES, SHIRT, SKIN, bust, topology, turned
from tools.samples.eyes import eye_surface, eye_texture
from tools.samples.hair import all_hair
from tools.samples.people import SHIRTS, Person
from tools.samples.shots import Shot
from tools.samples.skin import skin_roughness, skin_texture
from tools.samples.skin_model import SkinModel
from tools.samples.strands import Strands

mi.set_variant("llvm_ad_rgb")

PICTURE_SIZE = 256
FRAME_MM = 325.0
"""The height that a picture shows at the distance of the head."""
DISTANCE_MM = 2500.0
AIM_MM = 9.0
"""How far above the model's origin the middle of the picture is."""
MAX_DEPTH = 3
ROOT_SHADE = 0.6
TIP_RADIUS = 0.45
"""As a share of the radius at the root."""


def _material(colour: Any, roughness: np.ndarray | float, specular: float) -> dict[str, Any]:
    def texture(values: Any) -> dict[str, Any]:
        if np.ndim(values) < 2:
            return {"type": "rgb", "value": np.broadcast_to(values, 3).tolist()}
        return {"type": "bitmap", "data": mi.TensorXf(np.atleast_3d(values)), "raw": True}

    return {
        "type": "principled",
        "base_color": texture(colour),
        "roughness": texture(roughness),
        "specular": specular,
    }


def _surface(name: str, corners: int, material: dict[str, Any]) -> Any:
    """Triangles that share no vertices, so that the atlas's seam needs no care."""
    properties = mi.Properties()
    properties["bsdf"] = mi.load_dict(material)
    mesh = mi.Mesh(
        name, corners, corners // 3, properties, has_vertex_normals=True, has_vertex_texcoords=True
    )
    parameters = mi.traverse(mesh)
    parameters["faces"] = np.arange(corners, dtype=np.uint32)
    parameters.update()
    return mesh


def _curves(hair: list[Strands]) -> Any:
    """A curve for each strand. Mitsuba reads them only from a file; each photo then places them.

    Their texture coordinate v runs through all the segments in turn, so a tall texture colours each one.
    """
    text, colours = "", []
    for strands in hair:
        count, points, _ = strands.offsets.shape
        text += ("".join(f"0 {i} 0 0.1\n" for i in range(points)) + "\n") * count
        shades = np.linspace(ROOT_SHADE, 1, points - 1)[:, None]
        colours.append((strands.colours[:, None] * shades).reshape(-1, 3))
    texture = np.vstack(colours)[:, None].repeat(2, axis=1).astype(np.float32)
    material = _material(texture, 0.3, 0.65)
    material["base_color"]["filter_type"] = "nearest"
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "curves.txt"
        path.write_text(text)
        return mi.load_dict({"type": "linearcurve", "filename": str(path), "bsdf": material})


class Studio:
    def __init__(self, person: Person, skin: SkinModel, places: list[np.ndarray], samples: int) -> None:
        self.person, self.places, self.rest = person, places, bust(person)
        self.hair = all_hair(person, self.rest)
        surfaces = {
            "skin": (SKIN, _material(skin_texture(person, skin), skin_roughness(person), 0.42)),
            "eyes": (EYES, _material(eye_texture(person), 0.12, 0.45)),
            "shirt": (SHIRT, _material(SHIRTS[person.shirt], 0.9, 0.1)),
        }
        self.parts = {name: topology().materials == part for name, (part, _) in surfaces.items()}
        camera = {
            "type": "perspective",
            "fov": float(np.degrees(2 * np.arctan(FRAME_MM / 2 / DISTANCE_MM))),
            "to_world": mi.ScalarTransform4f().look_at([0, 0, DISTANCE_MM], [0, AIM_MM, 0], [0, 1, 0]),
            "sampler": {"type": "multijitter", "sample_count": samples},
            "film": {
                "type": "hdrfilm",
                "width": PICTURE_SIZE,
                "height": PICTURE_SIZE,
                "pixel_format": "rgba",
                "rfilter": {"type": "box"},
            },
        }
        blank = mi.Bitmap(np.ones((lighting.HEIGHT, lighting.WIDTH, 3), np.float32))
        scene = {
            "type": "scene",
            "integrator": {"type": "path", "max_depth": MAX_DEPTH, "hide_emitters": True},
            "camera": camera,
            "light": {"type": "envmap", "bitmap": blank},
            **{name: _surface(name, 3 * self.parts[name].sum(), m) for name, (_, m) in surfaces.items()},
            "hair": _curves(self.hair),
        }
        self.scene = mi.load_dict(scene, optimize=False)
        self.parameters = mi.traverse(self.scene)
        self.guides = mi.load_dict({"type": "aov", "aovs": "albedo:albedo,normal:sh_normal"})

    def _seat(self, shot: Shot) -> None:
        """Moves the sitter into the shot's pose. The scale is set by their distance from the camera."""
        pose, mesh = shot.pose, bust(self.person, shot.expression)
        shift = np.array([pose.x, pose.y, DISTANCE_MM * (1 - 1 / pose.scale)])
        vertices = turned(mesh.vertices, pose, shot.trunk) + shift
        normals = vertex_normals(vertices, mesh.triangles)
        values: dict[str, np.ndarray] = {}
        for name, part in self.parts.items():
            corners = mesh.triangles[part].ravel()
            uv, corner_normals = mesh.uv[part], normals[corners]
            if name == "eyes":
                uv, ball_normals = eye_surface(mesh.vertices[corners], self.rest.vertices, shot.gaze)
                corner_normals = ball_normals @ pose.rotation.T
            values |= {f"{name}.vertex_positions": vertices[corners], f"{name}.vertex_texcoords": uv}
            values[f"{name}.vertex_normals"] = corner_normals
        controls = []
        for strands in self.hair:
            points = turned(strands.on(mesh.vertices), pose, shot.trunk) + shift
            radii = strands.radius_mm * np.linspace(1, TIP_RADIUS, points.shape[1])
            controls.append(np.dstack([points, np.broadcast_to(radii, points.shape[:2])]).ravel())
        values["hair.control_points"] = np.concatenate(controls)
        for key, array in values.items():
            self.parameters[key] = mi.Float(array.astype(np.float32).ravel())

    def photograph(self, shot: Shot) -> np.ndarray:
        """(size, size, 3) RGB bytes."""
        rng = np.random.default_rng(shot.seed)
        self._seat(shot)
        light = lighting.surroundings(self.places, shot.pose, shot.lamp, rng)
        self.parameters["light.data"] = mi.TensorXf(np.hstack([light[:, -1:], light, light[:, :1]]))
        self.parameters.update()
        # With one seed both passes send the same first rays, so their edges agree.
        colour, cover = np.dsplit(np.array(mi.render(self.scene, seed=shot.seed)), [3])
        guides = np.array(mi.render(self.scene, integrator=self.guides, seed=shot.seed))
        sitter = darkroom.denoise(colour, *np.dsplit(guides, 2))
        exposure = 0.95 + 0.27 * self.person.tone  # As a photographer would meter for the face.
        return darkroom.develop(exposure * sitter + (1 - cover) * darkroom.backdrop(PICTURE_SIZE, rng))
