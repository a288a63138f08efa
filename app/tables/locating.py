"""A worker job that finds each row's district and Planungsraum, and the rows that say otherwise."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl
import shapely
from shapely import Geometry

from app.berlin.districts import district_id
from app.cache.files import CachedFile, Entry
from app.core.columns import Area, AreaKind
from app.core.remarks import Remark, detail
from app.core.table import Misplaced, TableInfo
from app.geo.shapes import containing, in_utm, made_valid, shapes_of
from app.tables.frames import frame_of, parquet_bytes

# A place on a border, or one that its neighbour district looks after, is not far.
_FAR_M = 1_000
# Below this share of agreeing rows, the column is about something else, such as the operator's district.
_AGREEING_SHARE = 0.8
_SAMPLED_SHAPES = 1_000
# Less comes from outlines that were drawn apart and do not quite agree.
_LEAST_CROSSING_PERCENT = 0.2


@dataclass(frozen=True)
class Crossing:
    """How much of a table's length or area lies outside the area that its rows are given to."""

    key: str
    size: str
    percent: float

    @property
    def remark(self) -> Remark:
        return detail("shapes-cross-borders", self.key, size=self.size, percent=self.percent)


class Located(Entry, frozen=True):
    misplaced: Misplaced | None = None
    crossings: tuple[Crossing, ...] = ()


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


def _percent_outside(frame: pl.DataFrame, key: str, size: str, outlines: dict[str, Geometry]) -> float:
    """From shapes that are picked at even steps of the summed size, so that each stands for as much of it."""
    sized = frame.filter(pl.col(size) > 0, pl.col(key).is_not_null())
    if sized.is_empty():
        return 0
    summed = sized[size].cum_sum().to_numpy()
    steps = (np.arange(_SAMPLED_SHAPES) + 0.5) * summed[-1] / _SAMPLED_SHAPES
    rows, weights = np.unique(np.searchsorted(summed, steps), return_counts=True)
    shapes = made_valid(shapes_of(sized[rows]))
    around = np.array([outlines[area] for area in sized[key].gather(rows)], dtype=object)
    shapely.prepare(around)
    crosses = ~shapely.covers(around, shapes)
    measure = shapely.length if size == "length_m" else shapely.area
    outside = measure(shapely.difference(shapes[crosses], around[crosses])) / measure(shapes[crosses])
    return round(100 * float(np.nansum(outside * weights[crosses])) / _SAMPLED_SHAPES, 1)


def _crossings(frame: pl.DataFrame, key: str, outlines: dict[str, Geometry]) -> list[Crossing]:
    sizes = [size for size in ("length_m", "area_m2") if size in frame and frame.schema[size].is_numeric()]
    found = (Crossing(key, size, _percent_outside(frame, key, size, outlines)) for size in sizes)
    return [crossing for crossing in found if crossing.percent >= _LEAST_CROSSING_PERCENT]


def store_located(
    table: CachedFile, info: TableInfo, districts: CachedFile, planning_areas: CachedFile, folder: Path
) -> Located:
    frame = pl.read_parquet(table.read())
    crossings = []
    for column, file in (("geo_bezirk_id", districts), ("geo_plr_id", planning_areas)):
        areas = frame_of(file)
        keys, outlines = areas[:, 0], shapes_of(areas)
        frame = frame.with_columns(containing(frame, outlines, keys).alias(column))
        crossings += _crossings(frame, column, dict(zip(keys, made_valid(outlines), strict=True)))
    file = CachedFile.write(folder / "located", parquet_bytes(frame))
    return Located(file=file, misplaced=_misplaced(frame, info, frame_of(districts)), crossings=tuple(crossings))
