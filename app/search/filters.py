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
from app.search.facet import Facet, Mask
from app.search.publishers import publisher_test, same_publishers

FacetName = Literal["category", "organization", "format", "licence", "year", "tag"]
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
        self._category_titles = {squash(name): title for dataset in datasets for name, title in dataset.categories}
        self._modified = np.array([dataset.modified for dataset in datasets])
        self.by_name: dict[FacetName, Facet] = {
            "category": Facet(((title for _, title in dataset.categories) for dataset in datasets), series),
            "organization": Facet(([dataset.author] for dataset in datasets), series, same_publishers),
            "format": Facet((dataset.formats for dataset in datasets), series),
            "licence": Facet(
                ([dataset.licence] for dataset in datasets), series, lambda names: {n: licence_terms(n) for n in names}
            ),
            "year": Facet((map(str, dataset.years) for dataset in datasets), series),
            "tag": Facet((dataset.tags for dataset in datasets), series),
        }

    def of_years(self, years: Iterable[int]) -> Mask:
        return self.by_name["year"].having(map(str, years))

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
        facet = self.by_name[name]
        if values := facet.named(typed) or (facet.fitting(fits) if squash(typed) else []):
            return facet.having(values)
        close = nearest(typed, facet.values, 5) or facet.values
        raise Invalid("unknown-filter-value", filter=name, typed=typed, values=listed(close, _SUGGESTED))


def passing_all(among: Mask, masks: dict[str, Mask], but: str = "") -> Mask:
    for name, mask in masks.items():
        among = among if name == but else among & mask
    return among
