"""Calls about the server, the catalogue and places."""

from dataclasses import dataclass

from app.catalog.models import Dataset
from app.core.spelling import shorten
from app.mcpkit.operation import Function
from app.search.filters import Filters
from app.search.ranking import Sort
from app.service.arguments import Offset
from app.service.datasets import dataset_details
from app.service.places import PlaceName, find_places
from app.service.search import Found, find_datasets
from app.tables.address import DatasetId
from app.web.page.views import Said, Visit, said
from app.wording import Voice, word

_HITS, _CHOICES, _OTHER_YEARS, _PLACES = 10, 30, 12, 6


@dataclass(frozen=True)
class About:
    url: str
    demo: bool
    chat: bool
    chat_chars: int
    tiles: str | None
    tiles_credit: str


async def about(visit: Visit) -> About:
    settings = visit.services.settings
    return About(
        url=settings.base_url,
        demo=settings.demo,
        chat=bool(settings.anthropic_api_key),
        chat_chars=settings.chat_message_chars,
        # The demo's places are made up, and it reaches no other host.
        tiles=None if settings.base_map_url == "none" or settings.demo else settings.base_map_url,
        tiles_credit=settings.base_map_credit,
    )


@dataclass(frozen=True)
class Summary:
    name: str
    title: str
    author: str
    period: str
    formats: tuple[str, ...]
    readable: bool


def _summary(dataset: Dataset) -> Summary:
    return Summary(dataset.name, dataset.plain_title, dataset.author, dataset.period, dataset.formats, dataset.readable)


@dataclass(frozen=True)
class Hit:
    dataset: Summary
    match: str
    can_answer: bool
    availability: str
    description: str
    years: list[Summary]


def _hit(found: Found, voice: Voice) -> Hit:
    years = [_summary(other) for other in found.other_years[:_OTHER_YEARS]]
    access, description = found.availability, shorten(found.dataset.notes, 220)
    return Hit(
        _summary(found.dataset), found.match, access.access.can_answer, word(access.label, voice), description, years
    )


@dataclass(frozen=True)
class SearchView:
    total: int
    offset: int
    hits: list[Hit]
    page_size: int
    facets: dict[str, list[tuple[str, int]]]
    also: list[str]
    suggestions: list[str]
    said: list[Said]


async def search(
    visit: Visit,
    query: str = "",
    offset: Offset = 0,
    category: str | None = None,
    organization: str | None = None,
    format: str | None = None,
    year: int | None = None,
    readable: bool | None = None,
    licence: str | None = None,
    sort: Sort = "relevance",
) -> SearchView:
    filters = Filters(category, organization, None, format, year, readable=readable, licence=licence)
    found = await find_datasets(visit.services, query, filters, sort, offset, _HITS, _CHOICES)
    if offset >= found.total > 0:
        offset = (found.total - 1) // _HITS * _HITS
        found = await find_datasets(visit.services, query, filters, sort, offset, _HITS, _CHOICES)
    also = list(dict.fromkeys(other for concept in found.concepts for other in concept.also))[:6]
    hits, remarks = [_hit(hit, visit.voice) for hit in found.hits], said(found.remarks, visit.voice)
    return SearchView(found.total, offset, hits, _HITS, found.facets, also, found.suggestions, remarks)


@dataclass(frozen=True)
class ResourceView:
    id: str
    name: str
    format: str
    url: str
    readable: bool


@dataclass(frozen=True)
class DatasetView:
    dataset: Summary
    description: str
    licence: str
    modified: str
    tags: tuple[str, ...]
    page: str
    resources: list[ResourceView]
    wfs_twin: Summary | None
    stand_in: Summary | None
    years: tuple[int, int] | None
    """Those of its series."""
    said: list[Said]


async def dataset(visit: Visit, dataset_id: DatasetId) -> DatasetView:
    details = await dataset_details(visit.services, dataset_id)
    found = details.dataset
    return DatasetView(
        dataset=_summary(found),
        description=found.notes,
        licence=found.licence,
        modified=found.modified,
        tags=found.tags,
        page=found.page_url,
        resources=[
            ResourceView(r.id, r.name, r.format, r.url, r in details.usable) for r in (*details.usable, *details.others)
        ],
        wfs_twin=_summary(details.wfs_twin) if details.wfs_twin else None,
        stand_in=_summary(details.stand_in) if details.stand_in else None,
        years=details.all_years,
        said=said(details.remarks, visit.voice),
    )


@dataclass(frozen=True)
class PlacesView:
    places: list[tuple[str, float, float, bool]]
    """Label, longitude, latitude, and whether that point is all there is to the place."""
    is_clear: bool
    """The first is surely the one that was meant."""


async def places(visit: Visit, query: PlaceName) -> PlacesView:
    found = await find_places(visit.services, query, _PLACES)
    listed = [(place.label, place.lon, place.lat, place.kind.is_point) for place in found.places]
    return PlacesView(listed, len(found.best) == 1 and found.best[0].fit.is_sure and found.best[0].kind.is_point)


CALLS: tuple[Function, ...] = (about, search, dataset, places)
