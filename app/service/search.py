"""Finds datasets."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from app.catalog.models import Dataset
from app.core.failures import Invalid
from app.core.messages import listed, say
from app.core.remarks import Remark, note
from app.search.access import Availability
from app.search.concepts import Concept
from app.search.facet import Mask
from app.search.filters import OFFERED_BY_A_SEARCH, Filters, passing_all
from app.search.index import SearchIndex
from app.search.inside import Inside
from app.search.publishers import is_office_of
from app.search.ranking import Hit, Results, Sort, search
from app.search.relevance import Match
from app.service.kin import all_years_of, stand_in_for
from app.service.services import Services
from app.tables.address import TableRef

_OFFICES_NAMED = 4


class Found:
    """A hit. What is only needed to show it in full is worked out when it is asked for."""

    def __init__(self, index: SearchIndex, hit: Hit, wfs_twin: Dataset | None) -> None:
        self._index = index
        self.dataset: Dataset = hit.dataset
        self.match: Match = hit.match
        self.inside: Inside | None = hit.inside
        """Where it matched, if that was in one of its tables."""
        self.availability: Availability = index.of(hit.dataset)
        self.series: list[Dataset] = index.series_of(hit.dataset)
        """All its twins and other years, itself included."""
        self.wfs_twin = wfs_twin

    @property
    def address(self) -> TableRef | None:
        """The table that matched, or else the dataset's best; None if it cannot answer."""
        if not self.availability.access.can_answer:
            return None
        if not self.inside:
            return TableRef.model_construct(dataset_id=self.dataset.name, resource_id=self.availability.resource_id)
        card = self.inside.table
        resource_id = card.resource_id if len(self.dataset.resources) > 1 else None
        return TableRef.model_construct(dataset_id=self.dataset.name, resource_id=resource_id, table=card.table or None)

    @cached_property
    def failing(self) -> set[str]:
        """The ids of those in its series that look readable, and are known not to be."""
        return {d.id for d in self.series if d.readable and not self._index.of(d).access.can_answer}

    @property
    def stand_in(self) -> Dataset | None:
        return stand_in_for(self._index, self.dataset)

    @property
    def all_years(self) -> tuple[int, int] | None:
        """What `years` takes to give the whole series."""
        return all_years_of(self._index, self.dataset)

    @property
    def same_title(self) -> list[Dataset]:
        return [d for d in self.series if d.plain_title == self.dataset.plain_title and d is not self.dataset]

    @property
    def other_years(self) -> list[Dataset]:
        """One dataset for each other title of the series; of twins, the one that works."""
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
    hits_unfiltered: int
    """Where filters have left nothing that fits: how many hits there are without them. Else 0."""
    concepts: list[Concept]
    fits: bool
    suggestions: list[str]
    facets: dict[str, list[tuple[str, int]]]
    """By filter, its values and the `total` that choosing each gives, the other filters staying as they are.

    The commonest come first, but years are all there, the newest first. Those of `readable` are "true" and "false".
    """
    facets_left_out: dict[str, int]
    """By filter, how many rarer values there are."""
    remarks: list[Remark]


def _count_hits(index: SearchIndex, among: Mask) -> int:
    return int(np.count_nonzero(np.bincount(index.series.compress(among))))


def _facets(index: SearchIndex, results: Results) -> dict[str, list[tuple[str, int]]]:
    def choosable(name: str) -> Mask:
        return passing_all(results.unfiltered, results.passing, but=name)

    facets: dict[str, list[tuple[str, int]]] = {
        name: index.facets[name].hits(choosable(name)) for name in OFFERED_BY_A_SEARCH
    }
    facets["year"].sort(reverse=True)
    among = choosable("readable")
    both = (("true", among & index.can_answer), ("false", among & ~index.can_answer))
    return facets | {"readable": [(value, count) for value, mask in both if (count := _count_hits(index, mask))]}


def filter_remarks(index: SearchIndex, filters: Filters) -> list[Remark]:
    """A publisher's exact name leaves out its offices that sign with their own."""
    publishers = index.facets["organization"]
    named = publishers.named(filters.organization) if filters.organization else []
    offices = [other for name in named for other in publishers.values if is_office_of(other, name)]
    return [note("publisher-has-offices", name=named[0], others=listed(offices, _OFFICES_NAMED))] if offices else []


def _emptied(index: SearchIndex, results: Results, hits_unfiltered: int) -> Remark:
    """Names the filters that are to blame: those of which dropping one is enough, or else all."""
    freed = {name: passing_all(results.unfiltered, results.passing, but=name) for name in results.passing}
    to_blame = [name for name, mask in freed.items() if _count_hits(index, mask) > results.total] or list(freed)
    names = listed(say("filter-name", filter=name) for name in to_blame)
    return note("filters-leave-nothing", hits=results.total, unfiltered=hits_unfiltered, filters=names)


def _remarks(index: SearchIndex, results: Results, hits_unfiltered: int, is_restoring: bool) -> list[Remark]:
    found = [results.year_note] if results.year_note else []
    found += (
        note("word-corrected", typed=concept.typed, others=listed(concept.corrections))
        for concept in results.concepts
        if concept.corrections
    )
    if is_restoring:
        found.append(note("tables-not-indexed-yet"))
    elif results.unknown_words:
        found.append(note("words-not-mentioned", words=listed(results.unknown_words)))
    if hits_unfiltered:
        found.append(_emptied(index, results, hits_unfiltered))
    elif not results.fits:
        found.append(note("nothing-fits", hits=results.total))
    return found


async def find_datasets(
    services: Services, query: str, filters: Filters, sort: Sort, offset: int, limit: int, facet_values: int
) -> SearchPage:
    if len(query) > (most := services.settings.max_search_chars):
        raise Invalid("search-too-long", count=len(query), most=most)
    index = await services.index()
    results = search(index, query, filters, sort, offset, limit)
    are_filters_to_blame = not results.fits and (results.fits_unfiltered or not results.total)
    hits_unfiltered = _count_hits(index, results.unfiltered) if are_filters_to_blame else 0
    facets = _facets(index, results)
    shown = {name: values if name == "year" else values[:facet_values] for name, values in facets.items()}
    return SearchPage(
        hits=[Found(index, hit, services.catalog.wfs_twin(hit.dataset)) for hit in results.hits],
        total=results.total,
        datasets=results.datasets,
        hits_unfiltered=hits_unfiltered,
        concepts=results.concepts,
        fits=results.fits,
        suggestions=results.suggestions,
        facets=shown,
        facets_left_out={name: len(facets[name]) - len(shown[name]) for name in facets},
        remarks=[
            *services.catalog.remarks,
            *_remarks(index, results, hits_unfiltered, services.findings.is_restoring),
            *filter_remarks(index, filters),
        ],
    )
