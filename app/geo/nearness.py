"""Which rows of a table of places lie near a point, or in a box."""

import numpy as np
import polars as pl
import shapely

from app.geo.crs import Box
from app.geo.shapes import Shapes, in_utm, shapes_of

DISTANCE = "#distance"
_METRES_PER_DEGREE = 111_000
# Berlin and Brandenburg end south of 54°, where a degree of longitude is this much shorter.
_SHORTEST_LONGITUDE = 0.58


def box_around(lon: float, lat: float, metres: float) -> Box:
    north = metres / _METRES_PER_DEGREE
    east = north / _SHORTEST_LONGITUDE
    return lon - east, lat - north, lon + east, lat + north


def touching(frame: pl.DataFrame, box: Box) -> tuple[pl.DataFrame, Shapes]:
    """The rows whose shape may touch the box, and those shapes. Points outside it are never parsed."""
    west, south, east, north = box
    is_inside = pl.col("lon").is_between(west, east) & pl.col("lat").is_between(south, north)
    frame = frame.filter((pl.col("geometry_type") != "Point") | is_inside)
    if (frame["geometry_type"] == "Point").all():
        return frame, np.asarray(shapely.points(frame.select("lon", "lat").to_numpy().astype(float)))
    shapes = shapes_of(frame)
    bounds = shapely.bounds(shapes)
    may_touch = np.asarray(((bounds[:, :2] <= (east, north)) & (bounds[:, 2:] >= (west, south))).all(axis=1))
    return frame.filter(pl.Series(may_touch)), shapes[may_touch]


def within(frame: pl.DataFrame, lon: float, lat: float, metres: float) -> pl.DataFrame:
    """The rows whose shape comes this near, with their DISTANCE in metres."""
    frame, shapes = touching(frame, box_around(lon, lat, metres))
    centre = in_utm(np.array([shapely.Point(lon, lat)]))[0]
    distances = shapely.distance(in_utm(shapes), centre) if len(shapes) else np.empty(0)
    return frame.with_columns(pl.Series(DISTANCE, distances, pl.Float64)).filter(pl.col(DISTANCE) <= metres)
