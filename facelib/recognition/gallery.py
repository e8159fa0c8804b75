"""The people who can be recognised."""

import warnings
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import Self

import numpy as np

from facelib.errors import FacelibError, Refused
from facelib.files.collections import read_collection, tidy_name
from facelib.files.photos import PhotoSource, read_photo
from facelib.files.scans import Scan
from facelib.matching.match import match
from facelib.recognition import store
from facelib.recognition.by_synthesis import MeanTexture, Synthesis
from facelib.recognition.eigenfaces import Eigenfaces
from facelib.recognition.enrolment import enrol_each, view_of_source
from facelib.recognition.fisherfaces import Fisherfaces
from facelib.recognition.interface import Candidate, Match, Probe, Recogniser, Verdict
from facelib.recognition.person import Person
from facelib.recognition.skin.method import Skin
from facelib.recognition.store import Enrolment
from facelib.settings import DEFAULT_METHOD, Matching, Method, chosen

RECOGNISERS: dict[Method, Callable[..., Recogniser]] = {
    Method.SKIN: Skin,
    Method.SYNTHESIS: Synthesis,
    Method.MEAN_TEXTURE: MeanTexture,
    Method.EIGENFACES: Eigenfaces,
    Method.FISHERFACES: Fisherfaces,
}


@dataclass(frozen=True, eq=False)
class Gallery:
    """A gallery never changes: adding or removing someone gives a new one."""

    people: Mapping[str, Person] = field(default_factory=dict)
    _recognisers: dict[Hashable, Recogniser] = field(default_factory=dict, init=False, repr=False)

    @classmethod
    def from_folder(cls, source: str | PathLike[str], matching: Matching = Matching()) -> Self:
        """Enrol a folder or a ZIP with a subfolder for each person. Each unusable file gives a warning."""
        enrolments = []
        for entry, outcome in enrol_each(read_collection(source), matching):
            if isinstance(outcome, Refused):
                warnings.warn(str(outcome), stacklevel=2)
            else:
                enrolments.append((entry.person, outcome))
        return cls().adding(enrolments)

    @classmethod
    def load(cls, path: str | PathLike[str]) -> Self:
        return cls().adding(store.read(Path(path)))

    @classmethod
    def from_bytes(cls, data: bytes, name: str = "gallery") -> Self:
        return cls().adding(store.from_bytes(data, name))

    def save(self, path: str | PathLike[str]) -> None:
        """Write the gallery, replacing the one at `path`. A file that is not a gallery is left alone."""
        store.write(Path(path), self.enrolments(), keep=False)

    def to_bytes(self) -> bytes:
        return store.to_bytes(self.enrolments())

    def enrolments(self) -> Iterator[Enrolment]:
        return ((person.name, view) for person in self.people.values() for view in person.views)

    def adding(self, enrolments: Iterable[Enrolment]) -> Self:
        """With these views too. One that the person already has is passed over."""
        arrivals = defaultdict(list)
        for name, view in enrolments:
            arrivals[name].append(view)
        people = dict(self.people)
        for name, views in arrivals.items():
            by_digest = {view.digest: view for view in people[name].views} if name in people else {}
            for view in views:
                by_digest.setdefault(view.digest, view)
            people[name] = Person(name, tuple(by_digest.values()))
        return type(self)(people)

    def enrol(self, person: str, *sources: PhotoSource | Scan, matching: Matching = Matching()) -> Self:
        """With these photos and scans of `person` too."""
        if not (name := tidy_name(person)):
            raise FacelibError("A person needs a name.")
        if not sources:
            raise FacelibError(f"{name} needs a photo or a scan to be enrolled by.")
        return self.adding((name, view_of_source(source, matching)) for source in sources)

    def without(self, person: str) -> Self:
        unwanted = self.person(person)
        return type(self)({name: other for name, other in self.people.items() if other is not unwanted})

    def person(self, name: str) -> Person:
        if (person := self.people.get(tidy_name(name))) is None:
            raise FacelibError(f"No one called {name!r} is enrolled.")
        return person

    def recogniser(self, method: Method | str = DEFAULT_METHOD, settings: Hashable = None) -> Recogniser:
        """The method made ready for these people. `settings` are its own, such as `Comparing` for `skin`."""
        if not self.people:
            raise FacelibError("The gallery is empty: enrol someone first.")
        if (key := (chosen(Method, method), settings)) not in self._recognisers:
            self._recognisers[key] = RECOGNISERS[key[0]](
                list(self.people.values()), *([settings] if settings else [])
            )
        return self._recognisers[key]

    def rank(self, probe: Probe, method: Method | str = DEFAULT_METHOD, settings: Hashable = None) -> Match:
        """Rank everyone against a photo that has been fitted already."""
        recogniser, names = self.recogniser(method, settings), list(self.people)
        scores = recogniser.scores(probe)
        ranking = tuple(Candidate(names[i], float(scores[i])) for i in np.argsort(-scores, kind="stable"))
        return Match(ranking, recogniser.threshold, probe.fit)

    def identify(
        self, photo: PhotoSource, method: Method | str = DEFAULT_METHOD, matching: Matching = Matching()
    ) -> Match:
        """Who is in the photo? Raises `NoFace` if no one is."""
        photo = read_photo(photo)
        return self.rank(Probe(photo, match(photo, matching)), method)

    def verify(
        self,
        person: str,
        photo: PhotoSource,
        method: Method | str = DEFAULT_METHOD,
        matching: Matching = Matching(),
    ) -> Verdict:
        """Is this a photo of `person`?"""
        if not self.person(person).shows_skin:
            raise FacelibError(
                f"{person} has only a scan without colour, and needs a photo to be recognised."
            )
        recogniser, claimed = self.recogniser(method), list(self.people).index(self.person(person).name)
        probe = Probe(photo := read_photo(photo), match(photo, matching))
        return Verdict(recogniser.score(probe, claimed), recogniser.threshold, probe.fit)
