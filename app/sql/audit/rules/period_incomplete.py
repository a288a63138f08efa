"""A year or month that the data covers only in part looks like a fall.

Wrong: SELECT year(day), sum(n) FROM t GROUP BY 1, with data up to August. Right: whole years, or the same days of each.
"""

from calendar import monthrange
from collections.abc import Iterator
from datetime import date

import numpy as np
from sqlglot import exp

from app.core.dates import said_date
from app.core.messages import Listing, Message, say, sentences
from app.core.remarks import Fix, Remark, warning
from app.sql.audit import fixes
from app.sql.audit.hops import Hop, aggregates_of, counts_rows, folds_rows, group_keys
from app.sql.audit.inspection import Call, Inspection
from app.sql.audit.lineage import Origin
from app.sql.audit.periods import UNITS, Periods, grows_with_time, is_a_day, periods_of
from app.sql.audit.same_days import on_the_same_days
from app.sql.audit.table_days import DAYS


def _others_go_further(periods: Periods, edge: date, is_last: bool) -> bool:
    """If the query cuts every period to the same days, they can be compared."""
    days, starts = periods.dated["day"].to_numpy(), periods.dated["period"].to_numpy()
    offsets = (days - starts)[starts != np.datetime64(periods.start_of(edge))].astype(int)
    if not len(offsets):
        return True
    own = (edge - periods.start_of(edge)).days
    # One day more or less is a leap year's.
    return bool(offsets.max() > own + 1 if is_last else offsets.min() < own - 1)


def _way_on(call: Call, periods: Periods, ends: list[bool], is_last: bool) -> tuple[Message | Listing, Fix | None]:
    """`ends` has, for each incomplete period, whether it is the last."""
    count = periods.dated["period"].n_unique()
    is_compared = count > 1 or bool(call.hop.conditions)
    if periods.column.time_unit not in DAYS or not is_compared:
        return sentences(), None
    if is_last and periods.unit == "1y" and not call.is_aggregated_again:
        fix = on_the_same_days(call, periods)
        return say("compare-the-same-days") if fix or not periods.starts_late else sentences(), fix
    # With one period left, there would be nothing to compare.
    if count - len(ends) < 2:
        return sentences(), None
    table = periods.table
    bounds = [
        f"< '{periods.start_of(table.last)}'" if end else f">= '{periods.start_of_next(table.first)}'" for end in ends
    ]

    def condition(name: fixes.Naming) -> str:
        return " AND ".join(f"{name(periods.column.name)} {bound}" for bound in bounds)

    return say("leave-the-period-out"), fixes.with_condition(call.query, call.origin.hops[-1], condition)


def _rest_of_month(periods: Periods, edge: date, is_last: bool) -> int:
    return monthrange(edge.year, edge.month)[1] - 1 if is_last and periods.table.are_all_firsts else 0


def _days_lacking(periods: Periods, edge: date, is_last: bool) -> int:
    """Of the period at one end of the data; 0 unless it is in the result, and others there have those days."""
    start = periods.start_of(edge)
    missing = (periods.start_of_next(edge) - edge).days - 1 if is_last else (edge - start).days
    matters = missing >= periods.table.usual_gap and start in periods.dated["period"]
    return missing if matters and _others_go_further(periods, edge, is_last) else 0


def _incomplete(call: Call, periods: Periods) -> Iterator[Remark]:
    edges = {True: periods.table.last, False: periods.table.first}
    lacking = {is_last: days for is_last, edge in edges.items() if (days := _days_lacking(periods, edge, is_last))}
    for is_last, missing in lacking.items():
        edge = edges[is_last]
        advice, fix = _way_on(call, periods, list(lacking), is_last)
        length = (periods.start_of_next(edge) - periods.start_of(edge)).days
        remark = warning(
            "period-incomplete",
            unit=UNITS[periods.unit],
            period=periods.name(edge),
            edge="last" if is_last else "first",
            day=said_date(edge if periods.table.usual_gap < 28 else f"{edge:%Y-%m}"),
            share=round(100 * (1 - (missing - _rest_of_month(periods, edge, is_last)) / length)),
            advice=advice,
        )
        yield call.said(remark, fix)


def _counts_of_days(query: Inspection) -> Iterator[Call]:
    """As in "days above the limit": a count of the rows of a subquery that has one for each day."""
    for select in query.lineage.selects:
        counts = [node for node in aggregates_of(select) if counts_rows(node) and not isinstance(node, exp.Avg)]
        origins = [origin for key in group_keys(select) for origin in query.lineage.origins(key)] if counts else []
        for origin in (one for one in origins if one.column and one.column.time_unit in DAYS):
            first, *inner = origin.hops
            folds = [hop.select for hop in inner if folds_rows(hop.select)]
            if len(folds) == 1 and any(is_a_day(query, key) for key in group_keys(folds[0])):
                hop = Hop(select, first.source, counts[0])
                yield Call(query, Origin(origin.table, None, (hop, *inner)), hop)
                break


def check(query: Inspection) -> Iterator[Remark]:
    for call in (*query.aggregates("sum", "count"), *query.once("counts of days", lambda: [*_counts_of_days(query)])):
        if grows_with_time(call) and (periods := periods_of(call)):
            yield from _incomplete(call, periods)
