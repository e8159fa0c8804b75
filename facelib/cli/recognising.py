"""The commands that work with a gallery."""

import math
from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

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
from facelib.errors import NoFace, Refused
from facelib.settings import DEFAULT_METHOD, Matcher, Matching

if TYPE_CHECKING:
    from facelib.recognition.gallery import Gallery
    from facelib.recognition.naming import Match

SAVED_AT_ONCE = 400
SLOW_TO_PREPARE = 20


def enrol(
    gallery: GalleryFile,
    source: Annotated[Path | None, typer.Argument(metavar="[SOURCE]")] = None,
    matcher: MatcherOption = Matcher.DEFAULT,
    as_json: Json = False,
) -> None:
    """Add a folder or ZIP, with a subfolder of photos and scans for each person, to a gallery file.

    The file also gains whatever it lacks for this version and this network. With no source, that is all.
    """
    from facelib.files.collections import read_collection
    from facelib.recognition import store
    from facelib.recognition.enrolment import enrol_each

    if not source:
        typer.echo(f"Sources brought up to date: {store.complete(gallery)}.", err=True)
        return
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
        store.complete(gallery)


def _opened(file: Path, method: str) -> "Gallery":
    """The gallery with its methods made ready, once, before the threads ask for them."""
    from facelib.recognition.gallery import Gallery
    from facelib.recognition.methods import template_keys

    gallery, wanted = Gallery.load(file), set(template_keys())
    views = [view for _, view in gallery.enrolments() if view.shows_skin]
    if (lacking := sum(not wanted <= set(view.templates) for view in views)) > SLOW_TO_PREPARE:
        typer.echo(f"Preparing {lacking} sources. `facelib enrol {file}` does it for good.", err=True)
    for each_method in (method, DEFAULT_METHOD):
        gallery.recogniser(each_method)
    return gallery


def _answer(file: str, match: "Match") -> dict[str, object]:
    return {
        "file": file,
        "person": match.person,
        "ranking": [{"person": person, "score": round(score, 4)} for person, score in match.ranking[:10]],
        "threshold": match.threshold,
        "answer": match.answer,
        "perhaps": match.perhaps,
        "reason": match.decision.reason,
        "face": match.face,
        "box": match.box,
    } | trust(match.fit)


def identify(
    gallery: GalleryFile,
    photos: Photos,
    method: MethodOption = DEFAULT_METHOD.value,
    matcher: MatcherOption = Matcher.DEFAULT,
    face: FaceOption = 1,
    everyone: Annotated[bool, typer.Option("--all", help="Answer for every face in each photo.")] = False,
    as_json: Json = False,
) -> None:
    """Say who is in each photo: a name, "not sure" or "not enrolled"."""
    if everyone and face > 1:
        raise typer.BadParameter("--all takes every face", param_hint="--face")
    people = _opened(gallery, method)

    def answers(file: str) -> list["Match"]:
        if not everyone:
            return [people.identify(file, method, Matching(matcher, face))]
        if not (matches := people.identify_all(file, method, matcher)):
            raise NoFace(file, "no face found")
        return matches

    with Report(as_json, "file", *["face", "box"] * everyone, "person", "most alike", "why") as report:
        for file, matches in each(answers, photos, report):
            for match in matches:
                place = [match.face, "{2}×{3} at {0}, {1}".format(*match.box)] * everyone
                leaders = ", ".join(f"{person} {score:.2f}" for person, score in match.ranking[:3])
                words = match.person or f"({match.decision})", leaders, match.decision.reason
                report.result(_answer(file, match), file, *place, *words)


def verify(
    gallery: GalleryFile,
    person: Annotated[str, typer.Argument(metavar="PERSON")],
    photos: Photos,
    method: MethodOption = DEFAULT_METHOD.value,
    matcher: MatcherOption = Matcher.DEFAULT,
    face: FaceOption = 1,
    threshold: Annotated[
        float | None, typer.Option(help="Accept by the score alone, if it is at least this.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Accept or reject the claim that each photo shows this person."""
    if threshold is not None and not math.isfinite(threshold):
        raise typer.BadParameter("it must be a number", param_hint="--threshold")
    people = _opened(gallery, method)
    people.person(person)
    with Report(as_json, "file", "claim", "score", "threshold", "doubt") as report:
        for file, verdict in each(
            lambda file: people.verify(person, file, method, Matching(matcher, face)), photos, report
        ):
            if threshold is not None:
                verdict = replace(verdict, threshold=threshold, confirmed=True)
            line = {
                "file": file,
                "accepted": verdict.accepted,
                "score": round(verdict.score, 4),
                "threshold": verdict.threshold,
                "confirmed": verdict.confirmed,
            }
            doubt = verdict.fit.doubt or ("" if verdict.confirmed else "too little evidence for this name")
            figures = f"{verdict.score:.2f}", f"{verdict.threshold:.2f}", doubt
            report.result(
                line | trust(verdict.fit), file, "accepted" if verdict.accepted else "rejected", *figures
            )


def fetch() -> None:
    """Download the networks now, even if an earlier try failed."""
    from facelib.landmarks.identity import fetch_network
    from facelib.landmarks.networks import fetch_models

    folder = fetch_models()
    fetch_network(again=True)
    typer.echo(f"The networks are ready. Downloaded ones are kept in {folder}.", err=True)
