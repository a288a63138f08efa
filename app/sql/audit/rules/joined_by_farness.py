"""Every place is far from some other, so a join on that keeps nearly all rows.

Wrong: schools s JOIN fountains f ON ST_Distance(s.geom, f.geom) > 500. Right: NOT EXISTS (… ST_DWithin(…, 500)).
"""

from collections.abc import Iterator

from sqlglot import exp

from app.core.remarks import Remark, warning
from app.sql.audit import select_rows
from app.sql.audit.geometries import arguments, name_of
from app.sql.audit.hops import conditions_of, sources_in
from app.sql.audit.inspection import Inspection

_SHAPES_ON_EACH_SIDE = "SELECT count(DISTINCT c0), count(DISTINCT c1) FROM (FROM pairs LIMIT 100000)"


def _far_apart(condition: exp.Expr) -> list[exp.Expr]:
    if isinstance(condition, exp.Not) and name_of(near := condition.this.unnest()) == "st_dwithin":
        return arguments(near)[:2]
    is_far = isinstance(condition, exp.GT | exp.GTE) and name_of(condition.this) == "st_distance"
    return arguments(condition.this)[:2] if is_far else []


def check(query: Inspection) -> Iterator[Remark]:
    for select in query.lineage.selects if query.session.space else ():
        conditions = conditions_of(select)
        for condition in conditions:
            shapes, pair = _far_apart(condition), sources_in(condition)
            is_the_only_link = len(pair) == 2 and sum(pair <= sources_in(other) for other in conditions) == 1
            is_suspect = shapes and is_the_only_link and select_rows.is_self_contained(query, select)
            if is_suspect and min(select_rows.figures(query, select, shapes, _SHAPES_ON_EACH_SIDE)) > 1:
                yield warning("joined-by-farness")
