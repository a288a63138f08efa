"""Worker jobs: one page of features to a Parquet file, and all pages to a table."""

import io
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from hashlib import blake2b
from pathlib import Path
from typing import Any

import numpy as np
import orjson
import polars as pl

from app.core.failures import Unreadable, Upstream
from app.core.filters import Like, Value, Where, literal
from app.geo.shapes import GEOMETRY_COLUMNS
from app.readers.formats.features import Features, geojson_features, located, with_geometry
from app.readers.formats.gml import gml_layers
from app.readers.formats.json_text import parse_json
from app.readers.formats.markup import tag
from app.readers.formats.records import record_cells
from app.readers.formats.sniff import kind_of
from app.readers.parsed import Observations, Parsed, ReadOptions
from app.wfs.documents import Attributes, service_document

_ATTRIBUTE = "attribute "


@dataclass(frozen=True)
class Page:
    file: Path
    matched: int | None
    fingerprints: bytes
    """Eight bytes for each feature, by which a repeated one is known."""
    seen: Observations
    attributes: Attributes
    """As far as its features show them, for a layer without a schema."""

    @property
    def size(self) -> int:
        return len(self.fingerprints) // 8


@dataclass(frozen=True)
class Expectation:
    """What is known of a layer's features before they come."""

    crs: str | None
    attributes: Attributes
    where: Where
    options: ReadOptions


def _features(body: bytes, attributes: Attributes) -> tuple[Features, object]:
    if kind_of(body) == "json":
        collection = parse_json(body)
        if not isinstance(collection, dict):
            raise Upstream("service-sent-no-features")
        return geojson_features(collection), collection.get("numberMatched")
    root = service_document(body)
    if tag(root) != "FeatureCollection":
        raise Upstream("service-sent-no-features")
    matched = root.attrib.pop("numberMatched", "")
    features = next(iter(gml_layers(root).values()), None) or geojson_features({"features": []})
    features.properties = [
        {name: _number(value) if name in attributes.numeric else value for name, value in properties.items()}
        for properties in features.properties
    ]
    return features, int(matched) if matched.isdigit() else None


def _number(text: Any) -> Any:
    try:
        return float(text) if len(text) < 16 or "." in text else text
    except (TypeError, ValueError):
        return text


def _agrees(found: object, wanted: Value) -> bool:
    if found is None:
        return False
    text, asked = literal(found).strip().casefold(), literal(wanted).strip().casefold()  # type: ignore[arg-type]
    if isinstance(wanted, Like):
        return fnmatchcase(literal(found).lower(), asked)  # type: ignore[arg-type]
    # A date comes back with a time or a zone behind it.
    return text.startswith(asked) or _number(text) == _number(asked)


def _check_filter(properties: Sequence[Mapping[str, Any]], where: Where) -> None:
    for name, values in where.items():
        for record in properties[:: 1 + len(properties) // 50]:
            found = next((value for key, value in record.items() if key.lower() == name.lower()), None)
            if not any(_agrees(found, value) for value in values):
                raise Upstream("service-ignored-filter", name=name)


def convert_page(file: Path, first_number: int, expected: Expectation) -> Page:
    """Replace a page as it came by a Parquet file of untyped attributes and finished geometry."""
    try:
        features, matched = _features(file.read_bytes(), expected.attributes)
    except Unreadable as failure:
        raise Upstream("service-sent-damaged-page", cause=failure.cause) from None
    _check_filter(features.properties, expected.where)
    features.declared_crs = features.declared_crs or expected.crs
    geometry = located(features, first_number)
    cells = record_cells(features.properties, expected.options)
    buffer = io.BytesIO()
    pl.DataFrame([*cells.rename(lambda name: _ATTRIBUTE + name), *geometry]).write_parquet(buffer, compression="lz4")
    file.write_bytes(buffer.getbuffer())
    # For a layer with no key, GeoServer makes up new "fid-" ids on every request.
    ids = [None if "fid-" in str(given) else given for given in features.ids]
    contents = zip(ids, map(repr, features.properties), geometry["geometry_coordinates"], strict=True)
    fingerprints = b"".join(blake2b(orjson.dumps(content), digest_size=8).digest() for content in contents)
    shown = Attributes(tuple({name: None for record in features.properties for name in record}))
    return Page(file, matched if isinstance(matched, int) else None, fingerprints, features.seen, shown)


def repeats(pages: Sequence[Page]) -> int:
    """How many features came on more than one page."""
    per_page = np.concatenate([np.unique(np.frombuffer(page.fingerprints, np.uint64)) for page in pages])
    return len(per_page) - len(np.unique(per_page))


def join_pages(pages: Sequence[Page], expected: Expectation) -> Parsed:
    seen = Observations()
    for page in pages:
        seen.absorb(page.seen)
    frame = pl.concat((pl.read_parquet(page.file.read_bytes()) for page in pages), how="diagonal_relaxed", rechunk=True)
    cells = frame.drop(GEOMETRY_COLUMNS).rename(lambda name: name.removeprefix(_ATTRIBUTE))
    # GML leaves out what is null, and an empty answer has no columns at all.
    known = {name.partition(".")[0].lower() for name in cells.columns}
    absent = [pl.Series(name, [None] * frame.height) for name in expected.attributes.names if name.lower() not in known]
    cells = pl.DataFrame([*cells, *absent])
    return with_geometry(cells, frame.select(*GEOMETRY_COLUMNS), expected.options, seen).as_format("WFS")
