"""What a watcher has done, in SQLite. A video with no record of its present stamp is pending."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import astuple
from typing import Literal, NamedTuple

from otio_shots.errors import InputError, OutputError
from otio_shots.watcher.places import Places, Stamp

FORMAT_VERSION = 1
_APPLICATION_ID = int.from_bytes(b"OTSW")
# Names are bytes, because a file's name need not be Unicode.
_SCHEMA = f"""
BEGIN;
PRAGMA application_id = {_APPLICATION_ID};
PRAGMA user_version = {FORMAT_VERSION};
CREATE TABLE watched (folder BLOB NOT NULL);
CREATE TABLE videos (
    name BLOB PRIMARY KEY,
    size INTEGER NOT NULL,
    modified_ns INTEGER NOT NULL,
    placed_ns INTEGER NOT NULL,
    status TEXT NOT NULL,
    detail BLOB NOT NULL
) WITHOUT ROWID;
COMMIT;
"""

Status = Literal["done", "damaged", "failed", "pending"]


class Record(NamedTuple):
    stamp: Stamp
    status: Status
    detail: str = ""


class State:
    """Holds every record in memory, so a scan costs no query and a full disk costs no record."""

    def __init__(self, places: Places):
        self._places = places
        self._records: dict[str, Record] = {}
        self._unsaved: set[str] = set()
        self._folder_is_saved = False
        if os.path.exists(places.state):  # noqa: PTH110
            try:
                self._load()
            except sqlite3.Error as error:
                raise InputError(f"{places.state}: cannot be read as a watcher's state: {error}") from None

    @contextmanager
    def _connect(self) -> Iterator[sqlite3.Connection]:
        # The default journal, unlike a write-ahead log, also works on a network share.
        with closing(sqlite3.connect(self._places.state.absolute(), timeout=30)) as database, database:
            yield database

    def _load(self) -> None:
        path = self._places.state
        with self._connect() as database:
            database.execute("BEGIN")
            if not _has_tables(database):
                return
            if database.execute("PRAGMA application_id").fetchone()[0] != _APPLICATION_ID:
                raise InputError(f"{path}: is not a watcher's state")
            if (version := database.execute("PRAGMA user_version").fetchone()[0]) > FORMAT_VERSION:
                raise InputError(
                    f"{path}: has format version {version}, and this otio-shots knows only up to "
                    f"{FORMAT_VERSION}; upgrade it"
                )
            for (folder,) in database.execute("SELECT folder FROM watched").fetchall():
                self._check_folder(os.fsdecode(folder))
            for name, *stamp, status, detail in database.execute("SELECT * FROM videos"):
                self._records[os.fsdecode(name)] = Record(Stamp(*stamp), status, os.fsdecode(detail))

    def _check_folder(self, recorded: str) -> None:
        # A folder that is no longer there was moved, or is mounted elsewhere, and this one is it.
        if os.path.isdir(recorded) and not self._places.folder.samefile(recorded):  # noqa: PTH112
            raise InputError(
                f"{self._places.state}: belongs to the watcher of {recorded}, whose timelines could be "
                "replaced; give each folder its own --output-dir"
            )

    def get(self, name: str, stamp: Stamp) -> Record:
        record = self._records.get(name)
        if not record or record.stamp != stamp:
            return Record(stamp, "pending")
        if record.stamp.placed_ns != stamp.placed_ns and record.status in ("done", "damaged"):
            # A video that was cleared away with its timeline has come back. One that has stayed in place
            # is still done without it, since another program may collect timelines.
            if not self._places.has_output(name):
                return Record(stamp, "pending")
            self.put(name, record._replace(stamp=stamp))
        return record

    def put(self, name: str, record: Record) -> None:
        self._records[name] = record
        self._unsaved.add(name)

    def reopen_failed(self) -> None:
        for name, record in self._records.items():
            if record.status in ("failed", "damaged"):
                self.put(name, Record(record.stamp, "pending"))

    def save(self) -> None:
        """Write what has changed. After an `OutputError` the next call tries again."""
        if self._folder_is_saved and not self._unsaved:
            return
        folder = self._places.folder.resolve()
        # State inside its folder goes wherever that is moved or copied.
        watched = b"" if self._places.state.resolve().parent == folder else os.fsencode(folder)
        try:
            with self._connect() as database:
                if not _has_tables(database):
                    database.executescript(_SCHEMA)
                    self._unsaved = set(self._records)
                database.execute("REPLACE INTO watched (rowid, folder) VALUES (1, ?)", [watched])
                database.executemany(
                    "REPLACE INTO videos VALUES (?, ?, ?, ?, ?, ?)", map(self._row, self._unsaved)
                )
        except sqlite3.Error as error:
            raise OutputError(f"{self._places.state}: cannot be written: {error}") from None
        self._unsaved.clear()
        self._folder_is_saved = True

    def _row(self, name: str) -> tuple[bytes | int | str, ...]:
        stamp, status, detail = self._records[name]
        return os.fsencode(name), *astuple(stamp), status, os.fsencode(detail)


def _has_tables(database: sqlite3.Connection) -> bool:
    return bool(database.execute("SELECT count(*) FROM sqlite_master").fetchone()[0])
