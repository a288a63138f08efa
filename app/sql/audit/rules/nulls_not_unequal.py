"""An empty cell is neither equal nor unequal to anything, so "all but these" drops its row too.

Wrong: WHERE listed <> 1, where the others are empty. Right: WHERE listed IS DISTINCT FROM 1.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import compress

import polars as pl
from sqlglot import exp

from app.core.columns import Column
from app.core.remarks import Fix, Remark, note, warning
from app.sql.audit import fixes
from app.sql.audit.hops import aggregates_of, conditions_of, group_keys
from app.sql.audit.inspection import Inspection
from app.sql.statement import conjuncts

_TELLING_SHARE = 0.05
# Who leaves these out means the empty cells too.
_MEAN_EMPTY = ("", "0", "-")


def _leaves_out_a_value(test: exp.Expr) -> bool:
    other = test.expression if isinstance(test, exp.NEQ) else None
    return isinstance(other, exp.Literal) and other.name not in _MEAN_EMPTY


def _with_the_empty(query: Inspection, select: exp.Select, tested: exp.Expr) -> Fix | None:
    """Each <> on the column drops them, so all are changed."""
    are_on_it = [test.this == tested for test in conjuncts(select.args["where"])]

    def change(written: exp.Expr) -> None:
        for test in compress(conjuncts(written.args["where"]), are_on_it):
            test.replace(exp.NullSafeNEQ(this=test.this, expression=test.expression))

    return fixes.with_change(query, select, change)


def _is_among(query: Inspection, column: Column, expressions: Iterable[exp.Expr]) -> bool:
    return any(origin.column is column for one in expressions for origin in query.lineage.origins(one))


def _remark(
    query: Inspection, select: exp.Select, column: Column, cells: pl.Series, values: list[str]
) -> Remark | None:
    count = cells.null_count()
    tests = (test for own in query.lineage.selects for test in conditions_of(own) if not _leaves_out_a_value(test))
    # Any other condition on the column has settled what becomes of its empty cells.
    if not count or count < _TELLING_SHARE * len(cells) or _is_among(query, column, tests):
        return None
    # In a column that only marks rows, the empty ones are all the others.
    if cells.drop_nulls().cast(pl.String).is_in(values).all():
        return warning("nulls-not-unequal", column.name, count=count)
    # Who groups by a column or adds it up is after its values.
    is_after_values = _is_among(query, column, [*group_keys(select), *aggregates_of(select)])
    return None if is_after_values else note("nulls-not-unequal", column.name, count=count)


def check(query: Inspection) -> Iterator[Remark]:
    for select in query.lineage.selects:
        left_out: dict[exp.Expr, list[str]] = {}
        for test in filter(_leaves_out_a_value, conjuncts(select.args.get("where"))):
            left_out.setdefault(test.this, []).append(test.expression.name)
        for tested, values in left_out.items():
            if not (found := query.plain_origin(tested)):
                continue
            source, column = found
            if remark := _remark(query, select, column, source.frame[column.name], values):
                yield replace(remark, table=source.name, fix=_with_the_empty(query, select, tested))
