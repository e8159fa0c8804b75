"""The gallery file that the app was started with, if any."""

import os
import threading
from collections.abc import Collection
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Self

import streamlit as st

from facelib.recognition import store
from facelib.recognition.gallery import Gallery
from facelib.recognition.store import Enrolment
from facelib.ui.server.addresses import LOOPBACK

_turn = threading.RLock()


@lru_cache(maxsize=1)
def _loaded(path: Path, changed_at: int) -> Gallery:
    return Gallery.load(path)


def _on_loopback() -> bool:
    return st.get_option("server.address") in LOOPBACK


@dataclass(frozen=True)
class GalleryFile:
    path: Path
    writable: bool
    """Only if no other machine can reach the app."""

    @classmethod
    def from_environment(cls) -> Self | None:
        name = os.environ.get("FACELIB_GALLERY")
        return cls(Path(name), _on_loopback()) if name else None

    def read(self) -> Gallery:
        """All visitors share one copy, and what is worked out from it, until the file changes."""
        with _turn:
            return _loaded(self.path, self.path.stat().st_mtime_ns) if self.path.exists() else Gallery()

    def change(self, *, added: Collection[Enrolment], removed: Collection[Enrolment]) -> None:
        """Make one visitor's changes, and keep whatever another tab has saved meanwhile."""
        with _turn:
            if removed:
                gone = {(person, view.digest) for person, view in removed}
                saved = self.read().enrolments()
                kept = [(person, view) for person, view in saved if (person, view.digest) not in gone]
                store.write(self.path, [*kept, *added], keep=False)
            elif added:
                store.write(self.path, added, keep=True)
