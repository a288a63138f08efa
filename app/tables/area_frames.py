"""The worker's side of a built-in area table: making it of a layer, and saying what its columns are."""

from pathlib import Path

import numpy as np
import polars as pl
import shapely

from app.berlin.area_tables import AREA_TABLES, AreaTable
from app.berlin.districts import district_id
from app.cache.files import CachedFile, Entry
from app.core.columns import AddsUp, Column, Role
from app.core.failures import Upstream
from app.core.messages import say
from app.core.table import TableInfo
from app.geo.shapes import geometry_columns, in_utm, made_valid, shapes_of
from app.readers.meaning.roles import value_type
from app.tables.frames import frame_of, parquet_bytes

OUTLINE = "outline"
"""In metres and as WKB, which a map need neither parse as text nor project."""


def store_areas(layer: CachedFile, kind: AreaTable, folder: Path) -> Entry:
    """One row for each area: key, names, parent keys, size, centre and outline."""
    frame = frame_of(layer)
    frame = frame.rename(str.lower)
    if kind.source_key not in frame:
        raise Upstream("area-layer-lacks-key", layer=kind.layer, attribute=kind.source_key)
    # Keys and outlines are enough for joins and maps.
    frame = frame.with_columns(pl.lit(None, pl.String).alias(name) for name in kind.names.values() if name not in frame)
    source = frame[kind.source_key].cast(pl.String)
    if kind.key == "bezirk_id":
        keys = pl.Series([district_id(value) for value in source], dtype=pl.String)
    else:
        keys = source.str.tail(kind.width) if kind.key == "ortsteil_id" else source.str.head(kind.width)
    names = (pl.col(attribute).first().alias(name) for name, attribute in kind.names.items())
    areas = (
        frame.with_row_index("parts")
        .group_by(keys.alias(kind.key))
        .agg(*names, "parts")
        .drop_nulls(kind.key)
        .sort(kind.key)
    )
    shapes = made_valid(shapes_of(frame))
    merged = np.array(
        [shapely.union_all(shapes[parts]) if len(parts) > 1 else shapes[parts[0]] for parts in areas["parts"].to_list()]
    )
    geometry, centres = geometry_columns(merged, areas[kind.key]), shapely.centroid(merged)
    parents = {"bzr_id": 6, "pgr_id": 4} if kind.source_key == "plr_id" else {}
    parents |= {} if kind.key == "plz" else {"bezirk_id": 2}
    areas = areas.drop("parts").with_columns(
        *(pl.col(kind.key).str.head(width).alias(name) for name, width in parents.items() if width < kind.width),
        *geometry.select("geometry_type", "geometry_coordinates"),
        pl.Series(OUTLINE, shapely.to_wkb(in_utm(merged)).tolist(), pl.Binary),
        area_km2=(geometry["area_m2"] / 1e6).round(4),
        centre_lon=shapely.get_x(centres).round(5),
        centre_lat=shapely.get_y(centres).round(5),
    )
    return Entry(file=CachedFile.write(folder / "areas", parquet_bytes(areas)))


def describe_areas(name: str, frame: pl.DataFrame) -> TableInfo:
    """A built-in table's keys are known, so they are not left to inference."""
    edition = AREA_TABLES[name].area.edition
    areas = {table.key: table.area for table in AREA_TABLES.values() if table.area.edition in (None, edition)}
    areas["bezirk"] = areas["bezirk_id"]

    def column(cells: pl.Series) -> Column:
        kind = value_type(cells.dtype)
        if cells.name == "area_km2":
            return Column(cells.name, kind, Role.MEASURE, say("label-area"), "km²", adds_up=AddsUp.STOCK)
        if cells.name in areas:
            return Column(cells.name, kind, Role.KEY, area=areas[cells.name])
        return Column(cells.name, kind, Role.COORDINATE if kind.is_numeric else Role.CATEGORY)

    return TableInfo(name, "", frame.height, tuple(map(column, frame)))
