"""What a query's text asks for: its topics, the words that only qualify them, a district, a year."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from app.berlin.districts import DISTRICTS
from app.search.concepts import Concept, Lexicon, as_typed, concept_of
from app.search.glossary import GLOSSARY
from app.search.words import BREAKDOWNS, GERMAN_GRAMMAR, PARTICLES, STOP_WORDS, UNITS, WEAK_WORDS, stem, words

_MOST_WORDS = 24
_VERB_ENDINGS = ("t", "en")
_PARTICIPLE = re.compile(rf"(?:{'|'.join(sorted(PARTICLES))})?ge[a-z]{{3,}}(?:t|en)")
_YEAR = re.compile(r"(?:1[89]|20)\d\d")
_EXCLUSION = re.compile(r"(?<=\s)-(\w+)")
_DAY_AND_MONTH = re.compile(r"\b\d\d?\.\d\d?\.(?=\d{4})")
DISTRICT_WORDS = {word: district.id for district in DISTRICTS for word in words(district.name)}


@dataclass
class Query:
    concepts: list[Concept] = field(default_factory=list)
    districts: set[str] = field(default_factory=set)
    years: list[int] = field(default_factory=list)
    excluded: list[str] = field(default_factory=list)


def _verb_rejoined(typed: list[str]) -> list[str]:
    """German parts some verbs, and ends the sentence with their first syllable: "gibt … aus"."""
    if typed and typed[-1] in PARTICLES:
        for at, word in enumerate(typed[:-1]):
            if word.endswith(_VERB_ENDINGS) and (typed[-1] + word,) in GLOSSARY.entries:
                return [*typed[:at], typed[-1] + word, *typed[at + 1 : -1]]
    return typed


def _verbs_and_adjectives(spelling: dict[str, str]) -> set[str]:
    """Of a German sentence. Where its nouns have capitals, that is all the rest; else only a participle is known."""
    if GERMAN_GRAMMAR.isdisjoint(spelling):
        return set()
    telling = {word: written for word, written in spelling.items() if word not in STOP_WORDS}
    small = {word for word, written in telling.items() if written.islower()}
    has_nouns = any(written[0].isupper() and word not in DISTRICT_WORDS for word, written in telling.items())
    return small if has_nouns else set(filter(_PARTICIPLE.fullmatch, small))


def _only_qualifies(word: str, before: str) -> bool:
    is_breakdown = stem(word) in UNITS and before in BREAKDOWNS
    is_superlative = before == "am" and word.endswith("sten")
    return is_breakdown or is_superlative or stem(word) in WEAK_WORDS or word.isdigit() or len(word) == 1


def _phrase_length(typed: Sequence[str]) -> int:
    """How many of the first words the glossary knows as one phrase."""
    return next((n for n in range(min(GLOSSARY.longest, len(typed)), 1, -1) if GLOSSARY.look_up(typed[:n])), 1)


def read_query(text: str, lexicon: Lexicon) -> Query:
    query = Query(excluded=[stem(word) for cut in _EXCLUSION.findall(text) for word in words(cut)])
    wanted = _DAY_AND_MONTH.sub(" ", _EXCLUSION.sub(" ", text))
    spelling = {folded: word for word in re.findall(r"[^\W_]+", wanted) for folded in words(word)[:1]}
    typed = _verb_rejoined(words(wanted)[: 3 * _MOST_WORDS])
    no_nouns = _verbs_and_adjectives(spelling)
    places: list[Concept] = []
    at = 0
    while at < len(typed):
        length = _phrase_length(typed[at:])
        phrase, word = typed[at : at + length], typed[at]
        shown = " ".join(spelling.get(part, part) for part in phrase)
        if length > 1:
            query.concepts.append(concept_of(phrase, shown, lexicon))
        elif _YEAR.fullmatch(word):
            query.years.append(int(word))
        elif word in DISTRICT_WORDS:
            query.districts.add(DISTRICT_WORDS[word])
            places.append(as_typed(word, shown))
        # "Was bringt die Hundesteuer?" is not about bringen.
        elif word in no_nouns and not (GLOSSARY.look_up(phrase) or lexicon.is_a_subject(word)):
            query.concepts.append(as_typed(word, shown, is_weak=True))
        elif word not in STOP_WORDS:
            query.concepts.append(concept := concept_of(phrase, shown, lexicon))
            concept.is_weak = _only_qualifies(word, typed[at - 1] if at else "")
        at += length
    if not query.concepts:
        literal = [as_typed(word, spelling.get(word, word)) for word in typed]
        query.concepts = places or ([] if query.years else literal)
    query.concepts = list({concept.typed.lower(): concept for concept in query.concepts}.values())[:_MOST_WORDS]
    return query
