"""A total row repeats what other rows count, so an aggregate must take rows of one level only.

Wrong: SELECT sum(cases) FROM t. Right: SELECT sum(cases) FROM t WHERE NOT is_total.
"""

from collections.abc import Iterator

import polars as pl

from app.core.columns import AddsUp, Role
from app.core.messages import listed
from app.core.remarks import Remark, warning
from app.core.table import IS_TOTAL
from app.sql.audit import fixes
from app.sql.audit.inspection import Call, Inspection
from app.sql.audit.total_rows import has_totals, labels_of, with_levels

# Published totals may be rounded.
_ROUNDING = 1.01


def _matters(call: Call) -> bool:
    """A total is never the least of its parts, and a total's rate is never beyond theirs."""
    is_rate = call.column is not None and call.column.adds_up is AddsUp.NEVER
    is_no_amount = call.column is not None and call.column.role is not Role.MEASURE
    if call.function == "max":
        return not is_rate and not is_no_amount
    return call.function != "min" and (call.function == "count" or not is_no_amount)


def _exceeds_the_whole(call: Call, rows: pl.DataFrame) -> pl.Series:
    """Totals alone that add up to more than all plain rows do are of several levels, even if the table shows none."""
    column, frame = call.column, call.source.frame
    if not column or call.function != "sum" or column.adds_up is AddsUp.NEVER or not column.type.is_numeric:
        return rows["group"].clear()
    cells = frame[column.name].abs()
    whole = float(cells.filter(~frame[IS_TOTAL].fill_null(False)).sum())
    once = rows.unique(["group", "row"])
    sums = once.with_columns(sum=cells.gather(once["row"])).group_by("group").agg(pl.sum("sum"), count=pl.len())
    return sums.filter(pl.col("sum") > whole * _ROUNDING, pl.col("count") > 1, pl.lit(whole > 0))["group"]


def check(query: Inspection) -> Iterator[Remark]:
    told = set()
    for call in query.calls:
        if call.origin.table in told or not has_totals(call.source) or not _matters(call):
            continue
        rows = with_levels(call.source, call.rows)
        if not rows["total"].any():
            continue
        is_mixed = (pl.col("level").n_unique().over("group") > 1) | pl.col("group").is_in(
            _exceeds_the_whole(call, rows).implode()
        )
        if (mixed := rows.filter(is_mixed)).is_empty():
            continue
        told.add(call.origin.table)
        totals = mixed.filter("total")["row"].unique().sort()
        count, examples = len(totals), listed(labels_of(call.source, totals), 3)
        fix = fixes.with_condition(
            query, call.origin.hops[-1], lambda name: f"NOT {name(IS_TOTAL)}", instead_of=IS_TOTAL
        )
        if mixed["total"].all():
            yield call.said(warning("totals-of-several-levels", count=count, examples=examples), fix)
        else:
            yield call.said(warning("totals-with-parts", count=count, examples=examples), fix)
