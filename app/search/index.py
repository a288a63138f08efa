"""All that a search draws on: the catalogue's records, the tables' contents, and what is known to open."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from app.catalog.models import Dataset
from app.search.access import Access, Availability, declared
from app.search.contents import Contents
from app.search.facet import Mask
from app.search.indexing import build_contents
from app.search.record_words import RecordWords, read_words
from app.search.records import RecordIndex
from app.search.words import stem

# What is added to a hit's relevance. From the best to the worst is less than from a title's word to a tag.
_FOR_ACCESS = {Access.OPENS: 0.045, Access.UNTRIED: 0.025}
# A short run of letters is too often some word, or some form of one.
_SHORTEST_PART, _SHORTEST_INFLECTED_PART = 4, 6


class SearchIndex(RecordIndex):
    """Datasets go by their number in the index."""

    def __init__(self, datasets: Sequence[Dataset], words: RecordWords | None = None) -> None:
        """`words` are those of these very datasets, if they were read before."""
        super().__init__(datasets, words or read_words(datasets))
        self.numbers = {dataset.id: number for number, dataset in enumerate(self.datasets)}
        self.availability = [declared(dataset) for dataset in self.datasets]
        self.can_answer = np.array([known.access.can_answer for known in self.availability], dtype=bool)
        self.usefulness = np.array([_FOR_ACCESS.get(known.access, 0) for known in self.availability])
        self._in_order: dict[int, list[Dataset]] = {}
        self._resources = {(dataset.id, resource.id) for dataset in self.datasets for resource in dataset.resources}
        self._series_with_tables: set[int] = set()
        self.look_into(build_contents([], {}))

    def look_into(self, contents: Contents) -> None:
        self.contents = contents
        owners = [self.numbers[key[0]] if key in self._resources else -1 for key in contents.resources]
        self.dataset_of_table = np.array(owners, dtype=np.intp)[contents.tables.resource]
        """-1 where the catalogue no longer has the table's resource."""
        self.is_table_listed = self.dataset_of_table >= 0
        with_tables = {int(self.series[owner]) for owner in owners if owner >= 0}
        for series in self._series_with_tables | with_tables:
            self._in_order.pop(series, None)
        self._series_with_tables = with_tables

    def learn(self, dataset: Dataset, availability: Availability) -> None:
        if (number := self.numbers.get(dataset.id)) is not None:
            self.availability[number] = availability
            self.can_answer[number] = availability.access.can_answer
            self.usefulness[number] = _FOR_ACCESS.get(availability.access, 0)
            self._in_order.pop(int(self.series[number]), None)

    def dataset(self, id: str) -> Dataset | None:
        return self.datasets[self.numbers[id]] if id in self.numbers else None

    def of(self, dataset: Dataset) -> Availability:
        number = self.numbers.get(dataset.id)
        return declared(dataset) if number is None else self.availability[number]

    def series_of(self, dataset: Dataset) -> list[Dataset]:
        """Its twins and other years, itself included: the newest first, and of twins the one that works.

        The list stays the same object until something is learnt of a member, or of its tables.
        """
        if (number := self.numbers.get(dataset.id)) is None:
            return [dataset]
        series = int(self.series[number])
        if series not in self._in_order:
            self._in_order[series] = sorted(
                self.members[series],
                key=lambda member: (member.years[-1:], self.usefulness[self.numbers[member.id]]),
                reverse=True,
            )
        return self._in_order[series]

    def covering(self, years: Sequence[int]) -> Mask:
        """The datasets that name one of these years, and those that name none but have a table with rows of it."""
        tables, has_rows = self.contents.tables, np.zeros(len(self.datasets), dtype=bool)
        for year in years:
            owners = self.dataset_of_table[(tables.first_year <= year) & (year <= tables.last_year)]
            has_rows[owners[owners >= 0]] = True
        return np.asarray(self.facets.of_years(years) | (has_rows & ~self.is_dated))

    def counts(self) -> dict[Access, int]:
        counted = Counter(known.access for known in self.availability)
        return {access: counted[access] for access in Access}

    def is_in_records(self, word: str) -> bool:
        return self.mentions(stem(word))

    def is_in_tables(self, word: str) -> bool:
        return self.contents.has(stem(word))

    def is_a_subject(self, word: str) -> bool:
        return self.has_in_a_title(stem(word)) or self.contents.has_as_a_subject(stem(word))

    def is_part(self, word: str) -> bool:
        if word in self.vocabulary.compounds.parts:
            return True
        if len(word) >= _SHORTEST_INFLECTED_PART and (self.has_in_a_title(stem(word)) or self.is_in_tables(word)):
            return True
        return len(word) >= _SHORTEST_PART and self.contents.is_prominent(word)

    def corrections(self, word: str) -> list[tuple[str, int]]:
        return self.vocabulary.corrections(word, self.contents.words_like(word))
