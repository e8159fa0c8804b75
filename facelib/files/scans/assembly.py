"""From the parts in a file to one scan with one connected surface."""

import numpy as np

from facelib.errors import Refused
from facelib.files.scans.companions import Bundle
from facelib.files.scans.parts import Part, Picture, check_counts
from facelib.files.scans.scan import Scan
from facelib.files.scans.texture import Texture, decode_pictures

FARTHEST = 1e30
"""Some scanners mark a failed point with the largest float, not with NaN."""


def assemble(parts: list[Part], bundle: Bundle) -> Scan:
    parts = [part for part in parts if len(part.vertices)]
    if not parts:
        raise Refused(bundle.name, "holds no points or triangles")
    if any(((part.triangles < 0) | (part.triangles >= len(part.vertices))).any() for part in parts):
        raise Refused(bundle.name, "damaged: a triangle names a point that is not in the file")
    starts = np.cumsum([0] + [len(part.vertices) for part in parts]).tolist()
    check_counts(bundle.name, points=starts[-1], triangles=sum(len(part.triangles) for part in parts))
    vertices = np.concatenate([part.vertices for part in parts])
    triangles = np.concatenate([part.triangles.astype(np.int32) + at for part, at in zip(parts, starts)])

    finite = (np.abs(vertices) < FARTHEST).all(axis=1)
    if not finite.all():
        bundle.notes.append(f"Points without finite coordinates were left out: {(~finite).sum():,}.")
    twin = _first_twins(vertices)
    triangles = twin[triangles]
    kept = finite[triangles].all(axis=1) & (triangles != np.roll(triangles, 1, axis=1)).all(axis=1)
    used = np.zeros(len(vertices), bool)
    used[triangles[kept] if len(triangles) else twin[finite]] = True
    if used.sum() < 3:
        raise Refused(bundle.name, "holds fewer than three usable points")
    if loose := np.count_nonzero(finite & ~used & (twin == np.arange(len(twin)))):
        bundle.notes.append(f"Points that belong to no triangle were left out: {loose:,}.")
    triangles = (np.cumsum(used, dtype=np.int32) - 1)[triangles[kept]]

    texture = _texture(parts, kept, bundle)
    colours = _colours(parts, used, triangles, texture, bundle)
    notes, missing = tuple(dict.fromkeys(bundle.notes)), tuple(bundle.missing)
    return Scan(bundle.name, vertices[used].astype(np.float64), triangles, colours, notes, texture, missing)


def _first_twins(vertices: np.ndarray) -> np.ndarray:
    """For each vertex, the first at the same place. Hashing finds them much sooner than sorting."""
    import pandas as pd

    places = pd.DataFrame(vertices).groupby([0, 1, 2], sort=False, dropna=False).ngroup().to_numpy()
    first = np.full(places.max() + 1, len(places))
    np.minimum.at(first, places, np.arange(len(places)))
    return first.astype(np.int32)[places]


def _texture(parts: list[Part], kept: np.ndarray, bundle: Bundle) -> Texture | None:
    """One texture for the `kept` triangles of all parts, if every picture that they use can be had."""
    if all(part.uv is None or not part.pictures for part in parts):
        return None
    numbers: dict[Picture, int] = {}
    picture_of, uv = [], []
    for part in parts:
        own = np.broadcast_to(part.picture_of, len(part.triangles))
        renumbered = np.full(len(own), -1, np.int32)
        for number, picture in enumerate(part.pictures if part.uv is not None else []):
            if (chosen := own == number).any():
                renumbered[chosen] = numbers.setdefault(picture, len(numbers))
        picture_of.append(renumbered)
        uv.append(np.zeros((len(own), 3, 2), np.float32) if part.uv is None else part.uv)

    contents = [(bundle.read(each) or b"") if isinstance(each, str) else each for each in numbers]
    pictures = []
    for picture, pixels in zip(numbers, decode_pictures(bundle.name, contents)):
        if pixels is not None:
            pictures.append(pixels)
        elif isinstance(picture, str):
            bundle.lacks(picture, "is damaged or not a picture that facelib reads")
        else:
            bundle.notes.append("The texture in the file is damaged or compressed, so it is left out.")
    if not pictures or len(pictures) < len(numbers):
        return None
    corners = np.nan_to_num(np.concatenate(uv, dtype=np.float32)[kept], copy=False, posinf=0, neginf=0)
    return Texture(tuple(pictures), np.concatenate(picture_of)[kept], corners)


def _colours(
    parts: list[Part], used: np.ndarray, triangles: np.ndarray, texture: Texture | None, bundle: Bundle
) -> np.ndarray | None:
    """A colour for each `used` vertex: from the texture where there is one, or else its own."""
    own = [np.zeros((len(p.vertices), 3), np.uint8) if p.colours is None else p.colours for p in parts]
    colours = np.concatenate(own)[used]
    known = np.concatenate([np.full(len(p.vertices), p.colours is not None) for p in parts])[used]
    if (colours[known] == colours[known][:1]).all():  # One colour all over is an exporter's default.
        known[:] = False
    if texture:
        textured = np.flatnonzero(texture.picture_of >= 0)
        corner = np.full(len(colours), -1)
        corner[triangles[textured]] = 3 * textured[:, None] + np.arange(3)
        seen = corner >= 0
        colours[seen] = texture.sample(corner[seen] // 3, np.eye(3, dtype=np.float32)[corner[seen] % 3])
        known |= seen
    if not known.any():
        return None
    if not known.all():
        colours[~known] = colours[known].mean(axis=0)
        bundle.notes.append("Some parts have no colour, and were given the mean colour of the rest.")
    return colours
