"""A protocol: a table that says which files enrol whom, and which are probes."""

import csv
import io
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from os import PathLike
from pathlib import Path

from facelib.errors import Refused
from facelib.files.collections import Entry, tidy_name
from facelib.files.photos import read_bytes

MAX_BYTES = 20_000_000
REQUIRED = ("file", "person", "role")
ROLES = {"enrol": "enrol", "enroll": "enrol", "probe": "probe"}


@dataclass(frozen=True)
class Row:
    entry: Entry
    role: str
    """Either "enrol" or "probe"."""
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
        rows.append(
            Row(Entry(path, partial(read, path), tidy_name(cells["person"])), role, cells.get("group", ""))
        )
    for role in ("enrol", "probe"):
        if all(row.role != role for row in rows):
            raise Refused(name, f"no row has the role {role}")
    return rows


def read_protocol(path: str | PathLike[str]) -> list[Row]:
    """The protocol in a CSV file, whose paths are relative to it."""
    return parse_protocol(
        read_bytes(path, MAX_BYTES), str(path), lambda file: read_bytes(Path(path).parent / file)
    )
