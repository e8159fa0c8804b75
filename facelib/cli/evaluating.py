"""The command that runs an experiment."""

from dataclasses import fields
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from facelib.cli.report import Report, progress_bar
from facelib.cli.shared import Json, MatcherOption, known_method, saved
from facelib.settings import Experiment, Matcher, Method, Split, Vary

if TYPE_CHECKING:
    from facelib.experiments.sweep import Point, Run

HELP = {field.name: field.metadata["help"] for field in fields(Experiment)}
FACTORS = f"{HELP['vary']} One of: {', '.join(Vary)}."
METHODS = f"May be repeated: {', '.join(Method)}. By default, all that can run here."


def _verification(point: "Point") -> dict[str, float]:
    """In percent, when every probe claims to be everyone: at the method's threshold, and at the best one."""
    if not point.claims:
        return {}
    errors = point.claims.errors(point.gallery.recogniser(point.method, point.settings).threshold)
    rates = errors._asdict() | {"equal_error": point.claims.equal_error.rate}
    return {name: round(float(rate), 2) for name, rate in rates.items()}


def _print_rates(run: "Run", report: Report) -> None:
    from facelib.experiments.export import summary

    for point in run.points:
        line = summary(point)
        if run.experiment.vary == Vary.NOTHING:
            line = {"method": line["method"], "group": point.level} | {n: line[n] for n in ("probes", "rate")}
            errors = _verification(point)
            report.result(line | errors, *line.values(), *errors.values())
        else:
            cells = [line[name] for name in ("method", "level", "probes", "rate", "low", "high")]
            report.result({"vary": run.experiment.vary} | line | {"synthetic": bool(run.caveats)}, *cells)


def _save(run: "Run", report: Report, rates: Path | None, answers: Path | None, page: Path | None) -> None:
    from facelib.experiments.export import answers_table, as_csv, rates_table

    def html() -> bytes:
        from facelib.figures.report import report

        return report(run)

    makers = (lambda: as_csv(rates_table(run)), lambda: as_csv(answers_table(run)), html)
    for path, make in zip((rates, answers, page), makers):
        if path and run.points:
            saved(path, make(), str(path), report)


def evaluate(
    source: Annotated[Path, typer.Argument(metavar="PROTOCOL.csv|FOLDER|ZIP")],
    method: Annotated[
        list[str] | None, typer.Option(parser=known_method, metavar="NAME", help=METHODS)
    ] = None,
    vary: Annotated[Vary, typer.Option(help=FACTORS, metavar="FACTOR")] = Vary.NOTHING,
    table1: Annotated[bool, typer.Option("--table1", help="Make Lee and Ranganath's Table 1.")] = False,
    split: Annotated[Split, typer.Option(help=HELP["split"])] = Split.LISTED,
    training: Annotated[int, typer.Option(help=HELP["training"], min=0)] = 0,
    tests: Annotated[int, typer.Option(help=HELP["tests"], min=0)] = 0,
    gallery: Annotated[int, typer.Option(help=HELP["gallery"], min=0)] = 0,
    matcher: MatcherOption = Matcher.DEFAULT,
    seed: Annotated[int, typer.Option(help=HELP["seed"], min=0)] = 0,
    csv: Annotated[Path | None, typer.Option(help="Write the rates to this CSV file.")] = None,
    answers: Annotated[Path | None, typer.Option(help="Write each probe's answer to this CSV file.")] = None,
    page: Annotated[Path | None, typer.Option("--report", help="Write a report to this HTML file.")] = None,
    as_json: Json = False,
) -> None:
    """Measure rank-1 rates on a folder, a ZIP or a table with the columns file, person, role and group."""
    from facelib.experiments.sweep import sweep
    from facelib.experiments.table1 import as_table1
    from facelib.files.protocols import read_rows
    from facelib.files.samples import SAMPLES

    files = [path.resolve() for path in (source, csv, answers, page) if path]
    if len(set(files)) < len(files):
        raise typer.BadParameter("the source and each file to write must have different paths")
    for path, suffix in ((csv, ".csv"), (answers, ".csv"), (page, ".html")):
        if path and path.suffix.lower() != suffix:
            raise typer.BadParameter(f"{path} must end in {suffix}")
    if table1 and (method or training or vary != Vary.NOTHING):
        raise typer.BadParameter("--table1 sets --method, --vary and --training itself")
    experiment = Experiment(
        vary, tuple(method) if method else None, split, training, tests, gallery, matcher, seed
    )
    if table1:
        experiment = as_table1(experiment)

    synthetic = files[0].is_relative_to(SAMPLES.resolve())
    with progress_bar("Evaluating") as advance:
        run = sweep(
            read_rows(source), experiment, progress=advance, source=files[0].name, synthetic=synthetic
        )

    plain = experiment.vary == Vary.NOTHING
    columns = (
        ["group", "probes", "rate (%)", "false accepts", "false rejects", "equal error"]
        if plain
        else [experiment.vary, "probes", "rate (%)", "from", "to"]
    )
    with Report(as_json, "method", *columns) as report:
        for refusal in run.refusals:
            report.refusal(refusal.name, refusal.reason)
        for failed, reason in run.failures:
            report.refusal(str(source), f"{failed} could not run. {reason}")
        for caveat in run.caveats:
            typer.echo(caveat, err=True)
        if unplaced := run.misses_without_angle:
            report.note(
                str(source), f"{unplaced} with no face found count as misses in “all” and at no angle"
            )
        if strangers := {
            c.person for p in run.points for c in p.results.cases if c.person not in p.results.people
        }:
            report.note(", ".join(sorted(strangers)), "not enrolled, so their probes count as misses")
        _print_rates(run, report)
        _save(run, report, csv, answers, page)
