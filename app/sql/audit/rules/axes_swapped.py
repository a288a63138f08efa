"""Functions and columns here have the longitude first, and Berlin lies at 13° east, 52° north.

Wrong: distance_m(lon, lat, 52.52, 13.41). Right: distance_m(lon, lat, 13.41, 52.52).
"""

from collections.abc import Callable, Iterator
from dataclasses import replace

from sqlglot import exp

from app.core.remarks import Remark, warning
from app.sql.audit import fixes
from app.sql.audit.axes import axis_of
from app.sql.audit.inspection import Inspection
from app.sql.statement import function_name


def _swapping(starts: list[int]) -> Callable[[exp.Expr], None]:
    def change(function: exp.Expr) -> None:
        arguments = list(function.iter_expressions())
        for at in starts:
            first, second = arguments[at].copy(), arguments[at + 1].copy()
            arguments[at].replace(second)
            arguments[at + 1].replace(first)

    return change


def check(query: Inspection) -> Iterator[Remark]:
    for function in query.lineage.find_all(exp.Func):
        if function_name(function) not in ("distance_m", "st_point"):
            continue
        axes = [axis_of(query, argument) for argument in function.iter_expressions()]
        if swapped := [at for at in range(0, len(axes) - 1, 2) if axes[at : at + 2] == ["lat", "lon"]]:
            remark = warning("axes-swapped", function=function_name(function))
            yield replace(remark, fix=fixes.with_change(query, function, _swapping(swapped)))
    for test in query.lineage.find_all(exp.Between, exp.GT, exp.GTE, exp.LT, exp.LTE):
        sides = list(test.iter_expressions())
        if any(side.is_number for side in sides) and {axis_of(query, side) for side in sides} == {"lon", "lat"}:
            yield warning("axes-swapped-in-condition", condition=test.sql(dialect="duckdb").replace('"', ""))
