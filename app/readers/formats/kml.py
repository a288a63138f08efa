"""KML and GPX. Links to other files are never followed."""

from collections.abc import Sequence
from typing import Any

from app.core.failures import Unreadable
from app.core.remarks import warning
from app.geo.crs import WGS84
from app.readers.formats.features import Features, from_geometries
from app.readers.formats.markup import Element, below, child_text, tag

Geometry = dict[str, Any]
Positions = list[list[float]]

DAMAGED: Geometry = {"type": "damaged"}


def closed(ring: Positions) -> Positions:
    return ring if ring[:1] == ring[-1:] else [*ring, ring[0]]


def combined(parts: Sequence[Geometry]) -> Geometry | None:
    if len(parts) < 2:
        return parts[0] if parts else None
    if len({part["type"] for part in parts}) > 1:
        return {"type": "GeometryCollection", "geometries": list(parts)}
    return {"type": f"Multi{parts[0]['type']}", "coordinates": [part["coordinates"] for part in parts]}


def tuples(text: str) -> Positions:
    """Positions written as `x,y x,y`."""
    return [list(map(float, point.split(",")[:3])) for point in ",".join(map(str.strip, text.split(","))).split()]


def _kml_shape(element: Element) -> Geometry:
    if tag(element) == "Track":
        return {
            "type": "LineString",
            "coordinates": [list(map(float, (at.text or "").split())) for at in below(element, "coord")],
        }
    lines = [tuples(coordinates.text or "") for coordinates in below(element, "coordinates")]
    if tag(element) == "Polygon":
        return {"type": "Polygon", "coordinates": list(map(closed, lines))}
    return {"type": tag(element), "coordinates": lines[0][0] if tag(element) == "Point" else lines[0]}


def _kml_geometry(placemark: Element) -> Geometry | None:
    try:
        return combined([_kml_shape(shape) for shape in below(placemark, "Point", "LineString", "Polygon", "Track")])
    except (ValueError, IndexError):
        return DAMAGED


def _kml_properties(placemark: Element, with_folder: bool) -> dict[str, Any]:
    fields: dict[str, Any] = {
        name: text for name in ("name", "description", "address") if (text := child_text(placemark, name))
    }
    if placemark.get("id"):
        fields["id"] = placemark.get("id")
    if with_folder and (folder := next(placemark.iterancestors("{*}Folder"), None)) is not None:
        fields["folder"] = child_text(folder, "name")
    for data in below(placemark, "Data", "SimpleData"):
        fields[data.get("name") or ""] = child_text(data, "value") if tag(data) == "Data" else data.text
    return fields


def kml_layers(root: Element) -> dict[str, Features]:
    """One layer of all placemarks, so that none is hidden in a folder."""
    placemarks = list(below(root, "Placemark"))
    links = sum(1 for _ in below(root, "NetworkLink"))
    if not placemarks:
        raise Unreadable("kml-only-links") if links else Unreadable("kml-without-placemarks")
    with_folder = sum(1 for _ in below(root, "Folder")) > 1
    properties = [_kml_properties(placemark, with_folder) for placemark in placemarks]
    features = from_geometries(
        properties, list(map(_kml_geometry, placemarks)), [mark.get("id") for mark in placemarks], WGS84
    )
    if links:
        features.seen.add(warning("kml-links-not-read"))
    return {"": features}


def _gpx_geometry(item: Element) -> Geometry | None:
    def position(point: Element) -> list[float]:
        return [float(point.get("lon", "")), float(point.get("lat", ""))]

    try:
        if tag(item) == "wpt":
            return {"type": "Point", "coordinates": position(item)}
        lines = [list(map(position, below(line, "trkpt", "rtept"))) for line in below(item, "trkseg", "rte")]
    except ValueError:
        return DAMAGED
    return combined([{"type": "LineString", "coordinates": line} for line in lines if len(line) > 1])


def gpx_layers(root: Element) -> dict[str, Features]:
    layers = {}
    for name, kind in (("tracks", "trk"), ("routes", "rte"), ("waypoints", "wpt")):
        if items := list(below(root, kind)):
            properties = [
                {tag(child): child.text for child in item if len(child) == 0 and child.text} for item in items
            ]
            layers[name] = from_geometries(properties, list(map(_gpx_geometry, items)), [None] * len(items), WGS84)
    return layers
