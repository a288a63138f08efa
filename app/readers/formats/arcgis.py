"""The JSON of ArcGIS services, whose features have attributes and a geometry of their own make."""

from collections.abc import Mapping
from datetime import UTC, datetime, timedelta
from typing import Any

import shapely

from app.readers.formats.features import Features, from_geometries

# ArcGIS has numbers of its own for Web Mercator.
_SYSTEMS = {"102100": "3857", "102113": "3857"}
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


def is_arcgis(document: Any) -> bool:
    features = document.get("features") if isinstance(document, dict) else None
    return (
        isinstance(features, list)
        and bool(features)
        and all(isinstance(feature, dict) and isinstance(feature.get("attributes"), dict) for feature in features)
    )


def _polygons(rings: list[Any]) -> list[list[Any]]:
    """An outline runs clockwise, and a hole the other way round, inside one."""
    shapes = [(ring, shapely.Polygon([point[:2] for point in ring])) for ring in rings if len(ring) > 3]
    outlines = [(shape, [ring]) for ring, shape in shapes if not shape.exterior.is_ccw]
    for ring, shape in shapes:
        if shape.exterior.is_ccw:
            around = [(outline, own) for outline, own in outlines if outline.covers(shape)]
            if around:
                min(around, key=lambda entry: entry[0].area)[1].append(ring)
            else:
                outlines.append((shape, [ring]))
    return [own for _, own in outlines]


def _as_geojson(geometry: Any) -> dict[str, Any] | None:
    if not isinstance(geometry, dict):
        return None
    if isinstance(geometry.get("x"), int | float):
        return {"type": "Point", "coordinates": [geometry["x"], geometry.get("y")]}
    for key, kind in (("points", "Point"), ("paths", "LineString"), ("rings", "Polygon")):
        if parts := geometry.get(key):
            parts = _polygons(parts) if key == "rings" else parts
            is_single = len(parts) == 1
            return {"type": kind if is_single else f"Multi{kind}", "coordinates": parts[0] if is_single else parts}
    return None


def _with_dates(attributes: dict[str, Any], dates: list[str]) -> dict[str, Any]:
    """ArcGIS counts milliseconds."""
    counted = [name for name in dates if isinstance(attributes.get(name), int | float)]
    return attributes | {name: (_EPOCH + timedelta(milliseconds=attributes[name])).isoformat() for name in counted}


def arcgis_features(document: Mapping[str, Any]) -> Features:
    fields = [field for field in document.get("fields") or [] if isinstance(field, dict) and "name" in field]
    dates = [field["name"] for field in fields if field.get("type") == "esriFieldTypeDate"]
    reference = document.get("spatialReference") or {}
    system = str(reference.get("latestWkid") or reference.get("wkid") or "").removesuffix(".0")
    items = document["features"]
    features = from_geometries(
        [_with_dates(item["attributes"], dates) for item in items],
        [_as_geojson(item.get("geometry")) for item in items],
        [None] * len(items),
        f"EPSG:{_SYSTEMS.get(system, system)}" if system else None,
    )
    for field in fields:
        if field.get("alias") not in (None, field["name"]):
            features.seen.state(field["name"], label=str(field["alias"]))
        former = f"attributes.{field['name']}"
        features.seen.state(field["name"], former_names=(former,))
    return features
