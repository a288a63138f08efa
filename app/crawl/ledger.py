"""Cards, outcomes and the crawler's visits, in SQLite. Every method blocks."""

import sqlite3
import time
import zlib
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from pydantic import ValidationError

from app.cache.database import transact
from app.crawl.outcomes import Outcome, Result
from app.search.cards import Card
from app.search.contents import CARD, Contents
from app.search.indexing import build_contents

T = TypeVar("T")

# The number goes up with any change to the schema, to `Result`'s names or to the meaning of a card's fields.
FILE_NAME = "cards-2.sqlite"
_SCHEMA = """
CREATE TABLE IF NOT EXISTS cards (
    dataset TEXT, resource TEXT, name TEXT, detail INTEGER, card BLOB, PRIMARY KEY (dataset, resource, name)
);
CREATE TABLE IF NOT EXISTS outcomes (
    dataset TEXT, resource TEXT, url TEXT, result TEXT, at REAL, code TEXT, PRIMARY KEY (dataset, resource)
) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS visits (
    dataset TEXT PRIMARY KEY, stamp TEXT, at REAL, troubles INTEGER, unfinished INTEGER
) WITHOUT ROWID;
"""
_BY_NAME_ONLY, _FROM_A_PREVIEW, _IN_FULL = range(3)


class Visit(NamedTuple):
    stamp: str
    """Tells whether the dataset has changed since."""
    at: float
    troubles: int
    """How many visits in a row met a failure that may pass."""
    unfinished: int
    """How many visits in a row were begun and not ended."""


@dataclass(frozen=True)
class Reading:
    """What one try at a resource gave."""

    dataset_id: str
    resource_id: str
    outcome: Outcome
    cards: Sequence[Card] = ()
    replaces_cards: bool = False
    """Whether the resource's other cards are outdated by it."""
    is_from_preview: bool = False


def _save_cards(database: sqlite3.Connection, reading: Reading) -> bool:
    """A card never replaces one that was made from more of the table. True if anything has changed."""
    key, changes = (reading.dataset_id, reading.resource_id), database.total_changes
    cards = reading.cards
    if cards and not cards[0].is_main and not reading.replaces_cards:
        # The main table stays that when it is asked for by its name.
        sql = "SELECT card FROM cards WHERE dataset = ? AND resource = ? AND name = ?"
        if any(old.is_main for old in _readable(database.execute(sql, (*key, cards[0].table)))):
            cards = [replace(cards[0], is_main=True), *cards[1:]]
    if reading.replaces_cards:
        names = {card.table for card in cards}
        old = database.execute("SELECT name FROM cards WHERE dataset = ? AND resource = ?", key).fetchall()
        gone = ((*key, name) for (name,) in old if name not in names)
        database.executemany("DELETE FROM cards WHERE dataset = ? AND resource = ? AND name = ?", gone)
    detail = _FROM_A_PREVIEW if reading.is_from_preview else _IN_FULL
    database.executemany(
        "INSERT INTO cards VALUES (?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET detail = excluded.detail, "
        "card = excluded.card WHERE excluded.detail >= detail AND excluded.card != card",
        ((*key, c.table, detail if c.columns else _BY_NAME_ONLY, zlib.compress(CARD.dump_json(c))) for c in cards),
    )
    return database.total_changes > changes


def _readable(rows: Iterable[tuple[bytes]]) -> Iterator[Card]:
    for (packed,) in rows:
        with suppress(zlib.error, ValidationError):
            yield CARD.validate_json(zlib.decompress(packed))


@dataclass(frozen=True)
class Ledger:
    file: Path

    def save(self, reading: Reading) -> bool:
        """True if a card has changed."""
        key, outcome = (reading.dataset_id, reading.resource_id), reading.outcome

        def work(database: sqlite3.Connection) -> bool:
            row = (*key, outcome.url, outcome.result.name, outcome.at, outcome.code)
            database.execute("REPLACE INTO outcomes VALUES (?, ?, ?, ?, ?, ?)", row)
            return _save_cards(database, reading)

        return self._transact(work)

    def outcomes(self) -> defaultdict[str, dict[str, Outcome]]:
        """By dataset, then by resource."""
        found: defaultdict[str, dict[str, Outcome]] = defaultdict(dict)
        for dataset, resource, url, result, at, code in self._rows("SELECT * FROM outcomes"):
            found[dataset][resource] = Outcome(url, Result[result], at, code)
        return found

    def contents(self, catalogue_words: Mapping[str, str]) -> Contents:
        """A job for a worker."""
        return build_contents(_readable(self._rows("SELECT card FROM cards ORDER BY dataset")), catalogue_words)

    def visits(self) -> dict[str, Visit]:
        return {dataset: Visit(*rest) for dataset, *rest in self._rows("SELECT * FROM visits")}

    def begin_visit(self, dataset_id: str) -> None:
        sql = (
            "INSERT INTO visits VALUES (?, '', ?, 0, 1) "
            "ON CONFLICT DO UPDATE SET at = excluded.at, unfinished = unfinished + 1"
        )
        self._transact(lambda database: database.execute(sql, (dataset_id, time.time())))

    def end_visit(self, dataset_id: str, stamp: str, had_trouble: bool) -> None:
        sql = (
            "INSERT INTO visits VALUES (?, ?, ?, ?, 0) ON CONFLICT DO UPDATE SET stamp = excluded.stamp, "
            "at = excluded.at, troubles = excluded.troubles * (troubles + 1), unfinished = 0"
        )
        self._transact(lambda database: database.execute(sql, (dataset_id, stamp, time.time(), had_trouble)))

    def forget(self, dataset_ids: Collection[str]) -> None:
        def work(database: sqlite3.Connection) -> None:
            for table in ("cards", "outcomes", "visits"):
                database.executemany(f"DELETE FROM {table} WHERE dataset = ?", ([id] for id in dataset_ids))

        self._transact(work)

    def _rows(self, sql: str) -> list[Any]:
        """All at once, so that no writer has to wait while they are used."""
        return self._transact(lambda database: database.execute(sql).fetchall()) if self.file.exists() else []

    def _transact(self, work: Callable[[sqlite3.Connection], T]) -> T:
        return transact(self.file, _SCHEMA, work)
