"""Saving a gallery that was loaded, without undoing what others have done to its file since."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from facelib.recognition.store.file import FileStore
from facelib.recognition.store.sources import Enrolment, Source


@dataclass(eq=False)
class Origin:
    """What a gallery was loaded from. Every gallery that is made from that one shares it."""

    loaded: tuple[Source, ...] = ()
    path: Path | None = None
    saved: set[Source] = field(init=False)
    """What these galleries last read from the file or wrote to it."""

    def __post_init__(self) -> None:
        self.saved = set(self.loaded)

    def sources(self, enrolments: Iterable[Enrolment]) -> list[Source]:
        """These enrolments, and the loaded test and unnamed photos, less those of anyone who has gone."""
        known = {(each.person, each.view): each for each in self.loaded if each.enrolled}
        enrolled = [known.get(each) or Source(*each) for each in enrolments]
        gone = {person for person, _ in known} - {each.person for each in enrolled}
        digests = {each.view.digest for each in enrolled}
        others = (each for each in self.loaded if not each.enrolled and each.view.digest not in digests)
        return enrolled + [each for each in others if each.person not in gone]

    def save(self, path: Path, enrolments: Iterable[Enrolment]) -> None:
        """Its own file gets only what has changed since it was read. Any other is replaced."""
        store, sources, is_own = FileStore(path), self.sources(enrolments), self._is(path)
        with store.transaction():
            labels = store.labels()
            if is_own:
                removed = {(each.person, each.view.digest) for each in self.saved.difference(sources)}
                store.remove(key for key, label in labels.items() if (label.person, label.digest) in removed)
                store.insert(each for each in sources if each not in self.saved)
            else:
                store.remove(labels)
                store.insert(sources)
        if self._is(path):
            self.saved = set(sources)

    def _is(self, path: Path) -> bool:
        try:
            return bool(self.path and self.path.samefile(path) and path.stat().st_size)
        except OSError:
            return False
