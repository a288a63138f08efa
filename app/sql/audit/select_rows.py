"""Figures on the rows that go into one SELECT of a query, after its joins and filters."""

from collections.abc import Sequence
from itertools import takewhile
from typing import Any

from sqlglot import exp

from app.sql.audit.hops import sources_in
from app.sql.audit.inspection import Inspection
from app.sql.audit.probes import standalone
from app.sql.statement import conjuncts


def figures(query: Inspection, select: exp.Select, outputs: Sequence[exp.Expr], summary: str) -> tuple[Any, ...]:
    """The row that `summary` makes of the rows that go into a SELECT, which it reads as `pairs(c0, c1, …)`."""
    rows = exp.Select(expressions=[exp.alias_(output.copy(), f"c{at}") for at, output in enumerate(outputs)])
    for clause in ("from_", "where"):
        rows.set(clause, select.args[clause].copy() if select.args.get(clause) else None)
    asked_of = sources_in(*outputs)
    for join in (join.copy() for join in select.args.get("joins") or ()):
        # These show no column of their table.
        if join.kind in ("SEMI", "ANTI") and join.this.alias_or_name in asked_of:
            join.set("kind", None)
        rows.append("joins", join)
    body = f"FROM (WITH pairs AS ({rows.sql(dialect='duckdb')}) {summary})"
    return tuple(query.session.sql(standalone(select, f"SELECT * {body}")).fetchall()[0])


def is_self_contained(query: Inspection, select: exp.Select) -> bool:
    own = (column for column in select.find_all(exp.Column) if column.parent_select is select)
    return not any(map(query.lineage.is_correlated, own))


def as_a_join(query: Inspection, select: exp.Select) -> exp.Select | None:
    """A copy that runs alone: a correlated subquery is joined to the rows for which it is asked.

    None if it looks further out than that, or its aliases hide those around it.
    """
    joined = select.copy()
    joined.parent = select.parent
    if is_self_contained(query, select):
        return joined
    outer = select.parent_select
    if not outer or not is_self_contained(query, outer) or not (outer.args.get("from_") and select.args.get("from_")):
        return None
    if set(query.lineage.sources_of(outer)) & set(query.lineage.sources_of(select)):
        return None

    def is_beside(clause: exp.Expr) -> bool:
        return not any(found is select for found in clause.find_all(exp.Select))

    around = list(takewhile(is_beside, outer.args.get("joins") or ()))
    known = {clause.this.alias_or_name for clause in (outer.args["from_"], *around)}
    needed = {column.table for column in select.find_all(exp.Column) if query.lineage.is_correlated(column)}
    if needed - known - set(query.lineage.sources_of(select)):
        return None
    tests = [
        test.copy()
        for test in filter(is_beside, conjuncts(outer.args.get("where")))
        if all(column.table in known for column in test.find_all(exp.Column) if column.parent_select is outer)
    ]
    own = exp.Join(this=joined.args["from_"].this, kind="CROSS")
    joined.set("joins", [*(join.copy() for join in around), own, *(joined.args.get("joins") or ())])
    joined.set("from_", outer.args["from_"].copy())
    return joined.where(*tests, copy=False)
