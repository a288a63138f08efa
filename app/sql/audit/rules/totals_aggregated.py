"""A total row repeats what other rows count, so an aggregate must take rows of one level only.

Wrong: SELECT sum(cases) FROM t. Right: SELECT sum(cases) FROM t WHERE NOT is_total.
"""

from collections.abc import Iterator
from functools import partial

import polars as pl

from app.core.columns import AddsUp, Column, Role, ValueType
from app.core.messages import listed
from app.core.remarks import Fix, Remark, warning
from app.core.table import IS_TOTAL
from app.sql.audit import fixes
from app.sql.audit.inspection import Call, Inspection
from app.sql.audit.total_rows import are_apart, drops_totals, has_totals, labels_of, with_levels

# Published totals may be rounded.
_ROUNDING, _SAME_SUM = 1.01, 0.002
# Small numbers are halves by chance.
_TELLING = 100
# More rows than this were not picked by name.
_MOST_ROWS_TRACED = 60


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


def _mixed_rows(call: Call, rows: pl.DataFrame) -> pl.DataFrame:
    """Those of the groups in which something counts twice."""
    are_too_much = pl.col("group").is_in(_exceeds_the_whole(call, rows).implode())
    mixed = rows.filter((pl.col("level").n_unique().over("group") > 1) | are_too_much)
    if call.function != "sum" or mixed.height > _MOST_ROWS_TRACED:
        return mixed
    apart = [key[0] for key, own in mixed.group_by("group") if are_apart(call.source, own["row"].unique())]
    return mixed.filter(~pl.col("group").is_in(apart) | are_too_much)


def _without_totals(call: Call, mixed: pl.DataFrame) -> Fix | None:
    """None where the query has picked totals by name, and too few of their parts to make up for them."""
    if IS_TOTAL not in call.query.used_columns(call.origin.table):
        is_amount = call.function == "sum" and call.column and call.column.type.is_numeric
        size = (
            call.source.frame[call.column.name].gather(mixed["row"]).abs() if call.column and is_amount else pl.lit(1)
        )
        plain, largest = pl.col("size").filter(~pl.col("total")).sum(), pl.col("size").filter("total").max()
        groups = mixed.with_columns(size=size).group_by("group").agg(are_enough=plain >= largest.fill_null(0) / 2)
        if not groups["are_enough"].any():
            return None
    return fixes.with_condition(
        call.query, call.origin.hops[-1], lambda name: f"NOT {name(IS_TOTAL)}", instead_of=IS_TOTAL
    )


def _margins(call: Call, totals: pl.DataFrame, by: Column, amount: Column) -> list[str]:
    """The values of `by` that only total rows have, and that hold the others of their group.

    Such a value has just half of the sum; or more, if all the values of the plain rows stand beside it.
    """
    frame = call.source.frame
    plain = frame[by.name].filter(~frame[IS_TOTAL].fill_null(False)).drop_nulls().unique()
    cells = totals.hstack(frame.select(label=by.name, amount=amount.name)[totals["row"]]).drop_nulls()
    sums = cells.group_by("group", "label").agg(pl.sum("amount"))
    whole, is_plain = pl.col("amount").sum().over("group"), pl.col("label").is_in(plain.implode())
    excess, beside = 2 * pl.col("amount") / whole - 1, is_plain.sum().over("group")
    holds_them = (excess.abs() <= _SAME_SUM) | ((excess > 0) & (beside == len(plain)))
    return sorted(sums.filter(~is_plain, holds_them, beside > 1, whole > _TELLING)["label"].unique())


def _across_a_margin(call: Call, rows: pl.DataFrame) -> Iterator[Remark]:
    """In a cross-table, "Berlin" is also the total of the districts' totals of both sexes, though on their level."""
    column = call.column
    if call.function != "sum" or not column or not column.type.is_numeric or not call.is_plain:
        return
    totals = rows.filter(pl.col("total").all().over("group"), pl.len().over("group") > 2).unique(["group", "row"])
    labels = (c for c in call.source.info.columns if c.type is ValueType.TEXT and not c.is_helper and totals.height)
    for by in labels:
        if found := _margins(call, totals, by, column):
            dropped = ", ".join(map(fixes.text, found))
            fix = fixes.with_condition(call.query, call.origin.hops[-1], partial(_none_of, by.name, dropped))
            yield call.said(warning("margin-with-parts", label=listed(found, 3), name=by.name), fix)
            return


def _none_of(column: str, values: str, name: fixes.Naming) -> str:
    return f"{name(column)} NOT IN ({values})"


def _checked(call: Call) -> Iterator[Remark]:
    rows = with_levels(call.source, call.rows)
    if not rows["total"].any():
        return
    mixed = _mixed_rows(call, rows)
    of_a_margin = list(_across_a_margin(call, rows)) if mixed["total"].all() else []
    if of_a_margin or mixed.is_empty():
        yield from of_a_margin
        return
    totals = mixed.filter("total")["row"].unique().sort()
    count, examples = len(totals), listed(labels_of(call.source, totals), 3)
    if mixed["total"].all():
        remark = warning("totals-of-several-levels", count=count, examples=examples)
    else:
        remark = warning("totals-with-parts", count=count, examples=examples)
    yield call.said(remark, _without_totals(call, mixed))


def check(query: Inspection) -> Iterator[Remark]:
    told = set()
    for call in query.calls:
        may_have_totals = has_totals(call.source) and not drops_totals(call.origin)
        if call.origin.table not in told and may_have_totals and _matters(call):
            for remark in _checked(call):
                told.add(call.origin.table)
                yield remark
