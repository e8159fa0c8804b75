"""OFF, with the normals and colours of its variants, which trimesh would drop."""

import re

from facelib.files.scans.companions import Bundle
from facelib.files.scans.lines import Rows, without_comments
from facelib.files.scans.parts import Part, check_counts, colour_bytes


def read_off(data: bytes, bundle: Bundle) -> list[Part]:
    text = without_comments(data)
    if not (header := re.search(rb"(C?)(N?)OFF\s*(\d+)\s+(\d+).*", text[:1000])):
        raise ValueError("no OFF header")
    coloured, with_normals, points, faces = header[1], header[2], int(header[3]), int(header[4])
    check_counts(bundle.name, points=points, triangles=faces)
    rows = Rows.parse(text[header.end() :])
    if len(rows) < points + faces:
        raise ValueError("cut short")
    colours = colour_bytes(rows[:points].columns(6 if with_normals else 3, 3)) if coloured else None
    return [Part(rows[:points].columns(0, 3), rows[points : points + faces].triangles(), colours)]
