"""Entries in one SQLite file. The least recently used go first."""

import sqlite3
import time
import zlib
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path
from typing import TypeVar

from foveal.errors import StoreError

# The version is in the name, so that two releases can share a folder.
_FILE_NAME = "store-v1.sqlite3"
# Uses have their own table, so that noting one does not rewrite a large value.
_SCHEMA = """
PRAGMA auto_vacuum = FULL;
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS entries (key TEXT PRIMARY KEY, checksum INTEGER, value BLOB);
CREATE TABLE IF NOT EXISTS uses (key TEXT PRIMARY KEY, time REAL);
CREATE INDEX IF NOT EXISTS uses_by_time ON uses (time);
PRAGMA user_version = 1;
COMMIT;
"""
_SECONDS_FOR_A_LOCK = 5
_SECONDS_BETWEEN_NOTED_USES = 60
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)
Outcome = TypeVar("Outcome")


class SqliteEntries:
    """`Entries` in a SQLite file.

    Each call has its own connection, which makes it safe across threads and forks.
    """

    def __init__(self, folder: Path, limit_bytes: int) -> None:
        self._path = folder / _FILE_NAME
        # Not an entry, since those can be pushed out.
        self._cleared = self._path.with_suffix(".cleared")
        self.location = str(self._path)
        self.limit_bytes = limit_bytes

    def get(self, key: str) -> bytes | None:
        def read(db: sqlite3.Connection) -> bytes | None:
            query = "SELECT value, checksum, time FROM entries JOIN uses USING (key) WHERE key = ?"
            rows = db.execute(query, (key,)).fetchall()
            value, checksum, used = rows[0] if rows else (None, None, None)
            if not isinstance(value, bytes) or checksum != _checksum(key, value):
                return None
            _refresh_use(db, key, used)
            return value

        return self._if_present(read, None)

    def touch(self, key: str) -> bool:
        def note(db: sqlite3.Connection) -> bool:
            rows = db.execute("SELECT time FROM uses WHERE key = ?", (key,)).fetchall()
            for (used,) in rows:
                _refresh_use(db, key, used)
            return bool(rows)

        return self._if_present(note, False)

    def put(self, key: str, value: bytes) -> None:
        def write(db: sqlite3.Connection) -> None:
            db.execute("BEGIN IMMEDIATE")
            db.execute("REPLACE INTO entries VALUES (?, ?, ?)", (key, _checksum(key, value), value))
            _note_use(db, key)
            while _bytes_in_use(db) > self.limit_bytes and _drop_oldest(db):
                pass
            db.execute("COMMIT")

        if len(value) < self.limit_bytes / 2:  # One file may not push out everything else.
            self._run(write)

    def keys(self, prefix: str) -> list[str]:
        query = "SELECT key FROM entries WHERE key >= ? AND key < ?"
        bounds = prefix, prefix + "\U0010ffff"
        return self._if_present(lambda db: [key for (key,) in db.execute(query, bounds)], [])

    def size_bytes(self) -> int:
        return self._if_present(_bytes_in_use, 0)

    def clear(self) -> None:
        script = "BEGIN IMMEDIATE; DELETE FROM entries; DELETE FROM uses; COMMIT;"
        self._if_present(lambda db: db.executescript(script), None)
        try:
            self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._cleared.write_text(str(time.time_ns()))
        except OSError as error:
            raise self._failure(error) from error

    def last_cleared(self) -> str:
        try:
            return self._cleared.read_text(errors="replace")
        except FileNotFoundError:
            return ""
        except OSError as error:
            raise self._failure(error) from error

    def _if_present(self, work: Callable[[sqlite3.Connection], Outcome], empty: Outcome) -> Outcome:
        try:
            present = self._path.exists()
        except OSError as error:
            raise self._failure(error) from error
        return self._run(work) if present else empty

    def _run(self, work: Callable[[sqlite3.Connection], Outcome]) -> Outcome:
        try:
            try:
                return self._connected(work)
            except sqlite3.DatabaseError as error:
                if getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF not in _DAMAGE:
                    raise
                self._path.unlink(missing_ok=True)
                return self._connected(work)
        except (sqlite3.Error, OSError, UnicodeDecodeError) as error:
            raise self._failure(error) from error

    def _connected(self, work: Callable[[sqlite3.Connection], Outcome]) -> Outcome:
        if not self._path.exists():
            self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._path.touch(mode=0o600)  # Screenshots are private.
        with closing(sqlite3.connect(self._path, _SECONDS_FOR_A_LOCK, isolation_level=None)) as db:
            # Still safe against a killed process. After a power cut, damage is only a miss.
            db.execute("PRAGMA synchronous = OFF")
            if not _pragma(db, "user_version"):
                db.executescript(_SCHEMA)
            return work(db)

    def _failure(self, error: Exception) -> StoreError:
        return StoreError(
            f"The store at {self.location} cannot be used: {error}. "
            "Set FOVEAL_CACHE_DIR to a folder that can be written."
        )


def _checksum(key: str, value: bytes) -> int:
    return zlib.crc32(value, zlib.crc32(key.encode()))


def _note_use(db: sqlite3.Connection, key: str) -> None:
    db.execute("REPLACE INTO uses VALUES (?, ?)", (key, time.time()))


def _refresh_use(db: sqlite3.Connection, key: str, used: object) -> None:
    if not isinstance(used, float) or time.time() - used > _SECONDS_BETWEEN_NOTED_USES:
        with suppress(sqlite3.OperationalError):  # A read-only store still answers.
            _note_use(db, key)


def _drop_oldest(db: sqlite3.Connection) -> bool:
    oldest = db.execute("SELECT key FROM uses ORDER BY time, rowid LIMIT 1").fetchall()
    db.executemany("DELETE FROM entries WHERE key = ?", oldest)
    return db.executemany("DELETE FROM uses WHERE key = ?", oldest).rowcount > 0


def _bytes_in_use(db: sqlite3.Connection) -> int:
    return (_pragma(db, "page_count") - _pragma(db, "freelist_count")) * _pragma(db, "page_size")


def _pragma(db: sqlite3.Connection, name: str) -> int:
    return int(db.execute(f"PRAGMA {name}").fetchall()[0][0])
