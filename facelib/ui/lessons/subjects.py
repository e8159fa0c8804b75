"""The person in a photo, with what else is known of them: other photos, a shape and perhaps a scan."""

from dataclasses import dataclass

from facelib.errors import FacelibError
from facelib.recognition.interface import Probe
from facelib.recognition.person import Person
from facelib.recognition.views import ScanView, View
from facelib.ui.state import samples
from facelib.ui.state.shots import Shot
from facelib.ui.state.workspace import workspace
from facelib.ui.widgets.controls import menu
from facelib.ui.widgets.pickers import FIRST_PERSON
from facelib.ui.widgets.scan_pickers import scanned_people

THREE_LIGHTS = ("front-1", "lit-left-1", "lit-right-1")


@dataclass(frozen=True)
class Sitter:
    person: Person
    photos: tuple[View, ...]
    """Up to three, to be compared with each other."""
    synthetic: bool

    @property
    def name(self) -> str:
        return f"{self.person.name}{' (synthetic)' * self.synthetic}"

    def probes(self) -> list[Probe]:
        if len(self.photos) < 2:
            raise FacelibError(f"This needs two photos of {self.name}. Add another on the Upload page.")
        return [Probe(view.photo, view.fit) for view in self.photos]

    def enrolment(self) -> Probe:
        """Their first enrolled photo or, with none, the picture of their first coloured scan."""
        views = [view for view in self.person.views if view.shows_skin]
        if not views:
            raise FacelibError(f"{self.name} is known by shape alone. Add a photo on the Upload page.")
        first = min(views, key=lambda view: isinstance(view, ScanView))
        return Probe(first.photo, first.fit)


def _sample(name: str) -> Sitter:
    space = workspace()
    views = (space.sample(name, photo).view for photo in THREE_LIGHTS)
    return Sitter(space.sample_person(name, samples.FIRST_PHOTOS), tuple(filter(None, views)), True)


def _guess(shot: Shot, probe: Probe) -> str:
    gallery = workspace().gallery
    if shot.person in gallery.people or not any(each.shows_skin for each in gallery.people.values()):
        return shot.person
    return gallery.decide(probe).leaders[0].person


def choose_sitter(shot: Shot, probe: Probe) -> Sitter:
    """Whom the shot shows. A visitor says so for their own photo, and with no one enrolled gets a sample."""
    space = workspace()
    if shot.synthetic or not space.gallery.people:
        return _sample(shot.person if shot.synthetic else FIRST_PERSON)
    names = list(space.gallery.people)
    name = menu("Whose photo is it?", names, key=f"sitter-{shot.key}", default=_guess(shot, probe))
    others = [each for each in space.photos.values() if each.person == name and each is not shot]
    views = [each.view for each in (shot, *others) if each.view]
    return Sitter(space.gallery.people[name], tuple(views[: len(THREE_LIGHTS)]), False)


def shapes(sitter: Sitter) -> dict[str, Person]:
    """The sitter as their photos show them and as their scans do, as far as they have either."""
    name = sitter.person.name
    scans: tuple[View, ...] = tuple(sitter.person.scans)
    photos = tuple(view for view in sitter.person.views if view not in scans)
    if sitter.synthetic and any(path.startswith(f"{name}/") for path in samples.scan_paths()):
        scanned, _ = scanned_people(own=False)
        scans = scanned.people[name].views if scanned and name in scanned.people else ()
    sources = {"Estimated from photos": photos, "Their own scan": scans}
    return {title: Person(name, views) for title, views in sources.items() if views}
