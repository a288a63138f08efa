"""Has a spatial join use an index: each row of one side lists its partners, and the database joins on those.

`a JOIN b ON ST_Within(a.geom, b.geom)` becomes
`a JOIN (SELECT *, unnest(<the shapes of a within geom>) AS partner FROM b) b ON a.geom = b.partner`.
A join that does not fit this form compares boxes, and then pair by pair.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import sqlglot
from sqlglot import exp
from sqlglot.optimizer.scope import Scope, traverse_scope

from app.sql.spatial.layers import GEOM, Layer
from app.sql.spatial.space import converse_of
from app.sql.statement import conjuncts, function_name

_TESTS = ("within", "contains", "intersects", "touches", "dwithin")
_PARTNER = "#partner"


@dataclass(frozen=True)
class _Plan:
    test: str
    own: exp.Expr
    """The geometry, of one source of the SELECT, whose partners are listed."""
    source: exp.Expr
    other: exp.Expr
    table: str
    """The one whose geom `other` is."""


def _table_behind(column: exp.Expr, scope: Scope | None) -> str:
    """The table whose geom a column is, through subqueries that only hand it on."""
    if not isinstance(column, exp.Column) or not scope:
        return ""
    sources = {alias.lower(): source for alias, (_, source) in scope.selected_sources.items()}
    source = sources.get(column.table.lower() or ("".join(sources) if len(sources) == 1 else ""))
    if source is None:
        return _table_behind(column, scope.parent) if column.table else ""
    if not isinstance(source, Scope):
        is_renamed = bool(source.alias_column_names)
        return source.name.lower().removeprefix("#") if column.name.lower() == GEOM and not is_renamed else ""
    if not isinstance(source.expression, exp.Select) or source.outer_columns:
        return ""
    outputs = [output for output in source.expression.selects if output.alias_or_name.lower() == column.name.lower()]
    return _table_behind(outputs[0].unalias(), source) if len(outputs) == 1 else ""


def _source_of(geometry: exp.Expr, select: exp.Select, join: exp.Join | None) -> exp.Expr | None:
    """The one source that a geometry is made of, if its rows without a partner may be left out."""
    aliases = {column.table.lower() for column in geometry.find_all(exp.Column)}
    clauses = [join] if join and (join.side or join.kind in ("SEMI", "ANTI")) else _clauses(select)
    sources = (clause.this for clause in clauses if isinstance(clause.this, exp.Table | exp.Subquery))
    source = next((source for source in sources if {source.alias_or_name.lower()} == aliases), None)
    return source if source and source.alias_or_name and not geometry.find(exp.Select) else None


def _clauses(select: exp.Select) -> list[exp.Expr]:
    return [*filter(None, [select.args.get("from_")]), *(select.args.get("joins") or ())]


def _plans(test: exp.Expr, scope: Scope, join: exp.Join | None, layers: Mapping[str, Layer]) -> Iterator[_Plan]:
    name = function_name(test).removeprefix("st_") if isinstance(test, exp.Anonymous) else ""
    if name not in _TESTS or len(test.expressions) != (3 if name == "dwithin" else 2):
        return
    first, second, *reach = test.expressions
    tables = [_table_behind(side, scope) for side in (first, second)]
    # Between points, the boxes are the whole test.
    if any(node.find(exp.Column) for node in reach) or all(t in layers and layers[t].has_only_points for t in tables):
        return
    assert isinstance(scope.expression, exp.Select)
    for kind, own, other, table in ((name, first, second, tables[1]), (converse_of(name), second, first, tables[0])):
        source = _source_of(own, scope.expression, join)
        if table in layers and source and source.alias_or_name.lower() != other.text("table").lower():
            yield _Plan(kind, own, source, other, table)


def _follow(plan: _Plan, test: exp.Expr, select: exp.Select) -> None:
    alias = plan.source.alias_or_name
    reach = test.expressions[2] if len(test.expressions) > 2 else exp.Literal.number(0)
    texts = (exp.Literal.string(text) for text in (plan.test, plan.table))
    arguments = ", ".join(node.sql("duckdb") for node in (*texts, reach))
    partners = f"geos_partners({arguments}, ({plan.own.sql('duckdb')})['shape'])"
    listing = f'SELECT *, unnest({partners}) AS "{_PARTNER}" FROM {plan.source.sql("duckdb")}'
    plan.source.replace(exp.Subquery(this=sqlglot.parse_one(listing, "duckdb"), alias=_table_alias(alias)))
    partner = exp.column(_PARTNER, alias, quoted=True)
    test.replace(exp.condition(f"{plan.other.sql('duckdb')}['shape'] = {partner.sql('duckdb')}", "duckdb"))
    for output in select.selects:
        if isinstance(output, exp.Star):
            output.append("except_", partner.copy())
        elif output.is_star and output.text("table").lower() == alias.lower():
            output.this.append("except_", exp.column(_PARTNER, quoted=True))


def _table_alias(name: str) -> exp.TableAlias:
    return exp.TableAlias(this=exp.to_identifier(name, quoted=True))


def _index_one_join(tree: exp.Expr, layers: Mapping[str, Layer]) -> bool:
    for scope in traverse_scope(tree):
        select = scope.expression
        joins = select.args.get("joins") or ()
        if not isinstance(select, exp.Select) or any(join.method or join.side in ("RIGHT", "FULL") for join in joins):
            continue
        conditions = [(join.args.get("on"), join) for join in joins] + [(select.args.get("where"), None)]
        for test, join in ((test, join) for condition, join in conditions for test in conjuncts(condition)):
            plans = [plan for plan in _plans(test, scope, join, layers) if not _lists_partners(plan.source)]
            if plans:
                _follow(max(plans, key=lambda plan: len(layers[plan.table])), test, select)
                return True
    return False


def _lists_partners(source: exp.Expr) -> bool:
    return isinstance(source, exp.Subquery) and _PARTNER in source.named_selects


def with_indexed_joins(sql: str, layers: Mapping[str, Layer]) -> str:
    tree = sqlglot.parse_one(sql, "duckdb")
    changes = 0
    while not tree.find(exp.Columns) and _index_one_join(tree, layers):
        changes += 1
    return tree.sql("duckdb") if changes else sql
