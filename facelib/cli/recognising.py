"""The commands that work with a gallery."""

import math
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, cast

import typer

from facelib.cli.report import Report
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
from facelib.errors import NoFace
from facelib.settings import DEFAULT_METHOD, Matcher, Matching

if TYPE_CHECKING:
    from facelib.recognition.gallery import Gallery
    from facelib.recognition.naming import Match

SLOW_TO_PREPARE = 20


def _opened(file: Path, method: str, photos: int) -> "Gallery":
    """The gallery with its methods made ready, once, before the threads ask for them."""
    from facelib.recognition.combined import Combined
    from facelib.recognition.gallery import Gallery
    from facelib.recognition.methods import template_keys

    gallery, wanted = Gallery.load(file), set(template_keys())
    views = [view for _, view in gallery.enrolments() if view.shows_skin]
    if (lacking := sum(not wanted <= set(view.templates) for view in views)) > SLOW_TO_PREPARE:
        typer.echo(f"Preparing {lacking} sources. `facelib enrol {file}` does it for good.", err=True)
    gallery.recogniser(method)
    default = cast(Combined, gallery.recogniser(Combined))
    if photos > 1:  # So that a stream of answers keeps its pace. One clear photo has no need of it.
        default.warm_up()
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
    people = _opened(gallery, method, len(photos))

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
    people = _opened(gallery, method, len(photos))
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
