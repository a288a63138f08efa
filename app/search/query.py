"""A query's text as concepts: each of its words, with all the ways a dataset may say it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from typing import NamedTuple, Protocol

from app.berlin.districts import DISTRICTS
from app.search.compounds import splits
from app.search.glossary import GLOSSARY
from app.search.words import AREAS, BREAKDOWNS, LIGHT_HEADS, PARTICLES, STOP_WORDS, WEAK_WORDS, stem, words

_SPLIT_WEIGHT = 0.75
_TYPO_WEIGHT = 0.9
# A compound is a kind of its last half, which is therefore the better lead.
_FIRST_HALF_WEIGHT, _LAST_HALF_WEIGHT = 0.36, 0.4
_SHORTEST_HALF, _SHORTEST_LONE_HALF = 4, 6
_MOST_WORDS = 24
_VERB_ENDINGS, _ENDINGS = ("t", "en"), ("s", "es", "n", "en", "e")
_PARTICIPLE = re.compile(rf"(?:{'|'.join(sorted(PARTICLES))})?ge[a-z]{{3,}}(?:t|en)")
_YEAR = re.compile(r"(?:1[89]|20)\d\d")
DISTRICT_WORDS = {word: district.id for district in DISTRICTS for word in words(district.name)}


class Nearness(IntEnum):
    """How sure it is that a phrasing means what was typed."""

    HALF = 0
    """One half of an unknown compound."""
    RELATED = 1
    GUESSED = 2
    """What a slip was likely meant to be, or both halves of a compound, apart."""
    SAME = 3


class Phrasing(NamedTuple):
    """Stems that a dataset must all have, and how near they are to what was typed."""

    stems: tuple[str, ...]
    weight: float
    nearness: Nearness = Nearness.SAME
    is_literal: bool = True
    """The word itself or a true synonym, and not the topic that it belongs to."""


@dataclass
class Concept:
    typed: str
    phrasings: list[Phrasing] = field(default_factory=list)
    also: list[str] = field(default_factory=list)
    """The other words searched for, to be shown."""
    is_weak: bool = False
    corrections: list[str] = field(default_factory=list)
    halves: "tuple[Concept, Concept] | None" = None
    """Of an unknown compound. A dataset that has both, one in its title and one in a column perhaps, has it."""


@dataclass
class Query:
    concepts: list[Concept] = field(default_factory=list)
    districts: set[str] = field(default_factory=set)
    years: list[int] = field(default_factory=list)
    excluded: list[str] = field(default_factory=list)


class Lexicon(Protocol):
    """The words that there are to find."""

    def is_in_records(self, word: str) -> bool: ...

    def is_in_tables(self, word: str) -> bool: ...

    def is_part(self, word: str) -> bool: ...

    def corrections(self, word: str) -> list[tuple[str, int]]: ...


def _verb_rejoined(typed: list[str]) -> list[str]:
    """German parts some verbs, and ends the sentence with their first syllable: "gibt … aus"."""
    if typed and typed[-1] in PARTICLES:
        for at, word in enumerate(typed[:-1]):
            if word.endswith(_VERB_ENDINGS) and (typed[-1] + word,) in GLOSSARY.entries:
                return [*typed[:at], typed[-1] + word, *typed[at + 1 : -1]]
    return typed


def _is_the_verb(word: str, written: list[str], lexicon: Lexicon) -> bool:
    """A German question may end in a participle. One that no dataset has is neither a slip nor a compound."""
    ends_a_sentence = len(written) > 2 and written[-1].islower() and words(written[-1]) == [word]
    if not (ends_a_sentence and _PARTICIPLE.fullmatch(word)) or STOP_WORDS.isdisjoint(words(written[0])):
        return False
    return not (GLOSSARY.look_up([word]) or lexicon.is_in_records(word) or lexicon.is_in_tables(word))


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
        elif word not in STOP_WORDS and not _is_the_verb(word, written, lexicon):
            query.concepts.append(concept := _concept(phrase, shown, lexicon))
            is_breakdown = stem(word) in AREAS and at > 1 and typed[at - 2] in BREAKDOWNS
            concept.is_weak = stem(word) in WEAK_WORDS or word.isdigit() or is_breakdown
    if not query.concepts:
        literal = [Concept(spelling.get(word, word), [Phrasing((stem(word),), 1)]) for word in typed]
        query.concepts = places or ([] if query.years else literal)
    query.concepts = list({concept.typed.lower(): concept for concept in query.concepts}.values())[:_MOST_WORDS]
    return query


def _concept(phrase: Sequence[str], shown: str, lexicon: Lexicon) -> Concept:
    concept = Concept(shown)
    _add(concept, phrase, 1)
    if len(phrase) > 1:
        return concept
    word = phrase[0]
    is_a_topic = bool(concept.also) or lexicon.is_in_records(word)
    is_known = is_a_topic or lexicon.is_in_tables(word)
    cuts = list(splits(word, lexicon.is_part))[:2]
    if not is_known:
        _add_corrections(concept, word, lexicon, is_compound=bool(cuts))
    for first, last in () if concept.corrections else cuts:
        concept.phrasings.append(Phrasing((stem(first), stem(last)), _SPLIT_WEIGHT + 0.05))
        if stem(last) in LIGHT_HEADS:
            concept.also.append(first)
            _add(concept, [first], _SPLIT_WEIGHT)
        # That one cell somewhere has the whole word must not hide the datasets that have its halves.
        elif not is_a_topic:
            _add_halves(concept, first, last, each_alone=not is_known)
    if not (is_known or cuts or concept.corrections) and (head := _known_end(word, lexicon)):
        concept.also.append(head)
        _add(concept, [head], _LAST_HALF_WEIGHT, Nearness.HALF)
    return concept


def _add_corrections(concept: Concept, word: str, lexicon: Lexicon, is_compound: bool) -> None:
    for other, edits in lexicon.corrections(word):
        if other.removeprefix(word) in _ENDINGS:
            _add(concept, [other], 1)
        # A word made of two known ones is a word of its own sooner than two slips.
        elif edits == 1 or not is_compound:
            concept.corrections.append(other)
            concept.also.append(other)
            _add(concept, [other], _TYPO_WEIGHT, Nearness.GUESSED)


def _known_end(word: str, lexicon: Lexicon) -> str | None:
    """The last part of a compound whose first is unknown."""
    ends = (word[cut:] for cut in range(3, len(word) - _SHORTEST_HALF + 1))
    telling = (end for end in ends if len(end) >= _SHORTEST_LONE_HALF or GLOSSARY.look_up([end]))
    return next((end for end in telling if lexicon.is_part(end) and stem(end) not in LIGHT_HEADS), None)


def _add_halves(concept: Concept, first: str, last: str, each_alone: bool) -> None:
    concept.also.append(f"{first} + {last}")
    halves = Concept(first), Concept(last)
    for half, weight in zip(halves, (_FIRST_HALF_WEIGHT, _LAST_HALF_WEIGHT), strict=True):
        _add(half, [half.typed], 1)
        # Half of the word is a weak lead, and better than none.
        if each_alone and len(half.typed) >= _SHORTEST_HALF:
            _add(concept, [half.typed], weight, Nearness.HALF)
    concept.halves = concept.halves or halves


def _add(concept: Concept, phrase: Sequence[str], weight: float, nearness: Nearness = Nearness.SAME) -> None:
    is_whole = nearness is not Nearness.HALF
    if own := tuple(stem(word) for word in phrase if word not in STOP_WORDS):
        # "Wie alt" is not about all that is "alt".
        is_a_scrap = len(own) == 1 < len(phrase)
        scrap = Phrasing(own, weight * _LAST_HALF_WEIGHT, Nearness.HALF, is_literal=False)
        concept.phrasings.append(scrap if is_a_scrap else Phrasing(own, weight, nearness, is_whole))
    for target in GLOSSARY.look_up(phrase):
        as_near = min(nearness, Nearness.RELATED) if target.is_only_related else nearness
        is_literal = is_whole and target.is_synonym
        concept.phrasings.append(Phrasing(target.stems, weight * target.weight, as_near, is_literal))
        if is_whole:
            concept.also.append(target.text)
