"""Where the surroundings of two places overlap, a sum of their areas counts the ground twice.

Wrong: sum(ST_Area(ST_Buffer(geom, 500))). Right: ST_Area(ST_Union_Agg(ST_Buffer(geom, 500))).
"""

from collections.abc import Iterator
from dataclasses import replace

from sqlglot import exp

from app.core.remarks import Remark, warning
from app.sql.audit import fixes, geometries, select_rows
from app.sql.audit.geometries import arguments, name_of
from app.sql.audit.hops import group_keys
from app.sql.audit.inspection import Inspection

_TOLERATED_SHARE = 0.01
_BOTH_WAYS = """SELECT sum(added), sum(united) FROM (
    SELECT sum(ST_Area(c0)) AS added, ST_Area(ST_Union(list(c0))) AS united FROM pairs GROUP BY c1)"""


def _unite(written: exp.Expr) -> None:
    union = exp.Anonymous(this="ST_Union_Agg", expressions=arguments(written.this))
    written.replace(exp.Anonymous(this="ST_Area", expressions=[union]))


def check(query: Inspection) -> Iterator[Remark]:
    for area in geometries.calls_of(query, "st_area"):
        total, select, [shape] = area.parent, area.parent_select, arguments(area)
        parts = (query.lineage.definition(part) for part in shape.walk())
        if not isinstance(total, exp.Sum) or not select or "st_buffer" not in map(name_of, parts):
            continue
        if select_rows.is_self_contained(query, select):
            group = exp.func("hash", *(key.copy() for key in group_keys(select)), exp.null())
            added, united = select_rows.figures(query, select, [shape, group], _BOTH_WAYS)
            if added and added - united > _TOLERATED_SHARE * added:
                remark = warning("buffers-overlap", added=round(added), united=round(united))
                yield replace(remark, fix=fixes.with_change(query, total, _unite, is_checked=False))
