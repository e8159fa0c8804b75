"""A run as tables, and a table as CSV."""

import numpy as np
import pandas as pd

from facelib.experiments.methods import name_of
from facelib.experiments.sweep import Point, Run
from facelib.experiments.trials import ALL

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def summary(point: Point) -> dict[str, object]:
    """Rates are in percent. `low` and `high` are the ends of the 95% confidence interval."""
    cases, (rate, low, high) = point.results.cases, (round(value, 2) for value in point.rate)
    return {
        "method": name_of(point.method),
        "level": point.level,
        "people": len({case.person for case in cases}),
        "probes": len(cases),
        "rate": rate,
        "low": low,
        "high": high,
        "equal_error": round(point.claims.equal_error.rate, 2) if point.claims else None,
    }


def rates_table(run: Run) -> pd.DataFrame:
    """A row for each method and level, each with the settings that gave it."""
    about = {"synthetic": bool(run.caveats)} | run.settings
    return pd.DataFrame([summary(point) | about for point in run.points])


def answers_table(run: Run) -> pd.DataFrame:
    """A row for each method, level and probe. `rank` is the right person's place."""
    levels = (
        {(p.method, case): p.level for p in run.points for case in p.results.cases} if run.factor.sort else {}
    )
    return pd.DataFrame(
        {
            "method": name_of(point.method),
            "level": levels.get((point.method, case), point.level),
            "file": case.name,
            "person": case.person,
            "answer": answer,
            "rank": int(rank) if np.isfinite(rank) else None,
            "synthetic": bool(run.caveats),
        }
        for point in run.points
        if point.level == ALL or not run.factor.sort
        for case, answer, rank in zip(point.results.cases, point.results.answers, point.results.ranks)
    ).astype({"rank": "Int64"})


def _inert(cell: object) -> object:
    """A spreadsheet would run a name such as =1+1. After an apostrophe it is text."""
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip(" ").startswith(FORMULA_STARTS) else cell


def as_csv(table: pd.DataFrame) -> bytes:
    """With the byte-order mark that tells a spreadsheet it is UTF-8."""
    inert = table.assign(**{name: table[name].map(_inert) for name in table.select_dtypes(exclude="number")})
    return inert.to_csv(index=False).encode("utf-8-sig", errors="replace")
