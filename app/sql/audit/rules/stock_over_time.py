"""A stock is counted anew at each date, so its sum over dates counts the same people or things again and again.

Wrong: SELECT sum(residents) FROM years. Right: SELECT sum(residents) FROM years WHERE year = 2024.
"""

from collections.abc import Iterator

import polars as pl

from app.core.columns import AddsUp, Column, Role, TimeUnit
from app.core.remarks import Remark, warning
from app.sql.audit import fixes
from app.sql.audit.inspection import Call, Inspection, Source

_DATING = (TimeUnit.YEAR, TimeUnit.YEAR_MONTH, TimeUnit.MONTH, TimeUnit.DAY, TimeUnit.MOMENT)
_IDENTIFYING_COLUMNS = 6
# In a series, next to every row is the only one of its subject and date, and most subjects come again.
_UNIQUE_SHARE, _RECURRING_SHARE = 0.9, 0.75


def _dates_a_series(source: Source, time: Column) -> bool:
    """Not so the year in which each of a list of facilities was opened."""
    frame = source.frame
    if frame[time.name].n_unique() < 2:
        return False
    if time.is_stacking:
        return True
    subjects = [
        column.name
        for column in source.info.columns
        if column.role in (Role.KEY, Role.CATEGORY) and not column.is_helper and not column.is_stacking
        # A running number is new in every row, whatever the row is about.
        if not (column.type.is_numeric and frame[column.name].n_unique() == frame.height)
    ][:_IDENTIFYING_COLUMNS]
    times = [column.name for column in source.info.columns if column.time_unit]
    if frame.select(*subjects, *times).n_unique() < _UNIQUE_SHARE * frame.height:
        return False
    return not subjects or frame.select(subjects).n_unique() <= _RECURRING_SHARE * frame.height


def check(query: Inspection) -> Iterator[Remark]:
    for call in query.aggregates("sum"):
        column, source = call.column, call.source
        if not column or column.adds_up is not AddsUp.STOCK or not call.is_plain or call.is_part_of_a_quotient:
            continue
        for time in (other for other in source.info.columns if other.time_unit in _DATING):
            if not _dates_a_series(source, time):
                continue
            dated = call.cells(time.name, column.name).drop_nulls()
            most = dated.group_by("group").agg(pl.col("0").n_unique())["0"].max()
            if isinstance(most, int) and most > 1:
                yield _remark(call, column, time, most, dated["0"].max())
                break


def _remark(call: Call, column: Column, time: Column, count: int, latest: object) -> Remark:
    value = str(latest) if time.type.is_numeric else fixes.text(latest)
    fix = fixes.with_condition(call.query, call.origin.hops[-1], lambda name: f"{name(time.name)} = {value}")
    return call.said(warning("stock-over-time", column.name, time=time.name, count=count), fix)
