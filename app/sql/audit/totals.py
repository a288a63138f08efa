"""Finds the tables that a query aggregates without regard to their total rows."""

from collections.abc import Collection

from sqlglot import exp
from sqlglot.errors import SqlglotError
from sqlglot.optimizer.scope import Scope, traverse_scope


def _unguarded(scope: Scope, with_totals: Collection[str], seen: frozenset[int]) -> set[str]:
    """The tables whose total rows can reach this scope's output."""
    if id(scope) in seen:
        return set()
    seen |= {id(scope)}
    if isinstance(scope.expression, exp.SetOperation):
        return {name for branch in scope.set_operation_scopes for name in _unguarded(branch, with_totals, seen)}
    # Merely passing is_total on to an outer query is no use of it.
    guards = {
        column.table.lower()
        for column in scope.find_all(exp.Column)
        if column.name.lower() == "is_total"
        and (column.parent is not scope.expression or scope.expression.args.get("group"))
    }
    found: set[str] = set()
    for alias, (_, source) in scope.selected_sources.items():
        if not guards & {"", alias.lower()}:
            found |= (
                _unguarded(source, with_totals, seen)
                if isinstance(source, Scope)
                else {source.name.lower()} & set(with_totals)
            )
    return found


def aggregated_with_totals(tree: exp.Expr, with_totals: Collection[str]) -> set[str]:
    if not with_totals or not (tree.find(exp.AggFunc) or tree.find(exp.Group)):
        return set()
    try:
        scopes = traverse_scope(tree)
        aggregating = [scope for scope in scopes if scope.find(exp.AggFunc) or scope.expression.args.get("group")]
        if aggregating:
            return {name for scope in aggregating for name in _unguarded(scope, with_totals, frozenset())}
    except SqlglotError:
        pass
    # A form that has no scopes, such as a PIVOT, is judged as a whole.
    guarded = any(column.name.lower() == "is_total" for column in tree.find_all(exp.Column))
    return set() if guarded else {table.name.lower() for table in tree.find_all(exp.Table)} & set(with_totals)
