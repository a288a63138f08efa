"""What the catalogue's own words reveal: which are compounds of which, and what a misspelt word was meant to be."""

import math
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cached_property

from app.search.compounds import AS_PREFIX, Compounds, extends, is_false_friend
from app.search.glossary import GLOSSARY
from app.search.slips import is_likely_slip, near_spellings, triples
from app.search.words import stem

_MOST_COMPOUNDS = 80
_MOST_CORRECTIONS = 3


def _starting_with(ordered: list[str], start: str) -> list[str]:
    return ordered[bisect_left(ordered, start) : bisect_left(ordered, start + "~")]


def _compounds(frequencies: Mapping[str, int], spellings: Mapping[str, str]) -> Compounds:
    return Compounds(
        {w: root for w, root in spellings.items() if w.isalpha() and (len(w) > 3 or frequencies[root] > 2)}
    )


def compounds_by_part(frequencies: Mapping[str, int], spellings: Mapping[str, str]) -> dict[str, dict[str, float]]:
    """For each stem, the stems of the compounds that hold it, with the weight of the kinship."""
    compounds = _compounds(frequencies, spellings)
    holding: defaultdict[str, dict[str, float]] = defaultdict(dict)
    for word, root in spellings.items():
        for part, weight in compounds.parts_of(word):
            holding[part][root] = max(weight, holding[part].get(root, 0))
    return dict(holding)


class Vocabulary:
    def __init__(
        self, frequencies: Mapping[str, int], spellings: Mapping[str, str], by_part: Mapping[str, Mapping[str, float]]
    ) -> None:
        """`frequencies` counts datasets by stem; `spellings` gives the stem of each word as written."""
        self._frequencies = frequencies
        self._spellings = sorted(
            {word for word in (*spellings, *GLOSSARY.single_words) if word.isalpha() and len(word) > 3}
        )
        self._forwards = sorted(frequencies)
        self._backwards = sorted(word[::-1] for word in frequencies)
        self.compounds = _compounds(frequencies, spellings)
        self._by_part = by_part

    @cached_property
    def _triples(self) -> set[str]:
        return triples(self._spellings)

    def relatives(self, root: str) -> dict[str, float]:
        """The stems of compounds that hold this one, each with the weight of the kinship; frequent ones weigh more."""
        found: dict[str, float] = {}
        if len(root) >= 4 and not root.isdigit():
            found |= {word: AS_PREFIX for word in _starting_with(self._forwards, root) if extends(word, root)}
        if len(root) >= 6:
            ending = (word[::-1] for word in _starting_with(self._backwards, root[::-1]))
            found |= {w: AS_PREFIX for w in ending if len(w) > len(root) + 2 and not self.compounds.is_negated(w)}
        found |= self._by_part.get(root, {})
        kept = [word for word in found if word != root and not is_false_friend(word, root)]
        kept.sort(key=lambda word: -self._frequencies[word])
        return {
            word: found[word] * min(1, 0.97 + 0.01 * math.log(self._frequencies[word]))
            for word in kept[:_MOST_COMPOUNDS]
        }

    def corrections(self, word: str, more_words: Sequence[str] = ()) -> list[tuple[str, int]]:
        """What the word is likely a slip for, with the number of edits; the commonest first."""
        likely = [found for found in self._near(word, more_words, 0) if is_likely_slip(word, found[0], self._triples)]
        return [(other, edits) for other, edits in likely if edits == likely[0][1]][:_MOST_CORRECTIONS]

    def similar(self, word: str) -> list[str]:
        """Words to suggest, which may well mean something else."""
        return [other for other, _ in self._near(word, (), slack=1)][:_MOST_CORRECTIONS]

    def _near(self, word: str, more_words: Sequence[str], slack: int) -> list[tuple[str, int]]:
        # A slip in the first letter is rare; a different word, such as Grad for Rad, is not.
        found = set(near_spellings(word, [*_starting_with(self._spellings, word[0]), *more_words], slack))
        return sorted(found, key=lambda near: (near[1], -self._frequencies.get(stem(near[0]), 0), near[0]))
