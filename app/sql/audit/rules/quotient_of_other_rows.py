"""Above and below the line, a quotient must stand for the same rows.

Wrong: sum(women) / sum(visitors), where only some houses count women; count(*) / max(residents) of many areas.
Right: both sums over the rows that have both.
"""

from collections.abc import Iterator
from dataclasses import replace

import polars as pl
from sqlglot import exp

from app.core.columns import AddsUp, Column, Role
from app.core.remarks import Remark, Weight, warning
from app.sql.audit.inspection import Call, Inspection

_TELLING_SHARE = 0.1
_PICK_ONE = (exp.Max, exp.Min, exp.AnyValue, exp.First, exp.Last)


def _only_aggregate(query: Inspection, side: exp.Expr) -> Call | None:
    found = query.lineage.aggregates_behind(side)
    calls = [call for call in query.calls if call.node is found[0]] if len(found) == 1 else []
    return calls[0] if calls and (len(calls) == 1 or calls[0].column is None) else None


def _amount(call: Call) -> Column | None:
    column = call.column
    is_amount = column and column.role is Role.MEASURE and column.type.is_numeric and column.adds_up is not AddsUp.NEVER
    return column if is_amount and call.is_plain and call.takes_cells and not call.hop.conditions else None


def _of_one_row(above: Call, below: Call) -> Iterator[Remark]:
    """To pick the value that a join repeats is right, as long as a group has only one."""
    size = _amount(below)
    is_joined = below.has_joins and above.function in ("sum", "count") and above.column != size
    if size and is_joined and isinstance(below.node, _PICK_ONE):
        most = below.cells(size.name).drop_nulls().group_by("group").agg(pl.n_unique("0"))["0"].max()
        if isinstance(most, int) and most > 1:
            yield below.said(warning("divided-by-one-of-many", size.name, count=most))


def _with_gaps(own: Call, other: Call) -> Iterator[Remark]:
    column, full = _amount(own), _amount(other)
    if not column or not full or not (cells := own.source.frame[column.name]).has_nulls():
        return
    # The query has said what an empty cell stands for.
    if own.node.find(exp.Coalesce) or any(hop.select.find(exp.Coalesce) for hop in own.inner_hops):
        return
    # Marks for "none" or "secret" are the matter of another rule.
    if any(remark.code == "placeholders" and column.name in remark.columns for remark in own.source.info.remarks):
        return
    rows = own.cells(column.name, full.name).filter(pl.col("0").count().over("group") > 0)
    lacking, whole = rows.filter(pl.col("0").is_null())["1"].drop_nulls(), float(rows["1"].sum())
    if whole > 0 and float(lacking.sum()) >= _TELLING_SHARE * whole:
        # In a column that never says 0, an empty cell may.
        is_unknown = (cells == 0).any() or column.adds_up is AddsUp.STOCK
        percent = round(100 * float(lacking.sum()) / whole)
        remark = warning("quotient-with-gaps", column.name, count=len(lacking), percent=percent, other=full.name)
        yield own.said(remark if is_unknown else replace(remark, weight=Weight.NOTE))


def _ways(call: Call) -> list[str]:
    return [hop.source for hop in (call.hop, *call.inner_hops)]


def check(query: Inspection) -> Iterator[Remark]:
    for quotient in query.lineage.find_all(exp.Div):
        above, below = _only_aggregate(query, quotient.left), _only_aggregate(query, quotient.right)
        if not above or not below or above.hop.select is not below.hop.select:
            continue
        yield from _of_one_row(above, below)
        if above.function == below.function == "sum" and _ways(above) == _ways(below):
            yield from _with_gaps(above, below)
            yield from _with_gaps(below, above)
