"""A day without a case has no row to count, and so is missing from a mean of the days' counts.

Wrong: SELECT avg(n) FROM (SELECT day, count(*) AS n FROM thefts GROUP BY 1). Right: count(*) over the number of days.
"""

from collections.abc import Iterator

import polars as pl
from sqlglot import exp

from app.core.remarks import Remark, warning
from app.sql.audit.hops import conditions_of
from app.sql.audit.inspection import Call, Inspection
from app.sql.audit.periods import is_a_day, takes_the_year, time_columns

# With more, the rest may be weekends and holidays, and the mean of working days is meant.
_MOST_DAYS_WITH_ROWS = 0.6


def _may_leave_days_out(call: Call) -> bool:
    """On purpose, as by the weekday or by their counts; or a calendar may bring them back."""
    query = call.query
    tests = [test for select in query.lineage.selects for test in conditions_of(select)]
    picks_days = (not (isinstance(test.this, exp.Column) or takes_the_year(test.this)) for test in query.on_time(tests))
    by_counts = (origin.is_aggregated for test in tests for origin in query.lineage.origins(test))
    is_cut = any(map(call.hop.select.args.get, ("having", "qualify", "limit")))
    return is_cut or any(picks_days) or any(by_counts) or any(join.side for join in query.lineage.find_all(exp.Join))


def check(query: Inspection) -> Iterator[Remark]:
    for call in query.aggregates("count"):
        is_by_day = len(call.keys) == 1 and is_a_day(query, call.keys[0])
        columns = time_columns(call, list(call.keys)) if is_by_day else []
        if not columns or not call.outer_functions & {"avg", "median"} or _may_leave_days_out(call):
            continue
        rows = call.own_rows["row"]
        days = call.source.frame[columns[0].name].gather(rows).cast(pl.Date).drop_nulls().unique().sort()
        span = (days[-1] - days[0]).days + 1 if len(days) else 0
        if len(days) < _MOST_DAYS_WITH_ROWS * span:
            yield call.said(warning("days-without-rows", count=len(days), span=span))
            return
