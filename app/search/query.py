"""A query's text as concepts: each of its words, with all the ways a dataset may say it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from typing import NamedTuple, Protocol

from app.berlin.districts import DISTRICTS
from app.search.compounds import splits
from app.search.glossary import GLOSSARY
from app.search.words import LIGHT_HEADS, PARTICLES, STOP_WORDS, WEAK_WORDS, stem, words

_SPLIT_WEIGHT = 0.75
_TYPO_WEIGHT = 0.9
# A compound is a kind of its last half, which is therefore the better lead.
_FIRST_HALF_WEIGHT, _LAST_HALF_WEIGHT = 0.36, 0.4
_MOST_WORDS = 24
_VERB_ENDINGS = ("t", "en")
_YEAR = re.compile(r"(?:1[89]|20)\d\d")
DISTRICT_WORDS = {word: district.id for district in DISTRICTS for word in words(district.name)}


class Nearness(IntEnum):
    """How sure it is that a phrasing means what was typed."""

    HALF = 0
    """One half of an unknown compound."""
    RELATED = 1
    CORRECTED = 2
    SAME = 3


class Phrasing(NamedTuple):
    """Stems that a dataset must all have, and how near they are to what was typed."""

    stems: tuple[str, ...]
    weight: float
    nearness: Nearness = Nearness.SAME


@dataclass
class Concept:
    typed: str
    phrasings: list[Phrasing] = field(default_factory=list)
    also: list[str] = field(default_factory=list)
    """The other words searched for, to be shown."""
    is_weak: bool = False
    corrections: list[str] = field(default_factory=list)


@dataclass
class Query:
    concepts: list[Concept] = field(default_factory=list)
    districts: set[str] = field(default_factory=set)
    years: list[int] = field(default_factory=list)
    excluded: list[str] = field(default_factory=list)


class Lexicon(Protocol):
    """The words that there are to find."""

    def is_known(self, word: str) -> bool: ...

    def is_part(self, word: str) -> bool: ...

    def corrections(self, word: str) -> list[tuple[str, int]]: ...


def _verb_rejoined(typed: list[str]) -> list[str]:
    """German parts some verbs, and ends the sentence with their first syllable: "gibt … aus"."""
    if typed and typed[-1] in PARTICLES:
        for at, word in enumerate(typed[:-1]):
            if word.endswith(_VERB_ENDINGS) and (typed[-1] + word,) in GLOSSARY.entries:
                return [*typed[:at], typed[-1] + word, *typed[at + 1 : -1]]
    return typed


def _phrase_length(typed: Sequence[str]) -> int:
    """How many of the first words the glossary knows as one phrase."""
    return next((n for n in range(min(GLOSSARY.longest, len(typed)), 1, -1) if GLOSSARY.look_up(typed[:n])), 1)


def read_query(text: str, lexicon: Lexicon) -> Query:
    query = Query(excluded=[stem(word) for cut in re.findall(r"(?<=\s)-(\w+)", text) for word in words(cut)])
    written = re.findall(r"[^\W_]+", re.sub(r"(?<=\s)-\w+", "", text))
    spelling = {folded: word for word in written for folded in words(word)[:1]}
    typed = _verb_rejoined(words(re.sub(r"(?<=\s)-\w+|\b\d\d?\.\d\d?\.(?=\d{4})", " ", text))[: 3 * _MOST_WORDS])
    places: list[Concept] = []
    at = 0
    while at < len(typed):
        length = _phrase_length(typed[at:])
        phrase, word = typed[at : at + length], typed[at]
        shown = " ".join(spelling.get(part, part) for part in phrase)
        at += length
        if length > 1:
            query.concepts.append(_concept(phrase, shown, lexicon))
        elif _YEAR.fullmatch(word):
            query.years.append(int(word))
        elif word in DISTRICT_WORDS:
            query.districts.add(DISTRICT_WORDS[word])
            places.append(Concept(shown, [Phrasing((stem(word),), 1)]))
        elif word not in STOP_WORDS:
            query.concepts.append(_concept(phrase, shown, lexicon))
    if not query.concepts:
        literal = [Concept(spelling.get(word, word), [Phrasing((stem(word),), 1)]) for word in typed]
        query.concepts = places or ([] if query.years else literal)
    query.concepts = list({concept.typed.lower(): concept for concept in query.concepts}.values())[:_MOST_WORDS]
    return query


def _concept(phrase: Sequence[str], shown: str, lexicon: Lexicon) -> Concept:
    concept = Concept(shown, is_weak=len(phrase) == 1 and stem(phrase[0]) in WEAK_WORDS)
    _add(concept, phrase, 1)
    if len(phrase) > 1:
        return concept
    word = phrase[0]
    is_known = bool(concept.also) or lexicon.is_known(word)
    cuts = list(splits(word, lexicon.is_part))[:2]
    if not is_known:
        # A word made of two known ones is a word of its own sooner than two slips.
        concept.corrections = [other for other, edits in lexicon.corrections(word) if edits == 1 or not cuts]
    for corrected in concept.corrections:
        concept.also.append(corrected)
        _add(concept, [corrected], _TYPO_WEIGHT, Nearness.CORRECTED)
    for first, last in () if concept.corrections else cuts:
        _add_parts(concept, first, last, is_known)
    return concept


def _add_parts(concept: Concept, first: str, last: str, is_known: bool) -> None:
    concept.phrasings.append(Phrasing((stem(first), stem(last)), _SPLIT_WEIGHT + 0.05))
    if stem(last) in LIGHT_HEADS:
        concept.also.append(first)
        _add(concept, [first], _SPLIT_WEIGHT)
    elif not is_known:
        concept.also.append(f"{first} + {last}")
        # Half of the word is a weak lead, and better than none.
        for half, weight in ((first, _FIRST_HALF_WEIGHT), (last, _LAST_HALF_WEIGHT)):
            if len(half) > 4:
                _add(concept, [half], weight, Nearness.HALF)


def _add(concept: Concept, phrase: Sequence[str], weight: float, nearness: Nearness = Nearness.SAME) -> None:
    if own := tuple(stem(word) for word in phrase if word not in STOP_WORDS):
        concept.phrasings.append(Phrasing(own, weight, nearness))
    for target in GLOSSARY.look_up(phrase):
        as_near = min(nearness, Nearness.RELATED) if target.is_only_related else nearness
        concept.phrasings.append(Phrasing(target.stems, weight * target.weight, as_near))
        if nearness is not Nearness.HALF:
            concept.also.append(target.text)
