"""The SQLite file that holds the local stack's data, as one row for each record."""

import json
import os
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, NamedTuple

# SQLite keeps these two numbers in the file's header. The first spells "Grnm".
APPLICATION_ID = 0x47726E6D
VERSION = 1
# The largest transaction that DynamoDB takes.
ROOM_BYTES = 4 * 2**20

_SCHEMA = f"""
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = {VERSION};
CREATE TABLE records (collection TEXT, key TEXT, value TEXT, PRIMARY KEY (collection, key));
CREATE TABLE trial (filler BLOB);
"""


class Row(NamedTuple):
    collection: str
    key: tuple[str, ...]
    # Anything that JSON can hold. None deletes the row.
    value: Any


class NotUnderstood(OSError):
    def __init__(self, path: Path, why: str = "is damaged, or is not Greenroom's") -> None:
        advice = "It was left as it is. Restore it, or move it away to start afresh."
        super().__init__(f"{path} {why}. {advice}")


class CannotSave(Exception):
    """None of the rows were saved."""


class DataFile:
    """It is created by the first save. Only one thread may use it at a time."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._database: sqlite3.Connection | None = None
        self._failed = False

    def open(self) -> Iterator[Row]:
        """Yield every row. This comes before any save."""
        if not self.path.exists():
            return
        try:
            database = self._database = _connect(self.path)
            if database.execute("PRAGMA application_id").fetchone() != (APPLICATION_ID,):
                raise NotUnderstood(self.path)
            if database.execute("PRAGMA user_version").fetchone() != (VERSION,):
                raise NotUnderstood(self.path, "was written by a later version of Greenroom")
            if database.execute("PRAGMA integrity_check(1)").fetchone() != ("ok",):
                raise NotUnderstood(self.path)
            for collection, key, value in database.execute("SELECT * FROM records"):
                yield Row(collection, tuple(json.loads(key)), json.loads(value))
        except (sqlite3.Error, ValueError, TypeError) as error:
            raise NotUnderstood(self.path, f"cannot be read ({error})") from None

    def save(self, rows: Iterable[Row]) -> None:
        """Return once every row is on disk."""
        if self._failed:
            self.check()
        with self._failure_noted():
            if self._database:
                _write(self._database, rows)
            else:
                self._database = self._create(rows)

    def check(self) -> None:
        """Raise `CannotSave` unless the disk takes a write at this moment.

        After a failure, it must take the largest. Otherwise a nearly full disk could have room
        for the claim that lets a write be sent, and none for its outcome.
        """
        size = ROOM_BYTES if self._failed else 1
        with self._failure_noted():
            if database := self._database:
                with database:
                    database.execute("INSERT INTO trial VALUES (zeroblob(?))", [size])
                with database:
                    database.execute("DELETE FROM trial")
        self._failed = False

    def close(self) -> None:
        if self._database:
            self._database.close()

    @contextmanager
    def _failure_noted(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OSError) as error:
            self._failed = True
            raise CannotSave(
                f"Greenroom cannot save its data ({error}), so it refuses every write. "
                "Make room on the data folder's disk, then retry with the same idempotency key."
            ) from None

    def _create(self, rows: Iterable[Row]) -> sqlite3.Connection:
        """The file gets its name only when it is whole, so an empty one is never ours."""
        draft = self.path.with_suffix(".draft")
        draft.unlink(missing_ok=True)
        draft.touch(mode=0o600)
        try:
            with closing(_connect(draft)) as database:
                database.executescript(_SCHEMA)
                _write(database, rows)
            # SQLite would roll a journal that outlived a removed file back into the new one.
            Path(f"{self.path}-journal").unlink(missing_ok=True)
            move(draft, self.path)
        finally:
            draft.unlink(missing_ok=True)
        return _connect(self.path)


def move(file: Path, to: Path) -> None:
    """Rename a file so that a power cut does not undo it."""
    file.replace(to)
    folder = os.open(to.parent, os.O_RDONLY)
    try:
        os.fsync(folder)
    finally:
        os.close(folder)


def _connect(path: Path) -> sqlite3.Connection:
    database = sqlite3.connect(path, check_same_thread=False, timeout=1)
    # A commit waits for the disk itself, on macOS too. Deleted data is overwritten with zeros, and
    # with the default journal, unlike a write-ahead log, no second file keeps a copy of it.
    for setting in "synchronous = EXTRA", "fullfsync = ON", "secure_delete = ON":
        database.execute(f"PRAGMA {setting}")
    return database


def _write(database: sqlite3.Connection, rows: Iterable[Row]) -> None:
    with database:
        for collection, key, value in rows:
            place = collection, json.dumps(key)
            if value is None:
                database.execute("DELETE FROM records WHERE collection = ? AND key = ?", place)
            else:
                database.execute(
                    "REPLACE INTO records VALUES (?, ?, ?)", (*place, json.dumps(value))
                )
