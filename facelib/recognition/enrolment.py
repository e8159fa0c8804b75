"""From labelled files to views that a gallery can take."""

from collections.abc import Iterable, Iterator

from facelib.batch import attempt_each
from facelib.errors import Refused
from facelib.files.collections import Entry
from facelib.files.photos import Photo
from facelib.matching.match import match
from facelib.recognition.person import View
from facelib.settings import Matching


def view_of(photo: Photo, settings: Matching = Matching()) -> View:
    """Fit a photo for enrolment. A doubtful fit is refused, as it would spoil the person's texture."""
    fit = match(photo, settings)
    if not fit.trusted:
        raise Refused(photo.name, f"not enrolled, because {fit.doubt}")
    return View.of(photo, fit)


def enrol_each(
    entries: Iterable[Entry], settings: Matching = Matching()
) -> Iterator[tuple[Entry, View | Refused]]:
    """Each entry with its view, or with the reason why it has none."""

    def enrol(entry: Entry) -> View:
        if not entry.person:
            raise Refused(entry.path, "no telling who this is: put it in a folder named after the person")
        return view_of(entry.photo(), settings)

    return attempt_each(enrol, entries)
