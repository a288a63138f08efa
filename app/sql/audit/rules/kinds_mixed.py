"""Income and spending, first and second votes, or blocks in different units do not go into one sum.

Wrong: SELECT sum(amount) FROM budget. Right: SELECT sum(amount) FROM budget WHERE Titelart = 'Ausgabetitel'.
"""

from collections.abc import Iterator
from dataclasses import replace

import polars as pl
from sqlglot import exp

from app.berlin.budget_sides import FIRST_SPENDING_DIGIT, is_spending, is_spending_title
from app.core.columns import Column, Divide, Role
from app.core.messages import listed, say
from app.core.remarks import Fix, Remark, warning
from app.readers.meaning.dividers import unit_of_label
from app.sql.audit import fixes
from app.sql.audit.inspection import Call, Inspection, Use


def _kinds(call: Call, divider: Column) -> pl.Series:
    cells = call.source.frame[divider.name]
    if divider.divides is Divide.BUDGET_TITLE:
        return is_spending_title(cells)
    return unit_of_label(cells) if divider.divides is Divide.UNIT else cells


def _only_one(call: Call, divider: Column, values: list[str]) -> Fix | None:
    # Where the table is read twice, as for a share, one part would be set against all.
    if sum(table.name == call.origin.table for table in call.query.lineage.find_all(exp.Table)) > 1:
        return None
    if divider.divides is Divide.BUDGET_TITLE:
        return fixes.with_condition(
            call.query, call.origin.hops[-1], lambda name: f"{name(divider.name)} >= '{FIRST_SPENDING_DIGIT}'"
        )
    kept = next((value for value in values if divider.divides is Divide.BUDGET_SIDE and is_spending(value)), values[0])
    return fixes.with_condition(
        call.query, call.origin.hops[-1], lambda name: f"{name(divider.name)} = {fixes.text(kept)}"
    )


def check(query: Inspection) -> Iterator[Remark]:
    for call in query.aggregates("sum", "avg"):
        column = call.column
        if not column or column.role is not Role.MEASURE or not call.is_plain:
            continue
        for divider in (other for other in call.source.info.columns if other.divides):
            rows = call.cells(column.name, divider.name)
            rows = (
                rows.with_columns(kind=_kinds(call, divider).gather(rows["row"])).filter(pl.col("0") != 0).drop_nulls()
            )
            if (mixed := rows.filter(pl.col("kind").n_unique().over("group") > 1)).is_empty():
                continue
            # The figures are of all groups, also of those that have only one kind.
            mixed = rows.filter(pl.col("kind").is_in(mixed["kind"].unique().implode()))
            if divider.divides is Divide.BUDGET_TITLE:
                spending, income = (float(mixed.filter(pl.col("kind") == side)["0"].sum()) for side in (True, False))
                remark, values = (
                    warning("budget-titles-mixed", column.name, name=divider.name, income=income, spending=spending),
                    [],
                )
            else:
                sums = mixed.group_by("1", maintain_order=True).agg(pl.col("0").sum()).rows()
                parts = listed((say("part-of-sum", label=label, amount=round(amount, 2)) for label, amount in sums), 3)
                remark = warning("kinds-mixed", column.name, name=divider.name, kind=str(divider.divides), parts=parts)
                values = [label for label, _ in sums]
            yield call.said(remark, _only_one(call, divider, values))
            break
    yield from _sides_ranked(query)


def _sides_ranked(query: Inspection) -> Iterator[Remark]:
    """The largest items of a budget are taxes, which a list or pie that hides their side passes off as spending."""
    shown = {origin.column for column in query.outputs for origin in column}
    orders = (order for order in query.lineage.find_all(exp.Order) if isinstance(order.parent, exp.Select))
    ranked = [origin for order in orders for origin in query.lineage.origins(order.expressions[0])]
    drawn = [origin for column in query.outputs for origin in column] if query.use is Use.PARTS else []
    for origin in (*ranked, *drawn):
        source, column = query.sources[origin.table], origin.column
        side = next((other for other in source.info.columns if other.divides is Divide.BUDGET_SIDE), None)
        if not side or side in shown or not column or column.role is not Role.MEASURE or not origin.is_plain:
            continue
        rows = query.rows_behind(origin, keeps_limit=True)
        rows = rows.with_columns(side=source.frame[side.name].gather(rows["row"])).drop_nulls()
        is_one_side_each = rows.select("group", "side").n_unique() == rows["group"].n_unique()
        is_open = side.name not in query.used_columns(source.name)
        if is_open and is_one_side_each and rows["side"].n_unique() > 1:
            yield replace(warning("sides-ranked", name=side.name), table=source.name)
