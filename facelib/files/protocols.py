"""A protocol: a table that says which files enrol whom, and which are probes."""

import csv
import io
import posixpath
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from os import PathLike
from pathlib import Path

from facelib.errors import Refused
from facelib.files.archives import is_clutter
from facelib.files.collections import Entry, collect, files_in, label, tidy_name
from facelib.files.datasets import Conditions, published
from facelib.files.photos import check_size, read_bytes

MAX_BYTES = 20_000_000
REQUIRED = ("file", "person", "role")
ROLES = {"enrol": "enrol", "enroll": "enrol", "probe": "probe"}
ANGLES = ("slant", "tilt", "light_left", "light_up")
"""Optional columns, in degrees."""


@dataclass(frozen=True)
class Row:
    entry: Entry
    role: str
    """Either "enrol" or "probe", or empty where no protocol says and the photos are yet to be split."""
    group: str = ""


def _table(text: str, name: str) -> list[tuple[int, dict[str, str]]]:
    """The filled rows under the header, with their line numbers, whatever separates the cells."""
    for separator in ",;\t|":
        reader = csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True)
        lines = [(reader.line_num, [cell.strip() for cell in cells]) for cells in reader]
        for start, (_, cells) in enumerate(lines):
            header = [cell.lower() for cell in cells]
            if set(REQUIRED) <= set(header):
                if twice := [column for column in (*REQUIRED, "group") if header.count(column) > 1]:
                    raise Refused(name, f"two columns are called {twice[0]}")
                return [
                    (number, dict(zip(header, row)))
                    for number, row in lines[start + 1 :]
                    if any(row) and row != cells
                ]
    raise Refused(name, "no header row with the columns file, person and role")


def _conditions(cells: dict[str, str], path: str, name: str, line: int) -> Conditions:
    """What the row says of pose and light, and else what the file's name does."""
    conditions = known.conditions if (known := published(path)) else Conditions()
    for column in filter(cells.get, ANGLES):
        try:
            degrees = float(cells[column].replace(",", "."))
        except ValueError:
            degrees = float("nan")
        if not -180 <= degrees <= 180:
            raise Refused(name, f"line {line}: the {column} is {cells[column]!r}, not an angle in degrees")
        conditions = conditions._replace(**{column: degrees})  # type: ignore[arg-type]
    return conditions


def parse_protocol(data: bytes, name: str, read: Callable[[str], bytes]) -> list[Row]:
    """The rows of a CSV file. `read` gives the content of a file that it names."""
    try:
        table = _table(data.decode("utf-8-sig"), name)
    except UnicodeDecodeError as error:
        raise Refused(name, 'not UTF-8 text; in a spreadsheet, save it as "CSV UTF-8"') from error
    except csv.Error as error:
        raise Refused(name, f"not a CSV table ({error})") from error
    rows = []
    for number, cells in table:
        if missing := [column for column in REQUIRED if not cells.get(column)]:
            raise Refused(name, f"line {number} has no {missing[0]}")
        if (role := ROLES.get(cells["role"].lower())) is None:
            raise Refused(name, f"line {number}: the role is {cells['role']!r}, not enrol or probe")
        path = cells["file"].replace("\\", "/")
        conditions = _conditions(cells, path, name, number)
        entry = Entry(path, partial(read, path), tidy_name(cells["person"]), conditions=conditions)
        rows.append(Row(entry, role, cells.get("group", "")))
    for role in ("enrol", "probe"):
        if all(row.role != role for row in rows):
            raise Refused(name, f"no row has the role {role}")
    return rows


def read_protocol(path: str | PathLike[str]) -> list[Row]:
    """The protocol in a CSV file, whose paths are relative to it."""
    return parse_protocol(
        read_bytes(path, MAX_BYTES), str(path), lambda file: read_bytes(Path(path).parent / file)
    )


def _is_protocol(file: Entry) -> bool:
    if file.suffix not in (".csv", ".tsv") or is_clutter(file.path):
        return False
    try:
        _table(file.read()[:10_000].decode("utf-8-sig", errors="replace"), file.path)
    except (Refused, csv.Error):
        return False
    return True


def _confined(protocol: Entry, files: Sequence[Entry]) -> list[Row]:
    """The rows of a protocol that may name these files and no others. The disk is never asked."""

    def absent(path: str) -> bytes:
        raise Refused(path, "not among the files that came with the protocol")

    check_size(protocol.path, len(data := protocol.read()), MAX_BYTES)
    rows = parse_protocol(data, protocol.path, absent)
    given = {tidy_name(file.path): file for file in (*files, *label(files))}
    namesakes = Counter(map(posixpath.basename, {row.entry.path for row in rows}))

    def supplied(entry: Entry) -> Entry:
        paths = [posixpath.normpath(posixpath.join(posixpath.dirname(protocol.path), entry.path))]
        if namesakes[bare := posixpath.basename(entry.path)] == 1:
            paths.append(bare)  # A browser drops the folders of files that are picked one by one.
        file = next(filter(None, (given.get(tidy_name(path)) for path in paths)), None)
        return replace(file, person=entry.person, conditions=entry.conditions) if file else entry

    return [replace(row, entry=supplied(row.entry)) for row in rows]


def rows_among(files: Sequence[Entry], name: str) -> list[Row]:
    """What the protocol among these files says. With none, the labelled files, which have no roles yet."""
    protocols = sorted(filter(_is_protocol, files), key=lambda file: file.path)
    if len(protocols) > 1:
        raise Refused(name, f"holds several protocols, such as {protocols[0].path} and {protocols[1].path}")
    if protocols:
        return _confined(protocols[0], files)
    return [Row(entry, "", entry.conditions.group) for entry in collect(files, name)]


def read_rows(source: str | PathLike[str]) -> list[Row]:
    """From a protocol file, a folder or a ZIP."""
    if Path(source).is_dir() or Path(source).suffix.lower() == ".zip":
        return rows_among(files_in(source), str(source))
    return read_protocol(source)
