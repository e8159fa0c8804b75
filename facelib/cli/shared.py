"""The options that several commands take, and the loop over their files."""

from collections.abc import Callable, Iterator
from dataclasses import fields
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TypeVar

import typer

from facelib.cli.report import Report, tracked
from facelib.errors import FacelibError, Refused
from facelib.settings import MAX_FACES, Delighting, Matcher, Matching, Method, Registering

if TYPE_CHECKING:
    from facelib.matching.fit import Fit
    from facelib.registration.result import Registration

T = TypeVar("T")

HELP = {
    field.name: field.metadata["help"]
    for field in (*fields(Matching), *fields(Registering), *fields(Delighting))
}
Photos = Annotated[list[str], typer.Argument(metavar="PHOTO...")]
GalleryFile = Annotated[Path, typer.Argument(metavar="GALLERY")]
MatcherOption = Annotated[Matcher, typer.Option(help=HELP["matcher"])]
FaceOption = Annotated[int, typer.Option(help=HELP["face"], min=1, max=MAX_FACES)]


def known_method(name: str) -> str:
    from facelib.recognition.methods import method_class

    try:
        return method_class(name).name
    except FacelibError as error:
        raise typer.BadParameter(str(error)) from error


MethodOption = Annotated[
    str, typer.Option(parser=known_method, metavar="NAME", help=f"How to rank people: {', '.join(Method)}.")
]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON object a line.")]


def each(job: Callable[[str], T], files: list[str], report: Report) -> Iterator[tuple[str, T]]:
    """The files for which the job succeeds, with its results. The others go to the report."""
    from facelib.batch import attempt_each

    for file, outcome in tracked(attempt_each(job, files), len(files), "Working"):
        if isinstance(outcome, Refused):
            report.refusal(file, outcome.reason)
        else:
            yield file, outcome


def saved(path: Path, data: bytes, file: str, report: Report) -> bool:
    """Write what was made of `file`, or report why it could not be written."""
    from facelib.files.photos import write_bytes

    try:
        write_bytes(path, data)
    except Refused as refusal:
        report.refusal(file, str(refusal))
        return False
    return True


def trust(fit: "Fit | Registration") -> dict[str, object]:
    return {"trusted": fit.trusted, "doubt": fit.doubt}
