"""The index of the catalogue's records: for each stem, the datasets that have it and how prominently."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import date
from functools import lru_cache, reduce
from itertools import accumulate, chain

import numpy as np
from numpy.typing import NDArray

from app.catalog.models import Dataset
from app.search.concepts import Phrasing
from app.search.contents import Scores
from app.search.filters import Facets
from app.search.series import series_key
from app.search.vocabulary import Vocabulary
from app.search.words import STOP_WORDS, stem, words

_IN_TITLE, _IN_TAGS, _IN_PUBLISHER, _IN_NOTES = 0.7, 0.4, 0.3, 0.22
_SHORT_TITLE, _LEADS_TITLE, _IN_ASIDE = 0.27, 0.03, 0.66
_REPEATED = 0.012
_PER_YEAR, _YEARS_THAT_COUNT = 0.0015, 25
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
            self._text(" ".join(dataset.tags + dataset.formats), _IN_TAGS),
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


class RecordIndex:
    def __init__(self, datasets: Sequence[Dataset]) -> None:
        keys = {dataset.id: series_key(dataset) for dataset in datasets}
        # The members of a series stand together: the newest first, and of twins the readable one.
        newest_first = sorted(
            datasets, key=lambda d: (d.years[-1:], d.readable, "WFS" in d.formats, d.modified, d.name), reverse=True
        )
        self.datasets = sorted(newest_first, key=lambda dataset: keys[dataset.id])
        ordered = [keys[dataset.id] for dataset in self.datasets]
        self.series = np.cumsum([a != b for a, b in zip(ordered, [None, *ordered], strict=False)], dtype=np.intp)
        self.members: defaultdict[int, list[Dataset]] = defaultdict(list)
        for series, dataset in zip(self.series.tolist(), self.datasets, strict=True):
            self.members[series].append(dataset)
        self.facets = Facets(self.datasets, self.series)
        self.district_bits = np.array(
            [sum(1 << int(district) for district in key.districts) for key in ordered], dtype=np.int32
        )
        self.is_dated = np.array([bool(dataset.years) for dataset in self.datasets], dtype=bool)
        self.year = np.array(
            [d.years[-1] if d.years else int(d.modified[:4]) if d.modified[:4].isdigit() else 0 for d in self.datasets]
        )
        # An undated dataset counts as a few years old: it may be live, or forgotten.
        age = np.clip(date.today().year - self.year + 3 * ~self.is_dated, 0, _YEARS_THAT_COUNT)
        self.freshness = -_PER_YEAR * age
        """What puts a dataset first among equals."""
        postings, spellings = self._invert()
        # Two long arrays, since tens of thousands of short ones would take several times the memory.
        self._numbers = np.fromiter(chain.from_iterable(postings.values()), np.int32)
        self._weights = np.fromiter(chain.from_iterable(map(dict.values, postings.values())), np.float32)
        self._counts = {root: len(found) for root, found in postings.items()}
        self._starts = dict(zip(postings, accumulate(self._counts.values(), initial=0), strict=False))
        self._in_titles = {root for root, found in postings.items() if max(found.values()) >= _IN_ASIDE}
        self.vocabulary = Vocabulary(self._counts, spellings)
        self._with_relatives = lru_cache(maxsize=2_000)(self._gather)

    def scores(self, phrasings: Iterable[Phrasing]) -> Scores:
        """How well each dataset says one of these, from 0 to about 1."""
        best = np.zeros(len(self.datasets), dtype=np.float32)
        for phrasing in phrasings:
            if len(phrasing.stems) == 1:
                numbers, weights = self._with_relatives(phrasing.stems[0])
                np.maximum.at(best, numbers, weights * phrasing.weight)
            elif phrasing.stems:
                weakest = reduce(np.minimum, map(self.stem_scores, phrasing.stems))
                # Several words of a title together cover more of it than one does.
                np.maximum(best, weakest * min(phrasing.weight * 1.06, 1.03), out=best)
        return best

    def stem_scores(self, root: str) -> Scores:
        scores = np.zeros(len(self.datasets), dtype=np.float32)
        numbers, weights = self._with_relatives(root)
        scores[numbers] = weights
        return scores

    def mentions(self, root: str) -> bool:
        """A word that turns up once, in some description, may be a slip there too."""
        _, weights = self._with_relatives(root)
        return len(weights) > 2 or bool((weights > _IN_TAGS).any())

    def has_in_a_title(self, root: str) -> bool:
        """The word itself, and not a compound of it."""
        return root in self._in_titles

    def _gather(self, root: str) -> tuple[NDArray[np.intp], Scores]:
        scores = np.zeros(len(self.datasets), dtype=np.float32)
        for word, kinship in {root: 1.0, **self.vocabulary.relatives(root)}.items():
            if word in self._starts:
                span = slice(self._starts[word], self._starts[word] + self._counts[word])
                np.maximum.at(scores, self._numbers[span], self._weights[span] * kinship)
        found = (scores > 0).nonzero()[0]
        return found, scores[found]

    def _invert(self) -> tuple[dict[str, dict[int, float]], dict[str, str]]:
        """The weight of each stem in each dataset, and the stem of each word."""
        reading = _Reading()
        postings: defaultdict[str, dict[int, float]] = defaultdict(dict)
        for number, dataset in enumerate(self.datasets):
            for field in reading.fields(dataset):
                for root, weight in field.items():
                    found = postings[root]
                    found[number] = found[number] + _REPEATED if number in found else weight
        return postings, reading.spellings
