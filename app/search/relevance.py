"""How well each dataset says what a query asks for: in its record, or in the one of its tables that says it best."""

from collections.abc import Sequence
from functools import reduce
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from app.search.concepts import Nearness
from app.search.contents import Scores, Spot, scores_of
from app.search.index import SearchIndex
from app.search.look_up import Word, best_of, look_up
from app.search.query import Query

Match = Literal["Top", "Good", "Partial", "Low"]
Numbers = NDArray[np.intp]
"""Datasets or tables, by their place in the index."""

# A word's score in a dataset: from here on it is there at all, stands in its tags, or stands in its title.
FAINT, NOTICEABLE, PROMINENT = 0.12, 0.28, 0.56
# Having a word at all counts for this much, on top of where it stands: more of the words beats fewer.
_FOR_HAVING = 0.55
# A large table has most words somewhere, so it takes more to count as having one.
_HAVING_INSIDE = 0.3
# A table that has the very word counts for more, where titles have only its topic. Else that only picks the table.
_FOR_THE_VERY_WORD, _TO_PICK_THE_TABLE = 0.3, 0.02
# Among tables that match alike: the asked year's, the main one, the newest.
_ASKED_TABLE, _MAIN_TABLE, _PER_YEAR = 0.02, 0.01, 1e-6
LOW, PARTIAL, GOOD, TOP = range(4)
"""The ranks of matches, which are also the nearness that a phrasing needs to earn them."""
MATCHES: tuple[Match, ...] = ("Low", "Partial", "Good", "Top")


def starts_of_runs(values: Numbers) -> Numbers:
    return np.concatenate(([True], values[1:] != values[:-1])).nonzero()[0]


def _worth(scores: Scores, having: float) -> Scores:
    return np.asarray(scores + np.minimum(scores * (_FOR_HAVING / having), _FOR_HAVING))


def _rank_of(scores: Sequence[float]) -> int:
    weakest, strongest = min(scores), max(scores)
    if weakest >= PROMINENT:
        return TOP
    if weakest >= NOTICEABLE or (weakest >= FAINT and strongest >= PROMINENT):
        return GOOD
    if weakest >= FAINT or (strongest >= PROMINENT and 2 * sum(score >= FAINT for score in scores) >= len(scores)):
        return PARTIAL
    return LOW


def _for_the_very_word(word: Word, tables: Numbers, owners: Numbers) -> Scores:
    inside, outside = scores_of(word.literally.in_tables[tables]), word.literally.in_records
    share = _FOR_THE_VERY_WORD if word.has_topic_words and outside.max() < PROMINENT else _TO_PICK_THE_TABLE
    return np.asarray(share * inside * (inside > outside[owners]) * word.is_topic, dtype=np.float32)


class Relevance:
    def __init__(self, index: SearchIndex, query: Query) -> None:
        self._index = index
        size = len(index.datasets)
        has_topic = not all(concept.is_weak for concept in query.concepts)
        self._words = [look_up(index, concept, concept.is_weak and has_topic) for concept in query.concepts]
        self._topics = [word for word in self._words if word.is_topic]
        self.unknown_words = [word.concept.typed for word in self._words if not word.weight]
        self.best_table: dict[int, int] = {}
        """By dataset, the table that adds most to what its record says, if any does."""
        self.overall = self._combined(query.years) if self._words else np.ones(size, dtype=np.float32)
        """For each dataset, from 0 to about 1."""
        kinds = {nearness for word in self._topics for nearness in word.by_nearness} - {Nearness.HALF}
        self._nearest_first = [
            (int(nearness), [word.at_least(nearness) for word in self._topics])
            for nearness in sorted(kinds, reverse=True)
        ]

    def rank(self, dataset: int) -> int:
        """It is earned by phrasings that are near enough: a guess at a slip is never Top, half a word is Low."""
        table, best = self.best_table.get(dataset), LOW if self._topics else TOP
        for nearness, topics in self._nearest_first:
            if nearness > best:
                best = max(best, min(nearness, _rank_of([found.score(dataset, table) for found in topics])))
        return best

    def spots(self, dataset: int) -> list[Spot]:
        """Where the dataset's best table has the words that its record says less well, or only by their topic."""
        table = self.best_table[dataset]
        finds = []
        for word in self._topics:
            for found in (word.literally, word.found):
                if scores_of(found.in_tables[table]) > found.in_records[dataset]:
                    finds.append(int(found.in_tables[table]))
                    break
        return list(dict.fromkeys(map(self._index.contents.spot, finds)))

    def _combined(self, years: list[int]) -> Scores:
        overall = reduce(np.add, (word.weight * _worth(word.found.in_records, FAINT) for word in self._words))
        # Weak words alone make no hit.
        topical = best_of(word.found for word in self._topics)
        has_topic = topical.in_records > 0
        if len(tables := topical.in_tables.nonzero()[0]):
            owners = self._index.dataset_of_table[tables]
            has_topic[owners] = True
            gain = self._gain(tables, owners)
            chosen = self._best_of_each_dataset(tables, gain, years)
            self.best_table = dict(zip(owners[chosen].tolist(), tables[chosen].tolist(), strict=True))
            overall[owners[chosen]] += gain[chosen]
        overall *= has_topic / ((sum(word.weight for word in self._words) or 1) * (1 + _FOR_HAVING))
        return overall

    def _gain(self, tables: Numbers, owners: Numbers) -> NDArray[np.float64]:
        """What each table adds to its dataset's record."""
        gain = np.zeros(len(tables))
        for word in self._words:
            of_table = _worth(scores_of(word.found.in_tables[tables]), _HAVING_INSIDE)
            gain += word.weight * np.maximum(of_table - _worth(word.found.in_records[owners], FAINT), 0)
            gain += word.weight * _for_the_very_word(word, tables, owners)
        return gain

    def _best_of_each_dataset(self, tables: Numbers, gain: NDArray[np.float64], years: list[int]) -> Numbers:
        known, owners = self._index.contents.tables, self._index.dataset_of_table[tables]
        year = known.year[tables]
        merit = gain + _MAIN_TABLE * known.is_main[tables] + _PER_YEAR * year
        for asked in years:
            merit += _ASKED_TABLE * (year == asked)
        order = np.lexsort((-merit, owners))
        order = order[gain[order] > 0]
        return order[starts_of_runs(owners[order])] if len(order) else order
