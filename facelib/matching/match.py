"""One door to both matchers."""

from facelib.files.photos import PhotoSource, read_photo
from facelib.matching.default import match_default
from facelib.matching.fit import Fit
from facelib.settings import Matcher, Matching


def match(photo: PhotoSource, settings: Matching = Matching()) -> Fit:
    """Fit the head model to a face in the photo. Raises `NoFace` if there is none."""
    if Matcher(settings.matcher) is Matcher.DEFAULT:
        return match_default(read_photo(photo), face=settings.face)
    from facelib.matching.paper import match_paper  # SciPy would add a third to the start of every command.

    return match_paper(read_photo(photo), face=settings.face)
