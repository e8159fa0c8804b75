"""Where a gallery's sources are kept: in a file or in memory. See docs/gallery-format.md."""

from facelib.recognition.store.file import FileStore, from_bytes, to_bytes
from facelib.recognition.store.operations import MemoryStore, Store
from facelib.recognition.store.sources import Enrolment, Source, Sources, enrolments

__all__ = [
    "Enrolment",
    "FileStore",
    "MemoryStore",
    "Source",
    "Sources",
    "Store",
    "enrolments",
    "from_bytes",
    "to_bytes",
]
