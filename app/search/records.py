"""The index of the catalogue's records: for each stem, the datasets that have it and how prominently."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import date
from functools import lru_cache, reduce
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

from app.catalog.models import Dataset
from app.search.concepts import Phrasing
from app.search.contents import Scores
from app.search.filters import Facets
from app.search.record_words import IN_TAGS, RecordWords
from app.search.vocabulary import Vocabulary

_PER_YEAR, _YEARS_THAT_COUNT = 0.0015, 25


class RecordIndex:
    def __init__(self, datasets: Sequence[Dataset], words: RecordWords) -> None:
        self.datasets = [datasets[at] for at in words.order]
        keys = words.series_keys
        self.series = np.cumsum([a != b for a, b in zip(keys, [None, *keys], strict=False)], dtype=np.intp)
        self.members: defaultdict[int, list[Dataset]] = defaultdict(list)
        for series, dataset in zip(self.series.tolist(), self.datasets, strict=True):
            self.members[series].append(dataset)
        self.facets = Facets(self.datasets, self.series)
        self.district_bits = np.array(
            [sum(1 << int(district) for district in key.districts) for key in keys], dtype=np.int32
        )
        self.is_dated = np.array([bool(dataset.years) for dataset in self.datasets], dtype=bool)
        self.year = np.array(
            [d.years[-1] if d.years else int(d.modified[:4]) if d.modified[:4].isdigit() else 0 for d in self.datasets]
        )
        # An undated dataset counts as a few years old: it may be live, or forgotten.
        age = np.clip(date.today().year - self.year + 3 * ~self.is_dated, 0, _YEARS_THAT_COUNT)
        self.freshness = -_PER_YEAR * age
        """What puts a dataset first among equals."""
        # Two long arrays, since tens of thousands of short ones would take several times the memory.
        self._numbers = np.frombuffer(words.numbers, np.int32)
        self._weights = np.frombuffer(words.weights, np.float32)
        self._counts = words.counts
        self._starts = dict(zip(self._counts, accumulate(self._counts.values(), initial=0), strict=False))
        self._in_titles = words.in_titles
        self.vocabulary = Vocabulary(words.counts, words.spellings, words.compounds_by_part)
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
        return len(weights) > 2 or bool((weights > IN_TAGS).any())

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
