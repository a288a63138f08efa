"""The keys that IN, EXISTS, SEMI and ANTI compare."""

from collections.abc import Iterator

from sqlglot import exp

from app.core.columns import Role
from app.sql.audit.inspection import Inspection
from app.sql.audit.lineage import Origin
from app.sql.engine import quoted
from app.sql.statement import conjuncts


def compared_keys(query: Inspection) -> Iterator[tuple[exp.Expr, exp.Expr]]:
    """The outer side and the inner side of each."""
    lineage = query.lineage
    for among in lineage.find_all(exp.In):
        if (inner := among.args.get("query")) and len(inner.unnest().selects) == 1:
            yield among.this, inner.unnest().selects[0].unalias()
    for exists in lineage.find_all(exp.Exists):
        for test in conjuncts(exists.this.args.get("where")):
            if isinstance(test, exp.EQ) and any(map(lineage.is_correlated, test.find_all(exp.Column))):
                is_outer_first = any(map(lineage.is_correlated, test.left.find_all(exp.Column)))
                yield (test.left, test.right) if is_outer_first else (test.right, test.left)
    for join in lineage.find_all(exp.Join):
        if join.kind in ("SEMI", "ANTI"):
            yield from ((test.left, test.right) for test in conjuncts(join.args.get("on")) if isinstance(test, exp.EQ))


def keys_of(query: Inspection, side: exp.Expr) -> tuple[Origin, set[str]] | None:
    """All the values that an expression over one column takes in its whole table."""
    origins = query.lineage.origins(side)
    column = origins[0].column if len(origins) == 1 and not origins[0].is_aggregated else None
    if not column or column.role is Role.MEASURE:
        return None
    expression = query.lineage.definition(side).copy()
    if isinstance(expression, exp.Column):
        expression = exp.column(column.name, quoted=True)
    elif not all(hop.enters_plainly for hop in origins[0].hops[2:]):
        return None
    for used in list(expression.find_all(exp.Column)):
        used.set("this", exp.to_identifier(column.name, quoted=True))
        used.set("table", None)
    values = query.session.sql(f"SELECT DISTINCT {expression.sql(dialect='duckdb')} FROM {quoted(origins[0].table)}")
    return origins[0], {str(value) for (value,) in values.fetchall() if value is not None}
