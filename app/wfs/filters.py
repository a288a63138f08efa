"""`where` and `bbox` as request parameters. The filter is built as a tree, so that values stay values."""

from collections.abc import Callable, Sequence

from lxml import etree

from app.core.failures import Invalid, TooLarge
from app.core.filters import Like, Value, Where, column_named, literal
from app.geo.crs import Box, box_in_utm
from app.readers.formats.markup import Element
from app.wfs.documents import Attributes

_NAMESPACES = {"fes": "http://www.opengis.net/fes/2.0", "gml": "http://www.opengis.net/gml/3.2"}
_UTM = "urn:ogc:def:crs:EPSG::25833"
_MOST_REQUESTS = 16


def _node(name: str, *children: Element, text: str | None = None, **attributes: str) -> Element:
    prefix, _, local = name.partition(":")
    node = etree.Element(f"{{{_NAMESPACES[prefix]}}}{local}", attributes, nsmap=_NAMESPACES)
    try:
        node.text = text
    except ValueError:
        raise Invalid("where-has-control-character") from None
    node.extend(children)
    return node


def _joined(operator: str, conditions: Sequence[Element]) -> Element:
    return conditions[0] if len(conditions) == 1 else _node(operator, *conditions)


def _equals(name: str, value: Value) -> Element:
    reference = _node("fes:ValueReference", text=name)
    if isinstance(value, Like):
        signs = {"wildCard": "*", "singleChar": "?", "escapeChar": "!", "matchCase": "false"}
        return _node("fes:PropertyIsLike", reference, _node("fes:Literal", text=literal(value)), **signs)
    return _node("fes:PropertyIsEqualTo", reference, _node("fes:Literal", text=literal(value)))


def _one_of(name: str, values: Sequence[Value], attributes: Attributes) -> Element:
    attribute = column_named(name, attributes.names)
    return _joined("fes:Or", [_equals(attribute, value) for value in values])


def _parameters(where: Where, bbox: Box | None, attributes: Attributes) -> dict[str, str]:
    box = [f"{metres:.2f}" for metres in box_in_utm(bbox)] if bbox else None
    if not where:
        return {"bbox": ",".join([*box, _UTM])} if box else {}
    conditions = [_one_of(name, values, attributes) for name, values in where.items()]
    # A service refuses a bbox parameter beside a filter.
    if box:
        corners = _node("gml:lowerCorner", text=" ".join(box[:2])), _node("gml:upperCorner", text=" ".join(box[2:]))
        reference = [_node("fes:ValueReference", text=attributes.geometry)] if attributes.geometry else []
        conditions.append(_node("fes:BBOX", *reference, _node("gml:Envelope", *corners, srsName=_UTM)))
    return {"filter": etree.tostring(_node("fes:Filter", _joined("fes:And", conditions)), encoding="unicode")}


def _distinct(values: Sequence[Value]) -> list[Value]:
    """Two requests must not select the same feature."""
    return list({literal(value): value for value in values}.values())


def short_filters(
    where: Where, bbox: Box | None, attributes: Attributes, fits: Callable[[dict[str, str]], bool]
) -> list[dict[str, str]]:
    """Filters that each fit a URL and together select what `where` does: the longest list is halved until they do."""
    waiting, filters = [{name: _distinct(values) for name, values in where.items()}], []
    while waiting:
        part = waiting.pop()
        parameters = _parameters(part, bbox, attributes)
        if not part or fits(parameters):
            filters.append(parameters)
            continue
        name, values = max(part.items(), key=lambda condition: len(condition[1]))
        if len(values) == 1 or len(filters) + len(waiting) + 2 > _MOST_REQUESTS:
            raise TooLarge("where-too-long")
        waiting += [part | {name: values[len(values) // 2 :]}, part | {name: values[: len(values) // 2]}]
    return filters
