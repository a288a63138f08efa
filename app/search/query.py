"""A query's text as concepts: each of its words, with all the ways a dataset may say it."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from app.berlin.districts import DISTRICTS
from app.search.glossary import GLOSSARY
from app.search.vocabulary import Vocabulary
from app.search.words import LIGHT_HEADS, STOP_WORDS, WEAK_WORDS, stem, words

_SPLIT_WEIGHT = 0.75
_TYPO_WEIGHT = 0.9
_MOST_WORDS = 24
_YEAR = re.compile(r"(?:1[89]|20)\d\d")
DISTRICT_WORDS = {word: district.id for district in DISTRICTS for word in words(district.name)}


class Phrasing(NamedTuple):
    """Stems that a dataset must all have, and how near they are to what was typed."""

    stems: tuple[str, ...]
    weight: float


@dataclass
class Concept:
    typed: str
    phrasings: list[Phrasing] = field(default_factory=list)
    also: list[str] = field(default_factory=list)
    """The other words searched for, to be shown."""
    is_weak: bool = False


@dataclass
class Query:
    concepts: list[Concept] = field(default_factory=list)
    districts: set[str] = field(default_factory=set)
    years: list[int] = field(default_factory=list)
    excluded: list[str] = field(default_factory=list)


class QueryReader:
    def __init__(self, vocabulary: Vocabulary, is_known: Callable[[str], bool]) -> None:
        self._vocabulary = vocabulary
        self._is_known = is_known

    def read(self, text: str) -> Query:
        query = Query(excluded=[stem(word) for cut in re.findall(r"(?<=\s)-(\w+)", text) for word in words(cut)])
        written = re.findall(r"[^\W_]+", re.sub(r"(?<=\s)-\w+", "", text))
        spelling = {folded: word for word in written for folded in words(word)[:1]}
        typed = words(re.sub(r"(?<=\s)-\w+|\b\d\d?\.\d\d?\.(?=\d{4})", " ", text))[: 3 * _MOST_WORDS]
        places: list[Concept] = []
        at = 0
        while at < len(typed):
            length = next(
                (
                    n
                    for n in range(min(GLOSSARY.longest, len(typed) - at), 1, -1)
                    if GLOSSARY.look_up(typed[at : at + n])
                ),
                1,
            )
            phrase, word = typed[at : at + length], typed[at]
            shown = " ".join(spelling.get(part, part) for part in phrase)
            at += length
            if length > 1:
                query.concepts.append(self._concept(phrase, shown))
            elif _YEAR.fullmatch(word):
                query.years.append(int(word))
            elif word in DISTRICT_WORDS:
                query.districts.add(DISTRICT_WORDS[word])
                places.append(Concept(shown, [Phrasing((stem(word),), 1)]))
            elif word not in STOP_WORDS:
                query.concepts.append(self._concept(phrase, shown))
        if not query.concepts:
            literal = [Concept(spelling.get(word, word), [Phrasing((stem(word),), 1)]) for word in typed]
            query.concepts = places or ([] if query.years else literal)
        query.concepts = list({concept.typed.lower(): concept for concept in query.concepts}.values())[:_MOST_WORDS]
        return query

    def _concept(self, phrase: Sequence[str], shown: str) -> Concept:
        concept = Concept(shown, is_weak=len(phrase) == 1 and stem(phrase[0]) in WEAK_WORDS)
        self._add(concept, phrase, 1)
        word = phrase[0]
        if len(phrase) > 1:
            return concept
        known = bool(concept.also) or self._is_known(stem(word))
        corrections = [] if known else self._vocabulary.corrections(word)
        for corrected in corrections:
            concept.also.append(corrected)
            self._add(concept, [corrected], _TYPO_WEIGHT)
        for first, last in list(self._vocabulary.splits(word))[:2] if not corrections else ():
            if stem(last) in LIGHT_HEADS:
                concept.also.append(first)
                self._add(concept, [first], _SPLIT_WEIGHT)
            concept.phrasings.append(Phrasing((stem(first), stem(last)), _SPLIT_WEIGHT + 0.05))
            if not known and stem(last) not in LIGHT_HEADS:
                concept.also.append(f"{first} + {last}")
                # Half of the word is a weak lead, and better than none.
                for part in (first, last):
                    if len(part) > 4:
                        self._add(concept, [part], 0.4, show=False)
        return concept

    def _add(self, concept: Concept, phrase: Sequence[str], weight: float, show: bool = True) -> None:
        if own := tuple(stem(word) for word in phrase if word not in STOP_WORDS):
            concept.phrasings.append(Phrasing(own, weight))
        for target in GLOSSARY.look_up(phrase):
            concept.phrasings.append(Phrasing(target.stems, weight * target.weight))
            if show:
                concept.also.append(target.text)
