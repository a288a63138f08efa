"""Prepares a spatial query for the database: `geom` stays out of `*`, and a limit on a distance uses the index."""

from collections.abc import Collection

from sqlglot import exp
from sqlglot.errors import OptimizeError
from sqlglot.optimizer.scope import Scope, traverse_scope

from app.core.failures import Invalid
from app.core.messages import listed
from app.sql.spatial.functions import NAMES, UNION_AGG
from app.sql.spatial.layers import GEOM
from app.sql.statement import function_name

_KNOWN = {name.lower() for name in NAMES}
_LIMITS: dict[type[exp.Expr], str] = {exp.LT: "this", exp.LTE: "this", exp.GT: "expression", exp.GTE: "expression"}
"""The side of a comparison that is the lesser one."""


def names_geom(tree: exp.Expr) -> bool:
    return any(name.name.lower() == GEOM for name in tree.find_all(exp.Identifier))


def spatial_calls(tree: exp.Expr) -> list[exp.Func]:
    """One that is not offered is refused here, since the database would advise installing it."""
    calls = [call for call in tree.find_all(exp.Func) if function_name(call).startswith("st_") or is_place(call)]
    for call in calls:
        if function_name(call) not in _KNOWN:
            raise Invalid(
                "spatial-function-unknown", name=function_name(call), known=listed(NAMES, len(NAMES), is_quoted=False)
            )
    return calls


def is_place(call: exp.Func) -> bool:
    return function_name(call) == "place"


def _call(name: str, *arguments: exp.Expr) -> exp.Expr:
    return exp.Anonymous(this=name, expressions=[argument.copy() for argument in arguments])


def _from_postgis(node: exp.Expr) -> exp.Expr:
    """Its operator for the nearest, and the casts by which it is asked for metres."""
    if isinstance(node, exp.Distance) and names_geom(node):
        left, right = (side.transform(_from_postgis) for side in (node.left, node.right))
        return exp.StDistance(this=left, expression=right)
    if isinstance(node, exp.Cast) and node.is_type(exp.DataType.Type.GEOGRAPHY, exp.DataType.Type.GEOMETRY):
        return node.this.transform(_from_postgis)  # type: ignore[no-any-return]
    return node


def _index_distance(distance: exp.StDistance) -> None:
    test = distance.parent
    if test and _LIMITS.get(type(test)) == distance.arg_key:
        (limit,) = (side for side in test.iter_expressions() if side is not distance)
        near = _call("ST_DWithin", distance.this, distance.expression, limit)
        test.replace(near if isinstance(test, exp.LTE | exp.GTE) else exp.paren(exp.and_(near, test.copy())))


def _unite_a_list(union: exp.Anonymous) -> None:
    whole: exp.Expr = exp.ArrayAgg(this=union.expressions[0])
    union.replace(whole)
    while isinstance(whole.parent, exp.Filter | exp.Window) and whole.arg_key == "this":
        whole = whole.parent
    outer = exp.Anonymous(this="ST_Union")
    whole.replace(outer)
    outer.append("expressions", whole)


def _name_subqueries(tree: exp.Expr) -> None:
    sources = (one for one in tree.find_all(exp.Subquery) if isinstance(one.parent, exp.From | exp.Join))
    for number, source in enumerate([one for one in sources if not one.alias and isinstance(one.unnest(), exp.Query)]):
        source.set("alias", exp.TableAlias(this=exp.to_identifier(f"unnamed_{number}")))


class _Stars:
    """A `*` in a subquery hands `geom` on, as its last column, so that the outer query can still name it."""

    def __init__(self, tables: Collection[str]) -> None:
        self._tables = tables
        self._handing_on: set[int] = set()

    def _has_hidden_geom(self, source: exp.Expr | Scope) -> bool:
        return id(source.expression) in self._handing_on if isinstance(source, Scope) else self._is_given(source)

    def _is_given(self, table: exp.Expr) -> bool:
        return table.name.lower() in self._tables

    def _exclude(self, scope: Scope, select: exp.Select) -> list[exp.Column]:
        hiding = [alias for alias, (_, source) in scope.selected_sources.items() if self._has_hidden_geom(source)]
        if len(hiding) > 1 and any(join.method == "NATURAL" for join in select.args.get("joins") or ()):
            raise Invalid("natural-join-with-geom")
        excluded = []
        for output in select.selects:
            is_of_one_table = isinstance(output, exp.Column)
            star = output.this if is_of_one_table else output
            if not isinstance(star, exp.Star) or names_geom(star):
                continue
            for alias in hiding:
                if not is_of_one_table or output.text("table").lower() == alias.lower():
                    excluded.append(exp.column(GEOM, alias or None))
                    star.append("except_", exp.column(GEOM) if is_of_one_table else excluded[-1].copy())
        return excluded

    def hide(self, tree: exp.Expr) -> None:
        for scope in traverse_scope(tree):
            if not isinstance(select := scope.expression, exp.Select):
                continue
            excluded = self._exclude(scope, select)
            is_read_by_name = scope.is_cte or scope.is_derived_table
            has_own = any(output.alias_or_name.lower() == GEOM for output in select.selects)
            if len(excluded) == 1 and is_read_by_name and not has_own and not select.args.get("group"):
                select.append("expressions", excluded[0])
                self._handing_on.add(id(select))


def for_the_database(tree: exp.Expr, tables: Collection[str]) -> exp.Expr:
    """`tables` are those that were given a `geom`."""
    tree = tree.transform(_from_postgis)
    for call in list(tree.find_all(exp.Anonymous)):
        # In PostGIS, the aggregate is called ST_Union too.
        is_union = function_name(call) in (UNION_AGG.lower(), "st_union") and len(call.expressions) == 1
        if is_union and not call.find(exp.ArrayAgg):
            _unite_a_list(call)
    for distance in list(tree.find_all(exp.StDistance)):
        _index_distance(distance)
    _name_subqueries(tree)
    try:
        _Stars(tables).hide(tree)
    except OptimizeError as error:
        raise Invalid("query-not-checkable", exception=str(error)) from None
    return tree
