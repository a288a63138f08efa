"""In Berlin a degree of longitude is 68 km and one of latitude 111 km, so Pythagoras on degrees gives no distance.

Wrong: sqrt(pow(lon - 13.41, 2) + pow(lat - 52.52, 2)). Right: distance_m(lon, lat, 13.41, 52.52).
And the spatial functions take metres, where those of other databases take degrees.
"""

from collections.abc import Iterator

from sqlglot import exp

from app.core.remarks import Remark, warning
from app.sql.audit.axes import axis_of
from app.sql.audit.geometries import arguments, calls_of
from app.sql.audit.inspection import Inspection
from app.sql.statement import function_name

_METRES_A_DEGREE = range(60_000, 112_000)


def _axis_squared(query: Inspection, term: exp.Expr) -> str | None:
    term = term.unnest()
    is_square = isinstance(term, exp.Pow | exp.Abs) or (isinstance(term, exp.Mul) and term.left == term.right)
    difference = term.this.unnest() if is_square else None
    return axis_of(query, difference.left) if isinstance(difference, exp.Sub) else None


def _metres_taken_for_degrees(query: Inspection) -> Iterator[Remark]:
    for call in calls_of(query, "st_dwithin", "st_buffer"):
        if (radius := arguments(call)[-1]).is_number and 0 < radius.to_py() < 1:
            yield warning("radius-not-in-metres", radius=radius.name)
    for call in calls_of(query, "st_distance", "st_length"):
        factors = arguments(call.parent) if isinstance(call.parent, exp.Mul) else []
        if any(factor.is_number and int(factor.to_py()) in _METRES_A_DEGREE for factor in factors):
            yield warning("metres-scaled-as-degrees")


def check(query: Inspection) -> Iterator[Remark]:
    yield from _metres_taken_for_degrees(query)
    for addition in query.lineage.find_all(exp.Add):
        if {_axis_squared(query, term) for term in (addition.left, addition.right)} == {"lon", "lat"}:
            yield warning("distance-in-degrees")
    for function in query.lineage.find_all(exp.Anonymous):
        if function_name(function) == "distance_m" and "metres" in (
            axis_of(query, one) for one in function.expressions
        ):
            yield warning("distance-of-metres")
