"""Narrowing by category, publisher, tag, format, year, date, licence and readability."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from app.catalog.formats import format_name
from app.catalog.licences import licence_terms, licence_test
from app.catalog.models import Dataset
from app.core.failures import Invalid
from app.core.messages import listed
from app.core.spelling import nearest, squash
from app.search.facet import Facet, Kinship, Mask, by_letters
from app.search.publishers import publisher_test, same_publishers

FacetName = Literal["category", "organization", "format", "licence", "year", "tag"]
_SPELLINGS: dict[FacetName, Callable[[Dataset], Sequence[str]]] = {
    "category": lambda dataset: [title for _, title in dataset.categories],
    "organization": lambda dataset: [dataset.author],
    "format": lambda dataset: dataset.formats,
    "licence": lambda dataset: [dataset.licence],
    "year": lambda dataset: list(map(str, dataset.years)),
    "tag": lambda dataset: dataset.tags,
}
_KINSHIPS: dict[FacetName, Kinship] = {
    "organization": same_publishers,
    "licence": lambda names: {name: licence_terms(name) for name in names},
}
FACET_NAMES = tuple(_SPELLINGS)
OFFERED_BY_A_SEARCH: tuple[FacetName, ...] = ("category", "organization", "format", "year", "licence")
"""Tags are many and seldom asked for, so they are counted when they first are."""
_SUGGESTED = 20
_FORMAT_FAMILIES = {"excel": ("XLSX", "XLS")}


@dataclass(frozen=True)
class Filters:
    category: str | None = None
    organization: str | None = None
    tag: str | None = None
    format: str | None = None
    year: int | None = None
    modified_since: date | None = None
    readable: bool | None = None
    """Whether it opens, or may by its format and is not known to fail."""
    licence: str | None = None


class Facets:
    def __init__(self, datasets: Sequence[Dataset], series: NDArray[np.intp]) -> None:
        categories = dict(pair for dataset in datasets for pair in dataset.categories)
        self._category_titles = {squash(name): title for name, title in categories.items()}
        self._modified = np.array([dataset.modified for dataset in datasets])
        self._datasets, self._series = datasets, series
        self._facets = {name: self._built(name) for name in OFFERED_BY_A_SEARCH}

    def __getitem__(self, name: FacetName) -> Facet:
        if name not in self._facets:
            self._facets[name] = self._built(name)
        return self._facets[name]

    def _built(self, name: FacetName) -> Facet:
        return Facet(map(_SPELLINGS[name], self._datasets), self._series, _KINSHIPS.get(name, by_letters))

    def of_years(self, years: Iterable[int]) -> Mask:
        return self["year"].having(map(str, years))

    def passing(self, filters: Filters, can_answer: Mask) -> dict[str, Mask]:
        """For each filter that is set, the datasets that pass it."""
        masks: dict[str, Mask] = {}
        if typed := filters.category:
            letters = squash(typed)
            title = self._category_titles.get(letters, typed)
            masks["category"] = self._meant("category", title, lambda value: letters in squash(value))
        if typed := filters.organization:
            masks["organization"] = self._meant("organization", typed, publisher_test(typed))
        if typed := filters.tag:
            masks["tag"] = self._meant("tag", typed, typed.__eq__)
        if typed := filters.format:
            formats = _FORMAT_FAMILIES.get(squash(typed), (format_name(typed),))
            masks["format"] = self._meant("format", typed, lambda value: value in formats)
        if typed := filters.licence:
            masks["licence"] = self._meant("licence", typed, licence_test(typed))
        if filters.year:
            masks["year"] = self.of_years([filters.year])
        if filters.modified_since:
            masks["modified_since"] = self._modified >= filters.modified_since.isoformat()
        if filters.readable is not None:
            masks["readable"] = can_answer == filters.readable
        return masks

    def _meant(self, name: FacetName, typed: str, fits: Callable[[str], bool]) -> Mask:
        """An exact value means that value. One that no dataset has is a slip, and must not look like no result."""
        facet = self[name]
        if values := facet.named(typed) or (facet.fitting(fits) if squash(typed) else []):
            return facet.having(values)
        close = nearest(typed, facet.values, 5) or facet.values
        raise Invalid("unknown-filter-value", filter=name, typed=typed, values=listed(close, _SUGGESTED))


def passing_all(among: Mask, masks: dict[str, Mask], but: str = "") -> Mask:
    for name, mask in masks.items():
        among = among if name == but else among & mask
    return among
