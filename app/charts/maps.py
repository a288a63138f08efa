"""Maps: shaded areas, points, or any shapes, over the district outlines and zoomed to what they show."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import orjson
import polars as pl
import shapely
from numpy.typing import NDArray

from app.berlin.area_tables import AREA_TABLES
from app.charts.areas import keys_of, matched
from app.charts.colours import PALETTE
from app.charts.labels import data_labels, placed, text_layers
from app.charts.plot import Plot
from app.charts.shading import shading
from app.charts.style import DATA_MARK, WIDTH, Spec
from app.core.failures import Invalid, TooLarge
from app.core.messages import Message, listed, say
from app.core.remarks import warning
from app.geo import crs
from app.geo.shapes import Shapes, in_utm, made_valid
from app.tables.area_frames import OUTLINE
from app.wording import word

_HEIGHT = 560
_NARROWEST_METRES = 1_200
_MARGIN = 1.15
# What takes up more of the city's width than this is shown in the whole city.
_MOST_OF_THE_CITY = 0.65
_MOST_VERTICES = 400_000
_MOST_PLACED_WITH_CARE = 200
_POLYGONS = (shapely.GeometryType.POLYGON, shapely.GeometryType.MULTIPOLYGON)
_POSITION = {"longitude": {"field": "x"}, "latitude": {"field": "y"}}


def _outlines(areas: pl.DataFrame) -> Shapes:
    return np.asarray(shapely.from_wkb(areas[OUTLINE].to_numpy()))


@dataclass(frozen=True)
class _Window:
    """The part of the city that is shown, in UTM metres, which need no care for the winding order that a globe does."""

    districts: pl.DataFrame
    box: shapely.Polygon
    metres_per_pixel: float
    is_zoomed: bool

    @classmethod
    def around(cls, shapes: Shapes, districts: pl.DataFrame) -> "_Window":
        def scale(bounds: NDArray[np.float64]) -> float:
            return float(((bounds[2:] - bounds[:2]) / (WIDTH, _HEIGHT)).max())

        city, own = shapely.total_bounds(_outlines(districts)), shapely.total_bounds(shapes)
        is_zoomed = scale(own) < _MOST_OF_THE_CITY * scale(city)
        bounds = own if is_zoomed else np.concatenate([np.minimum(own, city)[:2], np.maximum(own, city)[2:]])
        step = max(scale(bounds) * (_MARGIN if is_zoomed else 1.01), _NARROWEST_METRES / WIDTH)
        centre, half = (bounds[:2] + bounds[2:]) / 2, np.array([WIDTH, _HEIGHT]) * step / 2
        return cls(districts, shapely.box(*(centre - half).round(), *(centre + half).round()), step, is_zoomed)

    @property
    def clipping(self) -> Spec:
        """It doubles the time that a picture takes."""
        return {"clip": True} if self.is_zoomed else {}

    def features(self, shapes: Shapes, values: list[dict[str, Any]] | None = None) -> Spec:
        # The fast way drops what is thinner than the tolerance, which should still show as a speck.
        simple = shapely.simplify(shapes, self.metres_per_pixel / 3, preserve_topology=False)
        is_lost = shapely.is_empty(simple) | (shapely.get_num_geometries(simple) < shapely.get_num_geometries(shapes))
        simple[is_lost] = shapely.simplify(shapes[is_lost], self.metres_per_pixel / 3)
        simple = shapely.transform(simple, np.round)
        if (count := int(shapely.get_num_coordinates(simple).sum())) > _MOST_VERTICES:
            raise TooLarge("map-too-detailed", count=count, most=_MOST_VERTICES)
        pairs = zip(shapely.to_geojson(simple), values or [{}] * len(simple), strict=True)
        return {"values": [{"type": "Feature", "geometry": orjson.loads(shape), **value} for shape, value in pairs]}

    def outlines(self, style: str) -> Spec:
        mark = {"type": "geoshape", "style": style, "filled": style == "land", "strokeWidth": 0.8} | self.clipping
        shapes = _outlines(self.districts)
        return {"data": self.features(shapes[shapely.intersects(shapes, self.box)]), "mark": mark}

    def _spots(self, shapes: Shapes) -> tuple[pl.DataFrame, NDArray[np.float64]]:
        valid = made_valid(shapes)
        spots = np.asarray(shapely.point_on_surface(valid))
        # A polygon has most room for its name where it is widest.
        are_polygons = np.isin(shapely.get_type_id(valid), _POLYGONS) & (shapely.area(valid) > 0)
        if len(valid) <= _MOST_PLACED_WITH_CARE:
            circles = shapely.maximum_inscribed_circle(valid[are_polygons], self.metres_per_pixel)
            spots[are_polygons] = shapely.get_point(circles, 0)
        metres = shapely.get_coordinates(spots).round()
        return pl.DataFrame({"x": metres[:, 0], "y": metres[:, 1]}), metres / self.metres_per_pixel

    def _district_names(self) -> list[Spec]:
        """Without them, a part of the city could be anywhere."""
        inner = self.box.buffer(-40 * self.metres_per_pixel)
        parts = shapely.intersection(made_valid(_outlines(self.districts)), inner)
        seen = ~shapely.is_empty(parts)
        if not seen.any():
            return []
        names = self.districts["bezirk"].fill_null("").filter(pl.Series(seen)).to_list()
        return text_layers(placed(names, *self._spots(parts[seen])), _POSITION, fontStyle="italic")

    def spec(self, plot: Plot, shapes: Shapes, layers: list[Spec]) -> Spec:
        plot.layout = "map"
        if "label" in plot.data:
            above = -11 if (shapely.get_dimensions(shapes) == 0).all() else 0
            layers = [*layers, *text_layers(data_labels(plot, *self._spots(shapes)), _POSITION, dy=above)]
        elif self.is_zoomed:
            layers = [*layers, *self._district_names()]
        fit = {"type": "Feature", "geometry": orjson.loads(shapely.to_geojson(self.box)), "properties": {}}
        projection = {"type": "identity", "reflectY": True, "fit": fit}
        return {"projection": projection, "width": WIDTH, "height": _HEIGHT, "layer": layers}


def are_shapes(plot: Plot) -> bool:
    return plot.data["x"].dtype == pl.Binary


def are_points(plot: Plot) -> bool:
    x = plot.data["x"]
    return x.dtype.is_float() and not (x == x.round()).all()


def _keep(plot: Plot, within: NDArray[np.bool_]) -> None:
    if not within.any():
        raise Invalid("map-without-points")
    if outside := int((~within).sum()):
        plot.remarks.append(warning("points-not-drawn", count=outside))
    plot.data = plot.data.filter(pl.Series(within))


def _dots(count: int) -> Spec:
    return {"type": "circle", "size": 45 if count < 300 else 18 if count < 4_000 else 5, "opacity": 0.75}


def _colour(plot: Plot, *channels: str) -> Spec:
    if "name" in plot.data:
        plot.as_labels("name")
    channel = next((channel for channel in channels if channel in plot.data), None)
    if not channel:
        return {"color": {"value": PALETTE[0]}} | plot.colors()
    if plot.data[channel].dtype.is_numeric():
        plot.drop_gaps(channel)
    return {"color": shading(plot, channel)}


def point_map(plot: Plot, districts: pl.DataFrame) -> Spec:
    plot.need_numbers("y")
    plot.drop_gaps("x", "y")
    _keep(plot, crs.inside(plot.data.select("x", pl.col("y").cast(pl.Float64)).to_numpy(), crs.BERLIN))
    encoding = _POSITION | _colour(plot, "color")
    metres = crs.transform(plot.data.select("x", pl.col("y").cast(pl.Float64)).to_numpy(), crs.WGS84, crs.UTM33).round()
    plot.data = plot.data.with_columns(x=metres[:, 0], y=metres[:, 1])
    shapes = np.asarray(shapely.points(metres))
    window = _Window.around(shapes, districts)
    points = {"name": DATA_MARK, "data": plot.values(), "mark": _dots(len(shapes)), "encoding": encoding}
    plot.told = plot.tooltip(("name", "label", "color"))
    return window.spec(plot, shapes, [window.outlines("land"), points])


def _shape_layers(window: _Window, shapes: Shapes, rows: list[dict[str, Any]], colour: Spec) -> list[Spec]:
    """Polygons are filled, lines stroked and points dotted, also where one row has several of them."""
    parts, owners = shapely.get_parts(shapes, return_index=True)
    dimensions, layers = shapely.get_dimensions(parts), []
    marks = {
        2: {"type": "geoshape", "style": "seam", "strokeWidth": 0.3, "fillOpacity": 0.85},
        1: {"type": "geoshape", "filled": False, "strokeWidth": 2.2, "strokeCap": "round", "strokeJoin": "round"},
    }
    for dimension in sorted(set(dimensions.tolist()), reverse=True):
        own, layer = dimensions == dimension, {"name": f"{DATA_MARK}_{dimension}"}
        if dimension:
            data = window.features(parts[own], [rows[at] for at in owners[own]])
            layers.append(layer | {"data": data, "mark": marks[dimension], "encoding": colour})
        else:
            metres, of_part = shapely.get_coordinates(parts[own], return_index=True)
            dots = [
                rows[at] | {"east": x, "north": y}
                for at, (x, y) in zip(owners[own][of_part], metres.round().tolist(), strict=True)
            ]
            position = {"longitude": {"field": "east"}, "latitude": {"field": "north"}}
            layers.append(layer | {"data": {"values": dots}, "mark": _dots(len(dots)), "encoding": position | colour})
    return layers


def _mind_hidden_values(plot: Plot, shapes: Shapes) -> None:
    """Several places at one address are usual. A line or area that comes again is another year's, or a join's."""
    channels = [channel for channel in ("x", "y", "color") if channel in plot.data]
    drawn = plot.data.filter(pl.Series(shapely.get_dimensions(shapes) > 0)).select(channels).unique()
    if hidden := drawn.height - drawn["x"].n_unique():
        plot.remarks.append(warning("shapes-drawn-over", count=hidden))


def shape_map(plot: Plot, districts: pl.DataFrame) -> Spec:
    def shapes() -> Shapes:
        return np.asarray(shapely.from_wkb(plot.data["x"].to_numpy(), on_invalid="ignore"))

    found = shapes()
    is_there = pl.Series(~shapely.is_missing(found) & ~shapely.is_empty(found))
    plot.data = plot.data.with_columns(pl.when(is_there).then("x").alias("x"))
    plot.drop_gaps("x")
    _keep(plot, shapely.intersects(shapes(), shapely.box(*crs.BERLIN)))
    colour = _colour(plot, "y", "color")
    metric = in_utm(shapes())
    _mind_hidden_values(plot, metric)
    plot.data = plot.data.drop("x")
    window = _Window.around(metric, districts)
    layers = _shape_layers(window, metric, plot.values()["values"], colour)
    borders = [window.outlines("border")] if (shapely.get_dimensions(metric) == 2).any() else []
    return window.spec(plot, metric, [window.outlines("land"), *layers, *borders])


def _stray(key: str | None, value: object) -> Message:
    named = listed([key]) if key else say("chart-no-value")
    return say("stray-value", key=named, value=value if isinstance(value, int | float) else str(value))


def _layer_named(plot: Plot, layers: Mapping[str, pl.DataFrame]) -> str:
    """The layer that x names best. x becomes its keys."""
    keys = keys_of(plot.data["x"])
    matches = {layer: matched(keys, layer, areas) for layer, areas in layers.items()}
    found = {layer: sum(map(bool, own)) for layer, own in matches.items()}
    layer = max(found, key=lambda name: found[name])
    areas = AREA_TABLES[layer].label
    if not found[layer]:
        raise Invalid("map-names-no-areas", name=plot.columns["x"].name, examples=listed(keys.head(3)))
    if rivals := [AREA_TABLES[name].label for name in found if name != layer and found[name] == found[layer]]:
        plot.remarks.append(warning("areas-ambiguous", others=listed(rivals), areas=areas))
    # One row may hold a tenth of all cases, so its value is told.
    rows = zip(keys, plot.data["y"], matches[layer], strict=True)
    if strays := [_stray(key, value) for key, value, match in rows if not match]:
        plot.remarks.append(warning("rows-match-no-area", count=len(strays), areas=areas, examples=listed(strays, 6)))
        plot.captions.append(say("caption-strays", examples=listed(strays, 3)))
    plot.data = plot.data.with_columns(x=pl.Series(matches[layer], dtype=pl.String)).drop_nulls("x")
    return layer


def area_map(plot: Plot, layers: Mapping[str, pl.DataFrame], districts: pl.DataFrame) -> tuple[Spec, str]:
    """The spec, and the name of the layer that was shaded."""
    # Their areas are grey, which is said below.
    if plot.data["y"].count():
        plot.data = plot.data.drop_nulls("y")
    plot.drop_gaps("y")
    layer = _layer_named(plot, layers)
    plot.need_one_row_each("x")
    kind, areas = AREA_TABLES[layer], layers[layer]
    areas = areas.with_columns(area=pl.coalesce(*list(kind.names)[:1], kind.key))
    has_value = areas[kind.key].is_in(plot.data["x"].implode())
    shaded, blank = areas.filter(has_value).sort(kind.key), areas.filter(~has_value)
    plot.data = plot.data.sort("x").with_columns(shaded["area"])
    if "label" in plot.data and plot.columns["label"].name == plot.columns["x"].name:
        plot.data = plot.data.with_columns(label="area")
    color, shapes = shading(plot, "y"), _outlines(shaded)
    window = _Window.around(shapes, districts)
    edge = {"type": "geoshape", "style": "seam", "strokeWidth": 0.3} | window.clipping
    values = window.features(shapes, plot.values()["values"])
    drawn = [{"name": DATA_MARK, "data": values, "mark": edge, "encoding": {"color": color}}]
    if blank.height:
        plot.captions.append(say("caption-grey", count=blank.height, total=areas.height))
        examples = listed(blank["area"], 6)
        plot.remarks.append(
            warning("areas-without-value", count=blank.height, total=areas.height, areas=kind.label, examples=examples)
        )
        unknown = window.features(_outlines(blank), blank.select("area").to_dicts())
        drawn.append({"name": f"{DATA_MARK}_blank", "data": unknown, "mark": edge | {"style": ["seam", "blank"]}})
    area = {"field": "area", "label": word(say("area-kind", kind=kind.area.kind.value), plot.voice), "form": "text"}
    plot.told = [area, *plot.tooltip(("y",))]
    return window.spec(plot, shapes, [*drawn, window.outlines("border")]), layer
