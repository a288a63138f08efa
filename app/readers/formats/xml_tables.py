"""XML: hands geodata on, and finds the repeated elements that are the records of anything else."""

from collections import defaultdict
from functools import partial
from typing import Any

from app.core.failures import NoData, Unreadable
from app.core.messages import say
from app.readers.assembly import finish
from app.readers.choice import choose
from app.readers.formats.features import Features, feature_table
from app.readers.formats.gml import gml_layers
from app.readers.formats.kml import gpx_layers, kml_layers
from app.readers.formats.markup import Element, content, exception_text, is_named_field, parse_xml, tag
from app.readers.formats.records import MAX_DEPTH, record_cells, too_deep
from app.readers.parsed import Observations, Parsed, Part, ReadOptions
from app.readers.types.numbers import Notation

_GEODATA = {"kml": ("KML", kml_layers), "gpx": ("GPX", gpx_layers), "FeatureCollection": ("GML", gml_layers)}
_ATOM_FEED = "{http://www.w3.org/2005/Atom}feed"
_NOT_TABLES = {
    "WMS_Capabilities": say("wms-description"),
    "WMT_MS_Capabilities": say("wms-description"),
    "Capabilities": say("map-service-description"),
    "Workbook": say("excel-2003-xml"),
    "MD_Metadata": say("metadata-record"),
    "CityModel": say("city-model"),
    "OGRVRTDataSource": say("pointer-to-files"),
    "schema": say("xml-schema"),
    "svg": say("image", format="SVG"),
    "feed": say("atom-feed"),
}


def _collect(
    element: Element, path: str, depth: int, found: defaultdict[str, list[Element]], repeated: set[str]
) -> None:
    if depth > MAX_DEPTH:
        raise too_deep()
    names = set()
    for child in element:
        if (len(child) or child.attrib) and not is_named_field(child):
            own = f"{path}.{tag(child)}".lstrip(".")
            found[own].append(child)
            if own in names:
                repeated.add(own)
            names.add(own)
            _collect(child, own, depth + 1, found, repeated)


def _plain_fields(element: Element) -> dict[str, Any]:
    fields = {str(name).rpartition("}")[2]: value for name, value in element.attrib.items()}
    return fields | {
        tag(child): child.text for child in element if len(child) == 0 and (not child.attrib or is_named_field(child))
    }


def _read_records(elements: list[Element], options: ReadOptions, _inner: str | None) -> Parsed:
    parents = {element.getparent() for element in elements}
    # Records that are grouped, say by district, need their group's fields.
    groups = {
        parent: {
            tag(above): _plain_fields(above)
            for above in (parent, *parent.iterancestors())
            if above.getparent() is not None
        }
        for parent in parents
        if parent is not None and len(parents) > 1
    }
    records = []
    for element in elements:
        fields = content(element)
        inherited = groups.get(element.getparent(), {})  # type: ignore[arg-type]
        own = fields if isinstance(fields, dict) else {tag(element): fields}
        records.append(own | {f"{name}_group" if name in own else name: group for name, group in inherited.items()})
    return finish(record_cells(records, options), Notation("."), options, Observations())


def _record_parts(root: Element, options: ReadOptions) -> list[Part]:
    found: defaultdict[str, list[Element]] = defaultdict(list)
    repeated: set[str] = set()
    _collect(root, "", 0, found, repeated)
    paths = [path for path in found if path in repeated] or list(found)[:1]
    return [
        Part(
            path,
            say("size-in-records", count=len(found[path])),
            len(found[path]) * max(len(_plain_fields(element)) for element in found[path][:20]) ** 2,
            partial(_read_records, found[path], options),
        )
        for path in paths
    ]


def layer_parts(layers: dict[str, Features], options: ReadOptions) -> list[Part]:
    def read(features: Features, _inner: str | None) -> Parsed:
        return feature_table(features, options)

    return [
        Part(name, say("size-in-features", count=len(layer.ids)), len(layer.ids), partial(read, layer))
        for name, layer in layers.items()
    ]


def read_xml(data: bytes, table: str | None, options: ReadOptions) -> Parsed:
    root = parse_xml(data)
    if report := exception_text(root):
        raise NoData("link-gives-error-report", report=report)
    if tag(root) in _NOT_TABLES and (tag(root) != "feed" or root.tag == _ATOM_FEED):
        raise Unreadable("not-a-table", what=_NOT_TABLES[tag(root)])
    if tag(root) in _GEODATA:
        format, read_layers = _GEODATA[tag(root)]
        return choose(layer_parts(read_layers(root), options), table).as_format(format)
    return choose(_record_parts(root, options), table).as_format("XML")
