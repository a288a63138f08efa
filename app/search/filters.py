"""Narrowing by category, publisher, tag, format, year and date, and the counts to narrow by."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import date

import numpy as np
from numpy.typing import NDArray

from app.catalog.formats import format_name
from app.catalog.models import Dataset
from app.core.failures import Invalid
from app.core.messages import listed
from app.core.spelling import nearest, squash
from app.search.glossary import GLOSSARY
from app.search.words import STOP_WORDS, words

Mask = NDArray[np.bool_]

FACETS = ("category", "organization", "format", "year")

# How Berlin's staff shorten their departments' names.
_PUBLISHER_SHORTHAND = {
    "senfin": "senatsverwaltung finanzen",
    "senbjf": "senatsverwaltung bildung jugend",
    "senstadt": "senatsverwaltung stadtentwicklung",
    "sensbw": "senatsverwaltung stadtentwicklung",
    "senmvku": "senatsverwaltung verkehr umwelt",
    "senuvk": "senatsverwaltung verkehr umwelt",
    "senumvk": "senatsverwaltung verkehr umwelt",
    "senweb": "senatsverwaltung wirtschaft energie",
    "senwgp": "senatsverwaltung gesundheit pflege",
    "senias": "senatsverwaltung arbeit soziales",
    "seninnsport": "senatsverwaltung inneres",
    "afs": "amt statistik",
    "statistikamt": "amt statistik",
    "lageso": "landesamt gesundheit soziales",
    "bvg": "verkehrsbetriebe",
    "vbb": "verkehrsverbund",
    "bsr": "stadtreinigung",
    "bwb": "wasserbetriebe",
    "ba": "bezirksamt",
}


@dataclass(frozen=True)
class Filters:
    category: str | None = None
    organization: str | None = None
    tag: str | None = None
    format: str | None = None
    year: int | None = None
    modified_since: date | None = None


class Facet:
    """The values that datasets have of one kind, as pairs of dataset and value."""

    def __init__(self, values_by_dataset: Iterable[Iterable[str]]) -> None:
        codes: defaultdict[str, int] = defaultdict(lambda: len(codes))
        pairs = [
            (number, codes[value])
            for number, values in enumerate(values_by_dataset)
            for value in dict.fromkeys(values)
            if value
        ]
        self.values = list(codes)
        self._datasets, self._codes = np.array(pairs, dtype=np.intp).reshape(-1, 2).T.copy()

    def having(self, fits: Callable[[str], bool], size: int) -> Mask:
        mask = np.zeros(size, dtype=bool)
        mask[self._datasets[np.array([fits(value) for value in self.values], dtype=bool)[self._codes]]] = True
        return mask

    def commonest(self, among: Mask, most: int) -> list[tuple[str, int]]:
        counts = np.bincount(self._codes.compress(among.take(self._datasets)))
        listed = counts.tolist()
        top = sorted(counts.nonzero()[0].tolist(), key=listed.__getitem__, reverse=True)[:most]
        return [(self.values[code], listed[code]) for code in top]


def _publisher_test(typed: str) -> Callable[[str], bool]:
    """Every typed word starts a word of the name, in any order; a word may be shorthand, or English."""

    def readings(word: str) -> list[list[str]]:
        translations = [list(target.stems) for target in GLOSSARY.look_up([word])[:1]]
        return [[word], _PUBLISHER_SHORTHAND.get(word, word).split(), *translations]

    wanted = [readings(word) for word in words(typed) if word not in STOP_WORDS] or [[words(typed)]]

    def fits(publisher: str) -> bool:
        own = words(publisher)
        own += [part for word in own for part in _PUBLISHER_SHORTHAND.get(word, "").split()]
        return all(
            any(all(any(word.startswith(part) for word in own) for part in parts) for parts in ways) for ways in wanted
        )

    return fits


class Facets:
    def __init__(self, datasets: Sequence[Dataset]) -> None:
        self._size = len(datasets)
        self._category_names = {title: name for dataset in datasets for name, title in dataset.categories}
        self._modified = np.array([dataset.modified for dataset in datasets])
        self.by_name = {
            "category": Facet((title for _, title in dataset.categories) for dataset in datasets),
            "organization": Facet([dataset.author] for dataset in datasets),
            "format": Facet(dataset.formats for dataset in datasets),
            "year": Facet(map(str, dataset.years) for dataset in datasets),
            "tag": Facet(dataset.tags for dataset in datasets),
        }

    def of_years(self, years: Iterable[int]) -> Mask:
        return self.by_name["year"].having(set(map(str, years)).__contains__, self._size)

    def allowed(self, filters: Filters) -> Mask:
        mask = np.ones(self._size, dtype=bool)
        if typed := filters.category:
            letters = squash(typed)
            exact = {title for title, name in self._category_names.items() if letters in (squash(title), squash(name))}
            mask &= self._known("category", typed, lambda title: title in exact if exact else letters in squash(title))
        if typed := filters.organization:
            mask &= self._known("organization", typed, _publisher_test(typed))
        if typed := filters.tag:
            tag = squash(typed)
            mask &= self._known("tag", typed, lambda value: squash(value) == tag)
        if typed := filters.format:
            mask &= self._known("format", typed, format_name(typed).__eq__)
        if filters.year:
            mask &= self.of_years([filters.year])
        if filters.modified_since:
            mask &= self._modified >= filters.modified_since.isoformat()
        return mask

    def _known(self, name: str, typed: str, fits: Callable[[str], bool]) -> Mask:
        """A filter value that no dataset has is a slip, and must not look like an empty result."""
        facet = self.by_name[name]
        mask = facet.having(fits, self._size)
        if not mask.any():
            close = nearest(typed, facet.values, 5) or [value for value, _ in facet.commonest(~mask, 20)]
            raise Invalid("unknown-filter-value", filter=name, typed=typed, values=listed(close, 20))
        return mask
