"""The geometry columns that every table of places has, and the shapes behind them."""

from typing import Any

import numpy as np
import polars as pl
import shapely
from numpy.typing import NDArray

from app.geo.crs import UTM33, WGS84, transform

Shapes = NDArray[Any]

POSITION_COLUMNS = ("geom", "geometry_coordinates", "lon", "lat", "geo_bezirk_id", "geo_plr_id")
"""Those that say where a row is."""
GEOMETRY_COLUMNS = (
    "feature_id", "geometry_type", "geometry_coordinates", "lon", "lat", "area_m2", "length_m", "geo_bezirk_id",
    "geo_plr_id",
)  # fmt: skip
_DECIMALS = 8


def in_utm(shapes: Shapes) -> Shapes:
    return np.asarray(shapely.transform(shapes, lambda points: transform(points, WGS84, UTM33)))


def in_degrees(shapes: Shapes) -> Shapes:
    return np.asarray(shapely.transform(shapes, lambda points: transform(points, UTM33, WGS84).round(_DECIMALS)))


def made_valid(shapes: Shapes) -> Shapes:
    """Self-intersecting outlines have no true area until they are made valid."""
    broken = ~shapely.is_valid(shapes) & ~shapely.is_missing(shapes)
    if not broken.any():
        return shapes
    shapes = shapes.copy()
    shapes[broken] = shapely.make_valid(shapes[broken], method="structure")
    return shapes


def geometry_text(shapes: Shapes) -> pl.DataFrame:
    """The two members of each shape's GeoJSON."""
    geojson = pl.Series(shapely.to_geojson(shapely.orient_polygons(shapes)).tolist(), dtype=pl.String)
    return pl.DataFrame(
        {
            "geometry_type": geojson.str.extract(r'^\{"type":"(\w+)"'),
            "geometry_coordinates": geojson.str.replace(r'^\{"type":"\w+","\w+":', "").str.strip_suffix("}"),
        }
    )


def geometry_columns(shapes: Shapes, ids: pl.Series) -> pl.DataFrame:
    """Describe WGS84 shapes. The two area keys are left empty, since they need the area layers."""
    rounded = shapely.transform(shapes, lambda points: points.round(_DECIMALS))
    dimensions = shapely.get_dimensions(shapes)
    places, area, length = rounded, np.full(len(shapes), np.nan), np.full(len(shapes), np.nan)
    if (shapely.get_type_id(shapes) > 0).any():
        sound = made_valid(shapes)
        places, metric = shapely.point_on_surface(sound), in_utm(sound)
        places[shapely.is_empty(places)] = None
        area = np.where(dimensions == 2, shapely.area(metric), np.nan)
        length = np.where(dimensions == 1, shapely.length(metric), np.nan)
    return pl.DataFrame(
        {
            "feature_id": ids,
            **geometry_text(rounded).to_dict(),
            "lon": shapely.get_x(places).round(_DECIMALS),
            "lat": shapely.get_y(places).round(_DECIMALS),
            "area_m2": area.round(2),
            "length_m": length.round(2),
        },
        nan_to_null=True,
    ).with_columns(geo_bezirk_id=pl.lit(None, pl.String), geo_plr_id=pl.lit(None, pl.String))


def geojson_geometry() -> pl.Expr:
    kind = pl.col("geometry_type")
    member = pl.when(kind == "GeometryCollection").then(pl.lit("geometries")).otherwise(pl.lit("coordinates"))
    return pl.concat_str(
        pl.lit('{"type":"'), kind, pl.lit('","'), member, pl.lit('":'), "geometry_coordinates", pl.lit("}")
    )


def shapes_of(frame: pl.DataFrame) -> Shapes:
    return np.asarray(shapely.from_geojson(frame.select(geojson_geometry()).to_series().to_numpy()))


def containing(frame: pl.DataFrame, areas: Shapes, keys: pl.Series) -> pl.Series:
    """For each row, the key of the area in which its lon/lat lies."""
    lon, lat = frame["lon"].to_numpy(), frame["lat"].to_numpy()
    found = np.full(frame.height, np.nan)
    shapely.prepare(areas)
    for number, (west, south, east, north) in enumerate(shapely.bounds(areas)):
        near = np.flatnonzero((lon >= west) & (lon <= east) & (lat >= south) & (lat <= north))
        found[near[shapely.intersects_xy(areas[number], lon[near], lat[near])]] = number
    return keys.gather(pl.Series(found, nan_to_null=True).cast(pl.UInt32))
