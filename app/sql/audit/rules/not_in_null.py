"""Nothing is NOT IN a list that has a null, so such a query finds no row at all.

Wrong: WHERE area NOT IN (SELECT area FROM thefts). Right: the same, with WHERE area IS NOT NULL in the subquery.
"""

from collections.abc import Iterator
from dataclasses import replace

from sqlglot import exp

from app.core.remarks import Remark, warning
from app.sql.audit import fixes
from app.sql.audit.inspection import Inspection
from app.sql.audit.probes import standalone


def _without_nulls(among: exp.Expr) -> None:
    inner = among.args["query"].unnest()
    inner.where(inner.selects[0].unalias().is_(exp.null()).not_(), copy=False)


def check(query: Inspection) -> Iterator[Remark]:
    for among in query.lineage.find_all(exp.In):
        inner = among.args.get("query")
        if not inner or not isinstance(among.parent, exp.Not) or len(inner.unnest().selects) != 1:
            continue
        if any(map(query.lineage.is_correlated, inner.find_all(exp.Column))):
            continue
        nulls = f"SELECT count(*) FROM {inner.sql(dialect='duckdb')} AS listed(value) WHERE value IS NULL"
        ((count,),) = query.session.sql(standalone(among, nulls)).fetchall()
        if count:
            fix = fixes.with_change(query, among, _without_nulls) if isinstance(inner.unnest(), exp.Select) else None
            yield replace(warning("not-in-null", count=count), fix=fix)
