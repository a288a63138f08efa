"""Puts tables below each other by their column names, and says where a name does not mean the same in all."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import polars as pl

from app.core.columns import Column, Role
from app.core.messages import Listing, Text, listed, say
from app.core.remarks import Remark, note, warning
from app.core.table import IS_TOTAL, ROW_LEVEL, ROW_PARENT, TABLE_NAME
from app.readers.meaning.describe import describe_columns
from app.readers.meaning.units import plain_unit
from app.readers.parsed import Observations, Parsed, with_own_columns

# A table without totals or levels lacks these, and nothing is missing.
_ON_ROWS = (IS_TOTAL, ROW_LEVEL, ROW_PARENT)

_Members = list[tuple[str, Column]]
"""The columns of one name, each with the name of its table."""


def _where(facts: Sequence[tuple[str, Text]]) -> Listing:
    tables: defaultdict[Text, list[str]] = defaultdict(list)
    for table, fact in facts:
        tables[fact].append(table)
    return Listing(tuple(say("in-tables", what=fact, tables=listed(own, 2)) for fact, own in tables.items()), 0, False)


def _disagreements(name: str, members: _Members, seen: Observations) -> Iterator[Remark]:
    measures = [(table, column.unit) for table, column in members if column.role is Role.MEASURE]
    units = {plain_unit(unit) for _, unit in measures}
    # A table that states no unit may well mean euros, but hardly thousands of them.
    if len(units - {("", "")}) > 1 or len({scale for scale, _ in units}) > 1:
        seen.state(name, unit="")
        stated = [(table, unit or say("no-unit-stated")) for table, unit in measures]
        yield warning("stacked-units-differ", name, units=_where(stated))
    editions = [(table, column.area.edition) for table, column in members if column.area and column.area.edition]
    if len({edition for _, edition in editions}) > 1:
        named = [(table, say("lor-edition", edition=edition.value)) for table, edition in editions]
        yield warning("stacked-editions-differ", name, editions=_where(named))


def _check_meanings(tables: Sequence[Parsed], spelling: dict[str, str], seen: Observations) -> None:
    members: defaultdict[str, _Members] = defaultdict(list)
    for table in tables:
        for column in describe_columns(table.frame, table.seen):
            members[spelling.get(column.name.lower(), column.name)].append((table.name, column))
    remarks = [remark for name, own in members.items() for remark in _disagreements(name, own, seen)]
    if any(remark.code == "stacked-units-differ" for remark in remarks):
        # The first table's "Angaben in T€" does not hold for the stack.
        seen.captions = []
    seen.add(*remarks)


def _with_its_name(table: Parsed) -> pl.DataFrame:
    source = pl.DataFrame({TABLE_NAME: pl.repeat(table.name, table.frame.height, eager=True)})
    # A column with no values has no type of its own to impose on the others.
    blank = [column.name for column in table.frame if column.null_count() == len(column)]
    return with_own_columns(table.frame.with_columns(pl.lit(None).alias(name) for name in blank), source, table.seen)


def stack(tables: Sequence[Parsed]) -> Parsed:
    seen = Observations([note("stacked", TABLE_NAME, names=listed((table.name for table in tables), 12))])
    frames = [_with_its_name(table) for table in tables]
    spelling = {name.lower(): name for frame in reversed(frames) for name in frame.columns}
    for table, frame in zip(tables, frames, strict=True):
        table.seen.rename({name: spelling[name.lower()] for name in frame.columns})
        seen.absorb(table.seen)
    frames = [frame.rename(lambda name: spelling[name.lower()]) for frame in frames]
    _check_meanings(tables, spelling, seen)
    for name in spelling.values():
        types = {frame.schema[name] for frame in frames if name in frame} - {pl.Null()}
        if len(types) > 1 and not all(dtype.is_numeric() for dtype in types):
            frames = [frame.cast({name: pl.String}) if name in frame else frame for frame in frames]
            seen.add(note("stacked-types-differ", name))
        lacking = [table.name for table, frame in zip(tables, frames, strict=True) if name not in frame]
        if lacking and name not in _ON_ROWS:
            seen.add(warning("stacked-column-missing", name, tables=listed(lacking, 4)))
    frame = pl.concat(frames, how="diagonal_relaxed").cast({pl.Null: pl.String})
    if frame.schema.get(IS_TOTAL) == pl.Boolean:
        frame = frame.with_columns(pl.col(IS_TOTAL).fill_null(False))
    return Parsed(frame.select(TABLE_NAME, pl.exclude(TABLE_NAME)), seen, tables[0].format)
