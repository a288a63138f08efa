"""Grouped by the month alone, data of fourteen months has January and February twice.

Wrong: SELECT month(day), count(*) FROM t GROUP BY 1. Right: the same for whole years.
"""

from collections.abc import Iterator
from datetime import date

import polars as pl

from app.core.dates import said_date
from app.core.remarks import Remark, warning
from app.sql.audit.inspection import Inspection
from app.sql.audit.periods import dated_rows, periods_of

# Over many years, one more January changes little.
_UNEVEN = 1.1
_MONTHS_COVERED = 0.9
_SEASON = 3


def check(query: Inspection) -> Iterator[Remark]:
    for call in query.aggregates("sum", "count"):
        if (
            call.is_part_of_a_quotient
            or not call.hop.enters_plainly
            or not call.keys
            or periods_of(call)
            or not (found := dated_rows(call))
        ):
            continue
        _, table, dated = found
        first, last = (
            day.year * 12 + day.month for day in (dated["day"].min(), dated["day"].max()) if isinstance(day, date)
        )
        months = table.months
        covered = months.filter((months.dt.year() * 12 + months.dt.month()).is_between(first, last))
        groups = dated.group_by("group").agg(
            months=pl.col("day").dt.month().n_unique(), years=pl.col("day").dt.year().n_unique()
        )
        is_by_month = (groups["months"] <= _SEASON).all() and (groups["years"] > 1).any()
        if not is_by_month or len(covered) < _MONTHS_COVERED * (last - first + 1):
            continue
        in_result = covered.filter(covered.dt.month().is_in(dated["day"].dt.month().unique().implode()))
        times = in_result.dt.month().unique_counts().to_numpy()
        if times.max() >= _UNEVEN * times.min():
            start, end = said_date(dated["day"].min()), said_date(dated["day"].max())
            yield call.said(
                warning("months-uneven", first=start, last=end, most=int(times.max()), fewest=int(times.min()))
            )
