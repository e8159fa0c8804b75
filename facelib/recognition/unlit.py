"""From a photo to its albedo and light in one step."""

from facelib.errors import Refused
from facelib.files.photos import PhotoSource, read_photo
from facelib.lighting.delighting import Delit, delight
from facelib.matching.match import match
from facelib.recognition.person import Person
from facelib.settings import Delighting, Matching
from facelib.synthesis.sampling import sample


def delight_photo(
    photo: PhotoSource,
    person: Person | None = None,
    settings: Delighting = Delighting(),
    matching: Matching = Matching(),
) -> Delit:
    """Take the light off a face, through the shape of the `person` if given and else the photo's own fit."""
    fit = match(photo := read_photo(photo), matching)
    if not fit.trusted:
        raise Refused(photo.name, f"not delit, because {fit.doubt}")
    if person:
        fit = person.laid_on(photo, fit)
    return delight(sample(photo.pixels, fit.mesh, fit.pose), fit.mesh, settings)
