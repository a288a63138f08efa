"""Reads the words of the catalogue's records, which is most of the work of indexing them."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain

import numpy as np

from app.catalog.models import Dataset
from app.search.series import SeriesKey, series_key
from app.search.vocabulary import compounds_by_part
from app.search.words import STOP_WORDS, stem, words

_IN_TITLE, IN_TAGS, _IN_PUBLISHER, _IN_NOTES = 0.7, 0.4, 0.3, 0.22
_SHORT_TITLE, _LEADS_TITLE, _IN_ASIDE = 0.27, 0.03, 0.66
_REPEATED = 0.012
_NOTES_CHARS, _TEXTS_KEPT = 3_000, 200
_LINK = re.compile(r"https?://\S+")
# Brackets that spell out no acronym, negations, the publisher's name, and the loose half of a compound, as in "Straßen-
# und Volksfeste".
_ASIDES = re.compile(
    r"(?<![A-Z]{3} )\([^()]*\)|\b(?:[Nn]icht|ohne)[ -]\w+|Senatsverwaltung für .*|\b\w+-(?=,| und | oder )"
)


def _title_weights(title: str) -> dict[str, float]:
    """A word says more about a dataset the shorter its title is."""
    plain = words(_ASIDES.sub(" ", title))
    topical = [word for word in plain if word not in STOP_WORDS and not word.isdigit()]
    weights = dict.fromkeys(words(title), _IN_ASIDE)
    weights |= dict.fromkeys(plain, _IN_TITLE + _SHORT_TITLE / max(1, len(set(map(stem, topical)))) ** 0.5)
    for word in topical[:1]:
        weights[word] += _LEADS_TITLE
    return weights


class _Reading:
    """Makes weighted stems of a record's fields. Twins and the years of a series share most of theirs."""

    def __init__(self) -> None:
        self.spellings: dict[str, str] = {}
        """The stem of each word that it has read."""
        self._title = lru_cache(_TEXTS_KEPT)(self._read_title)
        self._text = lru_cache(_TEXTS_KEPT)(self._read_text)

    def fields(self, dataset: Dataset) -> list[dict[str, float]]:
        return [
            self._title(dataset.plain_title),
            self._text(" ".join(dataset.tags + dataset.formats), IN_TAGS),
            self._text(" ".join([dataset.author, *(title for _, title in dataset.categories)]), _IN_PUBLISHER),
            self._text(_LINK.sub("", dataset.notes[:_NOTES_CHARS]), _IN_NOTES),
        ]

    def _read_title(self, title: str) -> dict[str, float]:
        return self._by_stem(_title_weights(title))

    def _read_text(self, text: str, weight: float) -> dict[str, float]:
        return self._by_stem(dict.fromkeys(words(text), weight))

    def _by_stem(self, weights: dict[str, float]) -> dict[str, float]:
        found: dict[str, float] = {}
        for word, weight in weights.items():
            found.setdefault(self.spellings.get(word) or self.spellings.setdefault(word, stem(word)), weight)
        return found


@dataclass(frozen=True)
class RecordWords:
    """Plain data, so that it can be saved. A dataset's number is its place in `order`."""

    order: list[int]
    """Places in the catalogue. The members of a series stand together: the newest first, of twins the readable one."""
    series_keys: list[SeriesKey]
    counts: dict[str, int]
    """For each stem, how many datasets have it."""
    numbers: bytes
    """Those datasets, stem after stem, as int32."""
    weights: bytes
    """How prominently each of them has it, as float32."""
    in_titles: set[str]
    spellings: dict[str, str]
    """The stem of each word as written."""
    compounds_by_part: dict[str, dict[str, float]]


def _recency(dataset: Dataset) -> tuple[object, ...]:
    return dataset.years[-1:], dataset.readable, "WFS" in dataset.formats, dataset.modified, dataset.name


def read_words(datasets: Sequence[Dataset]) -> RecordWords:
    keys = [series_key(dataset) for dataset in datasets]
    newest_first = sorted(range(len(datasets)), key=lambda at: _recency(datasets[at]), reverse=True)
    order = sorted(newest_first, key=keys.__getitem__)
    reading = _Reading()
    postings: defaultdict[str, dict[int, float]] = defaultdict(dict)
    for number, at in enumerate(order):
        for field in reading.fields(datasets[at]):
            for root, weight in field.items():
                found = postings[root]
                found[number] = found[number] + _REPEATED if number in found else weight
    counts = {root: len(found) for root, found in postings.items()}
    return RecordWords(
        order=order,
        series_keys=[keys[at] for at in order],
        counts=counts,
        numbers=np.fromiter(chain.from_iterable(postings.values()), np.int32).tobytes(),
        weights=np.fromiter(chain.from_iterable(map(dict.values, postings.values())), np.float32).tobytes(),
        in_titles={root for root, found in postings.items() if max(found.values()) >= _IN_ASIDE},
        spellings=reading.spellings,
        compounds_by_part=compounds_by_part(counts, reading.spellings),
    )
