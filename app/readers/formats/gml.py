"""GML 2 to 3.2 feature collections, read without their schema: it is remote, and would make numbers of keys."""

from collections import defaultdict
from typing import Any

from app.core.remarks import warning
from app.geo.crs import north_comes_first
from app.readers.formats.features import Features, from_geometries
from app.readers.formats.kml import DAMAGED, Geometry, Positions, closed, combined, tuples
from app.readers.formats.markup import Element, below, content, tag

_GML = "{http://www.opengis.net/gml"
_POLYGONS = ("Polygon", "PolygonPatch")
_LINES = ("LineString", "Curve")
_ARCS = ("Arc", "ArcString", "Circle", "CircleByCenterPoint", "ArcByCenterPoint")


def _inherited(element: Element, attribute: str) -> str | None:
    return next((value for at in (element, *element.iterancestors()) if (value := at.get(attribute))), None)


def _positions(element: Element) -> Positions:
    positions: Positions = []
    for listed in below(element, "pos", "posList", "coordinates"):
        if tag(listed) == "coordinates":
            positions += tuples(listed.text or "")
            continue
        numbers = list(map(float, (listed.text or "").split()))
        step = len(numbers) if tag(listed) == "pos" else int(_inherited(listed, "srsDimension") or 2)
        positions += [numbers[at : at + step] for at in range(0, len(numbers), step)]
    if north_comes_first(_inherited(element, "srsName")):
        return [[position[1], position[0], *position[2:]] for position in positions]
    return positions


def _shapes(element: Element) -> list[Geometry]:
    name = tag(element)
    if name in _POLYGONS:
        rings = [
            ring for ring in element if tag(ring) in ("exterior", "interior", "outerBoundaryIs", "innerBoundaryIs")
        ]
        return [{"type": "Polygon", "coordinates": [closed(_positions(ring)) for ring in rings]}]
    if name in _LINES:
        return [{"type": "LineString", "coordinates": _positions(element)}]
    if name == "Point":
        return [{"type": "Point", "coordinates": _positions(element)[0]}]
    return [shape for child in element for shape in _shapes(child)]


def _is_geometry(field: Element) -> bool:
    return (
        len(field) > 0
        and str(field[0].tag).startswith(_GML)
        and next(below(field, "pos", "posList", "coordinates"), None) is not None
    )


def _feature(member: Element) -> tuple[dict[str, Any], Geometry | None, str | None]:
    fields = [field for field in member if tag(field) != "boundedBy"]
    spatial = [field for field in fields if _is_geometry(field)]
    values: defaultdict[str, list[Any]] = defaultdict(list)
    for field in fields:
        if field not in spatial:
            values[tag(field)].append(content(field))
    properties = {name: found[0] if len(found) == 1 else found for name, found in values.items()}
    if not spatial:
        return properties, None, None
    system = next((name for part in spatial[0].iter() if (name := part.get("srsName"))), None)
    try:
        return properties, combined(_shapes(spatial[0])) or DAMAGED, system
    except (ValueError, IndexError):
        return properties, DAMAGED, system


def gml_layers(root: Element) -> dict[str, Features]:
    members: defaultdict[str, list[Element]] = defaultdict(list)
    for wrapper in root:
        if tag(wrapper) in ("member", "featureMember", "featureMembers"):
            for member in wrapper:
                members[tag(member)].append(member)
    layers = {}
    for name, items in members.items():
        properties, geometries, systems = zip(*map(_feature, items), strict=True)
        ids = [
            next((value for key, value in item.attrib.items() if str(key).endswith(("}id", "fid"))), None)
            for item in items
        ]
        layers[name] = from_geometries(properties, geometries, ids, next(filter(None, systems), None))
        if any(next(below(item, *_ARCS), None) is not None for item in items):
            layers[name].seen.add(warning("arcs-straightened"))
        if (matched := root.get("numberMatched", "")).isdigit() and int(matched) > sum(map(len, members.values())):
            layers[name].seen.add(warning("one-page-of-more", count=int(matched)))
    return layers
