"""Functions and columns here have the longitude first, and Berlin lies at 13° east, 52° north.

Wrong: distance_m(lon, lat, 52.52, 13.41). Right: distance_m(lon, lat, 13.41, 52.52).
"""

from collections.abc import Callable, Iterator
from dataclasses import replace

from sqlglot import exp

from app.core.columns import Role
from app.core.remarks import Remark, warning
from app.geo.crs import BERLIN_AND_BRANDENBURG
from app.sql.audit import fixes
from app.sql.audit.inspection import Inspection
from app.sql.statement import function_name

_WEST, _SOUTH, _EAST, _NORTH = BERLIN_AND_BRANDENBURG


def _axis(query: Inspection, node: exp.Expr) -> str | None:
    """Which of the two a number or a column of coordinates is, going by its values."""
    node = query.lineage.definition(node)
    value: object = float(node.name) if node.is_number and isinstance(node, exp.Literal) else None
    origins = query.lineage.origins(node) if value is None else []
    if (
        len(origins) == 1
        and (column := origins[0].column)
        and column.role is Role.COORDINATE
        and column.type.is_numeric
    ):
        value = query.sources[origins[0].table].frame[column.name].median() if origins[0].is_plain else None
    if not isinstance(value, float):
        return None
    return "lon" if _WEST <= value <= _EAST else "lat" if _SOUTH <= value <= _NORTH else None


def _swapping(starts: list[int]) -> Callable[[exp.Expr], None]:
    def change(function: exp.Expr) -> None:
        arguments = list(function.iter_expressions())
        for at in starts:
            first, second = arguments[at].copy(), arguments[at + 1].copy()
            arguments[at].replace(second)
            arguments[at + 1].replace(first)

    return change


def check(query: Inspection) -> Iterator[Remark]:
    for function in query.lineage.tree.find_all(exp.Func):
        if function_name(function) not in ("distance_m", "st_point"):
            continue
        axes = [_axis(query, argument) for argument in function.iter_expressions()]
        if swapped := [at for at in range(0, len(axes) - 1, 2) if axes[at : at + 2] == ["lat", "lon"]]:
            remark = warning("axes-swapped", function=function_name(function))
            yield replace(remark, fix=fixes.with_change(query, function, _swapping(swapped)))
    for test in query.lineage.tree.find_all(exp.Between, exp.GT, exp.GTE, exp.LT, exp.LTE):
        sides = list(test.iter_expressions())
        if any(side.is_number for side in sides) and {_axis(query, side) for side in sides} == {"lon", "lat"}:
            yield warning("axes-swapped-in-condition", condition=test.sql(dialect="duckdb").replace('"', ""))
