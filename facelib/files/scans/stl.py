"""STL: every triangle with three points of its own, and no colour."""

import io

from facelib.files.scans.companions import Bundle
from facelib.files.scans.parts import Part


def read_stl(data: bytes, bundle: Bundle) -> list[Part]:
    from trimesh.exchange.stl import load_stl

    loaded = load_stl(io.BytesIO(data))
    if not (solids := loaded["geometry"].values() if "geometry" in loaded else [loaded]):
        raise ValueError("no whole solid")
    return [Part(solid["vertices"], solid["faces"]) for solid in solids]
