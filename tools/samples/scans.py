"""Scans some of the sample people, each time with another scanner's habits."""

import argparse
import io
import json
import zipfile
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import trimesh
from PIL import Image
from pypcd4 import PointCloud
from scipy.spatial.transform import Rotation

from facelib.files.photos import encode_picture
from facelib.files.samples import SAMPLES
from facelib.files.scans import encode_mesh
from facelib.model.head import head
from tools.samples.bust import bust
from tools.samples.people import PEOPLE, Person
from tools.samples.scanner import SIZE, Capture, Optics, booth, capture, range_camera
from tools.samples.skin_model import fit_skin_model


@dataclass(frozen=True)
class Sitting:
    file: str
    optics: Optics
    step: int
    mm_per_unit: float
    turn: tuple[float, float, float]
    """Degrees about x, y and z, from model space to the file's axes."""
    shift_mm: tuple[float, float, float]
    expression: dict[str, float] = field(default_factory=dict)

    def placed(self, points: np.ndarray) -> np.ndarray:
        """From model space to the file's coordinates."""
        turned = Rotation.from_euler("xyz", self.turn, degrees=True).apply(points)
        return (turned + self.shift_mm) / self.mm_per_unit


SITTINGS = (
    Sitting("Alder/plaster.stl", booth, 9, 25.4, (90, 0, 0), (0, 0, 240)),
    Sitting("Hazel/booth.glb", booth, 6, 1000, (25, 50, -30), (100, 1550, -300)),
    Sitting("Hazel/smile.ply", range_camera(12, -8), 5, 1, (180, 12, 0), (20, -35, 900), {"smile": 0.6}),
    Sitting("Maple/cloud.pcd", booth, 4, 1000, (170, -20, 10), (50, 0, 700)),
    Sitting("Oak/booth.zip", booth, 6, 10, (90, 0, 90), (0, 0, 1700)),
    Sitting("Oak/turned.ply", range_camera(-25, -5), 7, 1, (0, 25, 90), (0, 0, -1200)),
    Sitting("Willow/photogrammetry.ply", booth, 6, 137, (-130, 35, 70), (410, -220, 630)),
)


def _uv(scan: Capture) -> np.ndarray:
    """With v running up the picture, as OBJ and trimesh have it."""
    return (scan.pixels + 0.5) / (SIZE, -SIZE) + (0, 1)


def _jpeg(scan: Capture) -> bytes:
    return encode_picture(scan.picture, "JPEG", quality=90)


def _zipped_obj(vertices: np.ndarray, scan: Capture) -> bytes:
    obj = io.StringIO()
    obj.write("# A synthetic person, made by facelib.\nmtllib head.mtl\nusemtl skin\n")
    np.savetxt(obj, vertices, "v %.3f %.3f %.3f")
    np.savetxt(obj, _uv(scan), "vt %.4f %.4f")
    np.savetxt(obj, scan.triangles.repeat(2, axis=1) + 1, "f %d/%d %d/%d %d/%d")
    files = {"head.obj": obj.getvalue().encode(), "head.mtl": b"newmtl skin\nmap_Kd maps/skin.jpg\n"}
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, content in (files | {"maps/skin.jpg": _jpeg(scan)}).items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def _glb(vertices: np.ndarray, scan: Capture) -> bytes:
    material = trimesh.visual.material.PBRMaterial(
        baseColorTexture=Image.open(io.BytesIO(_jpeg(scan))), metallicFactor=0.0
    )
    visual = trimesh.visual.TextureVisuals(_uv(scan), material)
    mesh = trimesh.Trimesh(vertices, scan.triangles, visual=visual, process=False)
    return trimesh.exchange.gltf.export_glb(trimesh.Scene(mesh))


def _pcd(vertices: np.ndarray, scan: Capture) -> bytes:
    table = np.column_stack([vertices.astype(np.float32), PointCloud.encode_rgb(scan.colours)])
    PointCloud.from_xyzrgb_points(table).save(buffer := io.BytesIO())
    return buffer.getvalue()


def _file(sitting: Sitting, scan: Capture) -> bytes:
    vertices, suffix = sitting.placed(scan.vertices), Path(sitting.file).suffix
    if write := {".zip": _zipped_obj, ".glb": _glb, ".pcd": _pcd}.get(suffix):
        return write(vertices, scan)
    return encode_mesh(vertices.astype(np.float32), scan.triangles, suffix, scan.colours)


def _truth(sitting: Sitting, person: Person) -> str:
    points = sitting.placed(bust(person, sitting.expression).vertices).round(6)
    landmarks = {name: points[vertex].tolist() for name, vertex in head().landmarks.items()}
    return f'  "{sitting.file}": {json.dumps({"mm_per_unit": sitting.mm_per_unit, "landmarks": landmarks})}'


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tools.samples.scans", description=__doc__)
    parser.add_argument("london", type=Path, help="the London Set, with its people.csv")
    parser.add_argument("--out", type=Path, default=SAMPLES, help="where to write")
    options = parser.parse_args()

    skin, people = fit_skin_model(options.london), {person.name: person for person in PEOPLE}
    truths = []
    for sitting in SITTINGS:
        path = options.out / "scans" / sitting.file
        truths.append(_truth(sitting, people[path.parent.name]))
        scan = capture(people[path.parent.name], skin, sitting.optics, sitting.step, sitting.expression)
        path.parent.mkdir(parents=True, exist_ok=True)
        print(f"{sitting.file}: {path.write_bytes(_file(sitting, scan)):,} bytes")
    (options.out / "scans.json").write_text("{\n" + ",\n".join(truths) + "\n}\n")


if __name__ == "__main__":
    main()
