"""When a misspelt name may be taken for a known one."""

import re
from collections.abc import Iterable

from rapidfuzz.distance import OSA

from app.core.spelling import fold, squash

DEFAULT_SIMILARITY = 0.8
_MOST_SLIPS = 2
_KEYWORDS = (
    "SELECT", "FROM", "WHERE", "GROUP", "ORDER", "HAVING", "LIMIT", "JOIN", "USING", "DISTINCT", "DESC", "BETWEEN",
    "LIKE", "LEFT", "UNION", "WITH", "CASE", "WHEN", "THEN", "ELSE", "AND", "NOT",
)  # fmt: skip


def _codes(name: str) -> list[str]:
    """Numbers and short parts carry meaning in every character: 2023 and 2024, E_EM and E_EW, min and max."""
    parts = re.findall(r"[a-z]+|\d+", fold(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)))
    return [part for part in parts if part.isdigit() or len(part) <= 3]


def _differs_in_meaning(wanted: str, known: str) -> bool:
    a, b = squash(wanted), squash(known)
    # XKOORD and YKOORD, Einzug and Auszug: a slip of the hand rarely hits the first letter.
    return a[:1] != b[:1] or _codes(wanted) != _codes(known) or re.findall(r"\d+", a) != re.findall(r"\d+", b)


def close_matches(wanted: str, names: Iterable[str], similarity: float = DEFAULT_SIMILARITY) -> list[str]:
    """The names that `wanted` could be a slip for. Only a single one is a clear match."""
    names, letters = list(dict.fromkeys(names)), squash(wanted)
    same_signs = [name for name in names if re.findall("[%<>€]", name) == re.findall("[%<>€]", wanted)]
    if respelled := [
        name
        for name in same_signs
        if squash(name) == letters and re.findall(r"\d+", name) == re.findall(r"\d+", wanted)
    ]:
        return respelled
    return [
        name
        for name in same_signs
        if OSA.distance(letters, squash(name))
        <= min(_MOST_SLIPS, int(max(len(letters), len(squash(name))) * (1 - similarity) + 1e-9))
        and not _differs_in_meaning(wanted, name)
    ]


def keyword_meant(word: str) -> str | None:
    """The keyword that is one slip away, unless the word is one itself."""
    typed = word.upper()
    if typed in _KEYWORDS or len(typed) < 3:
        return None
    return next((keyword for keyword in _KEYWORDS if OSA.distance(typed, keyword) == 1), None)
