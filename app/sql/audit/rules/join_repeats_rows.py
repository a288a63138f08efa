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
from app.core.remarks import Fix, Remark, warning
from app.sql.audit import fixes
from app.sql.audit.hops import conditions_of
from app.sql.audit.inspection import Call, Inspection
from app.sql.audit.lookups import is_unique, repeats_no_row
from app.sql.audit.only_filtering import as_a_semi_join
from app.sql.audit.repeats import times_taken


def _repeats(call: Call) -> bool:
    if all(repeats_no_row(call.query, hop) for hop in call.origin.hops):
        return False
    times = times_taken(call)["times"]
    return times.sum() > len(times)


def _once_each(call: Call, column: Column) -> Fix | None:
    keys = (other for other in call.source.info.columns if other.role is Role.KEY)
    key = next((other.name for other in keys if call.source.fact(is_unique, other)), None)
    if not key or call.inner_hops or call.hop.conditions or not isinstance(call.node.this, exp.Column):
        return None
    return fixes.with_expression(
        call.query,
        call.hop,
        call.node,
        lambda name: (
            f"list_{call.function}([x.v FOR x IN list(DISTINCT {{'k': {name(key)}, 'v': {name(column.name)}}})])"
        ),
    )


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
    return call.said(remark, as_a_semi_join(call) or _once_each(call, column))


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


def _values_counted_again(call: Call, column: Column) -> Iterator[Remark]:
    """Who counts the key of the join may mean the rows of either side."""
    tests = (join.args.get("on") for join in call.hop.select.args.get("joins") or ())
    is_join_key = any(call.node.this in test.find_all(exp.Column) for test in tests if test)
    is_joined_here = not any(hop.select.args.get("joins") for hop in call.inner_hops)
    counts_a_column = isinstance(call.node.this, exp.Column) and call.takes_cells
    if counts_a_column and is_joined_here and not is_join_key and _repeats(call):
        rows = call.cells(column.name).drop_nulls()
        remark = warning("join-repeats-counted", column.name, rows=rows["row"].n_unique(), times=rows.height)
        tells_rows_apart = not call.source.frame[column.name].drop_nulls().is_duplicated().any()
        fix = fixes.with_change(
            call.query, call.node, lambda count: count.set("this", exp.Distinct(expressions=[count.this]))
        )
        yield call.said(remark, fix if tells_rows_apart else None)


def check(query: Inspection) -> Iterator[Remark]:
    for call in query.aggregates("sum", "avg"):
        column = call.column
        is_amount = column and column.role is Role.MEASURE and column.type.is_numeric
        if column and is_amount and call.has_joins and call.is_plain and _repeats(call):
            yield _values_repeated(call, column)
    for call in query.aggregates("count"):
        if call.column and call.has_joins:
            yield from _values_counted_again(call, call.column)
    for calls in _row_counts(query):
        yield from _pairs_counted(calls)
        yield from _none_counted_as_one(calls)
