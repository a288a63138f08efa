"""Maps: which areas a column names, and the specs that shade them or place points among them."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import orjson
import polars as pl
import shapely

from app.berlin.area_tables import AREA_TABLES, TABLE_OF_AREA
from app.berlin.districts import district_id
from app.berlin.lor import lor_edition
from app.charts.plots import Plot
from app.charts.style import WIDTH, Spec, label
from app.core.columns import AreaKind, Edition, Role
from app.core.failures import Invalid
from app.core.messages import listed
from app.core.remarks import warning
from app.core.spelling import squash
from app.geo import crs
from app.geo.shapes import in_utm, shapes_of

_HEIGHT = 560
_TOLERANCE_METRES = 25
# Shapes are drawn in UTM metres, which needs no care for the winding order that a globe does.
_FLAT = {"projection": {"type": "identity", "reflectY": True}, "width": WIDTH, "height": _HEIGHT}
_HINTS = {
    "ortsteile": ("ortsteil",),
    "prognoseraeume": ("pgr", "prognose"),
    "bezirksregionen": ("bzr", "region"),
    "planungsraeume": ("plr", "planung"),
}


def are_points(plot: Plot) -> bool:
    x = plot.data["x"]
    return x.dtype.is_float() and not (x == x.round()).all()


def _keys(column: pl.Series) -> pl.Series:
    return (column.cast(pl.Int64) if column.dtype.is_float() else column).cast(pl.String).str.strip_chars()


def candidate_areas(plot: Plot) -> list[str]:
    """The area layers that x could name, the likeliest first."""
    if are_points(plot):
        return ["bezirke"]
    column = plot.columns["x"]
    if column.area:
        # The keys that a result happens to have may not show their edition.
        twins = [name for name, table in AREA_TABLES.items() if table.area.kind is column.area.kind]
        return twins if column.area.kind is AreaKind.PROGNOSERAUM else [TABLE_OF_AREA[column.area]]
    keys = _keys(plot.data["x"]).drop_nulls().unique()
    if column.role is Role.TIME:
        raise Invalid("map-names-no-areas", name=column.name, examples=listed(keys.head(3)))
    digits = keys.filter(keys.str.contains(r"^[0-9]+$"))
    name = squash(column.name)
    if sum(bool(district_id(key)) for key in keys) >= 0.75 * len(keys) and "ortsteil" not in name:
        return ["bezirke"]
    if 2 * len(digits) < len(keys):
        layers = ["ortsteile", "planungsraeume", "bezirksregionen", "prognoseraeume", "planungsraeume_2019"]
    else:
        width = digits.str.len_bytes().to_numpy().max()
        old = lor_edition(digits.str.zfill(width + width % 2)) is Edition.LOR_2019
        layers = {
            3: ["ortsteile", "prognoseraeume", "prognoseraeume_2019"],
            4: ["ortsteile", "prognoseraeume", "prognoseraeume_2019"],
            5: ["postleitzahlen", "bezirksregionen_2019" if old else "bezirksregionen"],
            6: ["bezirksregionen_2019" if old else "bezirksregionen"],
        }.get(width, ["planungsraeume_2019" if old else "planungsraeume"])
    hinted = [layer for layer in layers if any(hint in name for hint in _HINTS.get(layer.removesuffix("_2019"), ()))]
    return hinted or layers


def _matched(keys: pl.Series, layer: str, areas: pl.DataFrame) -> list[str | None]:
    """For each key or name, the key of its area. A name that several areas share means none of them."""
    if layer == "bezirke":
        return [key and district_id(key) for key in keys]
    kind = AREA_TABLES[layer]
    known: dict[str, str | None] = {key: key for key in areas[kind.key]}
    for key, name in areas.select(kind.key, *list(kind.names)[:1]).drop_nulls().iter_rows() if kind.names else ():
        known[squash(name)] = None if squash(name) in known else key
    return [key and known.get(key.zfill(kind.width) if key.isdigit() else squash(key)) for key in keys]


def _outlines(areas: pl.DataFrame, values: list[dict[str, Any]] | None = None) -> Spec:
    shapes = shapely.transform(shapely.simplify(in_utm(shapes_of(areas)), _TOLERANCE_METRES), np.round)
    features = [
        {"type": "Feature", "geometry": orjson.loads(shapely.to_geojson(shape)), **value}
        for shape, value in zip(shapes, values or [{}] * len(shapes), strict=True)
    ]
    return {"values": features}


def _borders(districts: pl.DataFrame, **style: object) -> Spec:
    return {
        "data": _outlines(districts),
        "mark": {"type": "geoshape", "fill": None, "stroke": "#444", "strokeWidth": 0.8} | style,
    }


def point_map(plot: Plot, districts: pl.DataFrame) -> Spec:
    plot.need_numbers("y")
    plot.drop_gaps("x", "y")
    places = plot.data.select("x", pl.col("y").cast(pl.Float64)).to_numpy()
    within = crs.inside(places, crs.BERLIN)
    if not within.any():
        raise Invalid("map-without-points")
    if outside := int((~within).sum()):
        plot.remarks.append(warning("points-not-drawn", count=outside))
    metres = crs.transform(places[within], crs.WGS84, crs.UTM33).round()
    plot.data = plot.data.filter(pl.Series(within)).with_columns(x=metres[:, 0], y=metres[:, 1])
    encoding = {"longitude": {"field": "x"}, "latitude": {"field": "y"}} | plot.colors()
    size = 45 if plot.data.height < 300 else 18 if plot.data.height < 4_000 else 5
    points = {"data": plot.values(), "mark": {"type": "circle", "size": size, "opacity": 0.75}, "encoding": encoding}
    return _FLAT | {"layer": [_borders(districts, fill="#f3f3f3", stroke="#999"), points]}


def area_map(plot: Plot, layers: Mapping[str, pl.DataFrame], districts: pl.DataFrame) -> tuple[Spec, str]:
    """The spec, and the name of the layer that was shaded."""
    plot.drop_gaps("y")
    keys = _keys(plot.data["x"])
    matches = {layer: _matched(keys, layer, areas) for layer, areas in layers.items()}
    found = {layer: sum(map(bool, matched)) for layer, matched in matches.items()}
    layer = max(found, key=lambda name: found[name])
    kind, areas = AREA_TABLES[layer], layers[layer]
    if not found[layer]:
        raise Invalid("map-names-no-areas", name=plot.columns["x"].name, examples=listed(keys.head(3)))
    if rivals := [AREA_TABLES[name].label for name in found if name != layer and found[name] == found[layer]]:
        plot.remarks.append(warning("areas-ambiguous", others=listed(rivals), areas=kind.label))
    if strays := [key or "" for key, match in zip(keys, matches[layer], strict=True) if not match]:
        plot.remarks.append(
            warning("rows-match-no-area", count=len(strays), areas=kind.label, examples=listed(strays, 6))
        )
    plot.data = plot.data.with_columns(x=pl.Series(matches[layer], dtype=pl.String)).drop_nulls("x")
    plot.need_one_row_each("x")
    if plot.data["y"].dtype.is_numeric():
        amounts = plot.data["y"].to_numpy()
        scale = (
            {"scheme": "blueorange", "domainMid": 0}
            if amounts.min() < 0 < amounts.max()
            else {"scheme": "yellowgreenblue"}
        )
        legend = {"format": ",.6~r", "gradientLength": 240, "tickCount": 5}
        color = {
            "field": "y",
            "type": "quantitative",
            "title": label(plot.columns["y"]),
            "scale": scale,
            "legend": legend,
        }
    else:
        color = plot.colors("y")["color"]
    values = {row["x"]: row for row in plot.values()["values"]}
    has_value = areas[kind.key].is_in(list(values))
    shaded, blank = areas.filter(has_value), areas.filter(~has_value)
    edge = {"type": "geoshape", "stroke": "white", "strokeWidth": 0.3}
    drawn = [
        {
            "data": _outlines(shaded, [values[key] for key in shaded[kind.key]]),
            "mark": edge,
            "encoding": {"color": color},
        }
    ]
    if blank.height:
        plot.grey = f"Grau: keine Daten ({blank.height} von {areas.height} Gebieten)."
        plot.remarks.append(
            warning(
                "areas-without-value",
                count=blank.height,
                total=areas.height,
                areas=kind.label,
                examples=listed(blank[kind.key], 6),
            )
        )
        drawn.append({"data": _outlines(blank), "mark": edge | {"fill": "#d4d4d4"}})
    return _FLAT | {"layer": [*drawn, _borders(districts)]}, layer
