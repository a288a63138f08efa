"""Worker jobs that give a browser's map what it can show at its zoom."""

from dataclasses import dataclass

import numpy as np
import orjson
import polars as pl
import shapely

from app.cache.files import CachedFile
from app.geo.crs import BERLIN, BERLIN_AND_BRANDENBURG, Box
from app.geo.nearness import touching
from app.geo.shapes import Shapes, shapes_of
from app.sql.selection import Browsed, selected
from app.tables.frames import frame_of

_MOST_DOTS, _MOST_SHAPES, _MOST_VERTICES = 20_000, 10_000, 250_000
# A shape of fewer pixels across is a dot.
_DOT_PIXELS = 2.5
_OUTLINE_DEGREES = 0.00008
_DECIMALS = 6


@dataclass(frozen=True)
class Features:
    total: int
    """Of those in the box."""
    unplaced: int
    """Rows of the selection that have no place."""
    is_thinned: bool
    extent: list[float]
    """Of the whole selection."""
    dots: list[float]
    """Longitude and latitude in turn."""
    shapes: list[object]
    """GeoJSON geometries."""


def _geojson(shapes: Shapes, tolerance: float) -> list[object]:
    simple = shapely.transform(shapely.simplify(shapes, tolerance), lambda points: points.round(_DECIMALS))
    return [orjson.loads(text) for text in shapely.to_geojson(simple)]


def _thinned(dots: pl.DataFrame, degrees: float) -> pl.DataFrame:
    """One dot for each cell of a grid, which hides none that would stand apart."""
    while dots.height > _MOST_DOTS:
        cell = pl.struct((pl.col("lon") // degrees).cast(pl.Int64), (pl.col("lat") // degrees).cast(pl.Int64))
        dots, degrees = dots.filter(cell.is_first_distinct()), degrees * 1.4
    return dots


def _extent(frame: pl.DataFrame) -> list[float]:
    """A few places far away must not shrink Berlin to a speck."""
    west, south, east, north = BERLIN_AND_BRANDENBURG
    near = frame.filter(pl.col("lon").is_between(west, east), pl.col("lat").is_between(south, north))
    if near.is_empty():
        return list(BERLIN)
    edges = (near[name].arg_min() if low else near[name].arg_max() for name in ("lon", "lat") for low in (True, False))
    return list(shapely.total_bounds(shapes_of(near[[at or 0 for at in edges]])).tolist())


def features(table: Browsed, box: Box | None, pixels: int) -> Features:
    """`pixels` is the width at which the box is shown. Without a box, it is that of the selection."""
    everything = selected(table)
    extent = _extent(everything)
    west, south, east, north = box or extent
    pixel = max(east - west, 1e-4) / pixels
    frame, shapes = touching(everything, (west, south, east, north))
    bounds = shapely.bounds(shapes).reshape(-1, 4)
    sizes = (bounds[:, 2:] - bounds[:, :2]).max(axis=1)
    largest = np.argsort(-sizes)[: min(_MOST_SHAPES, int((sizes > _DOT_PIXELS * pixel).sum()))]
    simple = shapely.simplify(shapes[largest], pixel / 2)
    drawn = largest[np.cumsum(shapely.get_num_coordinates(simple)) <= _MOST_VERTICES]
    is_dot = np.ones(frame.height, dtype=bool)
    is_dot[drawn] = False
    dots = frame.filter(pl.Series(is_dot)).select("lon", "lat").drop_nulls()
    kept = _thinned(dots, pixel)
    return Features(
        total=frame.height,
        unplaced=everything["lon"].null_count(),
        is_thinned=kept.height < dots.height or bool((sizes[is_dot] > _DOT_PIXELS * pixel).any()),
        extent=extent,
        dots=kept.to_numpy().round(_DECIMALS).ravel().tolist(),
        shapes=_geojson(simple[: len(drawn)], 0),
    )


def district_outlines(districts: CachedFile) -> list[tuple[str, float, float, object]]:
    """Name, centre and outline."""
    frame = frame_of(districts)
    outlines = _geojson(shapes_of(frame), _OUTLINE_DEGREES)
    centres = frame.select("bezirk", "centre_lon", "centre_lat").rows()
    return [(name, lon, lat, outline) for (name, lon, lat), outline in zip(centres, outlines, strict=True)]
