"""Builds the index of contents from cards."""

import math
import re
from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cache
from itertools import accumulate

import numpy as np

from app.search.cards import Card, ColumnCard
from app.search.compounds import AS_PREFIX, Compounds, is_false_friend
from app.search.contents import (
    CARD,
    LONGEST_STEM,
    SUBJECT_WEIGHT,
    Contents,
    IndexedTables,
    Postings,
    Spot,
    SpotKind,
    Spots,
    Texts,
)
from app.search.words import STOP_WORDS, stem, words

# All are less than a word of a dataset's title weighs.
_WEIGHTS = {
    SpotKind.NAME: 0.5,
    SpotKind.TITLE: 0.48,
    SpotKind.COLUMN: 0.48,
    SpotKind.AREA: 0.4,
    SpotKind.DESCRIPTION: 0.42,
}
# One of ten categories is a subject of its table; one of a thousand names is hardly.
_VALUE_AMONG_TEN, _LESS_FOR_TENFOLD, _LEAST_FOR_A_VALUE = 0.45, 0.08, 0.24
# The share of its weight that a word loses by being one of very many in its text.
_LOST_IN_LONG_TEXT = 0.2
_SHORTEST_HEAD, _SHORTEST_FOREPART = 6, 3
_HUMPS = re.compile(r"(?<=[a-zäöüß]{2})(?=[A-ZÄÖÜ][a-zäöüß])")
_BROKEN_WORD = re.compile(r"(?<=[a-zäöüß])- ?(?!und\b|oder\b|bzw\b|u\.)(?=[a-zäöüß])")
_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)")


def _words_in(text: str) -> list[str]:
    """Headers break words over lines, as in "Sach- beschädigung", and run them together, as in "istBarrierefrei"."""
    readings = dict.fromkeys((text, _HUMPS.sub(" ", _BROKEN_WORD.sub("", text))))
    found = dict.fromkeys(word for reading in readings for word in words(reading))
    return [word for word in found if 1 < len(word) < LONGEST_STEM and word not in STOP_WORDS and not word.isdigit()]


def _value_weight(column: ColumnCard) -> float:
    return max(_LEAST_FOR_A_VALUE, _VALUE_AMONG_TEN - _LESS_FOR_TENFOLD * math.log10(max(1, column.distinct / 10)))


def _spots(card: Card) -> Iterator[tuple[Spot, float]]:
    """Of two that match alike the later is shown, so the commonest values come last."""
    for column in reversed(card.columns):
        weight = _value_weight(column)
        yield from ((Spot(SpotKind.VALUE, value, column.name), weight) for value in reversed(column.values))
        for text in column.descriptions:
            yield Spot(SpotKind.DESCRIPTION, text, column.name), _WEIGHTS[SpotKind.DESCRIPTION]
        yield Spot(SpotKind.COLUMN, column.name, column.name), _WEIGHTS[SpotKind.COLUMN]
    for kind, text in ((SpotKind.AREA, card.area or ""), (SpotKind.TITLE, card.title), (SpotKind.NAME, card.table)):
        yield Spot(kind, str(text), ""), _WEIGHTS[kind]


def _span(card: Card) -> tuple[int, int]:
    return (int(card.period.first[:4]), int(card.period.last[:4])) if card.period else (0, 0)


def _stems_of(word: str, compounds: Compounds) -> dict[str, float]:
    """Its own and those of its parts, each with the weight of the kinship. A long end counts without its start."""
    found: dict[str, float] = {}
    if not compounds.is_negated(word):
        endings = (word[cut:] for cut in range(_SHORTEST_FOREPART, len(word) - _SHORTEST_HEAD + 1))
        found = {compounds.parts[ending]: AS_PREFIX for ending in endings if ending in compounds.parts}
    for part, weight in compounds.parts_of(word):
        found[part] = max(weight, found.get(part, 0))
    return {root: weight for root, weight in found.items() if not is_false_friend(word, root)} | {stem(word): 1}


def _postings(spots_of_word: Mapping[str, "array[int]"], weights: "array[float]", compounds: Compounds) -> Postings:
    words_of_stem: defaultdict[str, list[tuple[str, float]]] = defaultdict(list)
    for word in spots_of_word:
        for root, kinship in _stems_of(word, compounds).items():
            words_of_stem[root].append((word, kinship))
    stems, spots, weighted, ends = sorted(words_of_stem), array("i"), array("f"), [0]
    for root in stems:
        closest_last = sorted(words_of_stem[root], key=lambda found: found[1])
        kinships = {spot: kinship for word, kinship in closest_last for spot in spots_of_word[word]}
        spots.extend(in_order := sorted(kinships))
        weighted.extend(weights[spot] * kinships[spot] for spot in in_order)
        ends.append(len(spots))
    return Postings(
        np.array(stems, f"S{LONGEST_STEM}"), np.array(ends), np.array(spots, np.int32), np.array(weighted, np.float16)
    )


def build_contents(cards: Iterable[Card], catalogue_words: Mapping[str, str]) -> Contents:
    """A dataset's cards must come together. `catalogue_words`, with their stems, help to cut compounds."""
    texts: defaultdict[str, int] = defaultdict(lambda: len(texts))
    resources: defaultdict[tuple[str, str], int] = defaultdict(lambda: len(resources))
    spots_of_word: defaultdict[str, array[int]] = defaultdict(lambda: array("i"))
    tables, spots, weights, prominent = array("i"), array("i"), array("f"), set[str]()
    words_in = cache(_words_in)
    for table, card in enumerate(cards):
        heading = texts[CARD.dump_json(replace(card, columns=())).decode()]
        year = max(map(int, _YEAR.findall(card.table)), default=0)
        tables.extend((resources[card.dataset_id, card.resource_id], heading, year, card.is_main, *_span(card)))
        for spot, weight in _spots(card):
            if not (found := words_in(spot.text)):
                continue
            for word in found:
                spots_of_word[word].append(len(weights))
            prominent.update(found if weight >= SUBJECT_WEIGHT else ())
            weights.append(weight * (1 - _LOST_IN_LONG_TEXT * (1 - len(found) ** -0.5)))
            spots.extend((table, spot.kind, texts[spot.text], texts[spot.column]))
    spelled = sorted(word for word in prominent if word.isalpha() and len(word) > 3)
    compounds = Compounds({word: stem(word) for word in spelled} | dict(catalogue_words))
    resource, headings, years, is_main, first, last = np.array(tables, np.int32).reshape(-1, 6).T.copy()
    of_table, kinds, own_texts, columns = np.array(spots, np.int32).reshape(-1, 4).T.copy()
    encoded = [text.encode(errors="replace") for text in texts]
    return Contents(
        list(resources),
        IndexedTables(resource, headings, years, is_main.astype(bool), first, last),
        Spots(of_table, kinds.astype(np.uint8), own_texts, columns),
        Texts(b"".join(encoded), np.array(list(accumulate(map(len, encoded), initial=0)))),
        _postings(spots_of_word, weights, compounds),
        np.array(spelled, f"S{LONGEST_STEM}"),
    )
