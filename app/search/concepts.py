"""One word or phrase of a query, with all the ways a dataset may say it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from typing import NamedTuple, Protocol

from app.search.compounds import splits
from app.search.glossary import GLOSSARY, Target
from app.search.words import FIRST_NAMES, LIGHT_HEADS, STOP_WORDS, stem, stems

_SPLIT_WEIGHT = 0.75
_TYPO_WEIGHT = 0.9
# A compound is a kind of its last half, which is therefore the better lead.
_FIRST_HALF_WEIGHT, _LAST_HALF_WEIGHT = 0.36, 0.4
_SHORTEST_HALF, _SHORTEST_LONE_HALF = 4, 6
_LISTS_OF_NAMES = "Vornamen"
_ENDINGS = ("s", "es", "n", "en", "e")


class Nearness(IntEnum):
    """How sure it is that a phrasing means what was typed."""

    HALF = 0
    """One half of an unknown compound."""
    RELATED = 1
    GUESSED = 2
    """What a slip was likely meant to be, both halves of a compound apart, or a topic that is not the word's first."""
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


class Lexicon(Protocol):
    """The words that there are to find."""

    def is_in_records(self, word: str) -> bool: ...

    def is_in_tables(self, word: str) -> bool: ...

    def is_a_subject(self, word: str) -> bool: ...

    def is_part(self, word: str) -> bool: ...

    def corrections(self, word: str) -> list[tuple[str, int]]: ...


def as_typed(word: str, shown: str, is_weak: bool = False) -> Concept:
    return Concept(shown, [Phrasing((stem(word),), 1)], is_weak=is_weak)


def concept_of(phrase: Sequence[str], shown: str, lexicon: Lexicon) -> Concept:
    concept = Concept(shown)
    _add(concept, phrase, 1)
    if len(phrase) > 1:
        return concept
    word = phrase[0]
    is_a_topic = bool(GLOSSARY.look_up(phrase)) or lexicon.is_in_records(word)
    is_known = is_a_topic or lexicon.is_in_tables(word)
    cuts = list(splits(word, lexicon.is_part))[:2]
    if word in FIRST_NAMES and not is_a_topic:
        # Cards hold no names, so the lists of them can only be found as a topic.
        concept.also.append(_LISTS_OF_NAMES)
        concept.phrasings.append(Phrasing(stems(_LISTS_OF_NAMES), _SPLIT_WEIGHT, Nearness.RELATED, is_literal=False))
        return concept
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


def _nearness_of(target: Target) -> Nearness:
    if target.is_only_related:
        return Nearness.RELATED
    return Nearness.SAME if target.is_synonym or target.is_first else Nearness.GUESSED


def _add(concept: Concept, phrase: Sequence[str], weight: float, nearness: Nearness = Nearness.SAME) -> None:
    is_whole = nearness is not Nearness.HALF
    if own := tuple(stem(word) for word in phrase if word not in STOP_WORDS):
        # "Wie alt" is not about all that is "alt".
        is_a_scrap = len(own) == 1 < len(phrase)
        scrap = Phrasing(own, weight * _LAST_HALF_WEIGHT, Nearness.HALF, is_literal=False)
        concept.phrasings.append(scrap if is_a_scrap else Phrasing(own, weight, nearness, is_whole))
    for target in GLOSSARY.look_up(phrase):
        as_near = min(nearness, _nearness_of(target))
        is_literal = is_whole and target.is_synonym
        concept.phrasings.append(Phrasing(target.stems, weight * target.weight, as_near, is_literal))
        if is_whole and target.stems != own:
            concept.also.append(target.text)
