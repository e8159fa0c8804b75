"""Whose photos an experiment is put to."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import PurePosixPath

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from facelib.errors import NoFace
from facelib.experiments.bench import Known
from facelib.files.collections import Entry, unpack
from facelib.files.datasets import is_part
from facelib.files.protocols import Row, read_protocol, rows_among
from facelib.recognition.views import View
from facelib.settings import Matching
from facelib.ui.server.jobs import once
from facelib.ui.server.memory import let_go
from facelib.ui.server.networks import best_matcher
from facelib.ui.state import samples
from facelib.ui.state.scan_shots import ScanShot
from facelib.ui.state.shots import Shot
from facelib.ui.state.workspace import workspace
from facelib.ui.widgets.cells import aside, notice
from facelib.ui.widgets.controls import SAMPLES, YOURS, switch

FILES, FOLDER = "A ZIP or protocol", "A folder"
KEY, HELD = "lab-people", "lab-held"
FIT_BYTES = 150_000
"""About what the bench keeps of each photo."""


@dataclass(frozen=True)
class Source:
    title: str
    rows: Sequence[Row] = field(repr=False)
    known: Known = lambda entry, settings: None
    synthetic: bool = False
    content: Hashable = None
    """Changes whenever a photo, its name, its role or its fit does."""


@dataclass(frozen=True)
class Held:
    """What was last sent. An uploader forgets its files when its page is left."""

    folder: bool
    files: Sequence[UploadedFile]
    source: Source


def _view_of(shot: Shot) -> View:
    if not shot.view:
        raise NoFace(shot.name, shot.problem)
    return shot.view


@once
def _sample_source(names: tuple[str, ...]) -> Source:
    def known(entry: Entry, settings: Matching) -> View:
        return _view_of(samples.shot(entry.person, PurePosixPath(entry.path).stem, settings.matcher))

    def wanted(row: Row) -> bool:
        person, photo = row.entry.person, PurePosixPath(row.entry.path).stem
        return person in names and photo in samples.photos(person, row.role)

    rows = list(filter(wanted, read_protocol(samples.PROTOCOL)))
    return Source("the synthetic samples", rows, known, synthetic=True)


def sample_source() -> Source:
    return _sample_source(tuple(samples.names()))


def _own() -> Source | None:
    """What is on the Upload page, with the fits that it has there, mended ones too."""
    space, matcher = workspace(), best_matcher()
    usable = [*space.photos.values(), *(scan for scan in space.scans.values() if scan.enrolled)]
    shots = {Entry(s.name, partial(bytes, s.data), s.person): s for s in usable if s.person}
    if not shots:
        notice("Nothing of yours is here yet. Three photos of each of a few people are a good start.")
        st.page_link("pages/upload.py", label="**Upload photos** →")
        return None
    if len({shot.person for shot in shots.values()}) == len(shots):
        notice("No one has a second photo to test with, so vary the slant or the light on synthetic copies.")

    def known(entry: Entry, settings: Matching) -> View | None:
        shot = shots[entry]
        return _view_of(shot) if isinstance(shot, ScanShot) or settings.matcher == matcher else None

    roles = {True: "enrol", False: "probe"} if any(not shot.to_enrol for shot in shots.values()) else {}
    rows = [Row(entry, roles.get(shot.to_enrol, "")) for entry, shot in shots.items()]
    return Source("your uploads", rows, known, content=tuple(map(_fingerprint, shots.values())))


def _fingerprint(shot: Shot) -> Hashable:
    fit = shot.fit and (shot.fit.pose, shot.fit.doubt, hash(shot.fit.shape.tobytes()))
    return shot.key, shot.person, shot.to_enrol, fit


def _read(sent: Sequence[UploadedFile], folder: bool) -> Source:
    title = sent[0].name.split("/")[0] if folder or len(sent) == 1 else f"{len(sent)} files"
    workspace().check_room(title, size := sum(each.size for each in sent))
    files = []
    for file in (Entry(each.name, each.getvalue) for each in sent):
        whole_set = file.suffix == ".zip" and "/" not in file.path and not is_part(file.path)
        files += unpack(file.path, file.read()) if whole_set else [file]
    rows = rows_among(files, title)
    workspace().check_room(title, size + FIT_BYTES * len(rows))
    return Source(title, rows, content=tuple(each.file_id for each in sent))


def _forget(keeping: Sequence[UploadedFile] = ()) -> None:
    if held := st.session_state.pop(HELD, None):
        kept = {file.file_id for file in keeping}
        let_go(file for file in held.files if file.file_id not in kept)


def _sent(folder: bool) -> Source | None:
    """Files that are for this page alone. They are not fitted until an experiment needs them."""
    state, key = st.session_state, f"lab-files-{folder}"
    sent = st.file_uploader(
        "A subfolder for each person, names such as `ada_01.jpg`, or the London Set, Pointing'04, Yale B or "
        "AT&T as published. A protocol (a CSV table of `file, person, role`) must come with its photos.",
        accept_multiple_files="directory" if folder else True,
        key=key,
        on_change=lambda: _forget(keeping=state[key] or ()),
    )
    if sent and HELD not in state:
        state[HELD] = Held(folder, sent, _read(sent, folder))
    if not (held := state.get(HELD)) or held.folder != folder:
        return None
    if not sent:
        with st.container(horizontal=True, vertical_alignment="center"):
            aside(f"Still here: {held.source.title}, with {len(held.source.rows)} photos or scans.")
            st.button("Remove these files", on_click=_forget)
    return held.source


def choose_source() -> Source | None:
    """None if the choice has no photos yet. The page then says what to do."""
    choice = switch("People", [SAMPLES, YOURS, FILES, FOLDER], key=KEY, linked=False)
    if choice == SAMPLES:
        return sample_source()
    return _own() if choice == YOURS else _sent(folder=choice == FOLDER)
