"""A test takes or drops an area whole, however little or much of it lies inside. Even shared borders differ by slivers.

Wrong: sum(residents) of the areas that ST_Intersects a district. Right: of those whose ST_Centroid is ST_Within it.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from sqlglot import exp

from app.core.columns import Role
from app.core.remarks import Fix, Remark, warning
from app.sql.audit import fixes, geometries, select_rows
from app.sql.audit.geometries import AREAS, POINTS, arguments, dimension, name_of
from app.sql.audit.hops import aggregates_of, conditions_of, picks_of, sources_in
from app.sql.audit.inspection import Inspection, Source
from app.sql.spatial.layers import GEOM

_PAIRS_MEASURED = 300
_UNITS_OF_AREA = ("m²", "ha", "km²")
_SLIVER_SHARE = 0.02
_TOLERATED_IN_A_SUM, _TOLERATED_IN_A_LIST = 0.01, 0.05
# Of c0 and c1, the smaller ones are the parts. Where they are too many, some at random stand for all.
_PAIRS = "(SELECT DISTINCT c0 AS part, c1 AS whole FROM pairs WHERE ST_Intersects(c0, c1))"
_EACH_PAIR = f"FROM {_PAIRS} ORDER BY hash(part, whole) LIMIT {_PAIRS_MEASURED}"
_EACH_PART = f"""SELECT part, ST_Union(wholes) AS whole
    FROM (SELECT part, list(whole) AS wholes FROM {_PAIRS} GROUP BY part ORDER BY hash(part) LIMIT {_PAIRS_MEASURED})"""
_SHARES = f"""
    SELECT count(*), count(*) FILTER (ST_Within(part, whole)), sum(share), count(*) FILTER (share < {_SLIVER_SHARE}),
        count(*) FILTER (share > {1 - _SLIVER_SHARE} AND NOT ST_Within(part, whole))
    FROM (SELECT *, ST_Area(ST_Intersection(part, whole)) / ST_Area(part) AS share
        FROM ({{}}) WHERE ST_Area(part) > 0)"""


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


def _is_tested(query: Inspection, test: _Test, source: Source) -> bool:
    found = query.plain_origin(arguments(test.node)[test.part])
    return found is not None and found[0] is source


def _sums_amounts(query: Inspection, select: exp.Select, test: _Test) -> bool:
    """The area of the parks near an address is that of whole parks, but the people near it are not whole blocks."""
    whole = query.plain_origin(test.whole)
    is_a_filter = isinstance(select.find_ancestor(exp.Exists, exp.In, exp.Select), exp.Exists | exp.In)
    for call in query.aggregates("sum"):
        ways = [hop.select for hop in call.origin.hops]
        # A subquery picks the rows that are summed around it.
        is_of_the_whole = whole and whole[0] is call.source and not _is_tested(query, test, call.source)
        is_picked = is_a_filter and not is_of_the_whole and any(way is select.parent_select for way in ways)
        if call.column and (is_picked or any(way is select for way in ways)):
            is_size = call.column.name == GEOM or call.column.unit in _UNITS_OF_AREA
            if name_of(test.node) != "st_dwithin" if is_size else call.column.role is Role.MEASURE:
                return True
    return False


def _by_centres(query: Inspection, test: _Test) -> Fix | None:
    def change(written: exp.Expr) -> None:
        part = arguments(written)[test.part]
        part.replace(exp.Anonymous(this="ST_Centroid", expressions=[part.copy()]))

    return fixes.with_change(query, test.node, change)


def _aliases_in(select: exp.Select) -> set[str]:
    clauses = (select.args.get("from_"), *(select.args.get("joins") or ()))
    return {clause.this.alias_or_name for clause in clauses if clause}


def _picker(select: exp.Select, part: exp.Expr) -> exp.Expr | None:
    """The EXISTS, IN or join by which each area comes once, however many shapes it meets."""
    aliases = sources_in(part)
    holder = select.find_ancestor(exp.Exists, exp.In, exp.Select)
    if isinstance(holder, exp.In) or (isinstance(holder, exp.Exists) and not aliases & _aliases_in(select)):
        return holder
    join = part.find_ancestor(exp.Join, exp.Select)
    is_a_filter = isinstance(join, exp.Join) and join.kind in ("SEMI", "ANTI")
    return join if join and is_a_filter and join.this.alias_or_name not in aliases else None


def _is_negated(picker: exp.Expr | None) -> bool:
    return (
        picker.kind == "ANTI" if isinstance(picker, exp.Join) else bool(picker and isinstance(picker.parent, exp.Not))
    )


def _only_picks_others(select: exp.Select, part: exp.Expr) -> bool:
    """As in "which districts have a park": the answer has no park that could be taken whole."""
    is_in_exists = isinstance(select.find_ancestor(exp.Exists, exp.Select), exp.Exists)
    return is_in_exists and sources_in(part) <= _aliases_in(select)


def _checked(query: Inspection, select: exp.Select, test: _Test) -> Iterator[Remark]:
    part, is_summed = arguments(test.node)[test.part], _sums_amounts(query, select, test)
    asks_what_meets = not is_summed and not test.takes_only_the_inner
    if asks_what_meets and (name_of(test.node) == "st_dwithin" or _only_picks_others(select, part)):
        return
    if not (widened := select_rows.as_a_join(query, select)):
        return
    # What the stricter test drops is the very thing to be measured.
    for node in conditions_of(widened):
        if node == test.node and test.takes_only_the_inner:
            node.set("this", "ST_Intersects")
    picker = _picker(select, part)
    shares = _SHARES.format(_EACH_PART if picker and not test.takes_only_the_inner else _EACH_PAIR)
    met, inner, inside, touching, nearly_inner = select_rows.figures(query, widened, [part, test.whole], shares)
    # With less than one area inside, the question is which ones the shape touches: the districts around a park.
    if not met or (asks_what_meets and inside < 1):
        return
    taken, slivers = (inner, nearly_inner) if test.takes_only_the_inner else (met, touching)
    error = abs(taken - inside) if is_summed else slivers
    if error > inside * (_TOLERATED_IN_A_SUM if is_summed else _TOLERATED_IN_A_LIST):
        remark = warning(
            "shapes-partly-inside",
            how="dropped" if test.takes_only_the_inner != _is_negated(picker) else "taken",
            percent=round(100 * (met - inner) / met),
        )
        yield replace(remark, fix=_by_centres(query, test))


def check(query: Inspection) -> Iterator[Remark]:
    # A query that cuts its shapes knows of the borders.
    if not query.session.space or geometries.calls_of(query, "st_intersection"):
        return
    for select in query.lineage.selects:
        picks = (node for aggregate in aggregates_of(select) for node in picks_of(aggregate))
        for node in (*conditions_of(select), *picks):
            if test := _test_of(query, node):
                yield from _checked(query, select, test)
