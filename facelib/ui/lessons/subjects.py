"""The person in a photo, with what else is known of them: other photos, a shape and perhaps a scan."""

from dataclasses import dataclass

import streamlit as st

from facelib.errors import FacelibError
from facelib.recognition.gallery import Gallery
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
MOST_UNNAMED = 8
"""So many of the latest photos without a name are searched for the same person."""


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
            raise FacelibError(f"This needs two photos of {self.name}. Drop another on this page.")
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


def _who(gallery: Gallery, probe: Probe) -> str:
    """The name that the one decision gives, if it gives any."""
    if not any(person.shows_skin for person in gallery.people.values()):
        return ""
    return gallery.decide(probe).person or ""


def _choose_name(shot: Shot, probe: Probe) -> str:
    """Empty for someone who has no name here."""
    gallery = workspace().gallery
    guess = shot.person or _who(gallery, probe)
    if not gallery.people:
        return guess
    return menu(
        "Whose photo is it?",
        list(dict.fromkeys(["", *gallery.people, guess])),
        key=f"sitter-{shot.key}-{guess}",
        default=guess,
        words=lambda name: name or "Someone who is not enrolled",
    )


def _other_photos(shot: Shot, name: str) -> list[View]:
    """Those under this name, and the unnamed ones that the one decision, or the visitor, gives to it."""
    space, label = workspace(), name or shot.key
    others = [each for each in space.photos.values() if each.view and each.digest != shot.digest]
    named = [each for each in others if name and each.person == name]
    unnamed = {each.key: each for each in [each for each in others if not each.person][-MOST_UNNAMED:]}

    def recognised() -> list[str]:
        gallery = space.gallery
        if shot.view and label not in gallery.people:
            gallery = gallery.adding([(label, shot.view)])
        return [key for key, each in unnamed.items() if _who(gallery, space.probe(each)) == label]

    chosen: list[str] = []
    if unnamed:
        fits = tuple(each.fit for each in (shot, *unnamed.values()))
        found = space.remember(("same person", space.gallery, label, fits), recognised)
        titles = {key: f"{number}. {each.title}" for number, (key, each) in enumerate(unnamed.items(), 1)}
        chosen = st.multiselect(
            "Unnamed photos of the same person",
            list(unnamed),
            found,
            format_func=titles.__getitem__,
            key=f"same-{shot.key}-{label}-{found}",
            help="Those that facelib recognises as this person are chosen already.",
        )
    return [each.view for each in (*(unnamed[key] for key in chosen), *named) if each.view]


def choose_sitter(shot: Shot, probe: Probe) -> Sitter:
    """Whom the shot shows. For someone who is not enrolled and has no other photo, a sample stands in."""
    if shot.synthetic or not shot.view:
        return _sample(shot.person if shot.synthetic else FIRST_PERSON)
    space, name = workspace(), _choose_name(shot, probe)
    photos = (shot.view, *_other_photos(shot, name))[: len(THREE_LIGHTS)]
    if name in space.gallery.people:
        return Sitter(space.gallery.people[name], photos, False)
    if len(photos) == 1:
        return _sample(FIRST_PERSON)
    # With nothing enrolled, another of their photos plays the part of the enrolled one.
    person = space.remember(("sitter", name, photos), lambda: Person(name or "this person", photos[::-1]))
    return Sitter(person, photos, False)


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
