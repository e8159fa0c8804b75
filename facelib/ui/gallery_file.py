"""The gallery file that the app was started with, if any."""

import os
import threading
from collections.abc import Collection
from dataclasses import dataclass
from ipaddress import ip_address
from pathlib import Path
from typing import Self

import streamlit as st

from facelib.recognition import store
from facelib.recognition.store import Enrolment

_writing = threading.Lock()


def _on_loopback() -> bool:
    address = st.get_option("server.address")
    try:
        return ip_address(address).is_loopback
    except ValueError:
        return address == "localhost"


@dataclass(frozen=True)
class GalleryFile:
    path: Path
    writable: bool
    """Only if no other machine can reach the app."""

    @classmethod
    def from_environment(cls) -> Self | None:
        name = os.environ.get("FACELIB_GALLERY")
        return cls(Path(name), _on_loopback()) if name else None

    def read(self) -> list[Enrolment]:
        return store.read(self.path) if self.path.exists() else []

    def change(self, *, added: Collection[Enrolment], removed: Collection[Enrolment]) -> None:
        """Make one visitor's changes, and keep whatever another tab has saved meanwhile."""
        with _writing:
            if removed:
                gone = {(person, view.digest) for person, view in removed}
                kept = [(person, view) for person, view in self.read() if (person, view.digest) not in gone]
                store.write(self.path, [*kept, *added], keep=False)
            elif added:
                store.write(self.path, added, keep=True)
