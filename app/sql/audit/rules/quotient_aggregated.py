"""A rate or mean that the query itself computes for each area is no more to be summed or averaged than a published one.

Wrong: SELECT avg(women / residents) FROM areas. Right: SELECT sum(women) / sum(residents) FROM areas.
"""

from collections.abc import Iterator
from dataclasses import replace

import polars as pl
from sqlglot import exp

from app.core.columns import AddsUp, Role, ValueType
from app.core.remarks import Fix, Remark, warning
from app.sql.audit import fixes
from app.sql.audit.hops import group_keys, is_constant, window_of
from app.sql.audit.inspection import Call, Inspection
from app.sql.audit.tallies import is_a_count

# Weights that differ by less change the mean by next to nothing.
_SAME_WEIGHT = 1.25


def _bare(query: Inspection, node: exp.Expr) -> exp.Expr:
    """Without the names, roundings and constant factors around it."""
    while True:
        node = query.lineage.definition(node)
        if isinstance(node, exp.Paren | exp.Round | exp.Cast | exp.Nullif | exp.Coalesce):
            node = node.this
        elif isinstance(node, exp.Mul) and (is_constant(node.left) or is_constant(node.right)):
            node = node.right if is_constant(node.left) else node.left
        else:
            return node


def _is_a_size(query: Inspection, divisor: exp.Expr) -> bool:
    """A count or stock of each row's own. A total that all rows share makes shares that do add up."""
    origins = query.lineage.origins(divisor)
    folds = [hop for origin in origins for hop in origin.hops if hop.aggregate]
    if not origins or any(hop.window or not group_keys(hop.select) for hop in folds):
        return False
    if folds:
        return all(isinstance(hop.aggregate, exp.Sum | exp.Count) for hop in folds)
    stocks = (AddsUp.STOCK, AddsUp.TO_TOTALS)
    return all(o.column and (o.column.adds_up in stocks or is_a_count(o.column)) and o.is_plain for o in origins)


def _is_a_share_of_counts(query: Inspection, part: exp.Expr, whole: exp.Expr) -> bool:
    """Whatever the two are called: whole numbers, of which the one is never the larger."""
    above, below = query.plain_origin(part), query.plain_origin(whole)
    if not above or not below or above[0] is not below[0]:
        return False
    frame, columns = above[0].frame, (above[1], below[1])
    are_counts = all(c.role is Role.MEASURE and c.type is ValueType.INTEGER and not c.unit for c in columns)
    return are_counts and bool(frame[columns[0].name].is_between(0, frame[columns[1].name]).all())


def _comes_from(call: Call, expression: exp.Expr) -> bool:
    origins = call.query.lineage.origins(expression)
    return any((origin.table, origin.column) == (call.origin.table, call.column) for origin in origins)


def _weights(call: Call, inner: exp.Expr) -> pl.DataFrame | None:
    """For each `group`, the `weight` of each value that goes into it: its divisor, or the rows behind a mean."""
    query = call.query
    if isinstance(inner, exp.Div):
        dividend, divisor = _bare(query, inner.left), _bare(query, inner.right)
        is_apportioned = isinstance(dividend, exp.Mul)
        if is_apportioned or not _comes_from(call, divisor):
            return None
        if not _is_a_size(query, divisor) and not _is_a_share_of_counts(query, dividend, divisor):
            return None
    elif not isinstance(inner, exp.Avg | exp.Median) or window_of(inner):
        return None
    column = call.column if isinstance(inner, exp.Div) and call.column and call.column.type.is_numeric else None
    sizes = call.source.frame[column.name] if column else pl.ones(call.source.frame.height, eager=True)
    folds = [at for at, hop in enumerate(call.inner_hops) if hop.aggregate]
    if not folds:
        return call.rows.select("group", weight=sizes.gather(call.rows["row"]))
    parts = query.rows_behind(replace(call.origin, hops=tuple(call.inner_hops[folds[0] :])))
    parts = parts.select("row", part="group", weight=pl.lit(sizes).gather(pl.col("row")))
    parts = parts.with_columns(pl.col("weight").sum().over("part"))
    return call.rows.join(parts, on="row").unique(["group", "part"]).select("group", "weight")


def check(query: Inspection) -> Iterator[Remark]:
    told = set()
    for call in query.aggregates("sum", "avg"):
        inner = _bare(query, call.node.this)
        is_published = call.column and call.column.adds_up is AddsUp.NEVER and not isinstance(inner, exp.Div)
        is_a_sum_of_means = call.function == "sum" and not isinstance(inner, exp.Div)
        if id(call.node) in told or is_published or is_a_sum_of_means or (weights := _weights(call, inner)) is None:
            continue
        weight = pl.col("weight").filter(pl.col("weight") > 0)
        groups = weights.group_by("group").agg(count=weight.len(), spread=weight.max() / weight.min())
        uneven = groups.filter(pl.col("count") > 1, pl.col("spread") > (0 if call.function == "sum" else _SAME_WEIGHT))
        if uneven.height:
            told.add(id(call.node))
            count, spread = (uneven[name].to_numpy().max() for name in ("count", "spread"))
            remark = warning(
                "quotient-aggregated", function=call.function, count=int(count), spread=round(float(spread), 1)
            )
            yield replace(remark, fix=_of_the_sums(call, inner))


def _of_the_sums(call: Call, inner: exp.Expr) -> Fix | None:
    if not isinstance(inner, exp.Div) or inner.parent_select is not call.hop.select:
        return None

    def change(aggregate: exp.Expr) -> None:
        quotient = aggregate.find(exp.Div)
        assert quotient
        for side in ("this", "expression"):
            quotient.set(side, exp.Sum(this=quotient.args[side].unnest()))
        aggregate.replace(aggregate.this)

    return fixes.with_change(call.query, call.node, change) if len(list(call.node.find_all(exp.Div))) == 1 else None
