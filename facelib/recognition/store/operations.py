"""The changes that can be made to a store. Each is one transaction on what the store holds at that moment.

An operation passes over a key that is no longer there, so acting on a stale page brings nobody back.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from dataclasses import replace
from itertools import count

from facelib.errors import Refused
from facelib.recognition.store.sources import Enrolment, Label, Source, Sources


class Store(ABC):
    damaged: Mapping[str, Refused] = {}
    """By key, the sources that `sources` could not read."""

    @abstractmethod
    def sources(self) -> Sources:
        """As they are now. It is the same object until something changes, and so is each view."""

    @abstractmethod
    def labels(self) -> dict[str, Label]:
        """By key, damaged sources included."""

    @abstractmethod
    def transaction(self) -> AbstractContextManager[None]:
        """Make several operations one: all of them happen or, on any failure, none."""

    @abstractmethod
    def _put(self, key: str, source: Source) -> None: ...

    @abstractmethod
    def _label(self, key: str, person: str, to_enrol: bool) -> None: ...

    @abstractmethod
    def _delete(self, key: str) -> None: ...

    def _is_ruined(self, key: str) -> bool:
        return False

    def add(self, sources: Sources) -> None:
        """Those that are here already stay as they are, whatever they are called now."""
        with self.transaction():
            labels = self.labels()
            held = {(label.person, label.digest) for label in labels.values()}
            for key, source in sources.items():
                if key not in labels and (source.person, source.view.digest) not in held:
                    self._put(key, source)
                elif key in labels and self._is_ruined(key):
                    self._put(key, replace(source, person=labels[key].person))

    def insert(self, sources: Iterable[Source]) -> None:
        """Give each person these, even if someone else has the same. An unnamed copy is taken over."""
        with self.transaction():
            keys = {(label.person, label.digest): key for key, label in self.labels().items()}
            taken = set(keys.values())
            for source in sources:
                person, to_enrol, digest = source.label
                key = keys.get((person, digest)) or keys.pop(("", digest), None)
                if key and not self._is_ruined(key):
                    self._label(key, person, to_enrol)
                else:
                    free = (f"{digest}+{n}" if n else digest for n in count())
                    self._put(key := key or next(each for each in free if each not in taken), source)
                keys[person, digest] = key
                taken.add(key)

    def enrol(self, enrolments: Iterable[Enrolment]) -> None:
        self.insert(Source(person, view) for person, view in enrolments)

    def relabel(self, keys: Iterable[str], person: str | None = None, to_enrol: bool | None = None) -> None:
        """Change the name, the role or both. A person who would hold one digest twice keeps one."""
        with self.transaction():
            labels = self.labels()
            holders = {(label.person, label.digest): key for key, label in labels.items()}
            for key in dict.fromkeys(keys):
                if old := labels.get(key):
                    name = old.person if person is None else person
                    if holders.setdefault((name, old.digest), key) == key:
                        self._label(key, name, old.to_enrol if to_enrol is None else to_enrol)
                    else:
                        self._delete(key)

    def rename(self, person: str, name: str) -> None:
        """If someone has that `name` already, the two become one."""
        with self.transaction():
            self.relabel(self.keys_of(person), name)

    def refit(self, key: str, source: Source) -> None:
        """Replace a source's view and fit, and keep its name and role. A new digest gives it a new key."""
        with self.transaction():
            if not (old := self.labels().get(key)):
                return
            source = replace(source, person=old.person, to_enrol=old.to_enrol)
            if source.view.digest == old.digest:
                self._put(key, source)
            else:
                self._delete(key)
                self.insert([source])

    def remove(self, keys: Iterable[str]) -> None:
        with self.transaction():
            for key in self.labels().keys() & keys:
                self._delete(key)

    def keys_of(self, person: str) -> list[str]:
        return [key for key, label in self.labels().items() if label.person == person]


class MemoryStore(Store):
    """For one thread at a time."""

    def __init__(self, sources: Sources | None = None) -> None:
        self._sources = dict(sources or {})

    def sources(self) -> Sources:
        return self._sources

    def labels(self) -> dict[str, Label]:
        return {key: source.label for key, source in self._sources.items()}

    @contextmanager
    def transaction(self) -> Iterator[None]:
        before, self._sources = self._sources, dict(self._sources)
        try:
            yield
        except BaseException:
            self._sources = before
            raise
        if self._sources == before:
            self._sources = before

    def _put(self, key: str, source: Source) -> None:
        self._sources[key] = source

    def _label(self, key: str, person: str, to_enrol: bool) -> None:
        self._sources[key] = replace(self._sources[key], person=person, to_enrol=to_enrol)

    def _delete(self, key: str) -> None:
        del self._sources[key]
