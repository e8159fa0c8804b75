"""Choosing a scan, and the people whose scans are compared."""

import streamlit as st

from facelib.recognition.gallery import Gallery
from facelib.ui.server.jobs import awaited
from facelib.ui.server.networks import why_missing
from facelib.ui.state import samples
from facelib.ui.state.scan_shots import ScanShot
from facelib.ui.state.workspace import workspace
from facelib.ui.widgets import intake, links
from facelib.ui.widgets.controls import menu, rerun_with, yours

FIRST_SCAN = "Hazel/booth.glb"


def _own_scan() -> ScanShot:
    scans = workspace().scans
    numbered = {key: f"{number}. {shot.name}" for number, (key, shot) in enumerate(scans.items(), 1)}
    return scans[menu("Scan", list(numbered), key="own-scan", words=numbered.__getitem__)]


def _sample_scan() -> ScanShot:
    words = "{} (synthetic)".format
    path = menu("Scan", samples.scan_paths(), key="scan", default=FIRST_SCAN, words=words, linked=True)
    with st.spinner("Registering the scan"):
        return workspace().sample_scan(path)


def choose_scan() -> ScanShot:
    """A sample, one of the visitor's scans, or a new one that is dropped here."""
    chooser, drop = st.columns([3, 2], gap="medium", vertical_alignment="bottom")
    with chooser, st.container(horizontal=True, vertical_alignment="bottom"):
        own = workspace().scans and yours("Scans", key="scans")
        if own:
            links.hide("scan")
        shot = _own_scan() if own else _sample_scan()
    with drop:
        label = "Or try a scan of your own, with its texture files"
        if files := st.file_uploader(label, accept_multiple_files=True, key=intake.fresh_key("scan")):
            rerun_with(intake.choosing(intake.take(files, to_enrol=False, only="scan")))
    intake.show_refusals()
    intake.ask_for_missing(shot)
    return shot


def scanned_people(*, own: bool) -> tuple[Gallery | None, bool]:
    """People as their scans alone show them, or None until that is ready, and whether they are synthetic.

    They are the visitor's `own` if those have two or more good scans. A scan with no name is a person.
    """
    space = workspace()
    good = [shot for shot in space.scans.values() if shot.fit and shot.fit.trusted]
    if own and len(good) > 1:
        views = tuple((shot.person or shot.name, shot.view) for shot in good if shot.view)
        return space.remember(("scanned", views), lambda: Gallery().adding(views)), False
    return awaited(samples.scanned(bool(why_missing())), "Registering the sample scans"), True
