"""What the catalogue's own words reveal: which are compounds of which, and what a misspelt word was meant to be."""

import math
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Mapping

from rapidfuzz import process
from rapidfuzz.distance import OSA

from app.search.glossary import GLOSSARY
from app.search.words import FALSE_FRIENDS, LIGHT_HEADS, STOP_WORDS, stem

# A compound is a kind of its last part, and only has to do with its first.
_AS_HEAD, _AS_MODIFIER, _AS_PREFIX = 0.8, 0.76, 0.7
_MOST_COMPOUNDS = 80
_SHORTEST_PART = 3
_SHORTEST_EXTENSION = 8
_LONGEST_WORD = 45
_JOINTS = ("", "s", "es", "n", "en", "e", "er")
_NEGATIONS = ("nicht", "un", "ohne")


def _starting_with(ordered: list[str], start: str) -> list[str]:
    return ordered[bisect_left(ordered, start) : bisect_left(ordered, start + "~")]


class Vocabulary:
    def __init__(self, frequencies: Mapping[str, int], spellings: Mapping[str, str]) -> None:
        """`frequencies` counts datasets by stem; `spellings` gives the stem of each word as written."""
        self._frequencies = frequencies
        self._spellings = sorted(
            {word for word in (*spellings, *GLOSSARY.single_words) if word.isalpha() and len(word) > 3}
        )
        self._forwards = sorted(frequencies)
        self._backwards = sorted(word[::-1] for word in frequencies)
        common = {
            word: root
            for word, root in spellings.items()
            if word.isalpha() and (len(word) > 3 or frequencies[root] > 2)
        }
        self._parts = (
            {root: root for root in common.values()}
            | common
            | {word: stem(word) for word in (*GLOSSARY.single_words, *LIGHT_HEADS)}
        )
        self._parts = {
            word: root for word, root in self._parts.items() if len(word) >= _SHORTEST_PART and word not in STOP_WORDS
        }
        self._compounds: defaultdict[str, dict[str, float]] = defaultdict(dict)
        for word, root in spellings.items():
            if not self._is_negated(word):
                for part, weight in self._parts_of(word, _AS_HEAD, depth=0):
                    self._compounds[part][root] = max(weight, self._compounds[part].get(root, 0))

    def splits(self, word: str) -> Iterator[tuple[str, str]]:
        """Ways to cut a word into two known ones, as they stand in it; the most even cut first."""
        cuts = range(_SHORTEST_PART, len(word) - _SHORTEST_PART + 1) if len(word) <= _LONGEST_WORD else range(0)
        for cut in sorted((cut for cut in cuts if word[cut:] in self._parts), key=lambda cut: abs(len(word) - 2 * cut)):
            first, last = word[:cut], word[cut:]
            # "Arbeitslose" is not about Arbeit.
            if self._parts[last] != "los" and (
                known := next((bare for joint in _JOINTS if (bare := first.removesuffix(joint)) in self._parts), None)
            ):
                yield known, last

    def relatives(self, root: str) -> dict[str, float]:
        """The stems of compounds that hold this one, each with the weight of the kinship; frequent ones weigh more."""
        found: dict[str, float] = {}
        if len(root) >= 4 and not root.isdigit():
            found |= {
                word: _AS_PREFIX
                for word in _starting_with(self._forwards, root)
                if len(word) >= _SHORTEST_EXTENSION and not word.removeprefix(root).lstrip("s").startswith("los")
            }
        if len(root) >= 6:
            ending = (word[::-1] for word in _starting_with(self._backwards, root[::-1]))
            found |= {word: _AS_PREFIX for word in ending if len(word) > len(root) + 2 and not self._is_negated(word)}
        found |= self._compounds.get(root, {})
        unrelated = FALSE_FRIENDS.get(root, ())
        kept = [word for word in found if word != root and not any(friend in word for friend in unrelated)]
        kept.sort(key=lambda word: -self._frequencies[word])
        return {
            word: found[word] * min(1, 0.97 + 0.01 * math.log(self._frequencies[word]))
            for word in kept[:_MOST_COMPOUNDS]
        }

    def corrections(self, word: str, slack: int = 0) -> list[str]:
        """Known words that are one slip away, or two for a long word; the nearest and commonest first."""
        allowed = (0 if len(word) < 5 else 1 if len(word) < 9 else 2) + slack
        if not allowed or not word.isalpha():
            return []
        # A slip in the first letter is rare; a different word, such as Grad for Rad, is not.
        alike = _starting_with(self._spellings, word[0])
        found = process.extract(word, alike, scorer=OSA.distance, score_cutoff=allowed, limit=12)
        ranked = sorted(
            (distance, -self._frequencies.get(stem(other), 0), other) for other, distance, _ in found if distance
        )
        return list(dict.fromkeys(other for distance, _, other in ranked if slack or distance == ranked[0][0]))[:3]

    def _is_negated(self, word: str) -> bool:
        return word.startswith("nicht") or any(
            word.startswith(no) and word[len(no) :] in self._parts for no in _NEGATIONS
        )

    def _parts_of(self, word: str, weight: float, depth: int) -> Iterator[tuple[str, float]]:
        for first, last in self.splits(word):
            for part, share in ((first, min(weight, _AS_MODIFIER)), (last, weight)):
                yield self._parts[part], share * 0.95**depth
                if depth < 1:
                    yield from self._parts_of(part, share, depth + 1)
