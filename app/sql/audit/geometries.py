"""What the spatial rules ask of a query: its tests, the kind of each geometry, and the rows that they pair."""

from collections.abc import Sequence
from itertools import takewhile
from typing import Any

import shapely
from sqlglot import exp

from app.sql.audit.inspection import Inspection
from app.sql.audit.probes import standalone
from app.sql.spatial.layers import GEOM
from app.sql.statement import conjuncts, function_name

POINTS, LINES, AREAS = 0, 1, 2
_DIMENSION_MADE_BY = {"st_point": POINTS, "st_centroid": POINTS, "st_boundary": LINES, "st_buffer": AREAS}


def name_of(node: exp.Expr) -> str:
    return function_name(node) if isinstance(node, exp.Func) else ""


def calls_of(query: Inspection, *names: str) -> list[exp.Func]:
    is_spatial = query.session.space is not None
    return [call for call in query.lineage.find_all(exp.Func) if name_of(call) in names] if is_spatial else []


def arguments(call: exp.Expr) -> list[exp.Expr]:
    return list(call.iter_expressions())


def is_of_a_table(query: Inspection, geometry: exp.Expr) -> bool:
    found = query.plain_origin(geometry)
    return found is not None and found[1].name == GEOM


def _made_of(definition: exp.Expr) -> exp.Expr | None:
    """The geometry that a subquery picks, or of which a union is made."""
    if isinstance(definition, exp.Subquery) and isinstance(select := definition.unnest(), exp.Select):
        return select.selects[0].unalias()
    united = definition.find(exp.ArrayAgg) if name_of(definition) == "st_union" else None
    return united.this if united else None


def dimension(query: Inspection, geometry: exp.Expr) -> int | None:
    """The highest among its shapes, where that is known without running the query."""
    space, definition = query.session.space, query.lineage.definition(geometry)
    assert space
    if (found := query.plain_origin(geometry)) and found[1].name == GEOM and found[0].name in space.layers:
        return int(shapely.get_dimensions(space.layers[found[0].name].shapes).max(initial=-1))
    if name_of(definition) == "place":
        handle = space.place(arguments(definition)[0].name)["shape"]
        return int(shapely.get_dimensions(space.shape(int(handle or 0))))
    if inner := _made_of(definition):
        return dimension(query, inner)
    return _DIMENSION_MADE_BY.get(name_of(definition))


def figures(query: Inspection, select: exp.Select, outputs: Sequence[exp.Expr], summary: str) -> tuple[Any, ...]:
    """The row that `summary` makes of the rows that go into a SELECT, which it reads as `pairs(c0, c1, …)`."""
    rows = exp.Select(expressions=[exp.alias_(output.copy(), f"c{at}") for at, output in enumerate(outputs)])
    for clause in ("from_", "where"):
        rows.set(clause, select.args[clause].copy() if select.args.get(clause) else None)
    for join in (join.copy() for join in select.args.get("joins") or ()):
        if join.kind in ("SEMI", "ANTI"):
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
