"""From what a browser sends to shots in the workspace. One bad file never loses the rest."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain
from typing import Literal

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from facelib.batch import attempt_each
from facelib.errors import Refused
from facelib.files.archives import is_clutter
from facelib.files.collections import Entry, collect, label, unpack
from facelib.files.datasets import is_stray
from facelib.files.photos import PHOTO_SUFFIXES
from facelib.ui.server.memory import let_go
from facelib.ui.server.networks import best_matcher
from facelib.ui.state.arrivals import name_arrivals
from facelib.ui.state.scan_shots import ScanShot
from facelib.ui.state.shots import Shot
from facelib.ui.state.workspace import workspace
from facelib.ui.widgets.cells import notice
from facelib.ui.widgets.controls import YOURS, rerun_with

MOST_LISTED = 10
COMPANION_SUFFIXES = {".mtl", ".bin", *PHOTO_SUFFIXES}


def fresh_key(name: str) -> str:
    """A key for an uploader that changes after `finish`, which is the only way to empty one."""
    return f"{name}-{st.session_state.get('uploads-taken', 0)}"


def finish(files: Sequence[UploadedFile], refusals: Sequence[Refused] = (), place: str = "") -> None:
    """Empty the uploaders, now that these files have been taken from them.

    The `refusals` are shown at the `place`, on a page that takes files in several.
    """
    let_go(files)
    st.session_state["uploads-taken"] = st.session_state.get("uploads-taken", 0) + 1
    st.session_state[f"refusals-{place}"] = [str(refusal) for refusal in refusals]


def show_refusals(place: str = "") -> None:
    """What went wrong in the last upload, once."""
    if lines := st.session_state.pop(f"refusals-{place}", []):
        more = [f"and {len(lines) - MOST_LISTED} more"] if len(lines) > MOST_LISTED else []
        notice("\n".join(lines[:MOST_LISTED] + more))


def _entries(files: Sequence[Entry]) -> tuple[list[Entry], list[Refused]]:
    """The photos and scans among some files and in their ZIPs, each with the person that its path names."""
    loose, packed, refusals = [], [], []
    for file in files:
        if file.suffix != ".zip":
            loose.append(file)
            continue
        try:
            inside = collect(unpack(file.path, file.read()), file.path)
        except Refused as refusal:
            refusals.append(refusal)
            continue
        refusals += [Refused(entry.path, entry.problem) for entry in inside if entry.problem]
        inside = [entry for entry in inside if not entry.problem]
        if len(inside) == 1 and inside[0].is_scan and ("/" in file.path or not inside[0].person):
            loose.append(file)  # The ZIP is one scan, and its own path says whose.
        else:
            packed += inside
    labelled = label(loose)
    taken, any_scan = {entry.path for entry in labelled}, any(entry.is_scan for entry in labelled)
    for file in loose:
        if file.path in taken or is_clutter(file.path) or is_stray(file.path):
            continue
        if file.suffix not in COMPANION_SUFFIXES:
            refusals.append(Refused(file.path, "not a photo, a scan or a ZIP"))
        elif not any_scan:
            refusals.append(Refused(file.path, "belongs to a scan, so upload the two together"))
    return labelled + packed, refusals


def _supply(shot: ScanShot, files: Sequence[Entry]) -> ScanShot:
    with st.spinner("Reading the scan again"):
        workspace().put(shot, whole := shot.supplied({file.path: file.read for file in files}))
    return whole


def _less_awaited(files: list[Entry]) -> list[Entry]:
    """If these files are what just one scan lacks, it gets them. Returns those that it has no use for."""
    waiting = [shot for shot in workspace().scans.values() if any(shot.lacks(file.path) for file in files)]
    if len(waiting) != 1 or any(file.is_scan for file in files):
        return files
    whole = _supply(waiting[0], files)
    return [file for file in files if not (whole.entry and file.path in whole.entry.companions)]


def ask_for_missing(shot: ScanShot) -> None:
    """Name the files that a scan lacks, if any, and take them. A single picture may have any name."""
    if not shot.missing:
        return
    words, drop = st.columns([3, 2], gap="medium", vertical_alignment="center")
    with words:
        notice(f"{shot.name} has no texture until you add a readable {' and '.join(shot.missing)}.")
    key = fresh_key(f"missing-{shot.digest}")
    if sent := drop.file_uploader("Add what is missing", accept_multiple_files=True, key=key):
        files = [Entry(file.name, file.getvalue) for file in sent]
        renamed = replace(files[0], path=shot.missing[0])
        if len(files) == len(shot.missing) == 1 and {files[0].suffix, renamed.suffix} <= set(PHOTO_SUFFIXES):
            files = [renamed]
        try:
            shot = _supply(shot, files)
        except Refused as refusal:
            finish(sent, [refusal], shot.key)
        else:
            finish(sent)
        rerun_with(choosing([shot.key]))
    show_refusals(shot.key)


def _shots(entries: Sequence[Entry]) -> Iterator[tuple[Entry, Sequence[Shot] | Refused]]:
    """Scans go one at a time, as a large one takes over a gigabyte while it is read."""
    matcher = best_matcher()

    def read(entry: Entry) -> Sequence[Shot]:
        return [ScanShot.of(entry)] if entry.is_scan else Shot.read(entry, matcher)

    photos = attempt_each(read, [entry for entry in entries if not entry.is_scan])
    return chain(photos, *(attempt_each(read, [entry]) for entry in entries if entry.is_scan))


def take(
    files: Sequence[UploadedFile],
    *,
    person: str = "",
    to_enrol: bool = True,
    only: Literal["photo", "scan", None] = None,
    place: str = "",
) -> list[str]:
    """Fit the photos and scans in these files and keep them. Returns the key of each one's first face.

    A `person` names them all. What is not to be enrolled gets no name from its file.
    """
    given = [Entry(file.name, file.getvalue) for file in files]
    try:
        entries, refusals = _entries(given if only == "photo" else _less_awaited(given))
    except Refused as refusal:
        entries, refusals = [], [refusal]
    if only:
        others = [entry for entry in entries if entry.is_scan != (only == "scan")]
        refusals += [Refused(entry.path, f"not a {only}; the Upload page takes it") for entry in others]
        entries = [entry for entry in entries if entry not in others]
    space, arrivals = workspace(), []
    bar = st.progress(0.0, "Finding faces")
    try:
        for done, (entry, faces) in enumerate(_shots(entries), 1):
            if isinstance(faces, Refused):
                refusals.append(faces)
                continue
            space.bring(faces)
            arrivals.append((entry, faces))
            bar.progress(done / len(entries), f"Finding faces: {done} of {len(entries)}")
    except Refused as full:
        refusals.insert(0, Refused(f"{full.name} and any files after it", full.reason))
    finally:  # Leaving the page stops the loop. What was fitted until then is kept.
        if to_enrol:
            refusals += name_arrivals(space, arrivals, person)
    finish(files, refusals, place)
    return [faces[0].key for _, faces in arrivals]


def choosing(keys: Sequence[str]) -> dict[str, object]:
    """Values for the pickers that make them show the last photo and the last scan among these keys."""
    scans, values = workspace().scans, dict[str, object]()
    for key in keys:
        kind = "scan" if key in scans else "photo"
        values |= {f"{kind}s": YOURS, f"own-{kind}": key}
        if (shot := workspace().shots.get(key)) and shot.in_group and shot.to_enrol:
            values["group-photo"] = shot.digest
    return values
