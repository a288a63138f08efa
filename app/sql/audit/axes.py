"""Whether a number of a query is a longitude or a latitude."""

from sqlglot import exp

from app.core.columns import Role
from app.geo.crs import BERLIN_AND_BRANDENBURG
from app.sql.audit.inspection import Inspection

_WEST, _SOUTH, _EAST, _NORTH = BERLIN_AND_BRANDENBURG
_MOST_DEGREES = 180


def axis_of(query: Inspection, node: exp.Expr) -> str | None:
    """Which of lon, lat and metres a number or a column of coordinates is, going by its values."""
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
    if not isinstance(value, int | float):
        return None
    if value > _MOST_DEGREES:
        return "metres"
    return "lon" if _WEST <= value <= _EAST else "lat" if _SOUTH <= value <= _NORTH else None
