"""The values that datasets have of one kind, and how many hits each would give."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from itertools import chain, repeat

import numpy as np
from numpy.typing import NDArray

from app.core.spelling import squash

Mask = NDArray[np.bool_]
Kinship = Callable[[Sequence[str]], Mapping[str, object]]
"""Gives spellings, the commonest first, a key that those of one value share."""


def by_letters(spellings: Sequence[str]) -> dict[str, str]:
    return {spelling: squash(spelling) or spelling for spelling in spellings}


class Facet:
    def __init__(
        self, spellings_by_dataset: Iterable[Sequence[str]], series: NDArray[np.intp], kinship: Kinship
    ) -> None:
        own = list(spellings_by_dataset)
        commonest = [spelling for spelling, _ in Counter(chain.from_iterable(own)).most_common() if spelling]
        variants: defaultdict[object, list[str]] = defaultdict(list)
        for spelling, key in kinship(commonest).items():
            variants[key].append(spelling)
        self.spellings = {group[0]: group for group in variants.values()}
        """Each value goes by its commonest spelling."""
        self.values = list(self.spellings)
        self._size = len(own)
        self._codes = {spelling: code for code, group in enumerate(variants.values()) for spelling in group}
        width = max(1, len(self.values))
        datasets = np.repeat(np.arange(len(own)), list(map(len, own)))
        codes = np.fromiter(map(self._codes.get, chain.from_iterable(own), repeat(-1)), np.intp)
        pairs = np.sort((datasets * width + codes)[codes >= 0])
        self._datasets, self._pair_codes = np.divmod(pairs[np.diff(pairs, prepend=-1) > 0], width)
        # A series is one hit, however many of its datasets have the value.
        hits, self._pair_hits = np.unique(series[self._datasets] * width + self._pair_codes, return_inverse=True)
        self._hit_codes = hits % width

    @cached_property
    def _by_letters(self) -> dict[str, str]:
        return {squash(spelling): self.values[code] for spelling, code in self._codes.items()}

    def named(self, typed: str) -> list[str]:
        """The value that this is a spelling of, if any."""
        value = self.values[self._codes[typed]] if typed in self._codes else self._by_letters.get(squash(typed))
        return [value] if value else []

    def fitting(self, fits: Callable[[str], bool]) -> list[str]:
        return [value for value, spellings in self.spellings.items() if any(map(fits, spellings))]

    def having(self, values: Iterable[str]) -> Mask:
        wanted, mask = np.zeros(len(self.values), dtype=bool), np.zeros(self._size, dtype=bool)
        wanted[[self._codes[value] for value in values if value in self._codes]] = True
        mask[self._datasets[wanted[self._pair_codes]]] = True
        return mask

    def datasets(self, among: Mask) -> list[tuple[str, int]]:
        """How many of these datasets have each value, the commonest first."""
        return self._counted(self._pair_codes[among[self._datasets]])

    def hits(self, among: Mask) -> list[tuple[str, int]]:
        """The same, with each series counted once."""
        is_hit = np.zeros(len(self._hit_codes), dtype=bool)
        is_hit[self._pair_hits.compress(among.take(self._datasets))] = True
        return self._counted(self._hit_codes.compress(is_hit))

    def _counted(self, codes: NDArray[np.intp]) -> list[tuple[str, int]]:
        counts = np.bincount(codes)
        listed = counts.tolist()
        found = sorted(counts.nonzero()[0].tolist(), key=listed.__getitem__, reverse=True)
        return [(self.values[code], listed[code]) for code in found]
