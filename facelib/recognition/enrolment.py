"""From labelled files to views that a gallery can take."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TypeVar

from facelib.batch import attempt_each
from facelib.errors import ModelsMissing, Refused
from facelib.files.collections import Entry
from facelib.files.photos import Photo, PhotoSource, read_photo
from facelib.files.scans import SCAN_SUFFIXES, Scan, read_scan
from facelib.matching.match import match
from facelib.recognition.views import ScanView, View
from facelib.registration.register import register
from facelib.settings import Matching, Registering

NAMELESS = "no telling who this is: put it in a folder named after the person"
AnyView = TypeVar("AnyView", bound=View)


def _signed(view: AnyView) -> AnyView:
    """With its signature made now, while every core is at work on enrolment."""
    return view.remembering(view.signature)


def view_of(photo: Photo, settings: Matching = Matching()) -> View:
    """Fit a photo for enrolment. A doubtful fit is refused, as it would spoil the person's texture."""
    fit = match(photo, settings)
    if not fit.trusted:
        raise Refused(photo.name, f"not enrolled, because {fit.doubt}")
    return _signed(View.of(photo, fit))


def view_of_scan(scan: Scan, settings: Registering = Registering()) -> ScanView:
    try:
        registration = register(scan, settings)
    except ModelsMissing as error:
        raise Refused(scan.name, "finding the face in a scan needs the face-finding networks") from error
    if not registration.trusted:
        raise Refused(scan.name, f"not enrolled, because {registration.doubt}")
    return _signed(ScanView.registered(registration, scan.digest))


def view_of_source(source: PhotoSource | Scan, settings: Matching = Matching()) -> View:
    """A path is a scan or a photo by its suffix."""
    if isinstance(source, Photo):
        return view_of(source, settings)
    if isinstance(source, Scan) or Path(source).suffix.lower() in SCAN_SUFFIXES:
        return view_of_scan(read_scan(source))
    return view_of(read_photo(source), settings)


def view_of_entry(entry: Entry, settings: Matching = Matching()) -> View:
    if not entry.person:
        raise Refused(entry.path, NAMELESS)
    return view_of_source(entry.scan() if entry.is_scan else entry.photo(), settings)


def enrol_each(
    entries: Iterable[Entry], settings: Matching = Matching()
) -> Iterator[tuple[Entry, View | Refused]]:
    """Each entry with its view, or with the reason why it has none."""
    return attempt_each(lambda entry: view_of_entry(entry, settings), entries)
