"""The worker job that stacks loaded tables."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import polars as pl

from app.cache.files import CachedFile, Entry
from app.core.columns import Column, Role, TimeUnit, ValueType
from app.core.messages import say
from app.core.remarks import Remark, warning
from app.core.table import IS_TOTAL, TABLE_NAME, Misplaced, Period, TableInfo
from app.readers.meaning.dividers import with_dividers
from app.readers.meaning.own_columns import ROW_COLUMNS
from app.readers.parsed import ReadOptions
from app.tables.editions import date_of_table
from app.tables.frames import parquet_bytes
from app.tables.stack import selection
from app.tables.stack.alignment import aligned
from app.tables.stack.pieces import RESOURCE_NAME, YEAR, Piece, Slab, named
from app.tables.stack.repeats import remarks_on_repeats
from app.tables.stack.row_years import date_rows, each_year_once

_TWIN = " (number)"
_OWN_COLUMNS = {
    YEAR: Column(
        YEAR, ValueType.INTEGER, Role.TIME, say("label-year"), time_unit=TimeUnit.YEAR, description=say("about-year")
    ),
    RESOURCE_NAME: Column(
        RESOURCE_NAME, ValueType.TEXT, Role.CATEGORY, say("label-file"), description=say("about-resource-name")
    ),
    **{column.name: column for column in ROW_COLUMNS},
}


@dataclass(frozen=True)
class Kept:
    number: int
    """Of the piece."""
    renamed: dict[str, str]


class StoredStack(Entry, frozen=True):
    info: TableInfo
    kept: tuple[Kept, ...] = ()
    years: tuple[int, ...] = ()
    covered_years: tuple[int, ...] = ()
    """Those, and the further years of editions that stand under one of theirs."""
    offered_years: tuple[int, ...] = ()
    """Those of all the pieces' rows, asked for or not."""


def _slabs(pieces: Sequence[Piece]) -> list[Slab]:
    """Where words among its numbers gave one table's column a numeric twin, the other tables get that twin too."""
    twinned = {name.lower() for piece in pieces for name in piece.info.names if name.endswith(_TWIN)}
    slabs = []
    for number, piece in enumerate(pieces):
        frame, columns = pl.read_parquet(piece.file.read()), []
        for column in piece.info.columns:
            columns.append(column)
            twin = column.name + _TWIN
            if twin.lower() in twinned and column.type.is_numeric and not piece.info.column(twin):
                frame = frame.with_columns(frame[column.name].alias(twin))
                columns.append(replace(column, name=twin, former_names=()))
        slabs.append(Slab(number, piece, frame, columns))
    return slabs


def _newest_first(slabs: Sequence[Slab]) -> list[Slab]:
    def years(slab: Slab) -> tuple[int, ...]:
        return slab.place.years[::-1] or date_of_table(slab.label).years[::-1]

    return sorted(slabs, key=years, reverse=True)


def _own_cells(slab: Slab) -> dict[str, pl.Series]:
    names = {RESOURCE_NAME: slab.place.resource_name, TABLE_NAME: slab.place.table_name}
    cells = {YEAR: slab.years} if slab.years is not None else {}
    return cells | {
        column: pl.repeat(name, slab.frame.height, dtype=pl.String, eager=True)
        for column, name in names.items()
        if name is not None
    }


def _own_column(cells: pl.Series, has_year: bool) -> Column:
    """Without a column of years, names that differ by their dates date the rows."""
    column = replace(_OWN_COLUMNS[cells.name], is_stacking=True)
    if cells.name == YEAR:
        return column
    dates = [date_of_table(name) for name in cells.drop_nulls().unique()]
    if not has_year and len({date.years for date in dates} - {()}) > 1:
        return replace(column, time_unit=TimeUnit.YEAR)
    return replace(column, time_unit=TimeUnit.MONTH) if len({date.month for date in dates} - {0}) > 1 else column


def _without_positions(slabs: Sequence[Slab]) -> Iterator[Remark]:
    lacking = [slab.label for slab in slabs if not slab.piece.info.has_geometry]
    if 0 < len(lacking) < len(slabs):
        yield warning("parts-without-positions", parts=named(lacking))


def _misplaced(slabs: Sequence[Slab], renamed: Mapping[int, Mapping[str, str]]) -> Misplaced | None:
    found = [(renamed[slab.number].get(m.column, m.column), m) for slab in slabs if (m := slab.piece.info.misplaced)]
    if not found:
        return None
    return Misplaced(found[0][0], sum(m.count for _, m in found), max(m.farthest_m for _, m in found))


def _period(slabs: Sequence[Slab], years: Sequence[int]) -> Period | None:
    if years:
        return Period(str(years[0]), str(years[-1]))
    periods = [period for slab in slabs if (period := slab.piece.info.period)]
    is_known = len(periods) == len(slabs)
    return Period(min(period.first for period in periods), max(period.last for period in periods)) if is_known else None


def _with_totals(slabs: Sequence[Slab], wholes: set[int]) -> list[Slab]:
    columns = slabs[0].columns
    if any(column.name.lower() == IS_TOTAL for column in columns):
        marks = pl.col(IS_TOTAL)
    else:
        marks, columns = pl.lit(False).alias(IS_TOTAL), [*columns, _OWN_COLUMNS[IS_TOTAL]]
    return [
        replace(slab, frame=slab.frame.with_columns(marks | (slab.number in wholes)), columns=columns) for slab in slabs
    ]


def store_stack(pieces: Sequence[Piece], span: Sequence[int] | None, options: ReadOptions, folder: Path) -> StoredStack:
    """The pieces come in the order in which they are to be believed. With a `span`, it is a stack of these years."""
    options.check_size(sum(piece.info.rows for piece in pieces), max(len(piece.info.columns) for piece in pieces))
    slabs, remarks = selection.of_one_kind(_slabs(pieces))
    offered: set[int] = set()
    if span:
        remarks += date_rows(slabs)
        offered = {year for slab in slabs for year in slab.years_held}
        slabs, repeats = each_year_once(slabs, span)
        remarks += repeats
    if not slabs:
        empty = CachedFile.write(folder / "stack", b"")
        return StoredStack(file=empty, info=TableInfo("", "", 0, ()), offered_years=tuple(sorted(offered)))

    own = list(dict.fromkeys(name for slab in slabs for name in _own_cells(slab)))
    lined, renamed, on_columns = aligned(_newest_first(slabs), own, options)
    kept, on_copies = selection.without_copies(sorted(lined, key=lambda slab: slab.number), lined[0].columns)
    if len(kept) < len(lined):
        # What only a copy has or lacks is nothing to remark on.
        numbers = {slab.number for slab in kept}
        lined, renamed, on_columns = aligned(_newest_first([s for s in slabs if s.number in numbers]), own, options)
    wholes, on_wholes = selection.wholes(lined, lined[0].columns)
    lined = _with_totals(lined, wholes) if wholes else lined
    remarks += [*on_copies, *on_wholes, *selection.overlapping(lined), *_without_positions(lined), *on_columns]

    in_order = sorted(lined, key=lambda slab: (slab.place.years, slab.number))
    frames = (slab.frame.with_columns(**_own_cells(slab)) for slab in in_order)
    frame = pl.concat(frames, how="diagonal").select(*own, pl.exclude(own))
    years = sorted({year for slab in lined for year in slab.years_held})
    columns = [*(_own_column(frame[name], bool(span)) for name in own), *lined[0].columns]
    titles = {slab.piece.info.title for slab in lined}
    info = TableInfo(
        name="",
        format=lined[0].piece.info.format,
        rows=frame.height,
        columns=tuple(with_dividers(columns, frame)),
        remarks=(*remarks_on_repeats(frame, columns), *remarks),
        title=titles.pop() if len(titles) == 1 else "",
        period=_period(lined, years),
        misplaced=_misplaced(lined, renamed),
    )
    return StoredStack(
        file=CachedFile.write(folder / "stack", parquet_bytes(frame)),
        info=info,
        kept=tuple(Kept(slab.number, renamed[slab.number]) for slab in lined),
        years=tuple(years),
        covered_years=tuple({*years, *(year for slab in lined if slab.is_undivided for year in slab.place.years)}),
        offered_years=tuple(sorted(offered)),
    )
