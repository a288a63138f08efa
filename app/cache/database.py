"""A SQLite file in the cache, which may be deleted or damaged at any time."""

import errno
import sqlite3
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import TypeVar

T = TypeVar("T")

_LOCKED_SECONDS = 10
_DAMAGED = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
_ERRNOS = {
    sqlite3.SQLITE_FULL: errno.ENOSPC,
    sqlite3.SQLITE_READONLY: errno.EROFS,
    sqlite3.SQLITE_CANTOPEN: errno.EACCES,
    sqlite3.SQLITE_IOERR: errno.EIO,
}


def _in_a_transaction(file: Path, schema: str, work: Callable[[sqlite3.Connection], T]) -> T:
    with closing(sqlite3.connect(file, timeout=_LOCKED_SECONDS)) as database, database:
        database.executescript(f"PRAGMA synchronous = OFF; {schema}")
        return work(database)


def transact(file: Path, schema: str, work: Callable[[sqlite3.Connection], T]) -> T:
    """Blocks. The file is made if it is missing or damaged, and is not held open. Faults of the disk are OSErrors."""
    file.parent.mkdir(parents=True, exist_ok=True)
    try:
        try:
            return _in_a_transaction(file, schema, work)
        except sqlite3.DatabaseError as error:
            if error.sqlite_errorcode & 0xFF not in _DAMAGED:
                raise
        file.unlink(missing_ok=True)
        return _in_a_transaction(file, schema, work)
    except sqlite3.OperationalError as error:
        was_deleted = error.sqlite_errorcode == sqlite3.SQLITE_READONLY_DBMOVED or not file.parent.exists()
        number = errno.ENOENT if was_deleted else _ERRNOS.get(error.sqlite_errorcode & 0xFF, errno.EIO)
        raise OSError(number, str(error), str(file)) from error
