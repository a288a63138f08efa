"""What the cells tell of columns whose headers told nothing: enough to choose by, too little to warn by."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate

import polars as pl

from app.core.columns import AddsUp, Column, Role, TimeUnit, ValueType
from app.core.table import TableInfo
from app.sql.questions.measures import is_named_as_count

_YEARS = (1800, 2100)
# With fewer, a sum could fit by chance.
_FEWEST_PARTS, _FEWEST_DISTINCT_SUMS = 3, 10


def _holds_years(column: Column, cells: pl.Series) -> bool:
    return not column.unit and not is_named_as_count(column) and cells.count() > 0 and cells.is_between(*_YEARS).all()


def _breakdowns(wholes: Sequence[Column], unknown: Sequence[Column], frame: pl.DataFrame) -> Iterator[list[Column]]:
    """A column, and a run of others that add up to it in every row: the valid votes, and those of the parties."""
    running = [0, *accumulate(int(frame[column.name].sum()) for column in unknown)]
    end_at = {total: end for end, total in enumerate(running)}
    for whole in wholes:
        cells = frame[whole.name].fill_null(0)
        if cells.n_unique() < _FEWEST_DISTINCT_SUMS:
            continue
        total = int(cells.sum())
        for start, before in enumerate(running):
            parts = unknown[start : end_at.get(before + total, start)]
            if len(parts) < _FEWEST_PARTS or whole in parts:
                continue
            if (frame.select(part.name for part in parts).sum_horizontal() == cells).all():
                yield [whole, *parts]


def with_evidence_of_cells(info: TableInfo, frame: pl.DataFrame) -> TableInfo:
    counts = [c for c in info.columns if c.role is Role.MEASURE and c.type is ValueType.INTEGER and not c.is_helper]
    counts = [column for column in counts if column.adds_up is not AddsUp.NEVER]
    unknown = [column for column in counts if column.adds_up is AddsUp.UNKNOWN]
    learnt = {
        column.name: replace(column, role=Role.TIME, time_unit=TimeUnit.YEAR)
        for column in unknown
        if _holds_years(column, frame[column.name])
    }
    for related in _breakdowns(counts, unknown, frame):
        whole = related[0]
        adds_up = AddsUp.TO_TOTALS if whole.adds_up is AddsUp.UNKNOWN else whole.adds_up
        learnt |= {column.name: replace(column, adds_up=adds_up) for column in related}
    return replace(info, columns=tuple(learnt.get(column.name, column) for column in info.columns))
