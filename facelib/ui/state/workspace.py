"""One visitor's photos, scans and people. They live in that visitor's session and nowhere else."""

from collections import Counter, OrderedDict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar, cast

import streamlit as st

from facelib.errors import Refused
from facelib.experiments.study import Study
from facelib.files.collections import tidy_name
from facelib.files.photos import Photo
from facelib.matching.fit import Fit
from facelib.recognition.gallery import Gallery
from facelib.recognition.interface import Probe
from facelib.recognition.person import Person
from facelib.recognition.store import Enrolment
from facelib.recognition.views import ScanView, View
from facelib.ui.server.memory import check_room
from facelib.ui.server.networks import best_matcher, why_missing
from facelib.ui.state import samples
from facelib.ui.state.gallery_file import GalleryFile
from facelib.ui.state.scan_shots import ScanShot
from facelib.ui.state.shots import Shot

T = TypeVar("T")
REMEMBERED = 24
BYSTANDER = 0.5
"""A face under this share of the largest one's height is not whom the photo was taken of."""


class AlreadyHere(Refused):
    """A file came a second time, under another name."""


def _enrolments(shots: Iterable[Shot]) -> list[Enrolment]:
    return [(shot.person, shot.view) for shot in shots if shot.view and shot.enrolled]


@dataclass(eq=False)
class Workspace:
    """Each method that changes the `shots` commits the change, except `add`."""

    file: GalleryFile | None = None
    shots: dict[str, Shot] = field(default_factory=dict)
    """By key: one for each face of each photo, and one for each scan."""
    corrected_samples: dict[str, Shot] = field(default_factory=dict)
    gallery: Gallery = field(default_factory=Gallery)
    revision: int = 0
    file_problem: str = ""
    _saved: set[Enrolment] = field(default_factory=set)
    _shared: set[View] = field(default_factory=set)
    """The views that the app was started with. They take none of this visitor's room."""
    _memory: OrderedDict[Hashable, Any] = field(default_factory=OrderedDict)

    def __post_init__(self) -> None:
        if self.file:
            try:
                self.gallery = self.file.read()
                self._shared = {view for _, view in self.gallery.enrolments()}
                self.load(list(self.gallery.enrolments()), already_saved=True)
            except Refused as refusal:
                self.file, self.file_problem = None, str(refusal)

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
        return [each for each in self.shots.values() if each.in_group and each.digest == shot.digest]

    def size_of(self, shots: Iterable[Shot]) -> int:
        return sum(shot.size for shot in shots if shot.view not in self._shared)

    def check_room(self, name: str, more: int) -> None:
        """Refuse the file called `name` if there is no room for so many `more` bytes."""
        check_room(name, self.size_of(self.shots.values()) + more)

    @property
    def saves_itself(self) -> bool:
        return bool(self.file and self.file.writable)

    @property
    def unsaved(self) -> bool:
        enrolments = set(self.gallery.enrolments())
        return bool(enrolments or self.saves_itself) and enrolments != self._saved

    def mark_saved(self) -> None:
        self._saved = set(self.gallery.enrolments())

    def load(self, enrolments: Iterable[Enrolment], *, already_saved: bool) -> None:
        """Add the views of a gallery file to what is here: all of them, or none if there is no room."""
        shots, added = dict(self.shots), []
        here = {(person, view.digest) for person, view in _enrolments(shots.values())}
        for person, view in enrolments:
            if (person, view.digest) in here:
                continue
            known = view.digest in shots
            kind = ScanShot if isinstance(view, ScanView) else Shot
            # Two people may have been enrolled from one group photo.
            shots[f"{view.digest} {person}" if known else view.digest] = kind.from_view(person, view)
            added.append((person, view))
        check_room("the gallery", self.size_of(shots.values()))
        self.shots = shots
        if already_saved:
            self._saved.update(added)
        self.commit()

    def add(self, faces: Sequence[Shot], *, person: str, to_enrol: bool) -> None:
        """Keep the faces of one file. Call `commit` after the last file.

        A `person` names it. Failing that its path does, if it is `to_enrol`. In a group the name waits for
        the visitor to choose a face, unless it came from the path and all but one face are bystanders.
        """
        first = faces[0]
        name = tidy_name(person) or (first.person if to_enrol else "")
        if first.key not in self.shots:
            self.check_room(first.name, sum(face.size for face in faces))
            self.shots |= {face.key: replace(face, person="", to_enrol=to_enrol) for face in faces}
        if not to_enrol:
            return
        known = self.faces(self.shots[first.key])
        names = {face.person for face in known} - {""}
        if names and name not in ("", *names) and not first.in_group:
            raise AlreadyHere(first.name, f"the same file is here already, as {known[0].person}")
        portrait = all(box.height < BYSTANDER * first.boxes[0].height for box in first.boxes[1:])
        sure = not first.in_group or (portrait and not person and not names)
        for face in known:
            face = face if face.person else replace(face, to_enrol=True)
            if not sure:
                face = replace(face, sought="" if name in names else name)
            elif face.face == 1 and not face.person:
                face = replace(face, person=name)
            self.shots[face.key] = face

    def name(self, keys: Iterable[str], person: str) -> None:
        """Enrol these shots as one person. With no name, they are enrolled no longer."""
        self.label(dict.fromkeys(keys, (person, True)))

    def label(self, labels: Mapping[str, tuple[str, bool]]) -> None:
        """Give each of these shots a name, and say whether it is to be enrolled or kept for testing."""
        for key, (person, to_enrol) in labels.items():
            shot = self.shots[key] = replace(self.shots[key], person=tidy_name(person), to_enrol=to_enrol)
            if shot.sought and shot.person:
                self.shots |= {face.key: replace(face, sought="") for face in self.faces(shot)}
        self.commit()

    def put(self, old: Shot, new: Shot) -> None:
        """Let one shot take another's place on every page."""
        self.check_room(new.name, new.size - old.size)
        if old.synthetic:
            self.corrected_samples[old.key] = new
        self.shots = dict(  # A scan's digest changes when it gets its texture.
            (key.replace(old.digest, new.digest), new) if shot is old else (key, shot)
            for key, shot in self.shots.items()
        )
        self.commit()

    def remove(self, keys: Iterable[str]) -> None:
        """A face of a group loses its name, and the photo goes once none of its faces has one."""
        for key in keys:
            if shot := self.shots.get(key):
                self.shots[key] = replace(shot, person="")
                if not shot.in_group:
                    del self.shots[key]
                elif not any(face.person for face in self.faces(shot)):
                    for face in self.faces(shot):
                        del self.shots[face.key]
        self._memory.clear()
        self.commit()

    def commit(self) -> None:
        """Bring the gallery, and its file if it has one, into line with the shots."""
        before, people = self.gallery.people, Gallery().adding(_enrolments(self.shots.values())).people
        unchanged = {n: before[n] for n in people if n in before and before[n].views == people[n].views}
        if not len(before) == len(unchanged) == len(people):
            self.gallery = Gallery({**people, **unchanged})  # They keep what has been worked out for them.
            self._memory.clear()  # Its keys would keep earlier galleries alive.
        self.revision += 1
        if self.file and self.file.writable:
            enrolments = list(self.gallery.enrolments())
            added = [each for each in enrolments if each not in self._saved]
            try:
                self.file.change(added=added, removed=self._saved.difference(enrolments))
            except Refused as refusal:
                self.file_problem = str(refusal)
            else:
                self.file_problem = ""
                self.mark_saved()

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
        st.session_state["workspace"] = Workspace(GalleryFile.from_environment())
    return st.session_state["workspace"]
