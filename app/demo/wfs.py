"""Just enough of a WFS 2.0 to serve the demo's layers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from typing import Any
from xml.sax.saxutils import escape

import numpy as np
import shapely
from shapely.geometry import mapping
from starlette.responses import JSONResponse, Response

from app.readers.formats.markup import below, child_text, parse_xml

Feature = tuple[dict[str, Any], Any]

_CRS = "urn:ogc:def:crs:EPSG::25833"


@dataclass(frozen=True)
class DemoLayer:
    title: str
    features: Sequence[Feature]
    labels: Mapping[str, str] = field(default_factory=dict)


def _xml(body: str, status: int = 200) -> Response:
    return Response(body, status, media_type="application/xml")


def exception_report(text: str) -> Response:
    return _xml(
        f"<ExceptionReport><Exception><ExceptionText>{escape(text)}</ExceptionText></Exception></ExceptionReport>", 400
    )


def _matching(layer: DemoLayer, query: Mapping[str, str]) -> list[int]:
    wanted: dict[str, set[str]] = {}
    patterns: dict[str, str] = {}
    corners = query.get("bbox", "").split(",")[:4] if "bbox" in query else []
    if "filter" in query:
        root = parse_xml(query["filter"].encode())
        for test in below(root, "PropertyIsEqualTo"):
            wanted.setdefault(child_text(test, "ValueReference"), set()).add(child_text(test, "Literal"))
        for test in below(root, "PropertyIsLike"):
            patterns[child_text(test, "ValueReference")] = child_text(test, "Literal").lower()
        corners = [
            number for corner in below(root, "lowerCorner", "upperCorner") for number in (corner.text or "").split()
        ]
    box = shapely.envelope(shapely.multipoints(np.array(corners, float).reshape(2, 2))) if corners else None
    return [
        number
        for number, (properties, shape) in enumerate(layer.features)
        if all(str(properties[name]) in values for name, values in wanted.items())
        and all(fnmatchcase(properties[name].lower(), pattern) for name, pattern in patterns.items())
        and (box is None or shape.intersects(box))
    ]


def answer(layers: Mapping[str, DemoLayer], query: Mapping[str, str]) -> Response:
    """`query` has its keys in lower case."""
    if query.get("request", "").lower() == "getcapabilities":
        listed = "".join(
            f"<FeatureType><Name>{name}</Name><Title>{escape(layer.title)}</Title><DefaultCRS>{_CRS}</DefaultCRS></FeatureType>"
            for name, layer in layers.items()
        )
        return _xml(f'<WFS_Capabilities version="2.0.0"><FeatureTypeList>{listed}</FeatureTypeList></WFS_Capabilities>')
    if not (layer := layers.get(name := query.get("typenames", ""))):
        return exception_report(f"Unknown layer {name}")
    if query["request"] == "DescribeFeatureType":
        types = {key: "string" if isinstance(value, str) else "double" for key, value in layer.features[0][0].items()}
        notes = {
            key: f"<annotation><documentation>{escape(text)}</documentation></annotation>"
            for key, text in layer.labels.items()
        }
        types["geom"] = "GeometryPropertyType"
        fields = "".join(
            f'<element name="{key}" type="{kind}">{notes.get(key, "")}</element>' for key, kind in types.items()
        )
        return _xml(f"<schema><sequence>{fields}</sequence></schema>")
    numbers = _matching(layer, query)
    if query.get("resulttype") == "hits":
        return _xml(f'<FeatureCollection numberMatched="{len(numbers)}"/>')
    features = [
        {
            "type": "Feature",
            "id": f"{name.partition(':')[2]}.{n + 1}",
            "properties": layer.features[n][0],
            "geometry": mapping(layer.features[n][1]),
        }
        for n in numbers[int(query.get("startindex", 0)) :][: int(query["count"])]
    ]
    crs = {"type": "name", "properties": {"name": _CRS}}
    return JSONResponse({"type": "FeatureCollection", "features": features, "numberMatched": len(numbers), "crs": crs})
