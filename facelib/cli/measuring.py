"""The commands that measure one photo or scan, and need no gallery."""

from pathlib import Path
from typing import Annotated

import typer

from facelib.cli.report import Report
from facelib.cli.shared import (
    HELP,
    FaceOption,
    Json,
    MatcherOption,
    Photos,
    each,
    saved,
    trust,
)
from facelib.settings import Delighting, Kernel, Matcher, Matching, Registering, Unit


def pose(
    photos: Photos, matcher: MatcherOption = Matcher.DEFAULT, face: FaceOption = 1, as_json: Json = False
) -> None:
    """Measure which way a face looks, in degrees."""
    from facelib.matching.match import match

    with Report(as_json, "file", "slant", "tilt", "roll", "doubt") as report:
        for file, fit in each(lambda file: match(file, Matching(matcher, face)), photos, report):
            angles = {name: round(getattr(fit.pose, name), 2) for name in ("slant", "tilt", "roll")}
            report.result({"file": file, **angles, **trust(fit)}, file, *angles.values(), fit.doubt or "")


def register(
    scan: Annotated[str, typer.Argument(metavar="SCAN")],
    out: Annotated[
        Path | None, typer.Option("--out", "-o", help="Where to write the head: PLY, OBJ, STL, OFF or GLB.")
    ] = None,
    unit: Annotated[Unit, typer.Option(help=HELP["unit"])] = Registering.unit,
    kernel: Annotated[Kernel, typer.Option(help=HELP["kernel"])] = Registering.kernel,
    as_json: Json = False,
) -> None:
    """Fit the head model to a 3D scan, and write it in the scan's own coordinates."""
    from facelib.files.scans import MESH_SUFFIXES
    from facelib.registration.register import register

    if out and out.suffix.lower() not in MESH_SUFFIXES:
        raise typer.BadParameter(f"it must end in one of {', '.join(MESH_SUFFIXES)}", param_hint="--out")
    if out and out.resolve() == Path(scan).resolve():
        raise typer.BadParameter("it would overwrite the scan", param_hint="--out")
    with Report(as_json, "file", "mm a unit", "error (mm)", "face covered", "notes") as report:
        for file, result in each(lambda file: register(file, Registering(unit, kernel)), [scan], report):
            if out and not saved(out, result.to_bytes(out.suffix), file, report):
                continue
            marks = {name: point.tolist() for name, point in result.landmarks().items()}
            line = {
                "file": file,
                "mm_per_unit": result.mm_per_unit,
                "surface_mm": round(result.surface_mm, 3),
            }
            line |= {"coverage": round(result.coverage, 3), "landmarks": marks, "notes": result.notes}
            notes = " ".join([*([f"Doubtful: {result.doubt}."] if result.doubt else []), *result.notes])
            figures = f"{result.mm_per_unit:.4g}", f"{result.surface_mm:.2f}", f"{result.coverage:.0%}"
            report.result(line | trust(result), file, *figures, notes)


def delight(
    photos: Photos,
    out: Annotated[
        Path, typer.Option("--out", "-o", help="A folder for STEM.texture.png and STEM.albedo.png.")
    ],
    scan: Annotated[Path | None, typer.Option(help="A scan of the person, whose shape is then used.")] = None,
    plain: Annotated[bool, typer.Option("--plain", help=HELP["plain"])] = False,
    matcher: MatcherOption = Matcher.DEFAULT,
    face: FaceOption = 1,
    as_json: Json = False,
) -> None:
    """Take the light off each photo's face, and write it before and after as pictures in the atlas."""
    from facelib.files.photos import encode_picture
    from facelib.files.scans import read_scan
    from facelib.lighting.light import LUMA
    from facelib.recognition.enrolment import view_of_scan
    from facelib.recognition.person import Person
    from facelib.recognition.unlit import delight_photo

    person = Person(scan.stem, (view_of_scan(read_scan(scan)),)) if scan else None
    written: dict[str, str] = {}
    with Report(as_json, "file", "light from the left", "from above", "written to") as report:
        for file, delit in each(
            lambda file: delight_photo(file, person, Delighting(plain), Matching(matcher, face)),
            photos,
            report,
        ):
            stem = Path(file).stem
            if (first := written.setdefault(stem.casefold(), file)) != file:
                report.refusal(file, f"its pictures would overwrite those of {first}")
                continue
            maps = {out / f"{stem}.texture.png": delit.texture, out / f"{stem}.albedo.png": delit.albedo}
            if not all(saved(path, encode_picture(maps[path].cut_out()), file, report) for path in maps):
                continue
            left, up = delit.light.angles
            light = {
                "harmonics": (delit.light.coefficients @ LUMA).round(4).tolist(),
                "left": round(left, 1),
                "up": round(up, 1),
            }
            report.result({"file": file, "light": light}, file, left, up, out / f"{stem}.*.png")
