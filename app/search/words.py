"""Text to stems, the same way for datasets, queries and the glossary."""

import re
import threading
import tomllib
from functools import lru_cache
from importlib.resources import files

import Stemmer

from app.core.spelling import fold

_LISTS = tomllib.loads(files(__package__).joinpath("words.toml").read_text(encoding="utf-8"))
_WORD = re.compile(r"[a-z0-9]+")
_FEMININE = re.compile(r"(?<=...er)in(?:nen)?$")
_GERMAN, _ENGLISH = Stemmer.Stemmer("german", 0), Stemmer.Stemmer("english", 0)
# An index is built in a thread while queries go on, and a stemmer keeps state.
_STEMMING = threading.Lock()


def words(text: str) -> list[str]:
    return _WORD.findall(fold(text))


_STOP_WORDS = {kind: frozenset(words(listed)) for kind, listed in _LISTS["stop_words"].items()}
STOP_WORDS = frozenset[str]().union(*_STOP_WORDS.values())
GERMAN_GRAMMAR = _STOP_WORDS["german"] - _STOP_WORDS["english"]
FIRST_NAMES = frozenset(words(files(__package__).joinpath("first_names.txt").read_text(encoding="utf-8")))
_UNSTEMMED = frozenset(words(_LISTS["unstemmed"]))


@lru_cache(maxsize=30_000)
def stem(word: str) -> str:
    word = _FEMININE.sub("", word)
    if word in _UNSTEMMED:
        return word.removesuffix("s").replace("schulern", "schuler")
    with _STEMMING:
        return str(_GERMAN.stemWord(word))


@lru_cache(maxsize=3_000)
def english_stem(word: str) -> str:
    with _STEMMING:
        return str(_ENGLISH.stemWord(word))


def stems(text: str) -> tuple[str, ...]:
    return tuple(map(stem, words(text)))


LIGHT_HEADS = frozenset((*words(_LISTS["light_heads"]), *stems(_LISTS["light_heads"])))
BREAKDOWNS, UNITS = frozenset(words(_LISTS["breakdowns"])), frozenset(stems(_LISTS["units"]))
AFFIXES = frozenset(words(_LISTS["affixes"]))
PARTICLES = frozenset(words(_LISTS["particles"]))
WEAK_WORDS = frozenset(stems(_LISTS["weak_words"]))
FALSE_FRIENDS = {stem(fold(word)): stems(others) for word, others in _LISTS["false_friends"].items()}
