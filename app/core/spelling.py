"""German text as people spell it: folding for comparison, slugs and near misses."""

import re
import unicodedata
from collections.abc import Iterable

from rapidfuzz import fuzz, process

_NO_LETTERS = re.compile(r"[\W_]+")


def transliterate(text: str) -> str:
    """Lower case, with ä ö ü ß as ae oe ue ss and other accents dropped."""
    if text.isascii():
        return text.lower()
    spelled = unicodedata.normalize("NFKC", text).casefold().replace("ä", "ae").replace("ö", "oe").replace("ü", "ue")
    if spelled.isascii():
        return spelled
    return re.sub(r"[\u0300-\u036f\u00ad]", "", unicodedata.normalize("NFKD", spelled))


def fold(text: str) -> str:
    """Like `transliterate`, but ä, ae and a come out alike."""
    return transliterate(text).replace("ae", "a").replace("oe", "o").replace("ue", "u")


def squash(text: str) -> str:
    """Only the folded letters and digits."""
    return _NO_LETTERS.sub("", fold(text))


def slug(text: str) -> str:
    return re.sub(r"[^a-z0-9]+", "-", transliterate(text)).strip("-")


def nearest(wanted: str, choices: Iterable[str], limit: int = 3, cutoff: int = 55) -> list[str]:
    found = process.extract(wanted, list(choices), scorer=fuzz.ratio, processor=fold, limit=limit, score_cutoff=cutoff)
    return [choice for choice, _, _ in found]


def shorten(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1].rstrip() + "…"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
