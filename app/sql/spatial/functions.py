"""The ST_ functions, as macros. A test first compares boxes in plain SQL, so that the database joins by ranges."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from inspect import Parameter, Signature
from typing import TYPE_CHECKING, Any

from app.core.failures import Failure
from app.sql.spatial.layers import FIELDS
from app.sql.spatial.space import Space

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

SQL_TYPE = f"STRUCT({', '.join(f'{name} {kind}' for name, kind in FIELDS.items())})"
NOT_A_POINT = "not a point"
_BEHIND_THE_MACROS: dict[str, tuple[Callable[..., object], list[Any], Any]] = {
    "holds": (Space.holds, ["VARCHAR", "BIGINT", "BIGINT", "DOUBLE"], "BOOLEAN"),
    "partners": (Space.partners, ["VARCHAR", "VARCHAR", "DOUBLE", "BIGINT"], "BIGINT[]"),
    "distance": (Space.distance, ["BIGINT", "BIGINT"], "DOUBLE"),
    "measure": (Space.measure, ["VARCHAR", "BIGINT"], "DOUBLE"),
    "text": (Space.text, ["BIGINT"], "VARCHAR"),
    "point": (Space.point, ["DOUBLE", "DOUBLE"], SQL_TYPE),
    "place": (Space.place, ["VARCHAR"], SQL_TYPE),
    "of_one": (Space.make, ["VARCHAR", "BIGINT"], SQL_TYPE),
    "of_two": (Space.make, ["VARCHAR", "BIGINT", "BIGINT"], SQL_TYPE),
    "buffer": (Space.buffer, ["BIGINT", "DOUBLE"], SQL_TYPE),
    "union_all": (Space.union_all, ["BIGINT[]"], SQL_TYPE),
}
"""For each: what it calls, the types of its arguments, and that of its result."""

_BOTH_POINTS = "a['lon'] IS NOT NULL AND b['lon'] IS NOT NULL"
_BETWEEN_POINTS = "sqrt(pow(a['west'] - b['west'], 2) + pow(a['south'] - b['south'], 2))"


def _boxes_meet(margin: str = "") -> str:
    return (
        f"a['west'] <= b['east']{margin} AND b['west'] <= a['east']{margin} "
        f"AND a['south'] <= b['north']{margin} AND b['south'] <= a['north']{margin}"
    )


def _test(name: str) -> str:
    """Outside a filter, AND evaluates both its sides."""
    exact = f"geos_holds('{name}', a['shape'], b['shape'], 0)"
    return f"{_boxes_meet()} AND CASE WHEN {_boxes_meet()} THEN {exact} END"


def _degrees(axis: str) -> str:
    return f"CASE WHEN a IS NOT NULL THEN coalesce(a['{axis}'], error('{NOT_A_POINT}')) END"


_MACROS = {
    "ST_Within(a, b)": _test("within"),
    "ST_Contains(a, b)": _test("contains"),
    "ST_Intersects(a, b)": _test("intersects"),
    "ST_Touches(a, b)": _test("touches"),
    "ST_DWithin(a, b, metres)": f"""{_boxes_meet(" + metres")} AND CASE
        WHEN {_BOTH_POINTS} THEN {_BETWEEN_POINTS} <= metres
        WHEN {_boxes_meet(" + metres")} THEN geos_holds('dwithin', a['shape'], b['shape'], metres) END""",
    "ST_Distance(a, b)": f"""CASE WHEN {_BOTH_POINTS} THEN {_BETWEEN_POINTS}
        WHEN isfinite(a['west'] + b['west']) THEN geos_distance(a['shape'], b['shape']) END""",
    "ST_Area(a)": "geos_measure('area', a['shape'])",
    "ST_Length(a)": "geos_measure('length', a['shape'])",
    "ST_Intersection(a, b)": "geos_of_two('intersection', a['shape'], b['shape'])",
    "ST_Difference(a, b)": "geos_of_two('difference', a['shape'], b['shape'])",
    "ST_Union(a, b)": """geos_of_two('union', a['shape'], b['shape']),
        (shapes) AS geos_union_all(nullif([a['shape'] FOR a IN shapes IF a IS NOT NULL], []))""",
    "ST_Buffer(a, metres)": "geos_buffer(a['shape'], metres)",
    "ST_Centroid(a)": "geos_of_one('centroid', a['shape'])",
    "ST_Boundary(a)": "geos_of_one('boundary', a['shape'])",
    "ST_Point(lon, lat)": "geos_point(lon, lat)",
    "ST_X(a)": _degrees("lon"),
    "ST_Y(a)": _degrees("lat"),
    "ST_AsText(a)": "geos_text(a['shape'])",
    "place(name)": "geos_place(name)",
}
UNION_AGG = "ST_Union_Agg"
"""A macro cannot take FILTER or OVER, so this one is rewritten to ST_Union of a list."""
NAMES = (*(signature.partition("(")[0] for signature in _MACROS), UNION_AGG)


@dataclass
class _Running:
    """Functions belong to the database, and a worker runs one query at a time."""

    space: Space | None = None
    trouble: Failure | MemoryError | None = None
    """DuckDB keeps only the text of what a function raises."""


_running = _Running()


def _calling(method: Callable[..., object], count: int) -> Callable[..., object]:
    def call(*arguments: Any) -> object:
        try:
            return method(_running.space, *arguments)
        except (Failure, MemoryError) as trouble:
            _running.trouble = trouble
            raise

    # DuckDB counts the parameters.
    parameters = [Parameter(f"argument_{at}", Parameter.POSITIONAL_ONLY) for at in range(count)]
    call.__signature__ = Signature(parameters)  # type: ignore[attr-defined]
    return call


def install(database: "DuckDBPyConnection") -> None:
    for name, (method, arguments, result) in _BEHIND_THE_MACROS.items():
        database.create_function(f"geos_{name}", _calling(method, len(arguments)), arguments, result)
    for signature, body in _MACROS.items():
        database.execute(f"CREATE MACRO {signature} AS {body}")


@contextmanager
def working_in(space: Space | None) -> Iterator[None]:
    import duckdb

    _running.space, _running.trouble = space, None
    try:
        yield
    except duckdb.Error:
        if _running.trouble:
            raise _running.trouble from None
        raise
    finally:
        _running.space = None
