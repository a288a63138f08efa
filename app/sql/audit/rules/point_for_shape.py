"""lon and lat are one point of a line or area, and most of the shape is nearer or farther than that.

Wrong: distance_m(a.lon, a.lat, street.lon, street.lat) < 20. Right: ST_DWithin(a.geom, street.geom, 20).
"""

from collections.abc import Iterator
from dataclasses import replace

import polars as pl
from sqlglot import exp

from app.core.remarks import Remark, warning
from app.sql.audit.inspection import Inspection, Source
from app.sql.statement import function_name

# A shape no larger than a house is as good as its point.
_AS_A_POINT_M = 30


def _usual_extent(source: Source) -> float:
    extents = source.frame.select(pl.coalesce("length_m", pl.col("area_m2").sqrt()).fill_null(0)).to_series()
    return float(extents.quantile(0.75) or 0)


def check(query: Inspection) -> Iterator[Remark]:
    for function in query.lineage.tree.find_all(exp.Anonymous):
        if function_name(function) != "distance_m":
            continue
        for origin in query.lineage.origins(function):
            source = query.sources[origin.table]
            is_its_point = origin.column and origin.column.name == "lon" and source.info.has_geometry
            if is_its_point and not origin.is_aggregated and (extent := _usual_extent(source)) > _AS_A_POINT_M:
                kind = "line" if source.frame["length_m"].count() > source.frame["area_m2"].count() else "area"
                yield replace(warning("point-for-shape", kind=kind, metres=round(extent)), table=origin.table)
