"""From a photo to its albedo and light in one step."""

from facelib.errors import Refused
from facelib.files.photos import PhotoSource, read_photo
from facelib.lighting.delighting import Delit, delight
from facelib.matching.match import match
from facelib.matching.own_shape import shows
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
    own = person.laid_on(photo, fit) if person else fit
    texture = sample(photo.pixels, own.mesh, own.pose)
    if person and person.shows_skin and not shows(texture, person.detail):
        # It is someone else, and the wrong shape would leave its own shading in the albedo.
        own, texture = fit, sample(photo.pixels, fit.mesh, fit.pose)
    return delight(texture, own.mesh, settings)
