"""An empty cell is neither equal nor unequal to anything, so "all but these" drops its row too.

Wrong: WHERE listed <> 1, where the others are empty. Right: WHERE listed IS DISTINCT FROM 1.
"""

from collections.abc import Iterator
from dataclasses import replace

import polars as pl
from sqlglot import exp

from app.core.remarks import Remark, note, warning
from app.sql.audit import fixes
from app.sql.audit.inspection import Inspection
from app.sql.statement import conjuncts

_TELLING_SHARE = 0.05
# Who leaves these out means the empty cells too.
_MEAN_EMPTY = ("", "0", "-")


def _with_the_empty(written: exp.Expr) -> None:
    written.replace(exp.NullSafeNEQ(this=written.this, expression=written.expression))


def check(query: Inspection) -> Iterator[Remark]:
    for select in query.lineage.selects:
        tests = conjuncts(select.args.get("where"))
        heeded = [found.this for test in tests for found in test.find_all(exp.Is)]
        for test in (test for test in tests if isinstance(test, exp.NEQ) and test.this not in heeded):
            is_a_value = isinstance(test.expression, exp.Literal) and test.expression.name not in _MEAN_EMPTY
            if not is_a_value or not (found := query.plain_origin(test.this)):
                continue
            source, column = found
            cells = source.frame[column.name]
            if (count := cells.null_count()) and count >= _TELLING_SHARE * len(cells):
                # In a column that only marks rows, the empty ones are all the others.
                is_a_mark = (cells.drop_nulls().cast(pl.String) == test.expression.name).all()
                remark = (
                    warning("nulls-not-unequal", column.name, count=count)
                    if is_a_mark
                    else note("nulls-not-unequal", column.name, count=count)
                )
                yield replace(remark, table=source.name, fix=fixes.with_change(query, test, _with_the_empty))
