"""How well each dataset says what a query asks for: in its record, or in the one of its tables that says it best."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from app.search.contents import Finds, Scores, Spot, scores_of
from app.search.index import SearchIndex
from app.search.query import Concept, Nearness, Query

Match = Literal["Top", "Good", "Partial", "Low"]
Numbers = NDArray[np.intp]
"""Datasets or tables, by their place in the index."""

# A word's score in a dataset: from here on it is there at all, stands in its tags, or stands in its title.
FAINT, NOTICEABLE, PROMINENT = 0.12, 0.28, 0.56
# Having a word at all counts for this much, on top of where it stands: more of the words beats fewer.
_FOR_HAVING = 0.55
# A large table has most words somewhere, so it takes more to count as having one.
_HAVING_INSIDE = 0.3
_WEAK_WORD = 0.25
# Among tables that match alike: the asked year's, the main one, the newest.
_ASKED_TABLE, _MAIN_TABLE, _PER_YEAR = 0.02, 0.01, 1e-6
_CLASSES: tuple[Match, ...] = ("Low", "Partial", "Good", "Top")
"""By the nearness that a phrasing needs to earn them."""


@dataclass(frozen=True)
class _Word:
    concept: Concept
    weight: float
    is_topic: bool
    in_records: Scores
    in_tables: Finds


def _worth(scores: Scores, having: float) -> Scores:
    return np.asarray(scores + np.minimum(scores * (_FOR_HAVING / having), _FOR_HAVING))


def _class_of(scores: Sequence[float]) -> int:
    weakest, strongest = min(scores), max(scores)
    if weakest >= PROMINENT:
        return _CLASSES.index("Top")
    if weakest >= NOTICEABLE or (weakest >= FAINT and strongest >= PROMINENT):
        return _CLASSES.index("Good")
    has_half = 2 * sum(score >= FAINT for score in scores) >= len(scores)
    return _CLASSES.index("Partial" if weakest >= FAINT or (strongest >= PROMINENT and has_half) else "Low")


def _rarity(datasets_with_word: int, datasets: int) -> float:
    return math.sqrt(math.log(2 + datasets / (datasets_with_word + 10)))


class Relevance:
    def __init__(self, index: SearchIndex, query: Query) -> None:
        self._index = index
        size = len(index.datasets)
        has_topic = not all(concept.is_weak for concept in query.concepts)
        self._words = [self._look_up(concept, concept.is_weak and has_topic) for concept in query.concepts]
        self.unknown_words = [word.concept.typed for word in self._words if not word.weight]
        self.best_table = np.full(size, -1)
        """For each dataset, the table that adds most to what its record says; -1 if none does."""
        self.overall = self._combined(query.years) if self._words else np.ones(size, dtype=np.float32)
        """For each dataset, from 0 to about 1."""

    def matches(self, datasets: Sequence[int]) -> list[Match]:
        """A class is earned by phrasings that are near enough: a guess at a slip is never Top, half a word is Low."""
        if not (topics := [word for word in self._words if word.is_topic]):
            return ["Top"] * len(datasets)
        best = [0] * len(datasets)
        for nearness in {phrasing.nearness for word in topics for phrasing in word.concept.phrasings} - {Nearness.HALF}:
            by_dataset = zip(*(self._scores(word, nearness, datasets) for word in topics), strict=True)
            best = [max(old, min(nearness, _class_of(own))) for old, own in zip(best, by_dataset, strict=True)]
        return [_CLASSES[rank] for rank in best]

    def spots(self, dataset: int) -> list[Spot]:
        """Where the dataset's best table has the words that its record says less well."""
        if (table := self.best_table[dataset]) < 0:
            return []
        finds = (
            int(word.in_tables[table])
            for word in self._words
            if word.is_topic and scores_of(word.in_tables[table]) > word.in_records[dataset]
        )
        return list(dict.fromkeys(map(self._index.contents.spot, finds)))

    def _look_up(self, concept: Concept, is_weak: bool) -> _Word:
        index = self._index
        in_records = index.scores(concept.phrasings)
        in_tables = index.contents.find(concept.phrasings) * (index.dataset_of_table >= 0)
        has_it = in_records > 0
        has_it[index.dataset_of_table[in_tables > 0]] = True
        count = int(np.count_nonzero(has_it))
        weight = _rarity(count, len(has_it)) * (_WEAK_WORD if is_weak else 1) if count else 0
        return _Word(concept, weight, not is_weak, in_records, in_tables)

    def _combined(self, years: list[int]) -> Scores:
        topics = [word for word in self._words if word.is_topic]
        # Weak words alone make no hit.
        has_topic = np.any([word.in_records > 0 for word in topics], axis=0)
        owners = self._index.dataset_of_table
        tables = np.any([word.in_tables > 0 for word in topics], axis=0).nonzero()[0]
        has_topic[owners[tables]] = True
        overall, gain = np.zeros(len(has_topic), dtype=np.float32), np.zeros(len(tables))
        for word in self._words:
            of_record = _worth(word.in_records, FAINT)
            overall += word.weight * of_record
            of_table = _worth(scores_of(word.in_tables[tables]), _HAVING_INSIDE)
            gain += word.weight * np.maximum(of_table - of_record[owners[tables]], 0)
        if gain.any():
            tables, gain = tables[gain > 0], gain[gain > 0]
            chosen = self._best_of_each_dataset(tables, gain, years)
            self.best_table[owners[tables[chosen]]] = tables[chosen]
            overall[owners[tables[chosen]]] += gain[chosen]
        overall *= has_topic / ((sum(word.weight for word in self._words) or 1) * (1 + _FOR_HAVING))
        return overall

    def _best_of_each_dataset(self, tables: Numbers, gain: NDArray[np.float64], years: list[int]) -> Numbers:
        known, owners = self._index.contents.tables, self._index.dataset_of_table[tables]
        year = known.year[tables]
        merit = gain + _MAIN_TABLE * known.is_main[tables] + _PER_YEAR * year
        for asked in years:
            merit += _ASKED_TABLE * (year == asked)
        order = np.lexsort((-merit, owners))
        return order.compress(np.diff(owners[order], prepend=-1) != 0)

    def _scores(self, word: _Word, nearness: Nearness, datasets: Sequence[int]) -> list[float]:
        in_records, in_tables = word.in_records, word.in_tables
        near = [phrasing for phrasing in word.concept.phrasings if phrasing.nearness >= nearness]
        if len(near) < len(word.concept.phrasings):
            in_records, in_tables = self._index.scores(near), self._index.contents.find(near)
        scores, tables = in_records[datasets], self.best_table[datasets]
        if len(in_tables):
            scores = np.maximum(scores, scores_of(in_tables[tables]) * (tables >= 0))
        return list(scores.tolist())
