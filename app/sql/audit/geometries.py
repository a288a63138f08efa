"""What the spatial rules ask of a query: its tests, and the kind of each geometry."""

import shapely
from sqlglot import exp

from app.sql.audit.inspection import Inspection
from app.sql.spatial.layers import GEOM
from app.sql.statement import function_name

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
