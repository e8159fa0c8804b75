"""The store in a gallery file, which threads and processes may share."""

import secrets
import sqlite3
import threading
from abc import abstractmethod
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from dataclasses import replace
from pathlib import Path

from facelib.batch import attempt_each
from facelib.errors import Refused
from facelib.recognition.store import database
from facelib.recognition.store.operations import Store
from facelib.recognition.store.rows import decode, encode
from facelib.recognition.store.sources import Label, Source, Sources

COMPLETED_AT_ONCE = 200
_COLUMNS = "person, kind, name, digest, placing, model, derived, data, to_enrol, suffix, stamp"
_PUT = f"REPLACE INTO sources (id, {_COLUMNS}) VALUES (:id, :{_COLUMNS.replace(', ', ', :')})"
_KEY = "digest = :digest AND suffix = :suffix"


def _parts(key: str) -> dict[str, str]:
    digest, plus, number = key.partition("+")
    return {"digest": digest, "suffix": plus + number}


class _Database(Store):
    """Reading never writes, so an older format is migrated only by the first change."""

    def __init__(self, name: str) -> None:
        self.name, self._lock = name, threading.RLock()
        self._connection: sqlite3.Connection | None = None
        self._listing: dict[str, sqlite3.Row] = {}
        self._sources: Sources = {}
        self._is_read = False
        self._decoded: dict[tuple[str, int], Source | Refused] = {}
        """By key and stamp. A row gets a new stamp whenever its picture or its fit changes."""

    @abstractmethod
    def _connect(self, *, writing: bool) -> AbstractContextManager[sqlite3.Connection]: ...

    @contextmanager
    def _begun(self, *, writing: bool) -> Iterator[sqlite3.Connection]:
        with self._lock:
            if self._connection:
                yield self._connection
                return
            with self._connect(writing=writing) as connection:
                connection.execute("BEGIN IMMEDIATE" if writing else "BEGIN")
                if writing:
                    self._check(connection)
                    database.migrate(connection, self.name)
                self._connection = connection
                try:
                    yield connection
                finally:
                    self._connection = None
                connection.execute("COMMIT")

    def _check(self, connection: sqlite3.Connection) -> None:
        """This reads the whole file, so it is left out once the rows have been read."""
        if not self._listing and connection.execute("PRAGMA quick_check(1)").fetchone()[0] != "ok":
            raise Refused(self.name, "the gallery is damaged")

    @contextmanager
    def transaction(self) -> Iterator[None]:
        with self._begun(writing=True):
            yield

    def _execute(self, statement: str, values: Mapping[str, object]) -> sqlite3.Cursor:
        assert self._connection
        return self._connection.execute(statement, values)

    def _list(self) -> dict[str, sqlite3.Row]:
        with self._begun(writing=False) as connection:
            return database.listing(connection, self.name)

    def _row(self, listed: sqlite3.Row) -> sqlite3.Row:
        return self._execute("SELECT * FROM sources WHERE id = :id", {"id": listed["id"]}).fetchone()

    def labels(self) -> dict[str, Label]:
        return {
            k: Label(row["person"], bool(row["to_enrol"]), row["digest"]) for k, row in self._list().items()
        }

    def sources(self) -> Sources:
        with self._begun(writing=False):
            self._is_read = True
            if (listing := self._list()) == self._listing:
                return self._sources
            decoded, sources, damaged = {}, {}, {}
            for key, row in listing.items():
                found = decoded[key, row["stamp"]] = self._decoded.get((key, row["stamp"])) or self._read(row)
                if isinstance(found, Refused):
                    damaged[key] = found
                else:
                    sources[key] = replace(found, person=row["person"], to_enrol=bool(row["to_enrol"]))
            self._listing, self._decoded, self._sources, self.damaged = listing, decoded, sources, damaged
            return sources

    def _read(self, listed: sqlite3.Row) -> Source | Refused:
        row = self._row(listed)
        try:
            return decode(row)[0]
        except Refused as refusal:
            return refusal.with_traceback(None)

    def _find(self, key: str) -> sqlite3.Row | None:
        return self._execute(f"SELECT id FROM sources WHERE {_KEY}", _parts(key)).fetchone()

    def _is_ruined(self, key: str) -> bool:
        listed = self._find(key)
        return listed is not None and isinstance(self._read(listed), Refused)

    def _put(self, key: str, source: Source) -> None:
        old, stamp = self._find(key), secrets.randbits(63)
        self._execute(_PUT, encode(source) | _parts(key) | {"id": old and old["id"], "stamp": stamp})
        if self._is_read:  # A store that is only written to keeps no views in memory.
            self._decoded[key, stamp] = source

    def _label(self, key: str, person: str, to_enrol: bool) -> None:
        self._execute(
            f"UPDATE sources SET person = :person, to_enrol = :to_enrol WHERE {_KEY} "
            "AND (person, to_enrol) != (:person, :to_enrol)",
            {"person": person, "to_enrol": to_enrol, **_parts(key)},
        )

    def _delete(self, key: str) -> None:
        self._execute(f"DELETE FROM sources WHERE {_KEY}", _parts(key))

    def complete(self) -> int:
        """Rebuild damaged rows, and store the templates that rows lack. Returns how many rows that was."""

        def renewed(row: sqlite3.Row) -> dict[str, object] | None:
            source, outdated = decode(row)
            old = {"id": row["id"], "old": row["placing"]}
            return encode(source) | old if outdated else None

        keys, count = list(self._list()), 0
        for first in range(0, len(keys), COMPLETED_AT_ONCE):
            with self._begun(writing=False):
                listing = self._list()
                rows = [
                    self._row(listing[k]) for k in keys[first : first + COMPLETED_AT_ONCE] if k in listing
                ]
            if made := [new for _, new in attempt_each(renewed, rows) if isinstance(new, dict)]:
                with self._begun(writing=True) as connection:
                    count += connection.executemany(
                        "UPDATE sources SET placing = :placing, model = :model, derived = :derived "
                        "WHERE id = :id AND digest = :digest AND placing = :old",
                        made,
                    ).rowcount
        return count


class FileStore(_Database):
    """A file that is not there yet is an empty store, unless it `must_exist`. The first change creates it."""

    def __init__(self, path: Path, *, must_exist: bool = False) -> None:
        super().__init__(str(path))
        self.path = path.absolute()
        if must_exist and not path.is_file():
            raise Refused(self.name, "no such gallery")

    def _connect(self, *, writing: bool) -> AbstractContextManager[sqlite3.Connection]:
        try:
            if not self.path.exists():
                if not writing:
                    return database.connect(self.name, ":memory:")
                self.path.touch(0o600)
        except OSError as error:
            raise Refused(self.name, f"the gallery cannot be created: {error.strerror}") from error
        return database.connect(self.name, str(self.path))


class _Bytes(_Database):
    """The content of a gallery file, which never touches the disk."""

    def __init__(self, name: str, data: bytes = b"") -> None:
        super().__init__(name)
        self.data = data

    @contextmanager
    def _connect(self, *, writing: bool) -> Iterator[sqlite3.Connection]:
        with database.connect(self.name, ":memory:") as connection:
            if self.data:
                connection.deserialize(self.data)
            yield connection
            if writing:
                self.data = connection.serialize()


def from_bytes(data: bytes, name: str) -> Store:
    if not data:
        raise Refused(name, "the file is empty")
    return _Bytes(name, data)


def to_bytes(sources: Sources) -> bytes:
    (store := _Bytes("gallery")).add(sources)
    return store.data
