"""Finds datasets."""

from dataclasses import dataclass
from typing import NamedTuple

from app.catalog.models import Dataset
from app.core.failures import Invalid
from app.core.messages import listed
from app.core.remarks import Remark, note
from app.search.filters import FACETS, Filters
from app.search.query import Concept
from app.search.ranking import Results, Sort, search
from app.search.relevance import Match
from app.service.services import Services


class Found(NamedTuple):
    dataset: Dataset
    match: Match
    series: list[Dataset]
    """All its twins and other years, itself included."""
    wfs_twin: Dataset | None

    @property
    def same_title(self) -> list[Dataset]:
        return [d for d in self.series if d.plain_title == self.dataset.plain_title and d is not self.dataset]

    @property
    def other_years(self) -> list[Dataset]:
        """One dataset for each other title of the series; of twins, the readable one."""
        firsts: dict[str, Dataset] = {}
        for dataset in self.series:
            firsts.setdefault(dataset.plain_title, dataset)
        return [dataset for title, dataset in firsts.items() if title != self.dataset.plain_title]


@dataclass(frozen=True)
class SearchPage:
    hits: list[Found]
    total: int
    datasets: int
    """With twins and other years."""
    concepts: list[Concept]
    fits: bool
    suggestions: list[str]
    facets: dict[str, list[tuple[str, int]]]
    remarks: list[Remark]


def _remarks(results: Results) -> list[Remark]:
    found = [results.year_note] if results.year_note else []
    if results.unknown_words:
        found.append(note("words-not-mentioned", words=listed(results.unknown_words)))
    if not results.fits:
        found.append(note("nothing-fits", hits=results.total))
    return found


async def find_datasets(
    services: Services, query: str, filters: Filters, sort: Sort, offset: int, limit: int, facet_values: int
) -> SearchPage:
    if len(query) > (most := services.settings.max_search_chars):
        raise Invalid("search-too-long", count=len(query), most=most)
    snapshot = await services.catalog.current()
    results = search(snapshot.index, query, filters, sort, offset, limit)
    return SearchPage(
        hits=[Found(*hit, snapshot.wfs_twins.get(hit.dataset.id)) for hit in results.hits],
        total=results.total,
        datasets=results.datasets,
        concepts=results.concepts,
        fits=results.fits,
        suggestions=results.suggestions,
        facets={name: snapshot.index.facets.by_name[name].commonest(results.among, facet_values) for name in FACETS},
        remarks=[*services.catalog.remarks, *_remarks(results)],
    )
