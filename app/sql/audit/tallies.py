"""Tables whose rows are no cases, but each say how many there are of one combination, such as area, age and sex."""

import re
from dataclasses import dataclass
from math import prod

from app.core.columns import AddsUp, Column, Role, ValueType
from app.readers.meaning.words import WORDS, plain_words
from app.sql.audit.inspection import Inspection, Source
from app.sql.audit.table_days import DAYS

_MONEY = re.compile(r"ansatz|ausgaben|einnahmen|umsatz|kosten|schaden|schulden|summe")
_MOST_COLUMNS = 10
# A sex that is written 1 or 2 passes for a measure.
_MOST_CODES = 3
_FEWEST_ROWS = 12
_ROWS_SAMPLED = 20_000
PEOPLE = re.compile(r"kinder|bab(ys|ies)|geburten|geborene|personen|einwohner|menschen|children|births|people")


@dataclass(frozen=True)
class Tally:
    count: Column
    subject: Column
    """The column with the most values."""
    density: float
    """The share of all combinations that have a row."""


def is_a_count(column: Column) -> bool:
    words = plain_words(column.name)
    is_named_so = WORDS["measure"]["count"].search(words) or words == "haeufigkeit"
    may_be_one = column.type is ValueType.INTEGER and not column.unit and not _MONEY.search(words)
    return may_be_one and bool(is_named_so or column.adds_up in (AddsUp.STOCK, AddsUp.FLOW))


def count_of(source: Source) -> Column | None:
    """The one count of a table that may be a tally. It looks at no cell."""
    own = [column for column in source.info.columns if not column.is_helper]
    has_days = any(column.time_unit in DAYS for column in own)
    if not 3 <= len(own) <= _MOST_COLUMNS or has_days or source.info.has_geometry or source.info.rows < _FEWEST_ROWS:
        return None
    counts = [column for column in own if column.role is Role.MEASURE and is_a_count(column)]
    return counts[0] if len(counts) == 1 else None


def _tally(source: Source, count: Column) -> Tally | None:
    frame = source.frame.head(_ROWS_SAMPLED)
    columns = {c.name: c for c in source.info.columns if c != count and not c.is_helper}
    sizes = {name: frame[name].n_unique() for name in columns}
    if any(column.role is Role.MEASURE and sizes[name] > _MOST_CODES for name, column in columns.items()):
        return None
    # A district adds nothing to its localities, and a name nothing to its key.
    dimensions: list[Column] = []
    combinations = 1
    for name in sorted(sizes, key=lambda name: -sizes[name]):
        if (finer := frame.select(*(known.name for known in dimensions), name).n_unique()) > combinations:
            dimensions, combinations = [*dimensions, columns[name]], finer
    breaks_down = [column for column in dimensions if not column.time_unit and not column.is_stacking]
    if combinations < frame.height or len(breaks_down) < 2:
        return None
    # In a list of facilities, names and streets come twice only now and then.
    if sizes[dimensions[0].name] > 0.9 * frame.height or 3 * sizes[dimensions[1].name] > frame.height:
        return None
    return Tally(count, dimensions[0], frame.height / prod(sizes[column.name] for column in dimensions))


def tally_of(query: Inspection, source: Source) -> Tally | None:
    count = count_of(source)
    return query.once(("tally", source.name), lambda: _tally(source, count)) if count else None
