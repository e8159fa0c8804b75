"""The commands that work with a gallery."""

import math
from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from facelib.cli.report import Report, tracked
from facelib.cli.shared import (
    FaceOption,
    GalleryFile,
    Json,
    MatcherOption,
    MethodOption,
    Photos,
    each,
    trust,
)
from facelib.errors import Refused
from facelib.settings import DEFAULT_METHOD, Matcher, Matching

SAVED_AT_ONCE = 400


def enrol(
    gallery: GalleryFile,
    source: Annotated[Path, typer.Argument(metavar="SOURCE")],
    matcher: MatcherOption = Matcher.DEFAULT,
    as_json: Json = False,
) -> None:
    """Add a folder or ZIP, with a subfolder of photos and scans for each person, to a gallery file."""
    from facelib.files.collections import read_collection
    from facelib.recognition import store
    from facelib.recognition.enrolment import enrol_each

    entries = sorted(read_collection(source), key=lambda entry: entry.person)
    waiting: list[store.Enrolment] = []
    owners: dict[str, str] = {}
    store.write(gallery, [], keep=True)  # Find out before the long work whether the file can be used.
    with Report(as_json, "person", "files") as report:

        def save() -> None:
            store.write(gallery, waiting, keep=True)
            for person, count in Counter(person for person, _ in waiting).items():
                report.result({"person": person, "files": count}, person, count)
            waiting.clear()

        for entry, outcome in tracked(enrol_each(entries, Matching(matcher)), len(entries), "Enrolling"):
            # Saving on the way bounds the memory. A person goes in whole or not at all.
            if len(waiting) >= SAVED_AT_ONCE and waiting[-1][0] != entry.person:
                save()
            if isinstance(outcome, Refused):
                report.refusal(entry.path, outcome.reason)
                continue
            waiting.append((entry.person, outcome))
            if (owner := owners.setdefault(outcome.digest, entry.person)) != entry.person:
                report.note(entry.path, f"the same file is also enrolled for {owner}")
            if not outcome.shows_skin:
                lacks = ", ".join(entry.scan().missing) or "colour"
                report.note(entry.path, f"it lacks {lacks}, so its person needs a photo to be recognised")
        save()


def identify(
    gallery: GalleryFile,
    photos: Photos,
    method: MethodOption = DEFAULT_METHOD,
    matcher: MatcherOption = Matcher.DEFAULT,
    face: FaceOption = 1,
    as_json: Json = False,
) -> None:
    """Say who is in each photo."""
    from facelib.recognition.gallery import Gallery

    people = Gallery.load(gallery)
    people.recogniser(method)  # Made once, before the threads ask for it.
    with Report(as_json, "file", "person", "most alike") as report:
        for file, match in each(
            lambda file: people.identify(file, method, Matching(matcher, face)), photos, report
        ):
            ranking = [{"person": person, "score": round(score, 4)} for person, score in match.ranking[:10]]
            verdict = match.person or (
                f"(unsure: {match.fit.doubt})" if match.fit.doubt else "(not enrolled)"
            )
            leaders = ", ".join(f"{person} {score:.2f}" for person, score in match.ranking[:3])
            line = {"file": file, "person": match.person, "ranking": ranking, "threshold": match.threshold}
            report.result(line | trust(match.fit), file, verdict, leaders)


def verify(
    gallery: GalleryFile,
    person: Annotated[str, typer.Argument(metavar="PERSON")],
    photos: Photos,
    method: MethodOption = DEFAULT_METHOD,
    matcher: MatcherOption = Matcher.DEFAULT,
    face: FaceOption = 1,
    threshold: Annotated[
        float | None, typer.Option(help="The least score to accept. Each method has its own.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Accept or reject the claim that each photo shows this person."""
    from facelib.recognition.gallery import Gallery

    if threshold is not None and not math.isfinite(threshold):
        raise typer.BadParameter("it must be a number", param_hint="--threshold")
    people = Gallery.load(gallery)
    people.person(person)
    people.recogniser(method)
    with Report(as_json, "file", "claim", "score", "threshold", "doubt") as report:
        for file, verdict in each(
            lambda file: people.verify(person, file, method, Matching(matcher, face)), photos, report
        ):
            if threshold is not None:
                verdict = replace(verdict, threshold=threshold)
            line = {
                "file": file,
                "accepted": verdict.accepted,
                "score": round(verdict.score, 4),
                "threshold": verdict.threshold,
            }
            figures = f"{verdict.score:.2f}", f"{verdict.threshold:.2f}", verdict.fit.doubt or ""
            report.result(
                line | trust(verdict.fit), file, "accepted" if verdict.accepted else "rejected", *figures
            )
