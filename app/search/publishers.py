"""Publishers' names, which staff type freely and shorten."""

from collections.abc import Callable, Sequence

from rapidfuzz.distance import OSA

from app.search.glossary import GLOSSARY
from app.search.words import STOP_WORDS, words

# How Berlin's staff shorten their departments' names. One word may stand for a department under several of its names.
_SHORTHAND = {
    "senfin": "senatsverwaltung finanzen",
    "senbjf": "senatsverwaltung bildung jugend",
    "senstadt": "senatsverwaltung stadtentwicklung",
    "sensbw": "senatsverwaltung stadtentwicklung",
    "senmvku": "senatsverwaltung verkehr umwelt",
    "senuvk": "senatsverwaltung verkehr umwelt",
    "senumvk": "senatsverwaltung verkehr umwelt",
    "senweb": "senatsverwaltung wirtschaft energie",
    "senwgp": "senatsverwaltung gesundheit pflege",
    "senias": "senatsverwaltung arbeit soziales",
    "seninnsport": "senatsverwaltung inneres",
    "afs": "amt statistik",
    "statistikamt": "amt statistik",
    "lageso": "landesamt gesundheit soziales",
    "ihk": "industrie handelskammer",
    "bvg": "verkehrsbetriebe",
    "vbb": "verkehrsverbund",
    "bsr": "stadtreinigung",
    "bwb": "wasserbetriebe",
    "ba": "bezirksamt",
}
# The one full name that an abbreviation has, where a publisher signs with it.
_IN_FULL = _SHORTHAND | {
    "senweb": "senatsverwaltung wirtschaft energie betriebe",
    "senias": "senatsverwaltung integration arbeit soziales",
}
_SAYS_NOTHING = {"berlin", "von", "zu", "fur", "und", "der", "des", "gmbh"}
_SHORTEST_MISSPELT_WORD = 9


def _telling_words(name: str) -> tuple[str, ...]:
    spelled_out = (part for word in words(name) for part in _IN_FULL.get(word, word).split())
    return tuple(word for word in spelled_out if word not in _SAYS_NOTHING) or (name,)


def _is_same_word(one: str, other: str) -> bool:
    return one == other or (len(one) >= _SHORTEST_MISSPELT_WORD and OSA.distance(one, other) == 1)


def _is_misspelling(rare: tuple[str, ...], common: tuple[str, ...]) -> bool:
    return len(rare) == len(common) and all(map(_is_same_word, rare, common))


def same_publishers(names: Sequence[str]) -> dict[str, tuple[str, ...]]:
    """One key for names that differ only by "von Berlin", punctuation, an abbreviation or a slip."""
    keys: dict[str, tuple[str, ...]] = {}
    for name in names:
        own = _telling_words(name)
        keys[name] = next((key for key in keys.values() if _is_misspelling(own, key)), own)
    return keys


def is_office_of(name: str, publisher: str) -> bool:
    """Whether the name is the publisher's with more after it, as that of one of its offices is."""
    own, head = _telling_words(name), _telling_words(publisher)
    return len(own) > len(head) and own[: len(head)] == head


def publisher_test(typed: str) -> Callable[[str], bool]:
    """Every typed word starts a word of the name, in any order. It may be shorthand, English or misspelt."""

    def readings(word: str) -> list[list[str]]:
        translations = [list(target.stems) for target in GLOSSARY.look_up([word])[:1]]
        return [[word], _SHORTHAND.get(word, word).split(), *translations]

    wanted = [readings(word) for word in words(typed) if word not in STOP_WORDS] or [[words(typed)]]

    def fits(publisher: str) -> bool:
        own = words(publisher)
        own += [part for word in own for part in _SHORTHAND.get(word, "").split()]

        def has(part: str) -> bool:
            return any(word.startswith(part) or _is_same_word(word, part) for word in own)

        return all(any(all(map(has, parts)) for parts in ways) for ways in wanted)

    return fits
