"""From photos and scans to views that a gallery can take."""

from pathlib import Path

from facelib.errors import ModelsMissing, Refused
from facelib.files.photos import Photo, PhotoSource
from facelib.files.scans import SCAN_SUFFIXES, Scan, read_scan
from facelib.matching.faces import Face, find_face
from facelib.recognition.neighbours import neighbours, view_alone
from facelib.recognition.views import ScanView, View
from facelib.registration.register import register
from facelib.settings import Matching, Registering

NAMELESS = "no telling who this is: put it in a folder named after the person"


def view_of(face: Face) -> View:
    """A doubtful fit is refused, as it would spoil the person's texture."""
    if not face.fit.trusted:
        raise Refused(face.photo.name, f"not enrolled, because {face.fit.doubt}")
    return view_alone(face, neighbours(face), face.photo.digest)


def view_of_scan(scan: Scan, settings: Registering = Registering()) -> ScanView:
    try:
        registration = register(scan, settings)
    except ModelsMissing as error:
        raise Refused(scan.name, "finding the face in a scan needs the face-finding networks") from error
    if not registration.trusted:
        raise Refused(scan.name, f"not enrolled, because {registration.doubt}")
    return ScanView.registered(registration, scan.digest)


def view_of_source(source: PhotoSource | Face | Scan, settings: Matching = Matching()) -> View:
    """A path is a scan or a photo by its suffix."""
    if isinstance(source, Face):
        return view_of(source)
    if isinstance(source, Scan) or (
        not isinstance(source, Photo) and Path(source).suffix.lower() in SCAN_SUFFIXES
    ):
        return view_of_scan(read_scan(source))
    return view_of(find_face(source, settings))
