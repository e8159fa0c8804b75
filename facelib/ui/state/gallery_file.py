"""The gallery file that the app was started with, if any."""

import os
import threading
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

import streamlit as st

from facelib.recognition.gallery import Gallery
from facelib.recognition.store import FileStore, Sources, enrolments
from facelib.ui.server.addresses import LOOPBACK


def _on_loopback() -> bool:
    return st.get_option("server.address") in LOOPBACK


@dataclass(eq=False)
class GalleryFile:
    """All visitors share one, with its views and whatever is worked out from them."""

    store: FileStore
    writable: bool
    """Only if no other machine can reach the app."""
    _gallery: Gallery = field(default_factory=Gallery)
    _lock: threading.Lock = field(default_factory=threading.Lock)

    def gallery(self, sources: Sources) -> Gallery:
        with self._lock:
            self._gallery = self._gallery.updated(enrolments(sources))
            return self._gallery


@lru_cache(maxsize=1)
def _shared(name: str, writable: bool) -> GalleryFile:
    return GalleryFile(FileStore(Path(name)), writable)


def served_file() -> GalleryFile | None:
    name = os.environ.get("FACELIB_GALLERY")
    return _shared(name, _on_loopback()) if name else None
