"""Spells PIVOT and UNPIVOT out as the plain query that they stand for, which the rules can then trace."""

from sqlglot import exp

from app.sql.audit.probes import standalone
from app.sql.engine import Session


class Unspelled(Exception):
    """A form for which no plain query is written here."""


def _names(session: Session, at: exp.Expr, source: exp.Expr) -> list[str]:
    return session.sql(standalone(at, f"SELECT * FROM {source.sql(dialect='duckdb')}")).columns


def _name(name: str) -> exp.Column:
    return exp.column(name, quoted=True)


def _widened(pivot: exp.Pivot, source: exp.Expr, names: list[str]) -> exp.Query:
    is_statement = pivot.this is not None
    tests = pivot.expressions if is_statement else pivot.fields
    aggregates = (pivot.args.get("using") if is_statement else pivot.expressions) or [exp.Count(this=exp.Star())]
    if len(tests) != 1 or not all(isinstance(one.unalias(), exp.AggFunc) for one in aggregates):
        raise Unspelled
    cells = [
        exp.Filter(this=aggregate.unalias().copy(), expression=exp.Where(this=tests[0].this.eq(value.unalias())))
        for value in tests[0].expressions
        for aggregate in aggregates
    ]
    keys = [_name(name) for name in names[: -len(cells)]]
    outputs = [exp.alias_(cell, name, quoted=True) for cell, name in zip(cells, names[len(keys) :], strict=True)]
    return exp.select(*keys, *outputs).from_(source).group_by(*(key.copy() for key in keys))


def _lengthened(pivot: exp.Pivot, source: exp.Expr, names: list[str], source_names: list[str]) -> exp.Query:
    if any(part.find(exp.Alias, exp.PivotAlias, exp.Tuple, exp.Cast) for part in (*pivot.expressions, *pivot.fields)):
        raise Unspelled
    *kept, label, value = names

    def rows_of(name: str) -> exp.Select:
        own = exp.alias_(exp.Literal.string(name), label, quoted=True), exp.alias_(_name(name), value, quoted=True)
        rows = exp.select(*map(_name, kept), *own).from_(source.copy())
        return rows if pivot.args.get("include_nulls") else rows.where(_name(name).is_(exp.null()).not_())

    first, *others = (rows_of(name) for name in source_names if name not in kept)
    return exp.union(first, *others, distinct=False) if others else first


def _plain(session: Session, pivot: exp.Pivot) -> tuple[exp.Expr, exp.Expr]:
    """The node that stands for the pivot's rows, and what replaces it."""
    is_statement = pivot.this is not None
    whole = pivot if is_statement else pivot.parent
    assert whole
    source = (pivot.this if is_statement else whole).copy()
    source.set("pivots", None)
    names = _names(session, pivot, exp.Subquery(this=pivot.copy()) if is_statement else whole)
    if pivot.unpivot:
        query = _lengthened(pivot, source, names, _names(session, pivot, source))
    else:
        query = _widened(pivot, source, names)
    if not is_statement:
        return whole, query.subquery(pivot.args.get("alias"))
    for clause in ("with_", "order", "limit", "offset"):
        query.set(clause, pivot.args.get(clause))
    return whole, query


def without_pivots(session: Session, tree: exp.Expr) -> exp.Expr:
    tree = tree.copy() if tree.find(exp.Pivot) else tree
    while pivots := list(tree.find_all(exp.Pivot)):
        whole, plain = _plain(session, pivots[-1])
        if whole is tree:
            tree = plain
        else:
            whole.replace(plain)
    return tree
