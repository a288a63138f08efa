"""Cuts German compounds into known words."""

from collections.abc import Callable, Iterator, Mapping

from app.search.glossary import GLOSSARY
from app.search.words import AFFIXES, FALSE_FRIENDS, LIGHT_HEADS, STOP_WORDS, stem

# A compound is a kind of its last part, and only has to do with its first.
AS_HEAD, AS_MODIFIER, AS_PREFIX = 0.8, 0.76, 0.7
_SHORTEST_PART = 3
_SHORTEST_EXTENSION = 8
_LONGEST_WORD = 45
_JOINTS = ("", "s", "es", "n", "en", "e", "er")
_NEGATIONS = ("nicht", "un", "ohne")


def splits(word: str, is_part: Callable[[str], bool]) -> Iterator[tuple[str, str]]:
    """Ways to cut a word into two known ones, as they stand in it; the most even cut first."""
    cuts = range(_SHORTEST_PART, len(word) - _SHORTEST_PART + 1) if len(word) <= _LONGEST_WORD else range(0)
    for cut in sorted((cut for cut in cuts if is_part(word[cut:])), key=lambda cut: abs(len(word) - 2 * cut)):
        first, last = word[:cut], word[cut:]
        bare = (first.removesuffix(joint) for joint in _JOINTS if first.endswith(joint))
        # "Arbeitslose" is not about Arbeit.
        if stem(last) != "los" and (known := next(filter(is_part, bare), None)):
            yield known, last


def extends(word: str, root: str) -> bool:
    """Whether a word that starts with the root is likely a compound of it, though its rest is no known word."""
    return len(word) >= _SHORTEST_EXTENSION and not word.removeprefix(root).lstrip("s").startswith("los")


def is_false_friend(word: str, root: str) -> bool:
    is_derived = root in word and word.partition(root)[0] in AFFIXES
    return is_derived or any(friend in word for friend in FALSE_FRIENDS.get(root, ()))


class Compounds:
    def __init__(self, stems: Mapping[str, str]) -> None:
        """`stems` gives the stem of each word that may be a part."""
        known = {root: root for root in stems.values()} | dict(stems)
        known |= {word: stem(word) for word in (*GLOSSARY.single_words, *LIGHT_HEADS)}
        no_parts = STOP_WORDS | AFFIXES
        self.parts = {
            word: root for word, root in known.items() if len(word) >= _SHORTEST_PART and word not in no_parts
        }

    def is_negated(self, word: str) -> bool:
        return word.startswith("nicht") or any(
            word.startswith(no) and word[len(no) :] in self.parts for no in _NEGATIONS
        )

    def parts_of(self, word: str) -> Iterator[tuple[str, float]]:
        """The stems in a word, each with the weight of its kinship."""
        return iter(()) if self.is_negated(word) else self._parts_of(word, AS_HEAD, depth=0)

    def _parts_of(self, word: str, weight: float, depth: int) -> Iterator[tuple[str, float]]:
        for first, last in splits(word, self.parts.__contains__):
            for part, share in ((first, min(weight, AS_MODIFIER)), (last, weight)):
                yield self.parts[part], share * 0.95**depth
                if depth < 1:
                    yield from self._parts_of(part, share, depth + 1)
