"""Features from any source, as a table with the geometry columns."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import orjson
import polars as pl
import shapely

from app.core.failures import Unreadable
from app.core.messages import say
from app.core.remarks import detail, note, warning
from app.geo import crs
from app.geo.shapes import POSITION_COLUMNS, Shapes, geometry_columns
from app.readers.formats.records import record_cells
from app.readers.parsed import Observations, Parsed, ReadOptions, with_own_columns
from app.readers.types.numbers import Notation
from app.readers.types.values import typed


@dataclass
class Features:
    properties: Sequence[Mapping[str, Any]]
    shapes: Shapes
    ids: Sequence[object]
    declared_crs: str | None
    seen: Observations = field(default_factory=Observations)


def from_geometries(
    properties: Sequence[Mapping[str, Any]], geometries: Sequence[Any], ids: Sequence[object], declared: str | None
) -> Features:
    """Features from GeoJSON geometry objects."""
    texts = np.array([orjson.dumps(geometry) if geometry else None for geometry in geometries], dtype=object)
    shapes = np.asarray(shapely.from_geojson(texts, on_invalid="ignore"))
    features = Features(properties, shapes, ids, declared)
    if broken := sum(map(bool, geometries)) - int(shapely.is_geometry(shapes).sum()):
        features.seen.add(warning("geometry-damaged", count=broken))
    return features


def _properties(feature: Mapping[str, Any]) -> Mapping[str, Any]:
    properties = feature.get("properties")
    if not isinstance(properties, dict):
        return {}
    # SimpleSearch wraps the real columns in the fields of a map popup.
    if isinstance(inner := properties.get("data"), dict) and {"title", "href"} <= properties.keys():
        return inner | {key: properties[key] for key in ("title", "href") if key not in inner}
    return properties


def geojson_features(collection: Mapping[str, Any]) -> Features:
    items = collection.get("features")
    if not isinstance(items, list) or not all(isinstance(item, dict) for item in items):
        raise Unreadable("geojson-without-features")
    try:
        declared = str(collection["crs"]["properties"]["name"])
    except (KeyError, TypeError):
        declared = None
    geometries = [item.get("geometry") for item in items]
    return from_geometries(list(map(_properties, items)), geometries, [item.get("id") for item in items], declared)


def located(features: Features, first_number: int = 1) -> pl.DataFrame:
    """The geometry columns, in WGS84 whatever the source says. What had to be mended is remarked on."""
    seen = features.seen
    if (
        shapely.has_z(features.shapes).any()
        and np.nan_to_num(shapely.get_coordinates(features.shapes, include_z=True)[:, 2]).any()
    ):
        seen.add(detail("heights-left-out"))
    shapes = np.asarray(shapely.force_2d(features.shapes))
    shapes[shapely.is_empty(shapes)] = None
    declared, points = crs.identify(features.declared_crs), shapely.get_coordinates(shapes)
    reading = crs.find_reading(points, declared)
    if reading:
        shapes = shapely.transform(shapes, reading.to_wgs84)
        shapes[~np.isfinite(shapely.bounds(shapes)).all(axis=1)] = None
        if reading != crs.Reading(declared or crs.WGS84):
            said = say("source-says", system=declared[:40]) if declared else say("source-says-nothing")
            seen.add(detail("coordinates-reread", said=said, reading=reading.description))
        if reading.fits_either_way:
            seen.add(warning("axes-ambiguous", *POSITION_COLUMNS, east="x"))
    elif len(points):
        shapes = np.full(len(shapes), None)
        seen.add(warning("coordinates-unknown"))
    ids = [str(number if given in (None, "") else given) for number, given in enumerate(features.ids, first_number)]
    return geometry_columns(shapes, pl.Series(ids, dtype=pl.String))


def remark_on_places(geometry: pl.DataFrame, seen: Observations) -> None:
    places = geometry.select("lon", "lat").drop_nulls().to_numpy()
    if missing := geometry.height - len(places):
        seen.add(note("rows-without-position", *POSITION_COLUMNS, count=missing))
    if far := int((~crs.inside(places, crs.BERLIN_AND_BRANDENBURG)).sum()):
        seen.add(warning("positions-far-away", "lon", "lat", count=far))


def with_geometry(cells: pl.DataFrame, geometry: pl.DataFrame, options: ReadOptions, seen: Observations) -> Parsed:
    frame = with_own_columns(typed(cells, Notation("."), options, seen), geometry, seen)
    remark_on_places(geometry, seen)
    return Parsed(frame, seen)


def feature_table(features: Features, options: ReadOptions) -> Parsed:
    return with_geometry(record_cells(features.properties, options), located(features), options, features.seen)
