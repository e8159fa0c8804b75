"""One small surface of known shape and colour, written in every format."""

import base64
import io
import json
import struct
import zipfile

import numpy as np
from pypcd4 import Encoding, PointCloud

from facelib.files.photos import encode_picture
from facelib.files.scans import MESH_SUFFIXES, encode_mesh

UV = np.array([(u, v) for v in range(1, 8, 2) for u in range(1, 8, 2)]) / 8
POINTS = np.column_stack([64 * UV, 16 * UV.prod(axis=1) - 3])
QUADS = np.array([(n, n + 1, n + 5, n + 4) for n in range(11) if n % 4 < 3])
TRIANGLES = QUADS[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3)


def colour(points):
    """Red grows with x and green with y."""
    return np.column_stack([4 * points[:, :2], 250 - 2 * points[:, 0]])


COLOURS = colour(POINTS).astype(np.uint8)
_TEXELS = np.array([(x, y) for y in range(31, -1, -1) for x in range(32)]) * 2 + 1
PICTURE = encode_picture(colour(_TEXELS).reshape(32, 32, 3).astype(np.uint8))
MTL = b"newmtl skin\nmap_Kd skin.png\n"


def lines(rows, before="", between=" "):
    return "".join(before + between.join(f"{value:g}" for value in row) + "\n" for row in rows).encode()


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for path, content in files.items():
            archive.writestr(zipfile.ZipInfo(path), content)
    return buffer.getvalue()


def obj(corner="{0}/{0}", faces=QUADS + 1):
    text = "".join("f " + " ".join(map(corner.format, face)) + "\n" for face in faces)
    return b"mtllib head.mtl\n" + lines(POINTS, "v ") + lines(UV, "vt ") + b"usemtl skin\n" + text.encode()


def meshlab_ply(order=None):
    """With texture coordinates on the corners. `order` is "<" or ">" for binary."""
    form = {None: "ascii", "<": "binary_little_endian", ">": "binary_big_endian"}[order]
    header = f"ply\nformat {form} 1.0\ncomment TextureFile skin.png\nelement vertex {len(POINTS)}\n"
    header += "".join(f"property float {axis}\n" for axis in "xyz") + f"element face {len(TRIANGLES)}\n"
    header += "property list uchar int vertex_indices\nproperty list uchar float texcoord\nend_header\n"
    faces = [(3, *face, 6, *UV[face].ravel()) for face in TRIANGLES]
    if order is None:
        return header.encode() + lines(POINTS) + lines(faces)
    packed = b"".join(struct.pack(f"{order}B3iB6f", *face) for face in faces)
    return header.encode() + POINTS.astype(f"{order}f4").tobytes() + packed


def gltf(**changes):
    """Two halves, each a triangle soup, which nested nodes put in their place."""
    stored = ((POINTS - (10, 0, 0)) / 2 - (0, 5, 0))[TRIANGLES].reshape(2, -1, 3).astype("<f4")
    uv = (UV * (1, -1) + (0, 1))[TRIANGLES].reshape(2, -1, 2).astype("<f4")
    arrays, content = [*stored, *uv], stored.tobytes() + uv.tobytes()
    starts = np.cumsum([0] + [array.nbytes for array in arrays]).tolist()
    halves = [{"attributes": {"POSITION": n, "TEXCOORD_0": n + 2}, "material": 0} for n in (0, 1)]
    tree = {
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": [
            {"translation": [10, 0, 0], "scale": [2, 2, 2], "children": [1]},
            {"translation": [0, 5, 0], "mesh": 0},
        ],
        "meshes": [{"primitives": halves}],
        "materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}],
        "textures": [{"source": 0}],
        "images": [{"uri": "skin.png"}],
        "buffers": [{"uri": "data:;base64," + base64.b64encode(content).decode()}],
        "bufferViews": [{"buffer": 0, "byteLength": len(content)}],
        "accessors": [
            {
                "bufferView": 0,
                "byteOffset": at,
                "componentType": 5126,
                "count": 27,
                "type": f"VEC{a.shape[1]}",
            }
            for a, at in zip(arrays, starts)
        ],
    }
    return json.dumps(tree | changes).encode()


def glb():
    tree = json.loads(gltf())
    content = base64.b64decode(tree["buffers"][0].pop("uri").partition(",")[2])
    tree["bufferViews"].append({"buffer": 0, "byteOffset": len(content), "byteLength": len(PICTURE)})
    text, content = json.dumps(tree | {"images": [{"bufferView": 1}]}).encode(), content + PICTURE
    head = struct.pack("<4sIII4s", b"glTF", 2, 28 + len(text) + len(content), len(text), b"JSON")
    return head + text + struct.pack("<I4s", len(content), b"BIN") + content


def pcd(encoding):
    buffer = io.BytesIO()
    table = np.column_stack([POINTS.astype(np.float32), PointCloud.encode_rgb(COLOURS)])
    PointCloud.from_xyzrgb_points(table).save(buffer, encoding)
    if encoding is Encoding.ASCII:  # pypcd4 rounds the packed colour to 0, where PCL writes its bits.
        rows = (
            b"%g %g %g %d\n" % (*p, r << 16 | g << 8 | b) for p, (r, g, b) in zip(POINTS, COLOURS.astype(int))
        )
        return b"".join([*buffer.getvalue().partition(b"DATA ascii\n")[:2], *rows])
    return buffer.getvalue()


COMPANIONS = {"head.mtl": MTL, "skin.png": PICTURE}
TEXTURED = {"head.obj": obj(), "head.gltf": gltf(), "head.glb": glb(), "text.ply": meshlab_ply()}
TEXTURED |= {"little.ply": meshlab_ply("<"), "big.ply": meshlab_ply(">")}
TEXTURED["head.zip"] = zipped({"a/head.obj": obj(), "a/head.mtl": MTL, "maps/skin.png": PICTURE})
PAINTED = {f"painted{suffix}": encode_mesh(POINTS, TRIANGLES, suffix, COLOURS) for suffix in MESH_SUFFIXES}
CLOUDS = {f"{encoding.value}.pcd": pcd(encoding) for encoding in Encoding}
CLOUDS |= {
    f"cloud{suffix}": encode_mesh(POINTS, TRIANGLES[:0], suffix, COLOURS) for suffix in (".ply", ".obj")
}
CLOUDS["cloud.xyz"] = lines(np.hstack([POINTS, COLOURS]))
