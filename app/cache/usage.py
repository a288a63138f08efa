"""The cache's own index: the size and last use of each file, so that no write has to scan the folder."""

import os
import sqlite3
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from app.cache.database import transact

Use = tuple[int, float]
"""A file's size, and when it was last used."""

_SCHEMA = """
CREATE TABLE IF NOT EXISTS files (name TEXT PRIMARY KEY, size INTEGER, used REAL) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS files_by_use ON files (used, size);
"""


def _scan(folder: Path) -> Iterator[tuple[str, int, float]]:
    for item in os.scandir(folder):
        with suppress(FileNotFoundError):
            if item.is_file():
                yield item.name, item.stat().st_size, item.stat().st_mtime


def _reconcile(database: sqlite3.Connection, folder: Path) -> None:
    """Takes in the files that a killed process did not record, and forgets those that are gone."""
    present = list(_scan(folder))
    gone = {name for (name,) in database.execute("SELECT name FROM files")} - {name for name, _, _ in present}
    database.executemany("DELETE FROM files WHERE name = ?", ([name] for name in gone))
    database.executemany("INSERT OR IGNORE INTO files VALUES (?, ?, ?)", present)


def _evict(database: sqlite3.Connection, folder: Path, most_bytes: float, spare: Collection[str]) -> None:
    excess = database.execute("SELECT total(size) FROM files").fetchone()[0] - most_bytes
    evicted = []
    for name, size in database.execute("SELECT name, size FROM files ORDER BY used"):
        if excess <= 0:
            break
        if name not in spare:
            (folder / name).unlink(missing_ok=True)
            evicted.append([name])
            excess -= size
    database.executemany("DELETE FROM files WHERE name = ?", evicted)


def record_and_evict(
    folder: Path, uses: Mapping[str, Use], most_bytes: float, spare: Collection[str], is_first: bool
) -> None:
    """Blocks. The folder is scanned only for a process's first write, or when the index was lost."""

    def work(database: sqlite3.Connection) -> None:
        if is_first or not database.execute("SELECT 1 FROM files LIMIT 1").fetchone():
            _reconcile(database, folder)
        database.executemany("REPLACE INTO files VALUES (?, ?, ?)", ((name, *use) for name, use in uses.items()))
        _evict(database, folder, most_bytes, spare)

    transact(folder.with_suffix(".sqlite"), _SCHEMA, work)
