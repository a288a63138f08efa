"""JSON and JSON Lines: finds the lists of records in them."""

import json
from collections.abc import Iterator
from functools import partial
from typing import Any

import polars as pl

from app.core.failures import Unreadable
from app.core.messages import say
from app.core.remarks import warning
from app.readers.assembly import finish, read_grid
from app.readers.choice import choose
from app.readers.formats.features import feature_table, geojson_features
from app.readers.formats.records import MAX_DEPTH, as_text, record_cells, too_deep
from app.readers.formats.sniff import decoded
from app.readers.layout.blocks import numbered
from app.readers.parsed import Observations, Parsed, Part, ReadOptions

_COUNT_KEYS = ("count", "total", "totalCount", "total_count", "totalElements", "numberMatched")


def parse_json(data: bytes) -> Any:
    text = str(decoded(data)).removeprefix("\ufeff")
    try:
        try:
            return json.loads(text, strict=False)
        except json.JSONDecodeError as error:
            if error.msg != "Extra data":
                raise
        decoder, values, at = json.JSONDecoder(strict=False), [], 0
        for line in text.split("\n"):
            if line.strip():
                value, end = decoder.raw_decode(line.strip())
                if end < len(line.strip()):
                    raise json.JSONDecodeError("Extra data", text, at + end)
                values.append(value)
            at += len(line) + 1
        return values
    except RecursionError:
        raise too_deep() from None
    except ValueError as error:
        raise Unreadable("invalid-json", exception=str(error)) from None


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


def _read_list(items: list[Any], announced: int | None, options: ReadOptions, block: str | None) -> Parsed:
    if all(isinstance(item, list) for item in items):
        width = max(map(len, items))
        options.check_size(len(items), width)
        columns = {str(at): [as_text(row[at]) if at < len(row) else None for row in items] for at in range(width)}
        return read_grid(numbered(pl.DataFrame(columns, dict.fromkeys(columns, pl.String))), block, ".", options)
    seen = Observations()
    if announced is not None and announced > len(items):
        seen.add(warning("fewer-records-than-announced", announced=announced, count=len(items)))
    cells = record_cells(
        (item if isinstance(item, dict) else {"value": item} for item in items if item is not None), options
    )
    if not cells.width:
        raise Unreadable("records-without-fields")
    return finish(cells, ".", options, seen)


def _is_feature(value: Any) -> bool:
    return isinstance(value, dict) and value.get("type") == "Feature"


def read_json(data: bytes, table: str | None, options: ReadOptions) -> Parsed:
    document = parse_json(data)
    if _is_feature(document) or (isinstance(document, list) and document and all(map(_is_feature, document))):
        document = {"type": "FeatureCollection", "features": document if isinstance(document, list) else [document]}
    if isinstance(document, dict) and document.get("type") == "FeatureCollection":
        only = Part("", "", 1, lambda _: feature_table(geojson_features(document), options))
        return choose([only], table).as_format("GeoJSON")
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
            partial(_read_list, items, _announced(document) if len(items) == longest else None, options),
        )
        for path, items in lists
    ]
    return choose(parts, table).as_format("JSON")
