"""The command that adds people to a gallery."""

from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

from facelib.cli.report import Report, tracked
from facelib.cli.shared import GalleryFile, Json, MatcherOption
from facelib.settings import Matcher, Matching

SAVED_AT_ONCE = 200


def enrol(
    gallery: GalleryFile,
    source: Annotated[Path | None, typer.Argument(metavar="[SOURCE]")] = None,
    matcher: MatcherOption = Matcher.DEFAULT,
    as_json: Json = False,
) -> None:
    """Add a folder or ZIP of photos and scans to a gallery file. Folders and file names say who is who.

    The file also gains whatever it lacks for this version and this network. With no source, that is all.
    """
    from facelib.files.collections import read_collection
    from facelib.recognition.gallery import Gallery
    from facelib.recognition.store import Enrolment, FileStore
    from facelib.recognition.who import place_files

    if not source:
        typer.echo(f"Sources brought up to date: {FileStore(gallery, must_exist=True).complete()}.", err=True)
        return
    entries = read_collection(source)
    waiting: list[Enrolment] = []
    (store := FileStore(gallery)).enrol([])  # Find out before the long work whether the file can be used.
    store.complete()
    placements = place_files(entries, Gallery.load(gallery).people, Matching(matcher))
    with Report(as_json, "person", "files") as report:

        def save() -> None:
            store.enrol(waiting)
            for person, count in Counter(person for person, _ in waiting).items():
                report.result({"person": person, "files": count}, person, count)
            waiting.clear()

        for placement in tracked(placements, len(entries), "Enrolling"):
            entry, view = placement.entry, placement.view
            if not view:
                report.refusal(entry.path, placement.reason)
                continue
            # Saving on the way bounds the memory. A person goes in whole or not at all.
            if len(waiting) >= SAVED_AT_ONCE and waiting[-1][0] != placement.person:
                save()
            waiting.append((placement.person, view))
            for note in placement.notes:
                report.note(entry.path, note)
            if not view.shows_skin:
                lacks = ", ".join(entry.scan().missing) or "colour"
                report.note(entry.path, f"it lacks {lacks}, so its person needs a photo to be recognised")
        save()
