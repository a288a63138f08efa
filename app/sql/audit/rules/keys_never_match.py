"""IN and EXISTS are meant to leave rows out, but not because the two sides spell their keys differently.

Wrong: WHERE old.key IN (SELECT key FROM new), across the LOR reform. Right: keys of one kind and edition.
"""

from collections.abc import Iterator

from sqlglot import exp

from app.berlin.lor import lor_edition
from app.core.columns import Role
from app.core.messages import say, sentences
from app.core.remarks import Remark, warning
from app.sql.audit.inspection import Inspection
from app.sql.audit.lineage import Origin
from app.sql.engine import quoted
from app.sql.statement import conjuncts

# Below this share, the few keys that match do so by chance.
_CHANCE_SHARE = 0.05


def _compared(query: Inspection) -> Iterator[tuple[exp.Expr, exp.Expr]]:
    tree, lineage = query.lineage.tree, query.lineage
    for among in tree.find_all(exp.In):
        if (inner := among.args.get("query")) and len(inner.unnest().selects) == 1:
            yield among.this, inner.unnest().selects[0].unalias()
    for exists in tree.find_all(exp.Exists):
        for test in conjuncts(exists.this.args.get("where")):
            if isinstance(test, exp.EQ) and any(map(lineage.is_correlated, test.find_all(exp.Column))):
                is_outer_first = any(map(lineage.is_correlated, test.left.find_all(exp.Column)))
                yield (test.left, test.right) if is_outer_first else (test.right, test.left)
    for join in tree.find_all(exp.Join):
        if join.kind in ("SEMI", "ANTI"):
            yield from ((test.left, test.right) for test in conjuncts(join.args.get("on")) if isinstance(test, exp.EQ))


def _keys(query: Inspection, side: exp.Expr) -> tuple[Origin, set[str]] | None:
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


def check(query: Inspection) -> Iterator[Remark]:
    for sides in _compared(query):
        outer, inner = (_keys(query, side) for side in sides)
        if not outer or not inner or not outer[1] or not inner[1]:
            continue
        (own, keys), (other, partners) = outer, inner
        if any(origin.column and origin.column.type.is_numeric for origin in (own, other)):
            keys, partners = ({key.lstrip("0").removesuffix(".0") for key in side} for side in (keys, partners))
        matched = len(keys & partners)
        editions = lor_edition(keys), lor_edition(partners)
        differ = all(editions) and editions[0] != editions[1]
        if matched == 0 or (differ and matched < _CHANCE_SHARE * len(keys)):
            cause = (
                say("editions-differ", left=own.table, right=other.table, edition=str(editions[0])) if differ else None
            )
            yield warning(
                "keys-never-match",
                matched=matched,
                count=len(keys),
                own=own.table,
                other=other.table,
                example=min(keys),
                partner=min(partners),
                cause=sentences(cause),
            )
