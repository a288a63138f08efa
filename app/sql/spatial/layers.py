"""A table's shapes in metres, indexed, and the column `geom` that stands for them in SQL."""

from functools import cached_property

import numpy as np
import polars as pl
import shapely

from app.geo.shapes import Shapes, in_utm, made_valid, shapes_of

GEOM = "geom"
FIELDS = {
    "shape": "BIGINT",
    **dict.fromkeys(("west", "south", "east", "north"), "DOUBLE"),
    **dict.fromkeys(("lon", "lat"), "DOUBLE"),
}
"""A geometry in SQL: its handle, its box in metres, by which the database joins, and a point's degrees."""
EMPTY_BOX = (np.inf, np.inf, -np.inf, -np.inf)
"""It overlaps no box."""
_BYTES_A_SHAPE, _BYTES_A_VERTEX = 400, 60


def handles_of(shapes: Shapes) -> list[int]:
    """Equal shapes have one handle, wherever they come from, so that DISTINCT and = mean what they say."""
    return [hash(wkb) for wkb in shapely.to_wkb(shapes)]


def is_geometry(column: pl.Series) -> bool:
    return isinstance(column.dtype, pl.Struct) and column.struct.fields == list(FIELDS)


def _shapes_in(frame: pl.DataFrame) -> Shapes:
    """Points are made from their numbers, which is ten times as fast as parsing them."""
    if "lon" not in frame or (frame["geometry_type"] != "Point").any():
        return shapes_of(frame)
    points = np.asarray(shapely.points(frame.select("lon", "lat").to_numpy()))
    points[frame["lon"].is_null().to_numpy()] = None
    return points


class Layer:
    def __init__(self, frame: pl.DataFrame) -> None:
        given = _shapes_in(frame)
        metric = in_utm(given)
        self.repaired = int((~shapely.is_valid(metric) & ~shapely.is_missing(metric)).sum())
        self.shapes = made_valid(metric)
        self.has_only_points = bool((shapely.get_type_id(self.shapes) <= shapely.GeometryType.POINT).all())
        handles, boxes = handles_of(self.shapes), shapely.bounds(self.shapes)
        boxes[shapely.is_empty(self.shapes)] = EMPTY_BOX
        self.handles = np.array(handles, dtype=np.int64)
        self.positions = {handle: at for at, handle in enumerate(handles)}
        cells = [self.handles, *boxes.T, shapely.get_x(given), shapely.get_y(given)]
        fields = pl.DataFrame(dict(zip(FIELDS, cells, strict=True)), nan_to_null=True)
        self.column = fields.select(pl.when(pl.col("west").is_not_null()).then(pl.struct(pl.all())).alias(GEOM))[GEOM]

    def __len__(self) -> int:
        return len(self.shapes)

    @cached_property
    def tree(self) -> shapely.STRtree:
        return shapely.STRtree(self.shapes)

    @cached_property
    def mean_area(self) -> float:
        return float(np.nanmean(shapely.area(self.shapes)))

    @property
    def estimated_bytes(self) -> int:
        return len(self) * _BYTES_A_SHAPE + int(shapely.get_num_coordinates(self.shapes).sum()) * _BYTES_A_VERTEX
