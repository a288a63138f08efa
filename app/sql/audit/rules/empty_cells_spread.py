"""A number plus an empty cell is empty, so a sum of additions loses whole rows.

Wrong: SELECT sum(men + women) FROM t. Right: SELECT sum(coalesce(men, 0) + coalesce(women, 0)) FROM t.
"""

from collections.abc import Iterator

import polars as pl
from sqlglot import exp

from app.core.remarks import Remark, warning
from app.sql.audit import fixes
from app.sql.audit.inspection import Inspection

_TELLING_SHARE = 0.005


def _terms(node: exp.Expr) -> list[exp.Expr]:
    node = node.unnest()
    return [*_terms(node.left), *_terms(node.right)] if isinstance(node, exp.Add) else [node]


def _as_zero(written: exp.Expr) -> None:
    for term in _terms(written):
        term.replace(exp.Coalesce(this=term.copy(), expressions=[exp.Literal.number(0)]))


def check(query: Inspection) -> Iterator[Remark]:
    for call in {id(call.node): call for call in query.aggregates("sum") if call.column}.values():
        addition = query.lineage.definition(call.node.this).unnest()
        found = [query.plain_origin(term) for term in _terms(addition)] if isinstance(addition, exp.Add) else []
        names = [one[1].name for one in found if one and one[0] is call.source and one[1].type.is_numeric]
        empty = [name for name in names if call.source.frame[name].has_nulls()]
        if len(names) < len(found) or not empty:
            continue
        cells = call.cells(*names).drop("group", "row")
        rows = cells.select(value=pl.sum_horizontal(pl.all().abs()), is_lost=pl.any_horizontal(pl.all().is_null()))
        lost = rows.filter("is_lost", pl.col("value") > 0)["value"]
        if float(lost.sum()) > _TELLING_SHARE * float(rows["value"].sum()):
            remark = warning("empty-cells-spread", *empty, count=len(lost), lost=round(float(lost.sum()), 2))
            yield call.said(remark, fixes.with_change(query, addition, _as_zero))
