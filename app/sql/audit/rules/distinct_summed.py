"""DISTINCT undoes the repeats of a join, but also drops the rows that happen to have the same value.

Wrong: SELECT sum(DISTINCT residents) FROM thefts JOIN areas USING (area). Right: aggregate before joining.
"""

from collections.abc import Iterator

import polars as pl
from sqlglot import exp

from app.core.columns import Role
from app.core.remarks import Remark, warning
from app.sql.audit.inspection import Inspection


def check(query: Inspection) -> Iterator[Remark]:
    for call in query.aggregates("sum"):
        column, distinct = call.column, call.node.this
        if not isinstance(distinct, exp.Distinct) or not column or column.role is not Role.MEASURE:
            continue
        # Within one table, the same value in several rows may be one figure that is printed in each.
        if not call.has_joins or not call.takes_cells or not isinstance(distinct.expressions[0], exp.Column):
            continue
        rows = call.cells(column.name).unique().filter(pl.col("0") != 0)
        kept = rows.unique(["group", "0"])
        if count := rows.height - kept.height:
            lost = round(float(rows["0"].sum()) - float(kept["0"].sum()), 2)
            yield call.said(warning("distinct-summed", column.name, count=count, lost=lost))
