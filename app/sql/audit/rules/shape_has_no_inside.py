"""Nothing lies within a point or a line, so such a test finds no row, and such a size is 0.

Wrong: ST_Within(geom, place('Ostkreuz')), ST_Contains(point, area). Right: ST_DWithin(geom, place('Ostkreuz'), 500).
"""

from collections.abc import Iterator
from dataclasses import replace

from sqlglot import exp

from app.core.remarks import Remark, warning
from app.sql.audit import fixes
from app.sql.audit.geometries import AREAS, LINES, POINTS, arguments, calls_of, dimension, is_of_a_table, name_of
from app.sql.audit.inspection import Inspection

_LEAST_DIMENSION = {"st_area": AREAS, "st_length": LINES}


def _as_written(query: Inspection, geometry: exp.Expr) -> str:
    found = query.plain_origin(geometry)
    return f"{found[0].name}.{found[1].name}" if found else geometry.sql(dialect="duckdb", normalize_functions="lower")


def _swap(test: exp.Expr) -> None:
    test.set("expressions", test.expressions[::-1])


def check(query: Inspection) -> Iterator[Remark]:
    for test in calls_of(query, "st_within", "st_contains"):
        inner, outer = arguments(test)[:: 1 if name_of(test) == "st_within" else -1]
        if dimension(query, outer) in (POINTS, LINES):
            fix = fixes.with_change(query, test, _swap) if dimension(query, inner) == AREAS else None
            yield replace(warning("shape-has-no-inside", shape=_as_written(query, outer)), fix=fix)
    for test in calls_of(query, "st_intersects"):
        dimensions = {dimension(query, one): one for one in arguments(test)}
        # The points of two tables may well be the very same.
        is_matching = len(dimensions) == 1 and all(is_of_a_table(query, one) for one in arguments(test))
        if POINTS in dimensions and dimensions.keys() <= {POINTS, LINES} and not is_matching:
            yield warning("shape-has-no-inside", shape=_as_written(query, dimensions.get(LINES, dimensions[POINTS])))
    for size in calls_of(query, *_LEAST_DIMENSION):
        [shape] = arguments(size)
        if dimension(query, shape) in range(_LEAST_DIMENSION[name_of(size)]):
            yield warning("shape-has-no-size", shape=_as_written(query, shape), size=name_of(size).removeprefix("st_"))
