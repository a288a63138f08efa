"""The index of what is inside tables: for each stem, the spots where it stands.

It is a handful of flat arrays, so that a worker can build it and hand it over at the cost of a copy.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import reduce
from typing import NamedTuple

import numpy as np
from cachetools import LRUCache
from numpy.typing import NDArray
from pydantic import TypeAdapter

from app.search.cards import Card
from app.search.compounds import AS_PREFIX, extends, is_false_friend
from app.search.concepts import Phrasing

Integers = NDArray[np.int32]
Scores = NDArray[np.float32]
Finds = NDArray[np.int64]
"""For each table, the score of its best spot in the high half, and that spot in the low one."""

CARD = TypeAdapter(Card)
LONGEST_STEM = 32
SUBJECT_WEIGHT = 0.38
_SCALE, _SPOT = 10_000, 0xFFFFFFFF
_SHORTEST_PREFIX, _MOST_EXTENSIONS = 5, 40
_REMEMBERED_SPOTS = 200_000
_NOWHERE: tuple[Integers, Scores] = np.empty(0, np.int32), np.empty(0, np.float32)


class SpotKind(IntEnum):
    NAME = 0
    TITLE = 1
    AREA = 2
    COLUMN = 3
    DESCRIPTION = 4
    VALUE = 5


class Spot(NamedTuple):
    kind: SpotKind
    text: str
    column: str


@dataclass(frozen=True)
class Texts:
    joined: bytes
    ends: NDArray[np.int64]

    def __getitem__(self, number: int) -> str:
        return self.joined[self.ends[number] : self.ends[number + 1]].decode()


@dataclass(frozen=True)
class Postings:
    stems: NDArray[np.bytes_]
    """Sorted."""
    ends: NDArray[np.int64]
    spots: Integers
    weights: NDArray[np.float16]


@dataclass(frozen=True)
class Spots:
    table: Integers
    kind: NDArray[np.uint8]
    text: Integers
    column: Integers


@dataclass(frozen=True)
class IndexedTables:
    """Those of one dataset stand together."""

    resource: Integers
    heading: Integers
    """The text that holds its card, without the columns."""
    year: Integers
    """The one in its name; else 0."""
    is_main: NDArray[np.bool_]
    first_year: Integers
    last_year: Integers
    """Of the period that its rows cover; else 0."""


def scores_of(finds: Finds) -> Scores:
    return np.asarray((finds >> 32) / _SCALE, dtype=np.float32)


def at_most(finds: Finds, scores: Scores) -> Finds:
    """The same spots, with no higher scores than these."""
    capped = np.minimum(finds >> 32, (scores * _SCALE).astype(np.int64))
    return np.where(capped > 0, capped << 32 | finds & _SPOT, 0)


def _between(ordered: NDArray[np.bytes_], start: str) -> range:
    first = start.encode()[: LONGEST_STEM - 1]
    return range(*ordered.searchsorted(np.array([first, first + b"~"], dtype=ordered.dtype)).tolist())


def _holds(ordered: NDArray[np.bytes_], word: str) -> bool:
    at = ordered.searchsorted(word.encode()[:LONGEST_STEM])
    return bool(at < len(ordered) and ordered[at] == word.encode())


class Contents:
    def __init__(
        self,
        resources: list[tuple[str, str]],
        tables: IndexedTables,
        spots: Spots,
        texts: Texts,
        postings: Postings,
        prominent_words: NDArray[np.bytes_],
    ) -> None:
        self.resources = resources
        """Pairs of a dataset's id and a resource's."""
        self._numbers = {key: number for number, key in enumerate(resources)}
        self.tables = tables
        self._spots = spots
        self._texts = texts
        self._postings = postings
        self._prominent_words = prominent_words
        self._gathered: LRUCache[str, tuple[Integers, Scores]] | None = None

    def __len__(self) -> int:
        return len(self.tables.resource)

    def has(self, root: str) -> bool:
        return _holds(self._postings.stems, root)

    def has_as_a_subject(self, root: str) -> bool:
        """Whether some form of it stands in a title, a header or a short list of categories."""
        return bool((self._with_stem(root)[1] >= SUBJECT_WEIGHT).any())

    def is_prominent(self, word: str) -> bool:
        """Whether it stands in a title, a header or a short list of categories."""
        return _holds(self._prominent_words, word)

    def words_like(self, word: str) -> list[str]:
        """The prominent words that start as this one does."""
        near = _between(self._prominent_words, word[:1])
        return [other.decode() for other in self._prominent_words[near.start : near.stop].tolist()]

    def find(self, phrasings: Iterable[Phrasing]) -> Finds:
        finds = np.zeros(len(self), dtype=np.int64)
        for phrasing in phrasings if len(self) else ():
            spots, weights = self._with_all(phrasing.stems)
            if len(spots):
                scores = (weights * (phrasing.weight * _SCALE)).astype(np.int64)
                np.maximum.at(finds, self._spots.table[spots], scores << 32 | spots)
        return finds

    def spot(self, find: int) -> Spot:
        number, spots = find & _SPOT, self._spots
        return Spot(SpotKind(spots.kind[number]), self._texts[spots.text[number]], self._texts[spots.column[number]])

    def main_table(self, dataset_id: str, resource_id: str) -> Card | None:
        if (number := self._numbers.get((dataset_id, resource_id))) is None:
            return None
        found = ((self.tables.resource == number) & self.tables.is_main).nonzero()[0]
        return self.heading(found[0]) if len(found) else None

    def heading(self, table: int) -> Card:
        return CARD.validate_json(self._texts[self.tables.heading[table]])

    def _with_all(self, roots: Sequence[str]) -> tuple[Integers, Scores]:
        """The words of a phrasing must share one header or cell: a large table has nearly any two somewhere."""

        def both(one: tuple[Integers, Scores], other: tuple[Integers, Scores]) -> tuple[Integers, Scores]:
            (few, weights), (many, other_weights) = sorted((one, other), key=lambda found: len(found[0]))
            at = many.searchsorted(few).clip(max=len(many) - 1)
            shared = many[at] == few
            return few[shared], np.minimum(weights, other_weights[at])[shared]

        return reduce(both, map(self._with_stem, roots)) if roots else _NOWHERE

    def _with_stem(self, root: str) -> tuple[Integers, Scores]:
        """In the order of the spots."""
        if self._gathered is None:
            self._gathered = LRUCache(_REMEMBERED_SPOTS, lambda found: min(100 + len(found[0]), _REMEMBERED_SPOTS))
        if root not in self._gathered:
            self._gathered[root] = self._gather(root)
        return self._gathered[root]

    def _gather(self, root: str) -> tuple[Integers, Scores]:
        postings, spots, weights = self._postings, [_NOWHERE[0]], [_NOWHERE[1]]
        for number in _between(postings.stems, root)[: _MOST_EXTENSIONS if len(root) >= _SHORTEST_PREFIX else 1]:
            word, span = postings.stems[number].decode(), slice(*postings.ends[number : number + 2])
            is_longer = len(root) >= _SHORTEST_PREFIX and extends(word, root) and not is_false_friend(word, root)
            if word == root or is_longer:
                spots.append(postings.spots[span])
                weights.append(postings.weights[span].astype(np.float32) * (1 if word == root else AS_PREFIX))
        all_spots, all_weights = np.concatenate(spots), np.concatenate(weights)
        # Where a spot has several of the words, the root itself stays first.
        order = all_spots.argsort(kind="stable")
        return all_spots[order], all_weights[order]
