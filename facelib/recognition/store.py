"""The gallery file: one SQLite database, changed only in transactions. See docs/gallery-format.md."""

import io
import json
import sqlite3
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np

from facelib.batch import attempt_each
from facelib.errors import Refused
from facelib.files.photos import decode_photo
from facelib.geometry.pose import Pose
from facelib.matching.default import refit
from facelib.matching.fit import Fit
from facelib.model.head import fingerprint, head
from facelib.recognition.methods import template_keys, with_templates
from facelib.recognition.views import ScanView, View, load_arrays, unpack
from facelib.registration.register import register_placed

APPLICATION_ID = int.from_bytes(b"FACE")
FORMAT = 1
COMPLETED_AT_ONCE = 200
SCHEMA = """
CREATE TABLE sources (
    id      INTEGER PRIMARY KEY,
    person  TEXT NOT NULL,
    kind    TEXT NOT NULL,
    name    TEXT NOT NULL,
    digest  TEXT NOT NULL,
    placing TEXT NOT NULL,
    model   TEXT NOT NULL,
    derived BLOB NOT NULL,
    data    BLOB NOT NULL,
    UNIQUE (person, digest)
)"""

_DAMAGE = (sqlite3.Error, zipfile.BadZipFile, ValueError, LookupError, TypeError, EOFError, MemoryError)

Enrolment = tuple[str, View]
"""A person's name and one source of what they look like."""


def _row(person: str, view: View) -> tuple:
    fit, kind, data = view.fit, "photo", view.jpeg
    arrays = {"offsets": (fit.shape - head().mean).astype(np.float16), "expression": fit.expression}
    for key, template in with_templates(view).templates.items():
        arrays |= {f"{key}/{part}": array for part, array in template.items()}
    if isinstance(view, ScanView):
        kind, data = "scan", view.packed
        arrays |= {"measured": view.measured, "portrait": np.frombuffer(view.jpeg, np.uint8)}
    np.savez(derived := io.BytesIO(), allow_pickle=False, **arrays)
    placing = json.dumps(
        {
            "pose": asdict(fit.pose),
            "residual": fit.residual,
            "doubt": fit.doubt,
            "templates": list(view.templates),
        }
    )
    name = view.name.encode(errors="replace").decode()  # A file's name need not be valid Unicode.
    return person, kind, name, view.digest, placing, fingerprint(), derived.getvalue(), data


def _view(row: sqlite3.Row) -> View:
    name, digest, data, placing = row["name"], row["digest"], row["data"], json.loads(row["placing"])
    pose, is_scan = Pose(**placing["pose"]), {"photo": False, "scan": True}[row["kind"]]
    if row["model"] != fingerprint():  # Saved with another head model, whose vertices mean nothing now.
        if is_scan:
            return ScanView.registered(register_placed(name, unpack(data)), digest)
        return View(name, digest, data, replace(refit(decode_photo(data, name), pose), history=()))
    with load_arrays(row["derived"]) as derived:
        shape = head().mean + derived["offsets"]
        fit = Fit(pose, shape, derived["expression"], placing["residual"], placing["doubt"])
        view = View(name, digest, data, fit)
        if is_scan:
            coloured = unpack(data).colours is not None
            view = ScanView(
                name, digest, derived["portrait"].tobytes(), fit, data, derived["measured"], coloured
            )
        for key, _, part in (name.rpartition("/") for name in derived if "/" in name):
            view.templates.setdefault(key, {})[part] = derived[f"{key}/{part}"]
        return view


@contextmanager
def _opened(name: str, address: str) -> Iterator[sqlite3.Connection]:
    try:
        with closing(sqlite3.connect(address, uri=True, timeout=60, isolation_level=None)) as connection:
            connection.row_factory = sqlite3.Row
            connection.execute("PRAGMA trusted_schema = OFF")
            yield connection
    except sqlite3.OperationalError as error:
        raise Refused(name, f"the gallery cannot be used: {error}") from error
    except _DAMAGE as error:
        raise Refused(name, "not a facelib gallery, or a damaged one") from error


def _is_blank(connection: sqlite3.Connection, name: str) -> bool:
    """Whether the database is new. Anything but that or a gallery that we understand is refused."""
    application, version = (
        connection.execute(f"PRAGMA {key}").fetchone()[0] for key in ("application_id", "user_version")
    )
    tables = connection.execute("SELECT type FROM sqlite_schema WHERE sql NOTNULL").fetchall()
    if not tables and not application:
        return True
    if application == APPLICATION_ID and version > FORMAT:
        raise Refused(name, f"saved by a newer facelib (format {version}); upgrade to open it")
    if application != APPLICATION_ID or [table["type"] for table in tables] != ["table"]:
        raise Refused(name, "not a facelib gallery")
    return False


def _read(connection: sqlite3.Connection, name: str) -> list[Enrolment]:
    if _is_blank(connection, name):
        return []
    return [(row["person"], _view(row)) for row in connection.execute("SELECT * FROM sources ORDER BY id")]


def _write(connection: sqlite3.Connection, name: str, enrolments: Iterable[Enrolment], keep: bool) -> None:
    connection.execute("PRAGMA secure_delete = ON")  # A removed face must not linger in free pages.
    connection.execute("BEGIN IMMEDIATE")
    if _is_blank(connection, name):
        connection.execute(SCHEMA)
        connection.execute(f"PRAGMA application_id = {APPLICATION_ID}")
        connection.execute(f"PRAGMA user_version = {FORMAT}")
    elif connection.execute("PRAGMA quick_check(1)").fetchone()[0] != "ok":
        raise Refused(name, "the gallery is damaged")
    if not keep:
        connection.execute("DELETE FROM sources")
    rows = (_row(*enrolment) for enrolment in enrolments)
    connection.executemany("INSERT OR IGNORE INTO sources VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)", rows)
    connection.execute("COMMIT")


def _existing(path: Path) -> AbstractContextManager[sqlite3.Connection]:
    if not path.is_file():
        raise Refused(str(path), "no such gallery")
    return _opened(str(path), f"{path.absolute().as_uri()}?mode=rw")


def read(path: Path) -> list[Enrolment]:
    with _existing(path) as connection:
        return _read(connection, str(path))


def write(path: Path, enrolments: Iterable[Enrolment], *, keep: bool) -> None:
    """Add to the file, or unless `keep` replace what it holds: all of it or, on any failure, none."""
    try:
        if not path.exists():
            path.touch(0o600)
    except OSError as error:
        raise Refused(str(path), f"the gallery cannot be created: {error.strerror}") from error
    with _opened(str(path), path.absolute().as_uri()) as connection:
        _write(connection, str(path), enrolments, keep)


def complete(path: Path) -> int:
    """Store the templates that the file's rows lack, such as a new network's. Returns how many rows."""

    def lacks(row: sqlite3.Row) -> bool:
        stored = json.loads(row["placing"]).get("templates")
        # A scan without colour has an empty list, and needs no more.
        return stored != [] and not wanted <= set(stored or ())

    def renewed(row: sqlite3.Row) -> tuple:
        return *_row(row["person"], _view(row))[4:7], row["id"], row["digest"]

    wanted = set(template_keys())
    with _existing(path) as connection:
        if _is_blank(connection, str(path)):
            return 0
        ids = [row["id"] for row in connection.execute("SELECT id, placing FROM sources") if lacks(row)]
        connection.execute("PRAGMA secure_delete = ON")
        for first in range(0, len(ids), COMPLETED_AT_ONCE):
            some = json.dumps(ids[first : first + COMPLETED_AT_ONCE])
            rows = connection.execute(
                "SELECT * FROM sources WHERE id IN (SELECT value FROM json_each(?))", [some]
            )
            made = [new for _, new in attempt_each(renewed, rows.fetchall()) if not isinstance(new, Refused)]
            connection.execute("BEGIN IMMEDIATE")
            connection.executemany(
                "UPDATE sources SET placing = ?, model = ?, derived = ? WHERE id = ? AND digest = ?",
                made,
            )
            connection.execute("COMMIT")
        return len(ids)


def from_bytes(data: bytes, name: str) -> list[Enrolment]:
    if not data:
        raise Refused(name, "the file is empty")
    with _opened(name, ":memory:") as connection:
        connection.deserialize(data)
        return _read(connection, name)


def to_bytes(enrolments: Iterable[Enrolment]) -> bytes:
    with _opened("gallery", ":memory:") as connection:
        _write(connection, "gallery", enrolments, keep=False)
        return connection.serialize()
