"""A point cloud as a table of text: x, y and z, and perhaps colours, normals and other columns."""

import io
import re
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from facelib.errors import Refused
from facelib.files.scans.companions import Bundle
from facelib.files.scans.parts import Part, check_counts, colour_bytes

if TYPE_CHECKING:
    import pandas as pd

FEWEST_POINTS = 500
"""A shorter table among other files is a list of landmarks or results, and no scan."""

_WHITESPACE = r"\s+"
_SEPARATORS = (";", ",", "\t", _WHITESPACE, "|")
_NUMBER = r"(?i)[-+]?((\d+\.?\d*|\.\d+)(e[-+]?\d+)?|nan|inf)"


@dataclass(frozen=True)
class _Layout:
    skipped: int
    """The number of lines above the first point."""
    separator: str
    decimal: str
    width: int
    names: list[str]
    """The header's word for each column, in lower case. Empty without a header."""


def _cells(line: str, separator: str) -> list[str]:
    cells = line.split() if separator == _WHITESPACE else line.split(separator)
    return [cell.strip().strip('"') for cell in cells]


def _layout(data: bytes) -> _Layout | None:
    """How the table is written, going by the first two lines running that hold three numbers or more."""
    lines = re.split(r"\r\n?|\n", data[:20_000].decode("utf-8-sig", errors="replace"))[:100]
    filled = [(number, line) for number, line in enumerate(lines) if re.search(r"\w", line)]
    for place, (number, line) in enumerate(filled[:-1]):
        commas = re.search(r"\d,\d", "\n".join(lines[number:]))
        for separator in _SEPARATORS:
            decimal = "," if commas and separator != "," else "."
            rows = [_cells(each, separator) for each in (line, filled[place + 1][1])]
            numbers = [[re.fullmatch(_NUMBER, c.replace(decimal, ".")) for c in row if c] for row in rows]
            if all(len(row) >= 3 and sum(map(bool, row)) >= max(3, len(row) - 1) for row in numbers):
                above = [_names(each, separator) for _, each in filled[:place]]
                names = next((row for row in above[::-1] if {"x", "y", "z"} <= set(row)), [])
                if names or all(all(row[:3]) for row in numbers):
                    return _Layout(number, separator, decimal, len(rows[0]), names)
    return None


def _names(line: str, separator: str) -> list[str]:
    """`//X`, `x (mm)` and `Position X` all name the column x."""
    cells = _cells(re.sub(r"\(.*?\)|\[.*?\]|^[#/% ]+", "", line.lower()), separator)
    return [re.sub(r"^(pos|position|point|coord|colou?r)[ _.]?|[ _][cm]?m$", "", cell) for cell in cells]


def looks_like_points(data: bytes) -> bool:
    return _layout(data) is not None and _count_lines(data) >= FEWEST_POINTS


def _count_lines(data: bytes) -> int:
    return data.count(b"\n") or data.count(b"\r")


def read_table(data: bytes, bundle: Bundle) -> list[Part]:
    import pandas as pd

    if (layout := _layout(data)) is None:
        raise Refused(bundle.name, "not a point cloud: UTF-8 text with x, y and z on each line is expected")
    check_counts(bundle.name, points=_count_lines(data))
    try:
        table = pd.read_csv(
            io.BytesIO(data),
            sep=layout.separator,
            decimal=layout.decimal,
            skiprows=layout.skipped,
            names=range(layout.width),
            index_col=False,
            comment="#",
            skipinitialspace=True,
            encoding_errors="replace",
        )
    except pd.errors.ParserError as error:
        raise Refused(bundle.name, f"not an even table ({str(error).rpartition(': ')[2].strip()})") from error
    table = table.dropna(how="all").dropna(how="all", axis=1)
    if layout.names:
        return [_by_name(table.rename(columns=dict(enumerate(layout.names))), bundle.name)]
    return [_by_content(table, bundle)]


def _numbers(table: "pd.DataFrame", name: str) -> np.ndarray:
    try:
        return table.to_numpy(np.float64)
    except ValueError as error:
        raise Refused(
            name, f"{str(error).rpartition(': ')[2][:40]} among the points is not a number"
        ) from error


def _by_name(table: "pd.DataFrame", name: str) -> Part:
    if (vertices := _numbers(table[["x", "y", "z"]], name)).shape[1] > 3:
        raise Refused(name, "several columns are called x, y or z")
    part = Part(vertices)
    for channels in ["r", "g", "b"], ["red", "green", "blue"], ["rf", "gf", "bf"]:
        if set(channels) <= set(table.columns):
            part.colours = colour_bytes(_numbers(table[channels], name))
    return part


def _by_content(table: "pd.DataFrame", bundle: Bundle) -> Part:
    """Without a header the position comes first, unless the rows are numbered."""
    if table.shape[1] > 3 and (np.diff(_numbers(table.iloc[:, :1], bundle.name), axis=0) == 1).all():
        table = table.iloc[:, 1:]
    if table.shape[1] < 3:
        raise ValueError("fewer than three columns")
    part = Part(_numbers(table.iloc[:, :3], bundle.name))
    rest = table.iloc[:, 3:].select_dtypes("number").to_numpy(np.float64)
    sound = rest[np.isfinite(part.vertices).all(axis=1)]
    triples = [range(first, first + 3) for first in range(rest.shape[1] - 2)]
    normals = next((set(triple) for triple in triples if _is_normal(sound[:, triple])), set())
    for triple in reversed(triples):  # An intensity comes before the colour.
        if normals.isdisjoint(triple) and _is_colour(sound[:, triple]):
            part.colours = colour_bytes(rest[:, triple])
            bundle.notes.append("The table has no header. Three of its columns were taken for colour.")
            break
    return part


def _is_normal(values: np.ndarray) -> bool:
    return bool(np.mean(np.abs(np.linalg.norm(values, axis=1) - 1) < 0.01) > 0.5)


def _is_colour(values: np.ndarray) -> bool:
    """Bytes or fractions that vary, as an opacity does not."""
    in_range = (values >= 0) & (values <= (255 if (values == values.round()).all() else 1))
    return bool(in_range.all() and (values != values[:1]).any(axis=0).all())
