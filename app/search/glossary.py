"""Reads the curated glossary: everyday words on the left, the portal's on the right."""

from collections.abc import Sequence
from dataclasses import dataclass
from importlib.resources import files

from app.search.words import STOP_WORDS, english_stem, stem, words

_BEST, _STEP = 0.93, 0.05
_ONLY_RELATED = 0.27


@dataclass(frozen=True)
class Target:
    text: str
    stems: tuple[str, ...]
    weight: float
    is_only_related: bool


class Glossary:
    def __init__(self, text: str) -> None:
        self.entries: dict[tuple[str, ...], list[Target]] = {}
        self._by_stems: dict[tuple[str, ...], list[Target]] = {}
        self._by_english_stems: dict[tuple[str, ...], list[Target]] = {}
        for line in filter(None, (line.partition("#")[0].strip() for line in text.splitlines())):
            left, right = line.split("=")
            targets = [
                Target(
                    phrase.strip(" ~"),
                    tuple(stem(word) for word in words(phrase) if word not in STOP_WORDS),
                    _ONLY_RELATED if "~" in phrase else _BEST - _STEP * rank,
                    "~" in phrase,
                )
                for rank, phrase in enumerate(right.split(","))
            ]
            for phrase in map(words, left.split(",")):
                self.entries.setdefault(tuple(phrase), []).extend(targets)
                self._by_stems.setdefault(tuple(map(stem, phrase)), targets)
                self._by_english_stems.setdefault(tuple(map(english_stem, phrase)), targets)
        self.longest = max(map(len, self.entries))
        self.single_words = [phrase[0] for phrase in self.entries if len(phrase) == 1]

    def look_up(self, phrase: Sequence[str]) -> list[Target]:
        return (
            self.entries.get(tuple(phrase))
            or self._by_stems.get(tuple(map(stem, phrase)))
            or self._by_english_stems.get(tuple(map(english_stem, phrase)), [])
        )


GLOSSARY = Glossary(files(__package__).joinpath("glossary.txt").read_text(encoding="utf-8"))
