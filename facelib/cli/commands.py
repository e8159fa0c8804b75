"""The commands and their options."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import fields, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TypeVar

import typer

from facelib.cli.report import Report, progress_bar, tracked
from facelib.errors import Refused
from facelib.settings import DEFAULT_METHOD, Delighting, Kernel, Matcher, Matching, Method, Registering, Unit

if TYPE_CHECKING:
    from facelib.matching.fit import Fit
    from facelib.registration.result import Registration

T = TypeVar("T")
app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)

_HELP = {
    field.name: field.metadata["help"]
    for field in (*fields(Matching), *fields(Registering), *fields(Delighting))
}
Photos = Annotated[list[str], typer.Argument(metavar="PHOTO...")]
GalleryFile = Annotated[Path, typer.Argument(metavar="GALLERY")]
MatcherOption = Annotated[Matcher, typer.Option(help=_HELP["matcher"])]
FaceOption = Annotated[int, typer.Option(help=_HELP["face"], min=1)]
MethodOption = Annotated[Method, typer.Option(help="How to recognise. The default is the best.")]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON object a line.")]


def _each(job: Callable[[str], T], files: list[str], report: Report) -> Iterator[tuple[str, T]]:
    """The files for which the job succeeds, with its results. The others go to the report."""
    from facelib.batch import attempt_each

    for file, outcome in tracked(attempt_each(job, files), len(files), "Working"):
        if isinstance(outcome, Refused):
            report.refusal(file, outcome.reason)
        else:
            yield file, outcome


def _trust(fit: "Fit | Registration") -> dict[str, object]:
    return {"trusted": fit.trusted, "doubt": fit.doubt}


@app.callback(invoke_without_command=True)
def start(
    context: typer.Context,
    port: Annotated[
        int | None, typer.Option(min=1, max=65535, help="By default 8501 or the next free.")
    ] = None,
    address: Annotated[str, typer.Option(help="Anything but loopback lets other machines in.")] = "127.0.0.1",
    gallery: Annotated[Path | None, typer.Option(help="A gallery file for the app to open with.")] = None,
) -> None:
    """Recognise faces across pose and light by way of 3D. With no command, start the app."""
    if context.invoked_subcommand is None:
        from facelib.cli.serve import serve

        serve(address, port, gallery)


@app.command()
def pose(
    photos: Photos, matcher: MatcherOption = Matcher.DEFAULT, face: FaceOption = 1, as_json: Json = False
) -> None:
    """Measure which way a face looks, in degrees."""
    from facelib.matching.match import match

    with Report(as_json, "file", "slant", "tilt", "roll", "doubt") as report:
        for file, fit in _each(lambda file: match(file, Matching(matcher, face)), photos, report):
            angles = {name: round(getattr(fit.pose, name), 2) for name in ("slant", "tilt", "roll")}
            report.result({"file": file, **angles, **_trust(fit)}, file, *angles.values(), fit.doubt or "")


@app.command()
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

    entries, enrolments = read_collection(source), []
    store.write(gallery, [], keep=True)  # Find out before the long work whether the file can be used.
    with Report(as_json, "person", "files") as report:
        for entry, outcome in tracked(enrol_each(entries, Matching(matcher)), len(entries), "Enrolling"):
            if isinstance(outcome, Refused):
                report.refusal(entry.path, outcome.reason)
            else:
                enrolments.append((entry.person, outcome))
        store.write(gallery, enrolments, keep=True)
        for person, count in Counter(person for person, _ in enrolments).items():
            report.result({"person": person, "files": count}, person, count)


@app.command()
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
        for file, match in _each(
            lambda file: people.identify(file, method, Matching(matcher, face)), photos, report
        ):
            ranking = [{"person": person, "score": round(score, 4)} for person, score in match.ranking[:10]]
            verdict = match.person or (
                f"(unsure: {match.fit.doubt})" if match.fit.doubt else "(not enrolled)"
            )
            leaders = ", ".join(f"{person} {score:.2f}" for person, score in match.ranking[:3])
            line = {"file": file, "person": match.person, "ranking": ranking, "threshold": match.threshold}
            report.result(line | _trust(match.fit), file, verdict, leaders)


@app.command()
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

    people = Gallery.load(gallery)
    people.person(person)
    people.recogniser(method)
    with Report(as_json, "file", "claim", "score", "threshold", "doubt") as report:
        for file, verdict in _each(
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
                line | _trust(verdict.fit), file, "accepted" if verdict.accepted else "rejected", *figures
            )


@app.command()
def delight(
    photos: Photos,
    out: Annotated[
        Path, typer.Option("--out", "-o", help="A folder for STEM.texture.png and STEM.albedo.png.")
    ],
    scan: Annotated[Path | None, typer.Option(help="A scan of the person, whose shape is then used.")] = None,
    plain: Annotated[bool, typer.Option("--plain", help=_HELP["plain"])] = False,
    matcher: MatcherOption = Matcher.DEFAULT,
    face: FaceOption = 1,
    as_json: Json = False,
) -> None:
    """Take the light off each photo's face, and write it before and after as pictures in the atlas."""
    from facelib.files.photos import encode_picture, write_bytes
    from facelib.files.scans import read_scan
    from facelib.lighting.light import LUMA
    from facelib.recognition.enrolment import view_of_scan
    from facelib.recognition.person import Person
    from facelib.recognition.unlit import delight_photo

    person = Person(scan.stem, (view_of_scan(read_scan(scan)),)) if scan else None
    written: dict[str, str] = {}
    with Report(as_json, "file", "light from the left", "from above", "written to") as report:
        for file, delit in _each(
            lambda file: delight_photo(file, person, Delighting(plain), Matching(matcher, face)),
            photos,
            report,
        ):
            stem = Path(file).stem
            if (first := written.setdefault(stem.casefold(), file)) != file:
                report.refusal(file, f"its pictures would overwrite those of {first}")
                continue
            for kind, face_map in (("texture", delit.texture), ("albedo", delit.albedo)):
                write_bytes(out / f"{stem}.{kind}.png", encode_picture(face_map.cut_out()))
            left, up = delit.light.angles
            light = {
                "harmonics": (delit.light.coefficients @ LUMA).round(4).tolist(),
                "left": round(left, 1),
                "up": round(up, 1),
            }
            report.result({"file": file, "light": light}, file, left, up, out / f"{stem}.*.png")


@app.command()
def register(
    scan: Annotated[str, typer.Argument(metavar="SCAN")],
    out: Annotated[
        Path | None, typer.Option("--out", "-o", help="Where to write the head: PLY, OBJ, STL, OFF or GLB.")
    ] = None,
    unit: Annotated[Unit, typer.Option(help=_HELP["unit"])] = Registering.unit,
    kernel: Annotated[Kernel, typer.Option(help=_HELP["kernel"])] = Registering.kernel,
    as_json: Json = False,
) -> None:
    """Fit the head model to a 3D scan, and write it in the scan's own coordinates."""
    from facelib.files.photos import write_bytes
    from facelib.files.scans import MESH_SUFFIXES
    from facelib.registration.register import register

    if out and out.suffix.lower() not in MESH_SUFFIXES:
        raise typer.BadParameter(f"it must end in one of {', '.join(MESH_SUFFIXES)}", param_hint="--out")
    if out and out.resolve() == Path(scan).resolve():
        raise typer.BadParameter("it would overwrite the scan", param_hint="--out")
    with Report(as_json, "file", "mm a unit", "error (mm)", "face covered", "notes") as report:
        for file, result in _each(lambda file: register(file, Registering(unit, kernel)), [scan], report):
            if out:
                write_bytes(out, result.to_bytes(out.suffix))
            marks = {name: point.tolist() for name, point in result.landmarks().items()}
            line = {
                "file": file,
                "mm_per_unit": result.mm_per_unit,
                "surface_mm": round(result.surface_mm, 3),
            }
            line |= {"coverage": round(result.coverage, 3), "landmarks": marks, "notes": result.notes}
            notes = " ".join([*([f"Doubtful: {result.doubt}."] if result.doubt else []), *result.notes])
            figures = f"{result.mm_per_unit:.4g}", f"{result.surface_mm:.2f}", f"{result.coverage:.0%}"
            report.result(line | _trust(result), file, *figures, notes)


@app.command()
def evaluate(
    protocol: Annotated[Path, typer.Argument(metavar="PROTOCOL.csv")],
    method: Annotated[list[Method] | None, typer.Option(help="May be repeated. By default all.")] = None,
    matcher: MatcherOption = Matcher.DEFAULT,
    as_json: Json = False,
) -> None:
    """Measure rank-1 rates on a table with the columns file, person, role and, if wanted, group."""
    from facelib.experiments.study import Study
    from facelib.files.protocols import read_protocol

    with progress_bar("Fitting") as advance:
        study = Study.of(read_protocol(protocol), Matching(matcher), advance)
    with Report(as_json, "method", "group", "probes", "rate (%)") as report:
        for refusal in study.refusals:
            report.refusal(refusal.name, refusal.reason)
        for each in method or Method:
            with progress_bar(each) as advance:
                results = study.run(each, advance)
            for group, count in [(None, len(results.cases)), *results.groups.items()]:
                line: dict[str, object] = {
                    "method": each,
                    "group": group or "all",
                    "probes": count,
                    "rate": round(results.rate(group), 2),
                }
                report.result(line, *line.values())
