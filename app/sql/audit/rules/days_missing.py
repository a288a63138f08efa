"""A daily series that lacks days gives too low a sum for their month or year.

Wrong: comparing the months' sums. Right: comparing their means per day.
"""

from collections.abc import Iterator

import polars as pl
from sqlglot import exp

from app.core.columns import Column, Role
from app.core.dates import said_date
from app.core.messages import listed, say
from app.core.remarks import Fix, Remark, warning
from app.sql.audit import fixes
from app.sql.audit.hops import picks_of
from app.sql.audit.inspection import Call, Inspection
from app.sql.audit.periods import Periods, periods_of, time_columns, years_of_range
from app.sql.audit.table_days import DAYS, table_days


def _missing_days(call: Call, column: Column, periods: Periods) -> pl.DataFrame:
    """Days without a value between two that count: so not those that the query itself leaves out.

    A count of the days on which a value was high leaves most out, and misses any day of its periods.
    """
    frame = call.source.frame
    known = (
        frame.filter(pl.col(column.name).is_not_null())[periods.column.name].cast(pl.Date).drop_nulls().unique().sort()
    )
    counts = pl.col("day").is_in(periods.dated["day"].unique().implode())
    is_inside = counts & counts.shift(-1) if call.function == "sum" else pl.lit(True)
    holes = known.to_frame("day").select("day", next=pl.col("day").shift(-1), is_inside=is_inside)
    days = holes.filter("is_inside", (pl.col("next") - pl.col("day")).dt.total_days() > 1)
    days = days.select(day=pl.date_ranges("day", "next", closed="none")).explode("day")
    days = days.with_columns(period=pl.col("day").dt.truncate(periods.unit))
    is_in_result = pl.col("period").is_in(periods.dated["period"].unique().implode())
    return days if call.function == "sum" else days.filter(is_in_result)


def _tested_measure(call: Call) -> Column | None:
    """Of a count of days such as count(*) FILTER (highest >= 25), over whole periods."""
    tests = [*call.filters, *picks_of(call.node)]
    if call.column or time_columns(call, tests):
        return None
    origins = (origin for test in tests for origin in call.query.lineage.origins(test))
    own = (origin.column for origin in origins if origin.table == call.origin.table and origin.column)
    return next((column for column in own if column.role is Role.MEASURE), None)


def _mean_per_day(call: Call, periods: Periods) -> Fix | None:
    """Only where that is all that the query computes, and a row is a day."""
    is_alone = len(call.query.calls) == 1 and not call.hop.conditions and call.function == "sum"
    if not is_alone or (periods.dated["rows"] > 1).any():
        return None
    return fixes.with_change(call.query, call.node, lambda node: node.replace(exp.Avg(this=node.this)))


def _may_be_daily(call: Call) -> bool:
    """It spares a list of cases the look at its rows."""
    dates = (column for column in call.source.info.columns if column.time_unit in DAYS)
    return any((days := call.source.fact(table_days, column)) and days.is_daily_series for column in dates)


def check(query: Inspection) -> Iterator[Remark]:
    for call in query.aggregates("sum", "count"):
        column = call.column if call.function == "sum" else _tested_measure(call)
        if not column or not call.is_plain or call.is_part_of_a_quotient or not _may_be_daily(call):
            continue
        if not (periods := periods_of(call) or years_of_range(call)):
            continue
        if periods.column.time_unit not in DAYS or not periods.table.is_daily_series:
            continue
        days_counted = periods.dated.group_by("period").agg(pl.col("day").n_unique())["day"]
        has_same_days = call.function == "sum" and len(days_counted) > 1 and days_counted.n_unique() == 1
        if has_same_days or (missing := _missing_days(call, column, periods)).is_empty():
            continue
        by_period = missing.group_by("period", maintain_order=True).len().rows()
        lacking = listed(
            (say("period-lacks-days", period=periods.name(start), count=count) for start, count in by_period), 4
        )
        yield call.said(
            warning("days-missing", periods=lacking, first=said_date(missing["day"][0])), _mean_per_day(call, periods)
        )
