"""Where one visitor's changes go: into the gallery file if they may and can, and otherwise into memory."""

from collections.abc import Callable

from facelib.errors import Refused
from facelib.recognition.store import MemoryStore, Sources, Store
from facelib.ui.state.gallery_file import GalleryFile

Operation = Callable[[Store], None]


class Saving:
    def __init__(self, file: GalleryFile | None = None) -> None:
        self.file, self.problem = file, ""
        self.store: Store = file.store if file else MemoryStore()
        self.in_file: Sources = {}
        """What the file held when it was last read."""
        self._saved: Sources = {}
        self._waiting: list[Operation] = []

    @property
    def follows_file(self) -> bool:
        return bool(self.file and self.store is self.file.store)

    @property
    def automatic(self) -> bool:
        """Whether every change so far is in the file."""
        return bool(self.file and self.file.writable and self.follows_file)

    @property
    def unsaved(self) -> bool:
        if self.follows_file:
            return False
        return bool(self.read() or self._waiting) and self.read() != self._saved

    def mark_saved(self, sources: Sources) -> None:
        self._saved = sources

    def read(self) -> Sources:
        try:
            sources = self.store.sources()
        except Refused as refusal:
            self._leave_file(str(refusal))
            return self.store.sources()
        if self.follows_file:
            self.in_file = self._saved = sources
        return sources

    def apply(self, operation: Operation) -> None:
        """One transaction. If the file refuses it, it takes effect in memory and waits for another try."""
        if self.file and self.file.writable:
            self._waiting.append(operation)
            self.retry()
        elif self.follows_file:
            self._leave_file("")
        if not self.follows_file:
            with self.store.transaction():
                operation(self.store)

    def retry(self) -> None:
        assert self.file
        try:
            if self._waiting:
                with self.file.store.transaction():
                    for operation in self._waiting:
                        operation(self.file.store)
        except Refused as refusal:
            self._leave_file(str(refusal))
        else:
            self.store, self.problem, self._waiting = self.file.store, "", []

    def _leave_file(self, problem: str) -> None:
        self.problem = problem
        if self.follows_file:
            self.store = MemoryStore(self.in_file)
