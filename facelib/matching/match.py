"""One door to both matchers."""

from facelib.files.photos import PhotoSource, read_photo
from facelib.matching.default import match_default
from facelib.matching.fit import Fit
from facelib.matching.paper import match_paper
from facelib.settings import Matcher, Matching


def match(photo: PhotoSource, settings: Matching = Matching()) -> Fit:
    """Fit the head model to a face in the photo. Raises `NoFace` if there is none."""
    matcher = match_paper if Matcher(settings.matcher) is Matcher.PAPER else match_default
    return matcher(read_photo(photo), face=settings.face)
