"""Tells a slip of the fingers or the ear from another word, such as Schulden beside Schulen."""

import re
from collections.abc import Iterable, Sequence

from rapidfuzz import process
from rapidfuzz.distance import OSA

# From this length on, a word seldom has a real neighbour one letter away.
_LONG_WORD = 9
_SHORTEST_WORD, _SHORTEST_WITH_A_GAP = 5, 7
_KEYBOARD_ROWS = "qwertzuiop asdfghjkl yxcvbnm"
_SOUND_ALIKE = (("ph|v", "f"), ("ck|c(?!h)", "k"), ("tz", "z"), ("dt|th", "t"), ("ie|y", "i"), ("(?<=[aeiou])h", ""))


def _sound(word: str) -> str:
    for pattern, plain in _SOUND_ALIKE:
        word = re.sub(pattern, plain, word)
    return re.sub(r"(.)\1", r"\1", word)


def _hit_the_next_key(typed: str, meant: str) -> bool:
    pairs = [one + other for one, other in zip(typed, meant, strict=False) if one != other]
    return len(typed) == len(meant) > _SHORTEST_WORD and any(
        way in _KEYBOARD_ROWS for way in (pairs[0], pairs[0][::-1])
    )


def triples(words: Iterable[str]) -> set[str]:
    """The runs of three letters in some words, with their ends as spaces."""
    return {padded[at : at + 3] for word in words for padded in [f" {word} "] for at in range(len(word))}


def is_likely_slip(typed: str, meant: str, usual_triples: set[str]) -> bool:
    """One letter more or another letter, in a short word that looks like a word, more likely makes another word."""
    is_swap = sorted(typed) == sorted(meant)
    has_gap = len(typed) < len(meant) and len(meant) >= _SHORTEST_WITH_A_GAP
    looks_odd = not triples([typed]) <= usual_triples
    is_typical = is_swap or has_gap or _hit_the_next_key(typed, meant) or _sound(typed) == _sound(meant)
    return len(typed) >= _LONG_WORD or is_typical or looks_odd


def near_spellings(word: str, among: Sequence[str], slack: int = 0) -> list[tuple[str, int]]:
    """The words that are one edit away, or two if it is long or they sound the same, each with its distance."""
    allowed = (0 if len(word) < _SHORTEST_WORD else 1 if len(word) < _LONG_WORD else 2) + slack
    if not allowed or not word.isalpha():
        return []
    found = process.extract(word, among, scorer=OSA.distance, score_cutoff=max(2, allowed), limit=12)
    return [
        (other, int(edits))
        for other, edits, _ in found
        if edits and (edits <= allowed or _sound(word) == _sound(other))
    ]
