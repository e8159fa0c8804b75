"""The Point Cloud Library's PCD."""

import io
import re

import numpy as np

from facelib.files.scans.companions import Bundle
from facelib.files.scans.parts import Part, check_counts


def read_pcd(data: bytes, bundle: Bundle) -> list[Part]:
    from pypcd4 import PointCloud

    header = data[:10_000].partition(b"\nDATA")[0]
    check_counts(bundle.name, points=max(map(int, re.findall(rb"\n(?:POINTS|WIDTH)\s+(\d+)", header))))
    if any(len(count) > 4 for line in re.findall(rb"(?i)COUNT (.*)", header) for count in line.split()):
        raise ValueError("a field is impossibly long")
    cloud = PointCloud.from_fileobj(io.BytesIO(data))  # type: ignore[arg-type]
    table = np.atleast_1d(cloud.pc_data)
    if len(table) < cloud.points:
        raise ValueError("cut short")
    part = Part(np.column_stack([table[axis] for axis in "xyz"]))
    for name in {"rgb", "rgba"}.intersection(cloud.fields):
        packed = np.ascontiguousarray(table[name])
        if packed.dtype.kind == "f" and b"DATA ascii" in data[:10_000] and (packed >= 1).all():
            packed = packed.astype(np.uint32)  # As text, PCL writes the bits of this float as an integer.
        part.colours = PointCloud.decode_rgb(packed)
    return [part]
