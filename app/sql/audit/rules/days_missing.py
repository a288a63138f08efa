"""A daily series that lacks days gives too low a sum for their month or year.

Wrong: comparing the months' sums. Right: comparing their means per day.
"""

from collections.abc import Iterator

import polars as pl
from sqlglot import exp

from app.core.columns import Column
from app.core.dates import said_date
from app.core.messages import listed, say
from app.core.remarks import Fix, Remark, warning
from app.sql.audit import fixes
from app.sql.audit.inspection import Call, Inspection
from app.sql.audit.periods import Periods, periods_of
from app.sql.audit.table_days import DAYS


def _missing_days(call: Call, column: Column, periods: Periods) -> pl.DataFrame:
    """Days without a value between two that count: so not those that the query itself leaves out."""
    frame = call.source.frame
    known = (
        frame.filter(pl.col(column.name).is_not_null())[periods.column.name].cast(pl.Date).drop_nulls().unique().sort()
    )
    counts = pl.col("day").is_in(periods.dated["day"].unique().implode())
    holes = known.to_frame("day").select("day", next=pl.col("day").shift(-1), is_inside=counts & counts.shift(-1))
    days = holes.filter("is_inside", (pl.col("next") - pl.col("day")).dt.total_days() > 1)
    days = days.select(day=pl.date_ranges("day", "next", closed="none")).explode("day")
    return days.with_columns(period=pl.col("day").dt.truncate(periods.unit))


def _mean_per_day(call: Call, periods: Periods) -> Fix | None:
    """Only where that is all that the query computes, and a row is a day."""
    is_alone = len(call.query.calls) == 1 and not call.hop.conditions
    if not is_alone or (periods.dated["rows"] > 1).any():
        return None
    return fixes.with_change(call.query, call.node, lambda node: node.replace(exp.Avg(this=node.this)))


def check(query: Inspection) -> Iterator[Remark]:
    for call in query.aggregates("sum"):
        column = call.column
        if not column or not call.is_plain or call.is_part_of_a_quotient or not (periods := periods_of(call)):
            continue
        if periods.column.time_unit not in DAYS or not periods.table.is_daily_series:
            continue
        days_counted = periods.dated.group_by("period").agg(pl.col("day").n_unique())["day"]
        has_same_days = len(days_counted) > 1 and days_counted.n_unique() == 1
        if has_same_days or (missing := _missing_days(call, column, periods)).is_empty():
            continue
        by_period = missing.group_by("period", maintain_order=True).len().rows()
        lacking = listed(
            (say("period-lacks-days", period=periods.name(start), count=count) for start, count in by_period), 4
        )
        yield call.said(
            warning("days-missing", periods=lacking, first=said_date(missing["day"][0])), _mean_per_day(call, periods)
        )
