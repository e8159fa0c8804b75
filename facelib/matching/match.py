"""One door to both matchers."""

from facelib.files.photos import PhotoSource
from facelib.matching.faces import find_face
from facelib.matching.fit import Fit
from facelib.settings import Matching


def match(photo: PhotoSource, settings: Matching = Matching()) -> Fit:
    """Fit the head model to a face in the photo. Raises `NoFace` if there is none."""
    return find_face(photo, settings).fit
