"""From what a browser sends to shots in the workspace. One bad file never loses the rest."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePosixPath

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from facelib.batch import attempt_each
from facelib.errors import Refused
from facelib.files.collections import Entry, label, tidy_name, unpack
from facelib.files.photos import PHOTO_SUFFIXES
from facelib.ui.cells import notice
from facelib.ui.networks import best_matcher
from facelib.ui.shots import Shot
from facelib.ui.workspace import workspace

MOST_LISTED = 10


def fresh_key(name: str) -> str:
    """A key for an uploader that changes after `finish`, which is the only way to empty one."""
    return f"{name}-{st.session_state.get('uploads-taken', 0)}"


def finish(refusals: Sequence[Refused] = ()) -> None:
    st.session_state["uploads-taken"] = st.session_state.get("uploads-taken", 0) + 1
    st.session_state["refusals"] = [str(refusal) for refusal in refusals]


def show_refusals() -> None:
    """What went wrong in the last upload, once."""
    if lines := st.session_state.pop("refusals", []):
        more = [f"and {len(lines) - MOST_LISTED} more"] if len(lines) > MOST_LISTED else []
        notice("\n".join(lines[:MOST_LISTED] + more))


def _entries(files: Sequence[UploadedFile]) -> tuple[list[Entry], list[Refused]]:
    """The photos among some files and inside their ZIPs, each with the person that its path names."""
    loose, packed, refusals = [], [], []
    for file in files:
        entry = Entry(file.name, file.getvalue)
        try:
            if entry.suffix == ".zip":
                if not (inside := label(unpack(file.name, entry.read()))):
                    raise Refused(file.name, "holds no photos")
                packed += inside
            elif entry.suffix in PHOTO_SUFFIXES:
                loose.append(entry)
            elif not PurePosixPath(file.name).name.startswith("."):
                raise Refused(file.name, "not a photo or a ZIP")
        except Refused as refusal:
            refusals.append(refusal)
    return label(loose) + packed, refusals


def take(files: Sequence[UploadedFile], *, person: str = "", to_enrol: bool = True) -> list[str]:
    """Fit the photos in these files and keep them. Returns their keys in the workspace.

    A `person` names them all. Photos to be recognised get no name from their files.
    """
    entries, refusals = _entries(files)
    space, matcher, keys = workspace(), best_matcher(), []
    bar = st.progress(0.0, "Finding faces")
    try:
        for done, (entry, shot) in enumerate(attempt_each(lambda e: Shot.read(e, matcher), entries), 1):
            if isinstance(shot, Refused):
                refusals.append(shot)
                continue
            name = tidy_name(person) or (entry.person if to_enrol else "")
            known = space.shots.get(shot.digest)
            if not known or (to_enrol and not known.person):
                space.shots[shot.digest] = replace(known or shot, person=name, to_enrol=to_enrol)
            elif to_enrol and name not in ("", known.person):
                refusals.append(Refused(entry.path, f"the same photo is here already, as {known.person}"))
            keys.append(shot.digest)
            bar.progress(done / len(entries), f"Finding faces: {done} of {len(entries)}")
    finally:  # Leaving the page stops the loop. What was fitted until then is kept.
        space.commit()
    finish(refusals)
    return keys
