"""One visitor's photos, scans and people. They leave that visitor's session only for the gallery file."""

from collections import Counter, OrderedDict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple, TypeVar, cast

import streamlit as st

from facelib.experiments.study import Study
from facelib.files.photos import Photo
from facelib.matching.fit import Fit
from facelib.recognition.gallery import Gallery
from facelib.recognition.interface import Probe
from facelib.recognition.merging import differ, joining, spelling
from facelib.recognition.person import Person
from facelib.recognition.store import Enrolment, Source, Sources, Store, enrolments
from facelib.recognition.views import ScanView
from facelib.ui.server import memory
from facelib.ui.server.networks import best_matcher, why_missing
from facelib.ui.state import samples
from facelib.ui.state.gallery_file import GalleryFile, served_file
from facelib.ui.state.saving import Operation, Saving
from facelib.ui.state.scan_shots import ScanShot
from facelib.ui.state.shots import Shot

T = TypeVar("T")
REMEMBERED = 24


class Removed(NamedTuple):
    """What the last removal took from the page and from the store."""

    shots: list[Shot]
    sources: Sources

    def renamed(self, person: str, name: str) -> "Removed":
        return Removed(
            [replace(shot, person=name) if shot.person == person else shot for shot in self.shots],
            {k: replace(s, person=name) if s.person == person else s for k, s in self.sources.items()},
        )


def _enrolments(shots: Iterable[Shot]) -> list[Enrolment]:
    return [(shot.person, shot.view) for shot in shots if shot.view and shot.enrolled]


def _shot(key: str, source: Source) -> Shot:
    return (ScanShot if isinstance(source.view, ScanView) else Shot).from_source(key, source)


class Workspace:
    """The store says who is who. Each change is one operation on it, and the shots then follow it."""

    def __init__(self, file: GalleryFile | None = None) -> None:
        self.saving = Saving(file)
        self.sources: Sources = {}
        self.shots: dict[str, Shot] = {}
        """By key: one for each source, and one for each face or scan that only this tab has."""
        self.corrected_samples: dict[str, Shot] = {}
        self.gallery, self.revision = Gallery(), 0
        self.removed: Removed | None = None
        self._memory: OrderedDict[Hashable, Any] = OrderedDict()
        self.refresh()

    def refresh(self) -> bool:
        """Take in what others have changed in the store. Returns whether there was anything."""
        if changed := (sources := self.saving.read()) != self.sources:
            self._follow(sources)
        return changed

    def _change(self, operation: Operation | None) -> None:
        if operation:
            self.saving.apply(operation)
        self._follow(self.saving.read())

    def _follow(self, sources: Sources) -> None:
        for key in self.sources.keys() - sources.keys():
            if (shot := self.shots.get(key)) and shot.in_group:
                self.shots[key] = replace(shot, person="")
            else:
                self.shots.pop(key, None)
        for key, source in sources.items():
            self.shots[key] = self.shots[key].following(source) if key in self.shots else _shot(key, source)
        if (file := self.saving.file) and self.saving.follows_file:
            gallery = file.gallery(sources)
        else:
            gallery = self.gallery.updated(enrolments(sources))
        if gallery is not self.gallery:
            self._memory.clear()  # Its keys would keep earlier galleries alive.
        self.sources, self.gallery, self.revision = sources, gallery, self.revision + 1

    @property
    def photos(self) -> dict[str, Shot]:
        return {key: shot for key, shot in self.shots.items() if not isinstance(shot, ScanShot)}

    @property
    def scans(self) -> dict[str, ScanShot]:
        return {key: shot for key, shot in self.shots.items() if isinstance(shot, ScanShot)}

    @property
    def listed(self) -> dict[str, Shot]:
        """The shots that have a row in the table: of a group its named faces or, with none, its first."""
        named = {shot.digest for shot in self.shots.values() if shot.in_group and shot.person}
        return {
            key: shot
            for key, shot in self.shots.items()
            if not shot.in_group or shot.person or (shot.face == 1 and shot.digest not in named)
        }

    def faces(self, shot: Shot) -> list[Shot]:
        """Every face of this shot's photo, in order."""
        if not shot.in_group:
            return [shot]
        if shot.synthetic:
            return self.sample_group()
        faces = (each for each in self.shots.values() if each.in_group and each.digest == shot.digest)
        return sorted(faces, key=lambda face: face.face)

    @property
    def names(self) -> set[str]:
        return {shot.person for shot in self.shots.values()} - {""}

    @property
    def unsaved(self) -> bool:
        return self.saving.unsaved

    @property
    def unsavable(self) -> list[Shot]:
        """The files that were brought to be kept, and have no face that may be stored."""
        listed = self.listed.items()
        return [shot for key, shot in listed if key not in self.sources and (shot.to_enrol or shot.person)]

    def check_room(self, name: str, more: int) -> None:
        """Refuse the file called `name` if there is no room for so many `more` bytes.

        What visitors share from the gallery file takes none of their room, and the undo gives its up.
        """
        shared = {source.view for source in self.saving.in_file.values()}
        size = more + sum(s.size for s in self.shots.values() if not (s.stored_as and s.view in shared))
        memory.check_room(name, size)
        if self.removed and size + sum(shot.size for shot in self.removed.shots) > memory.MAX_VISITOR_BYTES:
            self.removed = None

    def load(self, sources: Sources, name: str = "the gallery") -> int:
        """Add all these, or none if there is no room. Returns how many were here already."""
        was_saved = not (self.unsaved or self.saving.problem)
        new = {key: source for key, source in sources.items() if key not in self.sources}
        names = joining(new, self.sources)
        new = {key: replace(source, person=names[source.person]) for key, source in new.items()}
        self.check_room(name, sum(_shot(*each).size for each in new.items()))
        self._change(lambda store: store.add(new))
        if was_saved and not self.saving.problem:
            self.saving.mark_saved(self.sources)
        return len(sources) - len(new)

    def bring(self, faces: Sequence[Shot]) -> None:
        """Hold the faces of one file in this tab alone. Nothing is stored until they are labelled."""
        if new := [face for face in faces if face.key not in self.shots or self.shots[face.key].stored_as]:
            self.check_room(new[0].name, sum(face.size for face in new))
            self.shots |= {face.key: replace(face, person="", to_enrol=False) for face in new}
            self._follow(self.sources)

    def seek(self, shot: Shot, person: str) -> None:
        """Offer a group photo for naming, with the name of the `person` who is one of its faces, if any."""
        for face in self.faces(shot):
            self.shots[face.key] = replace(face, sought=person, to_enrol=face.to_enrol or not face.person)
        self._change(None)

    def name(self, keys: Iterable[str], person: str) -> None:
        """Enrol these shots as one person. With no name, they are enrolled no longer."""
        self.label(keys, person, to_enrol=True)

    def label(self, keys: Iterable[str], person: str | None = None, *, to_enrol: bool | None = None) -> None:
        """Give these shots a name, or say whether they are to be enrolled or kept for testing, or both."""
        chosen = [key for key in keys if key in self.shots]
        if person is not None:
            person = spelling(person, {shot.person for key, shot in self.shots.items() if key not in chosen})
        for key in chosen:
            shot = self.shots[key]
            if shot.sought and person:
                self.shots |= {face.key: replace(face, sought="") for face in self.faces(shot)}
            self.shots[key] = replace(
                self.shots[key],
                person=shot.person if person is None else person,
                to_enrol=shot.to_enrol if to_enrol is None else to_enrol,
            )
        shots = {key: self.shots[key] for key in chosen}
        new = {
            key: shot.source for key, shot in shots.items() if shot.may_be_stored and key not in self.sources
        }
        stored = [key for key in chosen if key in self.sources]
        bystanders = [key for key in stored if shots[key].in_group and person == ""]

        def operation(store: Store) -> None:
            store.remove(bystanders)
            store.add(new)
            store.relabel([*stored, *(new if person else ())], person, to_enrol)

        self._change(operation if new or stored else None)

    def rename(self, person: str, name: str) -> None:
        """If someone has that `name` already, the two become one."""
        name = spelling(name, self.names - {person})
        self.shots |= {
            key: replace(shot, person=name) for key, shot in self.shots.items() if shot.person == person
        }
        if self.removed:
            self.removed = self.removed.renamed(person, name)
        self._change(lambda store: store.rename(person, name))

    def misnamed(self, keys: Sequence[str]) -> list[Shot]:
        """Those of these shots that show someone other than the rest of their person's files."""

        def is_stranger(key: str) -> bool:
            person = self.sources[key].person
            others = [k for k, source in self.sources.items() if source.person == person and k != key]
            return differ(self.sources, [key], others)

        named = tuple(key for key in keys if key in self.sources and self.sources[key].person)
        found = self.remember(("misnamed", self.revision, named), lambda: list(filter(is_stranger, named)))
        return [self.shots[key] for key in found]

    def double(self, shot: Shot) -> str | None:
        """Someone of another name whom this enrolled face would be taken for."""

        def among_the_others() -> str | None:
            return self.gallery.without(shot.person).decide(self.probe(shot)).person

        others = [person for person in self.gallery.people.values() if person.name != shot.person]
        if shot.enrolled and shot.person in self.gallery.people and any(p.shows_skin for p in others):
            return self.remember(("double", self.gallery, shot.key), among_the_others)
        return None

    def put(self, old: Shot, new: Shot) -> None:
        """Let one shot take another's place on every page. A scan's key changes when it gets its texture."""
        self.check_room(new.name, new.size - old.size)
        if old.synthetic:
            self.corrected_samples[old.key] = new
        if old.synthetic or old.key not in self.shots:
            self._change(None)
            return
        is_stored = old.key in self.sources
        if is_stored and not new.view:
            self.remove([old.key])
            self.shots[new.key] = new
            return
        self.shots = dict(
            (new.key, new) if key == old.key else (key, shot) for key, shot in self.shots.items()
        )
        self.shots[new.key] = new

        def operation(store: Store) -> None:
            there = store.labels().get(new.key)
            if not is_stored:
                store.add({new.key: new.source})
            elif new.key != old.key and there and there.person:
                store.remove([old.key])
            else:
                store.refit(old.key, new.source)

        self._change(operation if is_stored or new.may_be_stored else None)

    def remove(self, keys: Iterable[str]) -> None:
        """A face of a group loses its name, and the photo goes once none of its faces has one."""
        shots = {key: self.shots[key] for key in keys if key in self.shots}
        if not shots:
            return
        for key, shot in list(shots.items()):
            faces = self.faces(shot)
            if any(face.person and face.key not in shots for face in faces):
                self.shots[key] = replace(shot, person="")
            else:
                shots |= {face.key: face for face in faces if face.key not in shots}
                for face in faces:
                    self.shots.pop(face.key, None)
        now = self.saving.read() if self.saving.automatic else self.sources
        self.removed = Removed(
            list(shots.values()), {k: now[k] for k in shots if k in now and k in self.sources}
        )
        self._memory.clear()
        stored = list(self.removed.sources)
        self._change((lambda store: store.remove(stored)) if stored else None)

    def remove_person(self, person: str) -> None:
        self.refresh()
        self.remove([key for key, shot in self.shots.items() if shot.person == person])

    def undo(self) -> None:
        """Bring back what was removed last."""
        if removed := self.removed:
            self.removed = None
            self.shots |= {shot.key: shot for shot in removed.shots if shot.key not in self.sources}
            self._change((lambda store: store.add(removed.sources)) if removed.sources else None)

    def remember(self, key: Hashable, make: Callable[[], T]) -> T:
        """`make()`, kept for this visitor alone until newer results push it out."""
        value = self._memory.pop(key) if key in self._memory else make()
        self._memory[key] = value
        while len(self._memory) > REMEMBERED:
            self._memory.popitem(last=False)
        return value

    def photo(self, shot: Shot) -> Photo:
        return self.remember(("photo", shot.digest, len(shot.data)), lambda: shot.photo)

    def probe(self, shot: Shot) -> Probe:
        """The same one on every run, since a probe keeps all that has been worked out from it."""
        assert shot.fit
        probes = self.remember(("probes", shot.digest, len(shot.data)), dict[Fit, Probe])
        if shot.fit not in probes:
            probes[shot.fit] = Probe(self.photo(shot), shot.fit, shot.face)
        return probes[shot.fit]

    def sample(self, name: str, photo: str) -> Shot:
        shot = samples.shot(name, photo, best_matcher())
        return self.corrected_samples.get(shot.digest, shot)

    def sample_group(self) -> list[Shot]:
        return [self.corrected_samples.get(shot.key, shot) for shot in samples.group(best_matcher())]

    def sample_scan(self, path: str) -> ScanShot:
        shot = samples.scan(path, bool(why_missing()))
        return cast(ScanShot, self.corrected_samples.get(shot.digest, shot))

    def sample_person(self, name: str, count: int) -> Person:
        """From their first `count` training photos, with this visitor's corrections."""
        if not any(shot.person == name and shot.to_enrol for shot in self.corrected_samples.values()):
            return samples.person(name, count, best_matcher())
        shots = [self.sample(name, photo) for photo in samples.photos(name, "enrol")[:count]]
        views = tuple(view for _, view in _enrolments(shots))
        return self.remember(("person", views), lambda: Person(name, views))

    def sample_gallery(self, count: int) -> Gallery:
        shared = samples.ready_gallery(count, best_matcher())
        if not self.corrected_samples:
            return shared
        people = tuple(self.sample_person(name, count) for name in samples.names())
        return self.remember(people, lambda: Gallery({each.name: each for each in people if each.views}))

    def study(self) -> Study:
        """The visitor's people, tested on their named photos that are not enrolled.

        If there are none, the last photo of everyone who has another view of their skin is held back.
        """
        known = [shot for shot in self.shots.values() if shot.person in self.gallery.people]
        photos = [shot for shot in known if not isinstance(shot, ScanShot)]
        tests = [shot for shot in photos if not shot.to_enrol]
        if not tests:
            skins = Counter(name for name, view in self.gallery.enrolments() if view.shows_skin)
            last = {shot.person: shot for shot in photos if shot.enrolled and skins[shot.person] > 1}
            tests = list(last.values())
        training = _enrolments(shot for shot in known if shot not in tests)
        return Study(tuple(training), tuple(shot.case for shot in tests))


def workspace() -> Workspace:
    if "workspace" not in st.session_state:
        st.session_state["workspace"] = Workspace(served_file())
    return st.session_state["workspace"]
