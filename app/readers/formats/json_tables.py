"""JSON and JSON Lines: finds the lists of records in them."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from app.core.failures import Unreadable
from app.core.messages import say
from app.core.remarks import Remark, warning
from app.readers.assembly import finish, read_grid
from app.readers.choice import choose
from app.readers.formats.arcgis import arcgis_features, is_arcgis
from app.readers.formats.features import Features, feature_table, geojson_features
from app.readers.formats.json_text import parse_json
from app.readers.formats.records import MAX_DEPTH, as_text, record_cells, too_deep
from app.readers.grid import grid_of_rows
from app.readers.parsed import Observations, Parsed, Part, ReadOptions
from app.readers.types.numbers import Notation

_COUNT_KEYS = ("count", "total", "totalCount", "total_count", "totalElements", "numberMatched", "totalFeatures")


def _lists(value: Any, path: str, depth: int) -> Iterator[tuple[str, list[Any]]]:
    """Every list of records that is not itself inside one, by its path."""
    if depth > MAX_DEPTH:
        raise too_deep()
    if isinstance(value, list):
        if value and (depth == 0 or any(isinstance(item, dict | list) for item in value)):
            yield path, value
    elif isinstance(value, dict):
        items = list(value.values())
        if (
            len(items) > 1
            and all(isinstance(item, dict) and item.keys() == items[0].keys() for item in items)
            and not any(isinstance(field, list) for field in items[0].values())
        ):
            yield path, [{"_key": key} | item for key, item in value.items()]
        elif len(items) > 1 and all(
            isinstance(item, list) and len(item) == len(items[0]) > 0 and not isinstance(item[0], dict | list)
            for item in items
        ):
            yield path, [dict(zip(value, row, strict=True)) for row in zip(*items, strict=True)]
        else:
            for key, item in value.items():
                yield from _lists(item, f"{path}.{key}".lstrip("."), depth + 1)


def _announced(document: Any) -> int | None:
    """How many records an envelope says there are. SimpleSearch and most APIs send only a page of them."""
    if not isinstance(document, dict):
        return None
    places = [document, *(value for value in document.values() if isinstance(value, dict))]
    return next((place[key] for place in places for key in _COUNT_KEYS if type(place.get(key)) is int), None)


def _says_there_is_more(document: dict[str, Any]) -> bool:
    places = [document, *(value for value in document.values() if isinstance(value, dict))]
    links = document["links"] if isinstance(document.get("links"), list) else []
    return any(isinstance(link, dict) and link.get("rel") == "next" for link in links) or any(
        place.get("exceededTransferLimit") is True or str(place.get("next")).startswith("http") for place in places
    )


def _paging_remarks(document: Any, count: int) -> list[Remark]:
    """A count settles it, since a full last page may still link to a next one."""
    if (announced := _announced(document)) is not None and announced > count:
        return [warning("fewer-records-than-announced", announced=announced, count=count)]
    is_complete = not isinstance(document, dict) or document.get("numberMatched") == count
    return [warning("more-pages-follow", count=count)] if not is_complete and _says_there_is_more(document) else []


def _read_features(document: dict[str, Any], features: Features, table: str | None, options: ReadOptions) -> Parsed:
    features.seen.add(*_paging_remarks(document, len(features.ids)))

    def read(_inner: str | None) -> Parsed:
        if is_arcgis(document) and not any(item.get("geometry") for item in document["features"]):
            return finish(record_cells(features.properties, options), Notation("."), options, features.seen)
        return feature_table(features, options)

    return choose([Part("", "", 1, read)], table)


def _read_list(items: list[Any], paging: list[Remark], options: ReadOptions, block: str | None) -> Parsed:
    if all(isinstance(item, list) for item in items):
        options.check_size(len(items), max(map(len, items)))
        parsed = read_grid(grid_of_rows([list(map(as_text, row)) for row in items]), block, Notation("."), options)
        parsed.seen.add(*paging)
        return parsed
    cells = record_cells(
        (item if isinstance(item, dict) else {"value": item} for item in items if item is not None), options
    )
    if not cells.width:
        raise Unreadable("records-without-fields")
    return finish(cells, Notation("."), options, Observations(list(paging)))


def _is_feature(value: Any) -> bool:
    return isinstance(value, dict) and value.get("type") == "Feature"


def read_json(data: bytes, table: str | None, options: ReadOptions) -> Parsed:
    document = parse_json(data)
    if _is_feature(document) or (isinstance(document, list) and document and all(map(_is_feature, document))):
        document = {"type": "FeatureCollection", "features": document if isinstance(document, list) else [document]}
    if isinstance(document, dict) and document.get("type") == "FeatureCollection":
        return _read_features(document, geojson_features(document), table, options).as_format("GeoJSON")
    if is_arcgis(document):
        # The first release listed "features" as one of the file's tables.
        wanted = None if table == "features" else table
        return _read_features(document, arcgis_features(document), wanted, options).as_format("JSON")
    if isinstance(document, dict) and document.get("type") == "Topology":
        raise Unreadable("not-a-table", what="TopoJSON")
    lists = list(_lists(document, "", 0))
    if not lists and isinstance(document, dict) and document and [] not in document.values():
        lists = [("", [document])]
    if not lists:
        raise Unreadable("json-without-records")
    longest = max(len(items) for _, items in lists)
    parts = [
        Part(
            path,
            say("size-in-records", count=len(items)),
            len(items),
            partial(_read_list, items, _paging_remarks(document, longest) if len(items) == longest else [], options),
        )
        for path, items in lists
    ]
    return choose(parts, table).as_format("JSON")
