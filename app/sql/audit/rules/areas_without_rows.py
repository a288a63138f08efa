"""An area in which nothing happened has no row, and so is in no count: neither as the least, nor in the mean.

Wrong: SELECT area, count(*) FROM thefts GROUP BY 1 ORDER BY 2 LIMIT 5. Right: from all areas, by a LEFT JOIN.
"""

from collections.abc import Iterator

import polars as pl
from sqlglot import exp

from app.berlin.area_tables import AREA_COUNTS, TABLE_OF_AREA
from app.berlin.districts import DISTRICTS
from app.core.columns import AreaKind, Role
from app.core.remarks import Remark, warning
from app.sql.audit.hops import conditions_of, sources_in
from app.sql.audit.inspection import Call, Inspection
from app.sql.spatial.layers import GEOM
from app.sql.statement import conjuncts

_NOT_COUNTED = (AreaKind.ORTSTEIL, AreaKind.POSTCODE)
_AREAS = {area: AREA_COUNTS[table] for area, table in TABLE_OF_AREA.items() if area.kind not in _NOT_COUNTED}
# A table with fewer is about a part of the city.
_CITY_WIDE = 0.5
_TELLING_IN_A_MEAN = 0.05


def _asks_for_the_least(call: Call, select: exp.Select) -> bool:
    order = select.args.get("order")
    first = order.expressions[0] if order else None
    if not first or first.args.get("desc") or not select.args.get("limit"):
        return False
    # A mean that only divides by the count is not 0 where there is no row.
    origins = (origin for origin in call.query.lineage.origins(first) if origin.is_plain)
    return any(hop.aggregate is call.node for origin in origins for hop in origin.hops)


def _brings_areas_back(call: Call, join: exp.Join) -> bool:
    """Not if a later filter drops them again, or their count stays null, which no mean or minimum takes."""
    select = join.parent_select
    if not join.side or not select:
        return False
    asked = (test for test in conjuncts(select.args.get("where")) if not test.find(exp.Is, exp.Coalesce))
    if join.side == "LEFT" and join.this.alias_or_name in sources_in(*asked):
        return False
    is_before_the_count = any(hop.select is select for hop in (call.hop, *call.inner_hops))
    return is_before_the_count or bool(call.query.lineage.find_all(exp.Coalesce, exp.If, exp.Is))


def _may_leave_areas_out(call: Call) -> bool:
    """On purpose, that is, or that an outer join may bring them back."""
    query, select = call.query, call.hop.select
    joins = [join for own in query.lineage.selects for join in own.args.get("joins") or ()]
    filters = [test for own in query.lineage.selects for test in conditions_of(own) if not test.find_ancestor(exp.Join)]
    origins = [origin for test in filters for origin in query.lineage.origins(test)]
    columns = [origin.column for origin in origins if origin.column]
    by_place = any(column.area or column.name == GEOM or column.role is Role.COORDINATE for column in columns)
    by_others = any(query.sources[origin.table].is_built_in or origin.is_aggregated for origin in origins)
    is_cut = select.args.get("having") or (select.args.get("limit") and not _asks_for_the_least(call, select))
    return bool(by_place or by_others or is_cut or any(_brings_areas_back(call, join) for join in joins))


def _is_in_every_district(call: Call, rows: pl.Series) -> bool:
    """By the first two digits of the LOR keys by which it groups."""
    own = (found[1] for found in map(call.query.plain_origin, call.keys) if found and found[0] is call.source)
    keys = (call.source.frame[key.name].gather(rows) for key in own if key.area and key.area.edition)
    return any(cells.drop_nulls().cast(pl.String).str.head(2).n_unique() >= len(DISTRICTS) for cells in keys)


def check(query: Inspection) -> Iterator[Remark]:
    for call in query.aggregates("count"):
        outer = call.outer_functions
        is_least = "min" in outer or any(_asks_for_the_least(call, select) for select in query.lineage.selects)
        if call.source.is_built_in or not (is_least or outer & {"avg", "median"}) or _may_leave_areas_out(call):
            continue
        keys = [query.plain_origin(key) for key in call.keys]
        areas = [area for key in keys if key and (area := key[1].area) and area in _AREAS]
        # Beside the key there may be its name, but nothing that splits the area.
        if not areas or not all(key and (key[1].area or key[0].is_built_in) for key in keys):
            continue
        area = max(areas, key=_AREAS.__getitem__)
        counted, count = call.own_rows, _AREAS[area]
        lacking = count - counted["group"].n_unique()
        is_city_wide = lacking <= (1 - _CITY_WIDE) * count or _is_in_every_district(call, counted["row"])
        means_all = is_city_wide or any(join.side for join in query.lineage.find_all(exp.Join))
        if means_all and lacking > (0 if is_least else _TELLING_IN_A_MEAN * count):
            yield call.said(warning("areas-without-rows", lacking=lacking, count=count, table=TABLE_OF_AREA[area]))
            return
