"""Makes the query that is right out of the one that was written."""

from collections.abc import Callable

import sqlglot
from sqlglot import exp

from app.core.remarks import Fix
from app.sql.audit.hops import Hop
from app.sql.audit.inspection import Inspection
from app.sql.audit.lineage import NODE_ID
from app.sql.statement import conjuncts

Naming = Callable[[str], str]
"""Gives a column's name as it must be written at the place of a change."""


def naming(hop: Hop) -> Naming:
    table = hop.source if hop.select.args.get("joins") else None
    return lambda name: exp.column(exp.to_identifier(name), table).sql(dialect="duckdb")


def verbatim(sql: str) -> exp.Expr:
    """Written out as it is, which spares parsing it. It gets no brackets."""
    return exp.Var(this=sql)


def with_change(
    query: Inspection, resolved: exp.Expr, change: Callable[[exp.Expr], object], is_checked: bool = True
) -> Fix | None:
    """None where the change cannot be placed, or gives no query that binds."""
    import duckdb

    tree, wanted = query.written.copy(), resolved.meta.get(NODE_ID, -1)
    node = next((node for node in tree.walk() if node.meta.get(NODE_ID) == wanted), None)
    if node is None:
        return None
    try:
        change(node)
        sql = tree.sql(dialect="duckdb", normalize_functions="lower", copy=False)
        if is_checked:
            query.session.sql(sql)
    except (duckdb.Error, sqlglot.errors.SqlglotError):
        return None
    return Fix(sql)


def with_condition(query: Inspection, hop: Hop, condition: Callable[[Naming], str], instead_of: str = "") -> Fix | None:
    """Adds a condition without a bare OR to the hop's SELECT. Those on `instead_of` alone are taken out."""
    added = condition(naming(hop))

    def change(select: exp.Expr) -> None:
        assert isinstance(select, exp.Select)
        kept = [
            old
            for old in conjuncts(select.args.get("where"))
            if {column.name.lower() for column in old.find_all(exp.Column)} != {instead_of}
        ]
        select.where(*kept, verbatim(added), append=False, copy=False)

    # The aggregates of one SELECT mostly need the same.
    return query.once((id(hop.select), added, instead_of), lambda: with_change(query, hop.select, change))


def with_expression(query: Inspection, hop: Hop, old: exp.Expr, new: Callable[[Naming], str]) -> Fix | None:
    return with_change(query, old, lambda node: node.replace(verbatim(new(naming(hop)))))


def text(value: object) -> str:
    return exp.Literal.string(value).sql(dialect="duckdb")
