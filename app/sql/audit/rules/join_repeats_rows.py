"""A join gives a row once for each of its partners, and a sum then takes it as often.

Wrong: SELECT sum(residents) FROM thefts JOIN areas USING (area).
Right: SELECT sum(residents) FROM areas SEMI JOIN thefts USING (area).
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import cast

import polars as pl
from sqlglot import exp

from app.core.columns import Column, Role
from app.core.messages import listed, say
from app.core.remarks import Remark, warning
from app.sql.audit import fixes
from app.sql.audit.hops import conditions_of, sources_in
from app.sql.audit.inspection import Call, Inspection
from app.sql.audit.join_offers import taking_rows_once
from app.sql.audit.lookups import repeats_no_row
from app.sql.audit.lost_bases import may_lose_a_base
from app.sql.audit.repeats import times_in_groups, times_taken


def _repeats(call: Call) -> bool:
    if all(repeats_no_row(call.query, hop) for hop in call.origin.hops):
        return False
    times = times_taken(call)["times"]
    return times.sum() > len(times)


def _skews_a_mean(call: Call) -> bool:
    """Not if all rows of a group come equally often, as where a mean only picks the value that the join repeats."""
    times = times_in_groups(call)
    return times.n_unique(["group", "times"]) > times["group"].n_unique()


def _is_inflated(call: Call) -> bool:
    return call.has_joins and _repeats(call) and (call.function == "sum" or _skews_a_mean(call))


def _figure(call: Call, values: pl.Series) -> float:
    figure = values.sum() if call.function == "sum" else values.mean()
    return round(cast(float, figure or 0), 2)


def _values_repeated(call: Call, column: Column) -> Remark:
    rows, times = times_taken(call).select("row", "times").get_columns()
    values = call.source.frame[column.name].gather(rows)
    with_repeats, without = (_figure(call, part) for part in (values.repeat_by(times).explode(), values))
    remark = warning(
        "join-repeats-values",
        column.name,
        rows=len(rows),
        times=int(times.sum()),
        function=call.function,
        wrong=with_repeats,
        right=without,
    )
    return call.said(remark)


def _sums_counts(call: Call) -> bool:
    """As sum(n) of a subquery with count(*) AS n does."""
    inner = [hop.aggregate for hop in call.inner_hops if hop.aggregate]
    is_plain = call.hop.enters_plainly and all(hop.leaves_plainly for hop in call.inner_hops)
    return bool(inner) and isinstance(inner[-1], exp.Count | exp.CountIf) and is_plain


def _subtotals_repeated(query: Inspection) -> Iterator[Remark]:
    """Their figures are not those of the table's cells."""
    by_node: dict[int, list[Call]] = {}
    for call in query.aggregates("sum", "avg"):
        is_a_mean_of_sums = call.function == "avg" and call.is_plain and not call.takes_cells
        if (_sums_counts(call) or is_a_mean_of_sums) and not isinstance(call.node.this, exp.Distinct):
            by_node.setdefault(id(call.node), []).append(call)
    # A count over a join has a call for each table, and is right as long as one of them has no row twice.
    for calls in (calls for calls in by_node.values() if all(map(_is_inflated, calls))):
        most = min(cast(int, times_taken(call)["times"].max()) for call in calls)
        name = next(calls[0].node.find_all(exp.Column)).name
        yield warning("join-repeats-subtotals", name=name, most=most)


def _row_counts(query: Inspection) -> list[list[Call]]:
    """For each count(*) over a join, a call for each of the joined tables."""
    by_node: dict[int, list[Call]] = {}
    for call in query.aggregates("count"):
        if call.column is None and call.has_joins and not any(hop.aggregate for hop in call.inner_hops):
            by_node.setdefault(id(call.node), []).append(call)
    return [
        calls
        for calls in by_node.values()
        if len(calls) > 1 and {call.hop.source for call in calls} == set(query.lineage.sources_of(calls[0].hop.select))
    ]


def _pairs_counted(calls: list[Call]) -> Iterator[Remark]:
    """count(*) counts the rows of one table as long as one of the joined tables has no row twice."""
    # Who orders the two sides of a join, as by a.id < b.id, means each pair once.
    tests = (test for test in conditions_of(calls[0].hop.select) if isinstance(test, exp.LT | exp.GT))
    sides = ([calls[0].query.plain_origin(side) for side in (test.left, test.right)] for test in tests)
    if any(left and right and left[0] is right[0] and left[1] == right[1] for left, right in sides):
        return
    if all(map(_repeats, sorted(calls, key=lambda call: -call.source.frame.height))):
        counts = (say("rows-of-table", count=call.rows["row"].n_unique(), table=call.origin.table) for call in calls)
        yield warning("join-counts-pairs", count=calls[0].rows.height, tables=listed(counts))


def _none_counted_as_one(calls: list[Call]) -> Iterator[Remark]:
    """A LEFT JOIN keeps a row that has no partner, and count(*) takes it for a partner."""
    joins = calls[0].hop.select.args.get("joins") or []
    if len(calls) != 2 or len(joins) != 1 or joins[0].side != "LEFT" or calls[0].hop.conditions:
        return
    kept, counted = calls
    if _repeats(kept) and not _repeats(counted) and (alone := kept.rows.height - counted.rows.height):
        remark = warning("none-counted-as-one", count=alone, own=kept.origin.table, other=counted.origin.table)
        frame = counted.source.frame
        full = next((name for name in frame.columns if not frame[name].has_nulls()), "")
        fix = fixes.with_expression(counted.query, counted.hop, counted.node, lambda name: f"count({name(full)})")
        yield replace(remark, fix=fix)


def _may_count_partners(call: Call) -> bool:
    """Who counts the key of the join may mean the rows of any side, and is right if one has no row twice."""
    select = call.hop.select
    tests = (test for test in conditions_of(select) if isinstance(test, exp.EQ))
    if not any(call.node.this in test.find_all(exp.Column) and len(sources_in(test)) > 1 for test in tests):
        return False
    rows = call.query.lineage.row_origins(select)
    if {origin.hops[0].source for origin in rows} != set(call.query.lineage.sources_of(select)):
        return True
    return not all(_repeats(call.over(origin)) for origin in rows)


def _values_counted_again(call: Call, column: Column) -> Iterator[Remark]:
    is_joined_here = not any(hop.select.args.get("joins") for hop in call.inner_hops)
    counts_a_column = isinstance(call.node.this, exp.Column) and call.takes_cells
    if counts_a_column and is_joined_here and _repeats(call) and not _may_count_partners(call):
        rows = call.cells(column.name).drop_nulls()
        remark = warning("join-repeats-counted", column.name, rows=rows["row"].n_unique(), times=rows.height)
        tells_rows_apart = not call.source.frame[column.name].drop_nulls().is_duplicated().any()
        fix = fixes.with_change(
            call.query, call.node, lambda count: count.set("this", exp.Distinct(expressions=[count.this]))
        )
        yield call.said(remark, fix if tells_rows_apart else None)


def _takes_amounts(call: Call) -> bool:
    column = call.column
    is_amount = column is not None and column.role is Role.MEASURE and column.type.is_numeric
    return is_amount and call.is_plain and (call.function == "sum" or call.takes_cells)


def _counts_gone_wrong(query: Inspection) -> Iterator[Remark]:
    yield from _subtotals_repeated(query)
    for call in query.aggregates("count"):
        if call.column and call.has_joins:
            yield from _values_counted_again(call, call.column)
    for calls in _row_counts(query):
        yield from _pairs_counted(calls)
        yield from _none_counted_as_one(calls)


def check(query: Inspection) -> Iterator[Remark]:
    """No query is offered that mends one of these faults and leaves another."""
    inflated = [call for call in query.aggregates("sum", "avg") if _takes_amounts(call) and _is_inflated(call)]
    of_counts = list(_counts_gone_wrong(query))
    is_all = inflated and not of_counts and not may_lose_a_base(query)
    fix = taking_rows_once(inflated) if is_all else None
    of_amounts = [_values_repeated(call, call.column) for call in inflated if call.column]
    yield from (replace(one, fix=fix if one is of_amounts[0] else None) for one in of_amounts)
    yield from (replace(one, fix=None) if inflated or len(of_counts) > 1 else one for one in of_counts)
