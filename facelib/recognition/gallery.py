"""The people who can be recognised."""

import warnings
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from os import PathLike
from pathlib import Path
from typing import Self, cast

from facelib.errors import FacelibError
from facelib.files.collections import read_collection, tidy_name
from facelib.files.photos import PhotoSource
from facelib.files.scans import Scan
from facelib.landmarks.identity import identity_network
from facelib.matching.faces import Face, find_face, find_faces
from facelib.recognition import store
from facelib.recognition.combined import Combined, Findings
from facelib.recognition.enrolment import view_of_source
from facelib.recognition.interface import Probe, Recogniser
from facelib.recognition.methods import AnyMethod, method_class
from facelib.recognition.naming import Decision, Match, Verdict, ranked
from facelib.recognition.person import Person
from facelib.recognition.store import Enrolment
from facelib.recognition.store.origin import Origin
from facelib.recognition.who import place_files
from facelib.settings import DEFAULT_METHOD, Matcher, Matching

LEADERS = 5


@dataclass(frozen=True, eq=False)
class Gallery:
    """A gallery never changes: adding or removing someone gives a new one."""

    people: Mapping[str, Person] = field(default_factory=dict)
    _origin: Origin = field(default_factory=Origin, repr=False)
    _recognisers: dict[Hashable, Recogniser] = field(default_factory=dict, init=False, repr=False)

    @classmethod
    def from_folder(cls, source: str | PathLike[str], matching: Matching = Matching()) -> Self:
        """Enrol a folder or a ZIP. Each file that is left out, and each doubt about one, gives a warning."""
        enrolments = []
        for placement in place_files(read_collection(source), matching=matching):
            for remark in filter(None, (placement.reason, *placement.notes)):
                warnings.warn(f"{placement.entry.path}: {remark}", stacklevel=2)
            if placement.view:
                enrolments.append((placement.person, placement.view))
        return cls().adding(enrolments)

    @classmethod
    def load(cls, path: str | PathLike[str]) -> Self:
        """A photo or scan that is damaged in the file is left out, with a warning."""
        file = store.FileStore(Path(path), must_exist=True)
        return cls._read(file, file.path)

    @classmethod
    def from_bytes(cls, data: bytes, name: str = "gallery") -> Self:
        return cls._read(store.from_bytes(data, name))

    @classmethod
    def _read(cls, file: store.Store, path: Path | None = None) -> Self:
        sources = file.sources()
        for refusal in file.damaged.values():
            warnings.warn(str(refusal), stacklevel=3)
        return cls({}, Origin(tuple(sources.values()), path)).adding(store.enrolments(sources))

    def save(self, path: str | PathLike[str]) -> None:
        """Write the gallery, replacing the one at `path`. A file that is not a gallery is left alone.

        If it was loaded from `path`, whatever others have changed there since is kept.
        """
        self._origin.save(Path(path), self.enrolments())

    def to_bytes(self) -> bytes:
        (copy := store.MemoryStore()).insert(self._origin.sources(self.enrolments()))
        return store.to_bytes(copy.sources())

    def updated(self, enrolments: Iterable[Enrolment]) -> Self:
        """With just these views. Whoever is unchanged keeps what has been worked out for them."""
        people = dict(type(self)().adding(enrolments).people)
        for name, person in self.people.items():
            if name in people and people[name].views == person.views:
                people[name] = person
        return self if people == self.people else replace(self, people=people)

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
        return replace(self, people=people)

    def enrol(
        self, person: str, *sources: PhotoSource | Face | Scan, matching: Matching = Matching()
    ) -> Self:
        """With these photos, faces and scans of `person` too."""
        if not (name := tidy_name(person)):
            raise FacelibError("A person needs a name.")
        if not sources:
            raise FacelibError(f"{name} needs a photo or a scan to be enrolled by.")
        return self.adding((name, view_of_source(source, matching)) for source in sources)

    def without(self, person: str) -> Self:
        unwanted = self.person(person)
        return replace(
            self, people={name: each for name, each in self.people.items() if each is not unwanted}
        )

    def person(self, name: str) -> Person:
        if (person := self.people.get(tidy_name(name))) is None:
            raise FacelibError(f"No one called {name!r} is enrolled.")
        return person

    def recogniser(self, method: AnyMethod = DEFAULT_METHOD, settings: Hashable = None) -> Recogniser:
        """The method made ready for these people. `settings` are its own, such as `Comparing` for `skin`."""
        if not self.people:
            raise FacelibError("The gallery is empty: enrol someone first.")
        kind = method_class(method)
        if (key := (kind, settings or kind.defaults, identity_network())) not in self._recognisers:
            self._recognisers[key] = kind(list(self.people.values()), *([settings] if settings else []))
        return self._recognisers[key]

    def examine(self, face: Face) -> Findings:
        """The evidence on which a face is named, and how it was come by."""
        return Probe.of(face).derived(_findings, self.recogniser(Combined))

    def decide(self, face: Face) -> Decision:
        """Who the face is. Every method and every page goes by this."""
        return self._decision(face, self.examine(face))

    def _decision(self, face: Face, findings: Findings) -> Decision:
        leaders = ranked(list(self.people), findings.evidence, LEADERS)
        return Decision(leaders, findings.thresholds, face.fit.doubt)

    def rank(self, face: Face, method: AnyMethod = DEFAULT_METHOD, settings: Hashable = None) -> Match:
        """Rank everyone against a face that has been found already.

        A method is given no credit for a name that it does not rank first: the answer is then "not sure".
        """
        probe, recogniser = Probe.of(face), self.recogniser(method, settings)
        is_default = type(recogniser) is Combined and recogniser.settings == Combined.defaults
        findings = probe.derived(_findings, recogniser) if is_default else self.examine(probe)
        decision = self._decision(probe, findings)
        ranking = ranked(list(self.people), findings.evidence if is_default else recogniser.scores(probe))
        if decision.person not in (None, ranking[0].person):
            decision = replace(decision, doubt=f"{recogniser.name} ranks {ranking[0].person} first")
        return Match(ranking, recogniser.threshold, decision, face.fit, face.number, face.box)

    def identify(
        self, photo: PhotoSource, method: AnyMethod = DEFAULT_METHOD, matching: Matching = Matching()
    ) -> Match:
        """Who is the largest face in the photo? Raises `NoFace` if there is none."""
        return self.rank(find_face(photo, matching), method)

    def identify_all(
        self, photo: PhotoSource, method: AnyMethod = DEFAULT_METHOD, matcher: Matcher = Matcher.DEFAULT
    ) -> list[Match]:
        """An answer for every face in the photo, the largest first. Empty if there is none."""
        return [self.rank(face, method) for face in find_faces(photo, matcher)]

    def verify(
        self,
        person: str,
        photo: PhotoSource | Face,
        method: AnyMethod = DEFAULT_METHOD,
        matching: Matching = Matching(),
    ) -> Verdict:
        """Is this a photo of `person`?"""
        if not (claimed := self.person(person)).shows_skin:
            raise FacelibError(
                f"{person} has only a scan without colour, and needs a photo to be recognised."
            )
        recogniser = self.recogniser(method)
        probe = Probe.of(photo if isinstance(photo, Face) else find_face(photo, matching))
        decision, score = self.decide(probe), recogniser.score(probe, list(self.people).index(claimed.name))
        confirmed = decision.sufficient and claimed.name in decision.contenders
        return Verdict(score, recogniser.threshold, probe.fit, confirmed)


def _findings(probe: Probe, method: Recogniser) -> Findings:
    return cast(Combined, method).examine(probe)
