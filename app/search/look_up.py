"""Looks one word of a query up, in the catalogue's records and inside the tables."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

import numpy as np

from app.search.concepts import Concept, Nearness, Phrasing
from app.search.contents import Finds, Scores, at_most, scores_of
from app.search.index import SearchIndex

_WEAK_WORD = 0.25
_IN_HALVES = 0.75
# Where some dataset has both halves of a compound, one half in a title must not beat them.
_HALF_BESIDE_BOTH = 0.5
# A dataset on Einzelhandel is one for "Supermarkt". A table with a row of that name is hardly.
_TOPIC_INSIDE = 0.65


class Found(NamedTuple):
    in_records: Scores
    in_tables: Finds

    def score(self, dataset: int, table: int | None) -> float:
        """In the dataset's record, or in this table of it."""
        in_record = self.in_records.item(dataset)
        return in_record if table is None else max(in_record, scores_of(self.in_tables[table]).item())


@dataclass(frozen=True)
class Word:
    concept: Concept
    weight: float
    """0 if nothing has it."""
    is_topic: bool
    found: Found
    literally: Found
    by_nearness: dict[Nearness, Found]

    @property
    def has_topic_words(self) -> bool:
        return any(not each.is_literal and each.nearness is Nearness.SAME for each in self.concept.phrasings)

    def at_least(self, nearness: Nearness) -> Found:
        return best_of(found for own, found in self.by_nearness.items() if own >= nearness)


def best_of(founds: Iterable[Found]) -> Found:
    best, *others = founds
    for other in others:
        best = Found(np.maximum(best.in_records, other.in_records), np.maximum(best.in_tables, other.in_tables))
    return best


def _find(index: SearchIndex, phrasings: list[Phrasing]) -> Found:
    inside = (each if each.is_literal else each._replace(weight=each.weight * _TOPIC_INSIDE) for each in phrasings)
    return Found(index.scores(phrasings), index.contents.find(inside) * index.is_table_listed)


def _in_halves(index: SearchIndex, halves: tuple[Concept, Concept]) -> Found:
    first, last = (_find(index, half.phrasings) for half in halves)
    each = (np.maximum(half.in_records[index.dataset_of_table], scores_of(half.in_tables)) for half in (first, last))
    spots = np.where(last.in_tables > 0, last.in_tables, first.in_tables)
    in_records = np.minimum(first.in_records, last.in_records) * np.float32(_IN_HALVES)
    return Found(in_records, at_most(spots, np.sqrt(np.multiply(*each)) * np.float32(_IN_HALVES)))


def _outdone(half: Phrasing) -> Phrasing:
    return half._replace(weight=half.weight * _HALF_BESIDE_BOTH)


def _rarity(index: SearchIndex, found: Found) -> float:
    has_it = found.in_records > 0
    has_it[index.dataset_of_table[found.in_tables > 0]] = True
    count = int(np.count_nonzero(has_it))
    return math.sqrt(math.log(2 + len(has_it) / (count + 10))) if count else 0


def look_up(index: SearchIndex, concept: Concept, is_weak: bool) -> Word:
    def kind(phrasing: Phrasing) -> tuple[Nearness, bool]:
        return phrasing.nearness, phrasing.is_literal

    in_halves = _in_halves(index, concept.halves) if concept.halves else None
    phrasings = concept.phrasings
    if in_halves and (in_halves.in_records.any() or in_halves.in_tables.any()):
        phrasings = [_outdone(each) if each.nearness is Nearness.HALF else each for each in phrasings]
    groups = [(key, _find(index, list(group))) for key, group in groupby(sorted(phrasings, key=kind), kind)]
    if not any(key == (Nearness.SAME, True) for key, _ in groups):
        groups.append(((Nearness.SAME, True), _find(index, [])))
    if in_halves:
        groups.append(((Nearness.GUESSED, False), in_halves))
    by_nearness = {own: best_of(found for key, found in groups if key[0] is own) for (own, _), _ in groups}
    found = best_of(by_nearness.values())
    literally = best_of(found for (_, is_literal), found in groups if is_literal)
    weight = _rarity(index, found) * (_WEAK_WORD if is_weak else 1)
    return Word(concept, weight, not is_weak, found, literally, by_nearness)
