"""The command that runs a protocol."""

from pathlib import Path
from typing import Annotated

import typer

from facelib.cli.report import Report, progress_bar
from facelib.cli.shared import (
    Json,
    MatcherOption,
)
from facelib.settings import Matcher, Matching, Method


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
        for chosen in method or Method:
            with progress_bar(chosen) as advance:
                results = study.run(chosen, advance)
            for group, count in [(None, len(results.cases)), *results.groups.items()]:
                line: dict[str, object] = {
                    "method": chosen,
                    "group": group or "all",
                    "probes": count,
                    "rate": round(results.rate(group), 2),
                }
                report.result(line, *line.values())
