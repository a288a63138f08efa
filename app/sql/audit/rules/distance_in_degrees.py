"""In Berlin a degree of longitude is 68 km and one of latitude 111 km, so Pythagoras on degrees gives no distance.

Wrong: sqrt(pow(lon - 13.41, 2) + pow(lat - 52.52, 2)). Right: distance_m(lon, lat, 13.41, 52.52).
"""

from collections.abc import Iterator

from sqlglot import exp

from app.core.remarks import Remark, warning
from app.sql.audit.axes import axis_of
from app.sql.audit.inspection import Inspection
from app.sql.statement import function_name


def _axis_squared(query: Inspection, term: exp.Expr) -> str | None:
    term = term.unnest()
    is_square = isinstance(term, exp.Pow | exp.Abs) or (isinstance(term, exp.Mul) and term.left == term.right)
    difference = term.this.unnest() if is_square else None
    return axis_of(query, difference.left) if isinstance(difference, exp.Sub) else None


def check(query: Inspection) -> Iterator[Remark]:
    for addition in query.lineage.tree.find_all(exp.Add):
        if {_axis_squared(query, term) for term in (addition.left, addition.right)} == {"lon", "lat"}:
            yield warning("distance-in-degrees")
    for function in query.lineage.tree.find_all(exp.Anonymous):
        if function_name(function) == "distance_m" and "metres" in (
            axis_of(query, one) for one in function.expressions
        ):
            yield warning("distance-of-metres")
