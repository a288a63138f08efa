"""Datasets as this server knows them: the few CKAN fields that it uses, and never staff accounts or addresses."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any
from urllib.parse import quote

from app.catalog.formats import READABLE, UNKNOWN, format_name
from app.catalog.licences import licence_name

PORTAL_PAGES = "https://daten.berlin.de/datensaetze"
SERVICE_SUFFIX = re.compile(r"\s*-?\s*\[(?:WFS|WMS|WMTS|WCS|Atom)\]\s*$", re.I)
_YEARS = re.compile(r"(?<![\d:])((?:1[89]|20)\d\d)(?:\s*(/|-|–|bis)\s*((?:19|20)\d\d|\d\d)(?![\d.-]))?(?!\d)")
_service_format = lru_cache(maxsize=50)(format_name)


def years_in(text: str) -> set[int]:
    """The years that a text names, with spans such as 2015-2018 and 2019/20 written out."""
    years: set[int] = set()
    for first, joint, last in _YEARS.findall(text):
        start = int(first)
        end = int(last) if len(last) == 4 else start + 1 if last == str(start + 1)[2:] else start
        years.update((start, end) if joint == "/" else range(start, max(start, end) + 1))
    return years


@dataclass(frozen=True, slots=True)
class Resource:
    id: str
    name: str
    url: str
    format: str
    is_endpoint: bool = False
    is_labelled: bool = True
    """False where the format was taken from the URL."""
    is_documentation: bool = False

    @property
    def readable(self) -> bool:
        return self.format in READABLE and not self.is_documentation

    @property
    def worth_trying(self) -> bool:
        return self.readable or (self.format == UNKNOWN and not self.is_documentation)


@dataclass(frozen=True)
class Dataset:
    id: str
    name: str
    title: str
    notes: str
    tags: tuple[str, ...]
    categories: tuple[tuple[str, str], ...]
    """Pairs of name and title."""
    author: str
    maintainer: str
    licence: str
    attribution: str
    released: str
    modified: str
    covers_from: str
    covers_to: str
    resources: tuple[Resource, ...]

    @property
    def page_url(self) -> str:
        return f"{PORTAL_PAGES}/{quote(self.name, safe='')}"

    @cached_property
    def plain_title(self) -> str:
        return SERVICE_SUFFIX.sub("", self.title)

    @cached_property
    def formats(self) -> tuple[str, ...]:
        named = SERVICE_SUFFIX.search(self.title)
        found = [resource.format for resource in self.resources] + ([_service_format(named[0])] if named else [])
        return tuple(name for name in dict.fromkeys(found) if name != UNKNOWN)

    @cached_property
    def readable(self) -> bool:
        return any(resource.readable for resource in self.resources)

    @cached_property
    def years(self) -> tuple[int, ...]:
        """The years that the data is about: those in the title, or else its stated coverage."""
        covered = "-".join(date[:4] for date in (self.covers_from, self.covers_to) if date)
        return tuple(sorted(years_in(self.title) or years_in(covered)))

    @property
    def period(self) -> str:
        return "–".join(map(str, dict.fromkeys(self.years[:1] + self.years[-1:])))


def _text(record: Mapping[str, Any], *keys: str) -> str:
    return next((value.strip() for key in keys if isinstance(value := record.get(key), str) and value.strip()), "")


def _records(record: Mapping[str, Any], key: str) -> list[Mapping[str, Any]]:
    items = record.get(key)
    return [item for item in items if isinstance(item, dict)] if isinstance(items, list) else []


def plain_notes(markdown: str) -> str:
    """A description without images, markup or link syntax."""
    text = re.sub(r"!\[[^\[\]]*\]\([^()]*\)|</?[a-zA-Z][^<>]*>", "", markdown)
    text = re.sub(r"\[([^\[\]]*)\]\(([^()]*)\)", r"\1 (\2)", text)
    return " ".join(re.sub(r"\*\*|__|^#+ ", "", text, flags=re.M).split())


def dataset_from_ckan(record: Mapping[str, Any]) -> Dataset:
    """Any field of a CKAN package can be missing or null."""
    name = _text(record, "name", "id")
    return Dataset(
        id=_text(record, "id", "name"),
        name=name,
        title=" ".join(_text(record, "title").split()) or name,
        notes=plain_notes(_text(record, "notes")),
        tags=tuple(filter(None, (_text(tag, "name") for tag in _records(record, "tags")))),
        categories=tuple((_text(group, "name"), _text(group, "title", "name")) for group in _records(record, "groups")),
        author=" ".join(_text(record, "author").split()),
        maintainer=_text(record, "maintainer"),
        licence=licence_name(*(_text(record, key) for key in ("license_title", "license_id", "license_url"))),
        attribution=_text(record, "attribution_text"),
        released=_text(record, "date_released", "metadata_created")[:10],
        modified=_text(record, "date_updated", "metadata_modified")[:10],
        covers_from=_text(record, "temporal_coverage_from")[:10],
        covers_to=_text(record, "temporal_coverage_to")[:10],
        resources=tuple(
            Resource(
                id=_text(item, "id") or str(position),
                name=" ".join(_text(item, "name").split()),
                url=_text(item, "url"),
                format=format_name(_text(item, "format"), _text(item, "url")),
                is_endpoint=item.get("internal_function") == "api_endpoint",
                is_labelled=bool(_text(item, "format")),
                is_documentation=item.get("internal_function") == "documentation",
            )
            for position, item in enumerate(_records(record, "resources"))
        ),
    )
