"""A test takes or drops an area whole, however little or much of it lies inside. Even shared borders differ by slivers.

Wrong: sum(residents) of the areas that ST_Intersects a district. Right: of those whose ST_Centroid is ST_Within it.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from sqlglot import exp

from app.core.columns import Role
from app.core.remarks import Fix, Remark, warning
from app.sql.audit import fixes, geometries
from app.sql.audit.geometries import AREAS, POINTS, arguments, dimension, name_of
from app.sql.audit.hops import conditions_of
from app.sql.audit.inspection import Inspection
from app.sql.spatial.layers import GEOM

_PAIRS_MEASURED = 300
_UNITS_OF_AREA = ("m²", "ha", "km²")
_SLIVER_SHARE = 0.02
_TOLERATED_IN_A_SUM, _TOLERATED_IN_A_LIST = 0.01, 0.05
# Of c0 and c1, the smaller ones are the parts. Where they are too many, some at random stand for all.
_SHARES = f"""
    SELECT count(*), count(*) FILTER (ST_Within(part, whole)), sum(share), count(*) FILTER (share < {_SLIVER_SHARE}),
        count(*) FILTER (share > {1 - _SLIVER_SHARE} AND NOT ST_Within(part, whole))
    FROM (SELECT *, ST_Area(ST_Intersection(part, whole)) / ST_Area(part) AS share
        FROM (SELECT DISTINCT c0 AS part, c1 AS whole FROM pairs WHERE ST_Intersects(c0, c1)
            ORDER BY hash(part, whole) LIMIT {_PAIRS_MEASURED})
        WHERE ST_Area(part) > 0)"""


@dataclass(frozen=True)
class _Test:
    node: exp.Expr
    part: int
    """Which argument is the area that is taken or dropped."""
    whole: exp.Expr

    @property
    def takes_only_the_inner(self) -> bool:
        return name_of(self.node) in ("st_within", "st_contains")


def _mean_size(query: Inspection, geometry: exp.Expr) -> float:
    found, space = query.plain_origin(geometry), query.session.space
    return space.layers[found[0].name].mean_area if found and space else float("inf")


def _test_of(query: Inspection, node: exp.Expr) -> _Test | None:
    name, given = name_of(node), arguments(node)
    if name not in ("st_within", "st_contains", "st_intersects", "st_dwithin"):
        return None
    areas = [at for at in (0, 1) if geometries.is_of_a_table(query, given[at]) and dimension(query, given[at]) == AREAS]
    smaller = min(areas, key=lambda at: _mean_size(query, given[at]), default=None)
    part = {"st_within": 0, "st_contains": 1}.get(name, smaller)
    if part is None or part not in areas:
        return None
    other = given[1 - part]
    if name == "st_dwithin":
        is_a_circle = dimension(query, other) == POINTS and not geometries.is_of_a_table(query, other)
        circle = exp.Anonymous(this="ST_Buffer", expressions=[other.copy(), given[2].copy()])
        return _Test(node, part, circle) if is_a_circle else None
    return _Test(node, part, other) if dimension(query, other) == AREAS else None


def _sums_amounts(query: Inspection, select: exp.Select, test: _Test) -> bool:
    """The area of the parks near an address is that of whole parks, but the people near it are not whole blocks."""
    for call in query.aggregates("sum"):
        if call.column and any(hop.select is select for hop in call.origin.hops):
            is_size = call.column.name == GEOM or call.column.unit in _UNITS_OF_AREA
            if name_of(test.node) != "st_dwithin" if is_size else call.column.role is Role.MEASURE:
                return True
    return False


def _by_centres(query: Inspection, test: _Test) -> Fix | None:
    def change(written: exp.Expr) -> None:
        part = arguments(written)[test.part]
        part.replace(exp.Anonymous(this="ST_Centroid", expressions=[part.copy()]))

    return fixes.with_change(query, test.node, change)


def _checked(query: Inspection, select: exp.Select, test: _Test) -> Iterator[Remark]:
    part, is_summed = arguments(test.node)[test.part], _sums_amounts(query, select, test)
    if name_of(test.node) == "st_dwithin" and not is_summed:
        return
    # What the stricter test drops is the very thing to be measured.
    widened = select.copy()
    widened.parent = select.parent
    for node in conditions_of(widened):
        if node == test.node and test.takes_only_the_inner:
            node.set("this", "ST_Intersects")
    met, inner, inside, touching, nearly_inner = geometries.figures(query, widened, [part, test.whole], _SHARES)
    taken, slivers = (inner, nearly_inner) if test.takes_only_the_inner else (met, touching)
    error = abs(taken - (inside or 0)) if is_summed else slivers
    if met and error > inside * (_TOLERATED_IN_A_SUM if is_summed else _TOLERATED_IN_A_LIST):
        remark = warning(
            "shapes-partly-inside",
            how="dropped" if test.takes_only_the_inner else "taken",
            percent=round(100 * (met - inner) / met),
        )
        yield replace(remark, fix=_by_centres(query, test))


def check(query: Inspection) -> Iterator[Remark]:
    # A query that cuts its shapes knows of the borders.
    if not query.session.space or geometries.calls_of(query, "st_intersection"):
        return
    for select in query.lineage.selects:
        for node in conditions_of(select):
            if (test := _test_of(query, node)) and geometries.is_self_contained(query, select):
                yield from _checked(query, select, test)
