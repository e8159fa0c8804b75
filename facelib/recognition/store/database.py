"""The SQLite database under a gallery file: opening it, checking that it is ours, and its formats."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager

from facelib.errors import Refused

APPLICATION_ID = int.from_bytes(b"FACE")
MIGRATIONS = (
    (
        """CREATE TABLE sources (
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
        )""",
        f"PRAGMA application_id = {APPLICATION_ID}",
    ),
    (
        "ALTER TABLE sources ADD to_enrol INTEGER NOT NULL DEFAULT 1",
        "ALTER TABLE sources ADD suffix TEXT NOT NULL DEFAULT ''",
        "ALTER TABLE sources ADD stamp INTEGER NOT NULL DEFAULT 0",
        "UPDATE sources SET suffix = '+' || id WHERE id NOT IN (SELECT min(id) FROM sources GROUP BY digest)",
        "CREATE INDEX listing ON sources (digest, suffix, person, to_enrol, stamp)",
    ),
)
"""The statements that lead from each format to the next, starting from an empty database."""
FORMAT = len(MIGRATIONS)

_LISTINGS = {
    1: """SELECT id, digest || iif(id = min(id) OVER (PARTITION BY digest), '', '+' || id) AS key,
          person, 1 AS to_enrol, digest, 0 AS stamp FROM sources""",
    2: "SELECT id, digest || suffix AS key, person, to_enrol, digest, stamp FROM sources INDEXED BY listing",
}


@contextmanager
def connect(name: str, address: str) -> Iterator[sqlite3.Connection]:
    """`address` is a plain path, since SQLite rejects the URI of a Windows share."""
    try:
        with closing(sqlite3.connect(address, timeout=60, isolation_level=None)) as connection:
            connection.row_factory = sqlite3.Row
            connection.text_factory = lambda text: text.decode(errors="replace")
            connection.execute("PRAGMA trusted_schema = OFF")
            connection.execute("PRAGMA secure_delete = ON")  # A removed face must not linger in free pages.
            yield connection
    except sqlite3.OperationalError as error:
        raise Refused(name, f"the gallery cannot be used: {error}") from error
    except (sqlite3.Error, MemoryError) as error:
        raise Refused(name, "not a facelib gallery, or a damaged one") from error


def format_of(connection: sqlite3.Connection, name: str) -> int:
    """0 if the database is new. Anything but that or a gallery that we understand is refused."""
    application, version = (
        connection.execute(f"PRAGMA {key}").fetchone()[0] for key in ("application_id", "user_version")
    )
    kinds = [row[0] for row in connection.execute("SELECT type FROM sqlite_schema WHERE sql NOTNULL")]
    if not kinds and not application:
        return 0
    if application == APPLICATION_ID and version > FORMAT:
        raise Refused(name, f"saved by a newer facelib (format {version}); upgrade to open it")
    if application != APPLICATION_ID or version < 1 or [k for k in kinds if k != "index"] != ["table"]:
        raise Refused(name, "not a facelib gallery")
    return version


def migrate(connection: sqlite3.Connection, name: str) -> None:
    """Call it within a transaction."""
    for version in range(format_of(connection, name), FORMAT):
        for statement in (*MIGRATIONS[version], f"PRAGMA user_version = {version + 1}"):
            connection.execute(statement)


def listing(connection: sqlite3.Connection, name: str) -> dict[str, sqlite3.Row]:
    """Each row's id, label and stamp, by key. They come from an index, so no picture is read."""
    version = format_of(connection, name)
    rows = connection.execute(f"{_LISTINGS[version]} ORDER BY id") if version else ()
    return {row["key"]: row for row in rows}
