"""A join gives a row once for each of its partners, and a sum then takes it as often.

Wrong: SELECT sum(residents) FROM thefts JOIN areas USING (area).
Right: SELECT sum(residents) FROM areas WHERE area IN (SELECT area FROM thefts).
"""

from collections.abc import Iterator

import polars as pl
from sqlglot import exp

from app.core.columns import Column, Role
from app.core.messages import listed, say
from app.core.remarks import Fix, Remark, warning
from app.sql.audit import fixes
from app.sql.audit.inspection import Call, Inspection


def _repeats(call: Call) -> int:
    """How many rows go into a group once too often."""
    rows = call.rows
    return rows.height - rows.n_unique()


def _once_each(call: Call, column: Column) -> Fix | None:
    frame = call.source.frame
    keys = (other.name for other in call.source.info.columns if other.role is Role.KEY)
    key = next((name for name in keys if frame[name].n_unique() == frame.height), None)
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


def _values_repeated(call: Call, column: Column) -> Remark:
    cells = call.cells(column.name)
    once = cells.unique(["group", "row"])
    figure = pl.col("0").sum() if call.function == "sum" else pl.col("0").mean()
    with_repeats, without = (round(part.select(figure).item() or 0, 2) for part in (cells, once))
    remark = warning(
        "join-repeats-values",
        column.name,
        rows=once.height,
        times=cells.height,
        function=call.function,
        wrong=with_repeats,
        right=without,
    )
    return call.said(remark, _once_each(call, column))


def _pairs_counted(query: Inspection) -> Iterator[Remark]:
    """count(*) counts the rows of one table as long as one of the joined tables has no row twice."""
    by_node: dict[int, list[Call]] = {}
    for call in query.aggregates("count"):
        if call.column is None and call.has_joins and not any(hop.aggregate for hop in call.inner_hops):
            by_node.setdefault(id(call.node), []).append(call)
    for calls in by_node.values():
        is_whole = {call.hop.source for call in calls} == set(query.lineage.sources_of(calls[0].hop.select))
        largest_first = sorted(calls, key=lambda call: -call.source.frame.height)
        if is_whole and len(calls) > 1 and all(map(_repeats, largest_first)):
            counts = (
                say("rows-of-table", count=call.rows["row"].n_unique(), table=call.origin.table) for call in calls
            )
            yield warning("join-counts-pairs", count=calls[0].rows.height, tables=listed(counts))


def check(query: Inspection) -> Iterator[Remark]:
    for call in query.aggregates("sum", "avg"):
        column = call.column
        is_amount = column and column.role is Role.MEASURE and column.type.is_numeric
        if column and is_amount and call.has_joins and call.is_plain and _repeats(call):
            yield _values_repeated(call, column)
    yield from _pairs_counted(query)
