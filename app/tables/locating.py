"""A worker job that finds each row's district and Planungsraum, and the rows that say otherwise."""

from pathlib import Path

import numpy as np
import polars as pl
import shapely

from app.berlin.districts import district_id
from app.cache.files import CachedFile, Entry
from app.core.columns import Area, AreaKind
from app.core.table import Misplaced, TableInfo
from app.geo.shapes import containing, in_utm, shapes_of
from app.tables.parquet import frame_of, parquet_bytes

# A place on a border, or one that its neighbour district looks after, is not far.
_FAR_M = 1_000
# Below this share of agreeing rows, the column is about something else, such as the operator's district.
_AGREEING_SHARE = 0.8


class Located(Entry, frozen=True):
    misplaced: Misplaced | None = None


def _stated_districts(cells: pl.Series) -> pl.Series:
    spellings = cells.drop_nulls().unique()
    return cells.replace_strict(
        spellings, [district_id(name) for name in spellings], default=None, return_dtype=pl.String
    )


def _misplaced(frame: pl.DataFrame, info: TableInfo, districts: pl.DataFrame) -> Misplaced | None:
    named = (c.name for c in info.columns if c.area == Area(AreaKind.BEZIRK) and not c.is_helper)
    stated = {name: _stated_districts(frame[name]) for name in named}
    agreement = {name: (keys == frame["geo_bezirk_id"]).drop_nulls().to_numpy() for name, keys in stated.items()}
    shares = {name: agrees.mean() for name, agrees in agreement.items() if len(agrees)}
    if not shares or shares[name := max(shares, key=shares.__getitem__)] < _AGREEING_SHARE:
        return None
    # A row outside Berlin has no district, and differs from any.
    odd = (
        frame.select("lon", "lat", stated=stated[name])
        .filter(stated[name].ne_missing(frame["geo_bezirk_id"]))
        .drop_nulls()
    )
    outlines = dict(zip(districts["bezirk_id"], in_utm(shapes_of(districts)), strict=True))
    points = in_utm(np.asarray(shapely.points(odd.select("lon", "lat").to_numpy())))
    distances = shapely.distance(points, np.array([outlines.get(key) for key in odd["stated"]], dtype=object))
    far = distances[np.isfinite(distances) & (distances > _FAR_M)]
    return Misplaced(name, len(far), round(far.max())) if len(far) else None


def store_located(
    table: CachedFile, info: TableInfo, districts: CachedFile, planning_areas: CachedFile, folder: Path
) -> Located:
    frame = pl.read_parquet(table.read())
    for column, file in (("geo_bezirk_id", districts), ("geo_plr_id", planning_areas)):
        areas = frame_of(file)
        frame = frame.with_columns(containing(frame, shapes_of(areas), areas[:, 0]).alias(column))
    file = CachedFile.write(folder / "located", parquet_bytes(frame))
    return Located(file=file, misplaced=_misplaced(frame, info, frame_of(districts)))
