"""The mean of a year that ends in March is that of a winter.

Wrong: SELECT year(day), avg(ozone) FROM t GROUP BY 1, with data up to March. Right: the same days of each year.
"""

from collections.abc import Iterator
from datetime import date

import polars as pl
from sqlglot import exp

from app.core.columns import Role
from app.core.dates import said_date
from app.core.remarks import Remark, warning
from app.sql.audit.inspection import Call, Inspection
from app.sql.audit.periods import Periods, periods_of
from app.sql.audit.same_days import on_the_same_days
from app.sql.audit.table_days import DAYS

_TELLING_SHARE = 0.1
# Fewer days' values differ by chance.
_FEWEST_DAYS = 14
_DAYS_OF_A_WHOLE_YEAR = 330


def _is_per_day(call: Call) -> bool:
    """As in count(*) / count(DISTINCT day)."""
    quotient = call.node.find_ancestor(exp.Div, exp.Select)
    if not isinstance(quotient, exp.Div) or not any(node is call.node for node in quotient.left.walk()):
        return False
    divisors = [other for other in call.query.calls if any(node is other.node for node in quotient.right.walk())]
    return bool(divisors) and all(
        isinstance(one.node.this, exp.Distinct) and one.column and one.column.time_unit in DAYS for one in divisors
    )


def _by_day(call: Call, periods: Periods) -> pl.DataFrame:
    """For each `day` of the whole years, the `total` and what it is divided `by`.

    Of the query's own rows if it compares years. If it asks for one year, only the table can tell of the seasons.
    """
    frame = call.source.frame
    values = pl.col(call.column.name) if call.column and call.function != "count" else pl.lit(1)
    rows = frame.select(day=pl.col(periods.column.name).cast(pl.Date), value=values)
    rows = (rows[call.rows["row"]] if periods.dated["period"].n_unique() > 1 else rows).drop_nulls()
    days = rows.group_by("day").agg(total=pl.sum("value"), by=pl.len() if call.function == "avg" else pl.lit(1))
    is_a_year_long = (pl.max("day") - pl.min("day")).dt.total_days() >= _DAYS_OF_A_WHOLE_YEAR
    whole_years = days.filter(is_a_year_long.over(pl.col("day").dt.year()))
    # April to March has all seasons too.
    return whole_years if whole_years.height else days.filter(is_a_year_long)


def _mean(days: pl.DataFrame) -> float:
    return float(days["total"].sum()) / float(days["by"].sum())


def _checked(call: Call, periods: Periods, edge: date, is_last: bool) -> Iterator[Remark]:
    start = periods.start_of(edge)
    covered = (edge - start).days + 1 if is_last else (periods.start_of_next(edge) - edge).days
    if covered >= _DAYS_OF_A_WHOLE_YEAR or start not in periods.dated["period"]:
        return
    days, number, own = _by_day(call, periods), pl.col("day").dt.ordinal_day(), edge.timetuple().tm_yday
    season = days.filter(number <= own if is_last else number >= own)
    if season.height < min(covered, _FEWEST_DAYS) or (whole := _mean(days)) <= 0:
        return
    if abs(_mean(season) / whole - 1) >= _TELLING_SHARE:
        remark = warning(
            "season-averaged",
            period=periods.name(edge),
            edge="last" if is_last else "first",
            day=said_date(edge),
            season=round(_mean(season), 2),
            whole=round(whole, 2),
        )
        is_compared = is_last and periods.dated["period"].n_unique() > 1
        yield call.said(remark, on_the_same_days(call, periods) if is_compared else None)


def _has_only_that_season(periods: Periods) -> bool:
    """The query has cut every year to the same months."""
    months = periods.dated.group_by("period").agg(pl.col("day").dt.month().n_unique())["day"]
    return len(months) > 1 and months.n_unique() == 1


def check(query: Inspection) -> Iterator[Remark]:
    for call in query.aggregates("avg", "sum", "count"):
        is_a_measure = call.column is not None and call.column.role is Role.MEASURE and call.column.type.is_numeric
        if not call.is_plain or not (is_a_measure or call.column is None) or any(h.aggregate for h in call.inner_hops):
            continue
        is_a_mean = is_a_measure if call.function == "avg" else _is_per_day(call)
        periods = periods_of(call) if is_a_mean else None
        if periods and periods.unit == "1y" and periods.column.time_unit in DAYS and not _has_only_that_season(periods):
            yield from _checked(call, periods, periods.table.last, is_last=True)
            yield from _checked(call, periods, periods.table.first, is_last=False)
