"""Keeps people's names, phone numbers and e-mail addresses off the cards."""

import re
import tomllib
from collections.abc import Sequence
from importlib.resources import files
from itertools import pairwise

from app.core.spelling import fold
from app.search.words import FIRST_NAMES, words

_LISTS = tomllib.loads(files(__package__).joinpath("people.toml").read_text(encoding="utf-8"))
_HEADERS = {name: re.compile(pattern.replace("\n", "")) for name, pattern in _LISTS["headers"].items()}
_LAST_NAMES = frozenset(words(_LISTS["names"]["last"]))
_ADDRESSED = re.compile(r"\b(?:Herrn?|Frau|Hr\.|Fr\.|Dr\.|Prof\.) +[A-ZÄÖÜ]")
_INITIALED = re.compile(r"(?:[A-ZÄÖÜ]\.[ -]?){1,3}[A-ZÄÖÜ][a-zäöüß]{2,}|[A-ZÄÖÜ][a-zäöüß]{2,}, [A-ZÄÖÜ]\.")
_E_MAIL = re.compile(r"\w ?(?:@|[(\[]at[)\]]) ?\w|mailto:", re.I)
_PHONE = re.compile(r"(?:\+49|(?<![\d.,])0)[ (]*[1-9]\d{1,4}[ )/-]+\d[\d /-]{4,}|\b(?i:tel|fax|telefon)\b\W{0,3}\d")
_NAME_PART = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_BETWEEN_NAMES = {"von", "van", "de", "der", "zu"}
# The lists hold only common names, so a column of people shows few of them.
_SHARE_OF_PEOPLE = 0.2
_VALUES_JUDGED = 300


def _is_first_name(part: str) -> bool:
    """Hans and Hans-Peter, but not Anna-Seghers-Schule."""
    return part[0].isupper() and FIRST_NAMES.issuperset(fold(part).split("-"))


def _has_full_name(text: str) -> bool:
    parts = [part for part in _NAME_PART.findall(text) if part not in _BETWEEN_NAMES]
    is_inverted = len(parts) in (2, 3) and "," in text and _is_first_name(parts[-1])
    return is_inverted or any(_is_first_name(first) and last[0].isupper() for first, last in pairwise(parts))


def has_contact(text: str) -> bool:
    return bool(_E_MAIL.search(text) or _PHONE.search(text) or _ADDRESSED.search(text))


def is_personal(text: str) -> bool:
    return has_contact(text) or _has_full_name(text) or bool(_INITIALED.fullmatch(text))


def is_about_people(header: str, values: Sequence[str], other_headers: Sequence[str]) -> bool:
    name = " ".join(words(header))
    if any(pattern.search(name) for pattern in _HEADERS.values()):
        return True
    if name == "name" and any(_HEADERS["first_name"].search(fold(other)) for other in other_headers):
        return True
    judged = values[:: len(values) // _VALUES_JUDGED + 1]
    people = sum(is_personal(value) or fold(value) in FIRST_NAMES or fold(value) in _LAST_NAMES for value in judged)
    return people > 0 and people >= _SHARE_OF_PEOPLE * len(judged)
