"""A line or area that crosses a border belongs to each side in part.

Wrong: SELECT geo_bezirk_id, sum(length_m) FROM streets GROUP BY 1.
Right: SELECT bezirk, sum(ST_Length(ST_Intersection(s.geom, b.geom))) FROM streets s JOIN bezirke b ON ST_Intersects(…).
"""

from collections.abc import Iterator

from sqlglot import exp

from app.core.remarks import Fix, Remark, warning
from app.sql.audit import geometries, select_rows
from app.sql.audit.geometries import AREAS, LINES, arguments, dimension, name_of
from app.sql.audit.hops import conditions_of
from app.sql.audit.inspection import Call, Inspection
from app.sql.statement import function_name

_MEASURES = {"length_m": "ST_Length", "area_m2": "ST_Area"}
_TOLERATED = 0.02
# Where the lines are too many, some at random stand for all.
_LENGTHS = """SELECT sum(ST_Length(c0)), sum(ST_Length(ST_Intersection(c0, ST_Union(areas))))
    FROM (SELECT c0, list(DISTINCT c1) AS areas FROM pairs GROUP BY c0 ORDER BY hash(c0) LIMIT 300)"""
_AREAS = {"geo_bezirk_id": ("bezirke", "bezirk_id"), "geo_plr_id": ("planungsraeume", "plr_id")}


def _whole_size(call: Call) -> str | None:
    """The column that holds what is summed, if that is the length or area of whole shapes."""
    if call.column and call.column.name in _MEASURES:
        return call.column.name if call.is_plain and call.source.info.has_geometry else None
    for function in call.node.find_all(exp.Anonymous):
        name = next((name for name, sql in _MEASURES.items() if sql.lower() == function_name(function)), None)
        found = call.query.plain_origin(function.expressions[0]) if name else None
        if found and found[0] is call.source:
            return name
    return None


def _cut_at_borders(call: Call, size: str, key: str) -> Fix | None:
    """Only for a query that does no more than this."""
    if call.has_joins or call.inner_hops or call.hop.select.args.get("where") or len(call.keys) != 1:
        return None
    table, area = _AREAS[key]
    return Fix(
        f"SELECT a.{area}, sum({_MEASURES[size]}(ST_Intersection(s.geom, a.geom))) AS {size} "
        f"FROM {call.origin.table} s JOIN {table} a ON ST_Intersects(s.geom, a.geom) GROUP BY 1 ORDER BY 2 DESC"
    )


def _given_to_one_side(call: Call, size: str) -> Iterator[Remark]:
    steering = [*call.keys, *(test for hop in (call.hop, *call.inner_hops) for test in conditions_of(hop.select))]
    used = {
        o.column.name
        for one in steering
        for o in call.query.lineage.origins(one)
        if o.column and o.table == call.origin.table
    }
    for remark in call.source.info.remarks:
        if (
            remark.code == "shapes-cross-borders"
            and (key := remark.columns[0]) in used
            and remark.message["size"] == size
        ):
            said = warning(
                "shapes-given-to-one-side", size, key=key, percent=remark.message["percent"], function=_MEASURES[size]
            )
            yield call.said(said, _cut_at_borders(call, size, key))


def _given_to_both_sides(call: Call, size: str) -> Iterator[Remark]:
    tests = {function_name(function) for function in call.hop.select.find_all(exp.Anonymous)}
    if call.has_joins and call.keys and "st_intersects" in tests:
        rows = call.rows.unique()["row"]
        if count := rows.filter(rows.is_duplicated()).n_unique():
            yield call.said(warning("shapes-given-to-both-sides", count=count, function=_MEASURES[size]))


def _lines_taken_whole(call: Call) -> Iterator[Remark]:
    """By one area, or by all that a subquery picks. Areas that are taken whole have a rule of their own."""
    query = call.query
    selects = [own for own in query.lineage.selects if call.hop.select is own or call.hop.select is own.parent_select]
    for select in selects:
        for test in (test for test in conditions_of(select) if name_of(test) == "st_intersects"):
            by_dimension = {dimension(query, shape): shape for shape in arguments(test)}
            line, area = by_dimension.get(LINES), by_dimension.get(AREAS)
            if not line or not area or not (found := query.plain_origin(line)) or found[0] is not call.source:
                continue
            if joined := select_rows.as_a_join(query, select):
                whole, inside = select_rows.figures(query, joined, [line, area], _LENGTHS)
                if whole and whole - inside > _TOLERATED * whole:
                    yield call.said(warning("lines-partly-inside", percent=round(100 * (1 - inside / whole))))


def check(query: Inspection) -> Iterator[Remark]:
    for call in query.aggregates("sum"):
        if size := _whole_size(call):
            yield from _given_to_one_side(call, size)
            yield from _given_to_both_sides(call, size)
            if size == "length_m" and not call.keys and not geometries.calls_of(query, "st_intersection"):
                yield from _lines_taken_whole(call)
