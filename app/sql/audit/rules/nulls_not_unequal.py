"""An empty cell is neither equal nor unequal to anything, so "all but these" drops its row too.

Wrong: WHERE listed <> 1, where the others are empty. Right: WHERE listed IS DISTINCT FROM 1.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import compress

from sqlglot import exp

from app.core.columns import Column
from app.core.remarks import Fix, Remark, note, warning
from app.sql.audit import fixes
from app.sql.audit.hops import aggregates_of, conditions_of, group_keys
from app.sql.audit.inspection import Inspection, Source
from app.sql.engine import quoted
from app.sql.statement import conjuncts

_TELLING_SHARE, _MOSTLY_EMPTY = 0.05, 0.6
# Who leaves these out means the empty cells too.
_MEAN_EMPTY = ("", "0", "-")


def _negated(test: exp.Expr) -> exp.Expr | None:
    """The LIKE or IN of a NOT LIKE or NOT IN."""
    inner = test.this.unnest() if isinstance(test, exp.Not) else test if test.args.get("negate") else None
    return inner if isinstance(inner, exp.Like | exp.ILike | exp.In) else None


def _tested(test: exp.Expr) -> exp.Expr | None:
    """What a test for "all but these" is on, if they are written out."""
    comparison = test if isinstance(test, exp.NEQ) else _negated(test)
    values = [] if comparison is None else comparison.expressions or [comparison.expression]
    are_written = all(isinstance(value, exp.Literal) and value.name not in _MEAN_EMPTY for value in values)
    return comparison.this if comparison and are_written else None


def _with_the_empty(query: Inspection, select: exp.Select, tested: exp.Expr) -> Fix | None:
    """Each test on the column drops them, so all are changed."""
    are_on_it = [_tested(test) == tested for test in conjuncts(select.args["where"])]

    def change(written: exp.Expr) -> None:
        for test in compress(conjuncts(written.args["where"]), are_on_it):
            if isinstance(test, exp.NEQ):
                test.replace(exp.NullSafeNEQ(this=test.this, expression=test.expression))
            else:
                test.replace(exp.Coalesce(this=test.copy(), expressions=[exp.true()]))

    return fixes.with_change(query, select, change)


def _rows_passing(query: Inspection, source: Source, column: Column, tests: list[exp.Expr]) -> int:
    own = exp.column(column.name, quoted=True)
    condition = exp.and_(*tests).transform(lambda node: own.copy() if isinstance(node, exp.Column) else node)
    sql = f"SELECT count(*) FROM {quoted(source.name)} WHERE {condition.sql(dialect='duckdb')}"
    return int(query.session.sql(sql).fetchall()[0][0])


def _is_among(query: Inspection, column: Column, expressions: Iterable[exp.Expr]) -> bool:
    return any(origin.column is column for one in expressions for origin in query.lineage.origins(one))


def _remark(
    query: Inspection, select: exp.Select, source: Source, column: Column, tests: list[exp.Expr]
) -> Remark | None:
    count, rows = source.frame[column.name].null_count(), source.frame.height
    others = (test for own in query.lineage.selects for test in conditions_of(own) if not _tested(test))
    # Any other condition on the column has settled what becomes of its empty cells.
    if not count or count < _TELLING_SHARE * rows or _is_among(query, column, others):
        return None
    # Who groups by a column or adds it up is after its values.
    is_after_values = _is_among(query, column, [*group_keys(select), *aggregates_of(select)])
    # In a column that only marks rows or remarks on a few, the empty ones are all the others.
    if (count > _MOSTLY_EMPTY * rows and not is_after_values) or not _rows_passing(query, source, column, tests):
        return warning("nulls-not-unequal", column.name, count=count)
    return None if is_after_values else note("nulls-not-unequal", column.name, count=count)


def check(query: Inspection) -> Iterator[Remark]:
    for select in query.lineage.selects:
        tests_on: dict[exp.Expr, list[exp.Expr]] = {}
        for test in conjuncts(select.args.get("where")):
            if tested := _tested(test):
                tests_on.setdefault(tested, []).append(test)
        for tested, tests in tests_on.items():
            if (found := query.plain_origin(tested)) and (remark := _remark(query, select, *found, tests)):
                yield replace(remark, table=found[0].name, fix=_with_the_empty(query, select, tested))
