"""A stock is counted anew at each date, so its sum over dates counts the same people or things again and again.

Wrong: SELECT sum(residents) FROM years. Right: SELECT sum(residents) FROM years WHERE year = 2024.
"""

from collections.abc import Iterator

import polars as pl
from sqlglot import exp

from app.core.columns import AddsUp, Column, Role, TimeUnit
from app.core.dates import said_date
from app.core.messages import listed
from app.core.remarks import Remark, warning
from app.sql.audit import fixes
from app.sql.audit.inspection import Call, Inspection, Source
from app.sql.audit.row_months import numbers_in
from app.sql.statement import conjuncts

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


def _tells_tables_apart(call: Call) -> bool:
    """By a time, or by a label that the query gave to each table's rows."""
    steering = [*call.keys, *conjuncts(call.hop.select.args.get("where"))]
    columns = [column for one in steering for column in one.find_all(exp.Column)]
    is_labelled = not all(map(call.query.lineage.origins, columns))
    return bool(call.hop.conditions or call.query.on_time(steering) or is_labelled)


def _over_a_union(calls: list[Call]) -> Iterator[Remark]:
    """Tables of different dates, one below the other."""
    dates: dict[int, dict[str, Call]] = {}
    for call in calls:
        if call.inner_hops and (period := call.source.info.period) and period.first == period.last:
            dates.setdefault(id(call.node), {})[period.first] = call
    for dated in dates.values():
        first, *others = dated.values()
        is_one_column = len(list(first.node.find_all(exp.Column))) == 1
        if others and is_one_column and first.column and not _tells_tables_apart(first):
            yield warning(
                "stock-over-tables", first.column.name, dates=listed(map(said_date, sorted(dated)), is_quoted=False)
            )


def check(query: Inspection) -> Iterator[Remark]:
    stocks = [
        (call, call.column)
        for call in query.aggregates("sum")
        if call.column and call.column.adds_up is AddsUp.STOCK
        if (call.is_plain or call.is_apportioned) and not call.is_part_of_a_quotient
    ]
    yield from _over_a_union([call for call, _ in stocks])
    for call, column in stocks:
        source = call.source
        for time in (other for other in source.info.columns if other.time_unit in _DATING):
            if not _dates_a_series(source, time):
                continue
            dated = call.cells(time.name, column.name).drop_nulls()
            most = dated.group_by("group").agg(pl.col("0").n_unique())["0"].max()
            if isinstance(most, int) and most > 1:
                yield _remark(call, column, time, most, _latest(dated["0"], time))
                break


def _latest(times: pl.Series, time: Column) -> object:
    """By the calendar, where months have names."""
    numbers = numbers_in(times) if time.time_unit is TimeUnit.MONTH else times
    return times[numbers.arg_max() or 0]


def _remark(call: Call, column: Column, time: Column, count: int, latest: object) -> Remark:
    value = str(latest) if time.type.is_numeric else fixes.text(latest)
    fix = fixes.with_condition(call.query, call.origin.hops[-1], lambda name: f"{name(time.name)} = {value}")
    return call.said(warning("stock-over-time", column.name, time=time.name, count=count), fix)
