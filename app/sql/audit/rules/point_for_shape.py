"""lon and lat are one point of a line or area, and most of the shape is nearer or farther than that.

Wrong: distance_m(a.lon, a.lat, street.lon, street.lat) < 20. Right: ST_DWithin(a.geom, street.geom, 20).
"""

from collections.abc import Iterator
from dataclasses import replace

import polars as pl
from sqlglot import exp

from app.core.remarks import Fix, Remark, warning
from app.sql.audit import fixes
from app.sql.audit.inspection import Inspection, Source
from app.sql.spatial.layers import GEOM
from app.sql.statement import function_name

# A shape no larger than a house is as good as its point.
_AS_A_POINT_M = 30


def _usual_extent(source: Source) -> float:
    extents = source.frame.select(pl.coalesce("length_m", pl.col("area_m2").sqrt()).fill_null(0)).to_series()
    return float(extents.quantile(0.75) or 0)


def _shape_behind(query: Inspection, longitude: exp.Expr) -> Source | None:
    found = query.plain_origin(longitude)
    return found[0] if found and found[1].name == "lon" and found[0].info.has_geometry else None


def _is_measured_from(point: exp.Expr) -> bool:
    return isinstance(point.parent, exp.Func) and function_name(point.parent) in ("st_distance", "st_dwithin")


def _between_shapes(query: Inspection, function: exp.Expr) -> Fix | None:
    has_geom = [_shape_behind(query, longitude) is not None for longitude in function.expressions[::2]]

    def change(written: exp.Expr) -> None:
        pairs = zip(written.expressions[::2], written.expressions[1::2], has_geom, strict=True)
        shapes = [
            exp.column(GEOM, lon.args.get("table")) if is_shape else exp.func("ST_Point", lon, lat)
            for lon, lat, is_shape in pairs
        ]
        written.replace(exp.Anonymous(this="ST_Distance", expressions=shapes))

    # The session of a query without spatial functions cannot bind one with them.
    is_flat = len(query.lineage.selects) == 1
    return fixes.with_change(query, function, change, is_checked=False) if is_flat else None


def check(query: Inspection) -> Iterator[Remark]:
    for function in query.lineage.find_all(exp.Func):
        if function_name(function) not in ("distance_m", "st_point"):
            continue
        for source in filter(
            None, (_shape_behind(query, longitude) for longitude in list(function.iter_expressions())[::2])
        ):
            is_a_distance = function_name(function) == "distance_m" or _is_measured_from(function)
            if is_a_distance and (extent := _usual_extent(source)) > _AS_A_POINT_M:
                kind = "line" if source.frame["length_m"].count() > source.frame["area_m2"].count() else "area"
                remark = warning("point-for-shape", kind=kind, metres=round(extent))
                fix = _between_shapes(query, function) if function_name(function) == "distance_m" else None
                yield replace(remark, table=source.name, fix=fix)
