"""Reads the curated glossary: everyday words on the left, the portal's on the right."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from importlib.resources import files

from app.search.words import STOP_WORDS, english_stem, stem, words

_BEST, _BEST_SYNONYM, _STEP = 0.93, 0.88, 0.05
_ONLY_RELATED = 0.27


@dataclass(frozen=True)
class Target:
    text: str
    stems: tuple[str, ...]
    weight: float
    is_only_related: bool
    is_synonym: bool
    is_first: bool


def _lines(file: str, are_synonyms: bool) -> Iterator[tuple[list[str], list[Target]]]:
    text = files(__package__).joinpath(file).read_text(encoding="utf-8")
    for line in filter(None, (line.partition("#")[0].strip() for line in text.splitlines())):
        left, right = line.split("=")
        targets = [
            Target(
                phrase.strip(" ~"),
                tuple(stem(word) for word in words(phrase) if word not in STOP_WORDS),
                _ONLY_RELATED if "~" in phrase else (_BEST_SYNONYM if are_synonyms else _BEST) - _STEP * rank,
                "~" in phrase,
                are_synonyms,
                rank == 0,
            )
            for rank, phrase in enumerate(right.split(","))
        ]
        yield from ((phrase, targets) for phrase in map(words, left.split(",")))


class _Entries:
    def __init__(self, file: str, are_synonyms: bool) -> None:
        self.entries: dict[tuple[str, ...], list[Target]] = {}
        for phrase, targets in _lines(file, are_synonyms):
            self.entries.setdefault(tuple(phrase), []).extend(targets)
        self._by_stems = self._keyed(stem)
        self._by_english_stems = self._keyed(english_stem)

    def look_up(self, phrase: Sequence[str]) -> list[Target]:
        return (
            self.entries.get(tuple(phrase))
            or self._by_stems.get(tuple(map(stem, phrase)))
            or self._by_english_stems.get(tuple(map(english_stem, phrase)))
            # No stemmer knows the plurals of short forms: WCs, Unis.
            or self.entries.get(tuple(word.removesuffix("s") for word in phrase), [])
        )

    def _keyed(self, root_of: Callable[[str], str]) -> dict[tuple[str, ...], list[Target]]:
        """Where two entries share their stems, the first has them."""
        return {tuple(map(root_of, phrase)): targets for phrase, targets in reversed(self.entries.items())}


class Glossary:
    def __init__(self) -> None:
        self._topics, self._terms = _Entries("glossary.txt", False), _Entries("terms.txt", True)
        self.entries = {phrase: self.look_up(phrase) for phrase in (*self._topics.entries, *self._terms.entries)}
        self.longest = max(map(len, self.entries))
        self.single_words = [phrase[0] for phrase in self.entries if len(phrase) == 1]

    def look_up(self, phrase: Sequence[str]) -> list[Target]:
        return self._topics.look_up(phrase) + self._terms.look_up(phrase)


GLOSSARY = Glossary()
