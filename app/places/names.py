"""Names of places as people spell them: how two compare, and the patterns by which a service finds one."""

import re
from collections.abc import Iterable
from itertools import pairwise

from rapidfuzz.distance import OSA

from app.berlin.districts import DISTRICTS, district_id
from app.core.filters import Like
from app.core.spelling import squash, transliterate
from app.places.place import Fit

_ABBREVIATIONS = {
    r"str(?:\.|a(?:ss?|sz)e\b|\b)": "strasse ",
    r"pl(?:\.|\b)": "platz ",
    r"\bhbf\b": "hauptbahnhof",
    r"\bsankt\b": "st",
    r"\bku\W?damm\b": "kurfuerstendamm",
    r"\bprenzl\W?berg\b": "prenzlauer berg",
    r"\bkotti\b": "kottbusser tor",
    r"^alex$": "alexanderplatz",
}
_ENDINGS = "strasse|allee|platz|weg|damm|ufer|ring|chaussee|steig|promenade"
# In a shorter name, one or two other letters make another name.
_LETTERS_FOR_ONE_SLIP, _LETTERS_FOR_TWO_SLIPS = 4, 11
_LETTERS_FOR_A_PART = 3


def spelled_out(name: str) -> str:
    """Plain lower-case words."""
    text = transliterate(name)
    for short, long in _ABBREVIATIONS.items():
        text = re.sub(short, long, text)
    return " ".join(re.findall(r"[a-z0-9]+", text))


def fit_of(typed: str, name: str) -> Fit | None:
    """Both are spelled out."""
    if typed.replace(" ", "") == name.replace(" ", ""):
        return Fit.EXACT
    wanted, known = squash(typed), squash(name)
    if wanted == known:
        return Fit.WITHOUT_UMLAUTS
    if re.findall(r"\d+", wanted) == re.findall(r"\d+", known):
        letters = len(re.sub(f"(?:{_ENDINGS})$", "", known))
        slips = OSA.distance(wanted, known, score_cutoff=2)
        if slips == 1 and letters >= _LETTERS_FOR_ONE_SLIP:
            return Fit.ONE_SLIP
        if slips == 2 and letters >= _LETTERS_FOR_TWO_SLIPS:
            return Fit.TWO_SLIPS
    return None


def is_part_of(typed: str, name: str) -> bool:
    words = [squash(word) for word in name.split()]
    starts = [squash(word) for word in typed.split()]
    return len(typed) >= _LETTERS_FOR_A_PART and all(any(word.startswith(start) for word in words) for start in starts)


def lies_in(qualifier: str, bezirk_id: str | None, surroundings: Iterable[str | None]) -> bool:
    """Whether a postcode, Ortsteil or district that was typed after a name is one of the place's."""
    if squash(qualifier) in {squash(spelled_out(name)) for name in surroundings if name}:
        return True
    halves = [half for district in DISTRICTS if district.id == bezirk_id for half in district.name.split("-")]
    return bezirk_id is not None and (district_id(qualifier) == bezirk_id or squash(qualifier) in map(squash, halves))


def _tolerant(text: str) -> str:
    """Any umlaut, accent, ß or hyphen may have been left out or spelled otherwise."""
    text = re.sub(f"(?<=.)({_ENDINGS})", r" \1", text)
    return re.sub("[aoue]", "?", re.sub("[aou]e|ss| ", "*", text))


def _pattern(*parts: str) -> Like:
    return Like(re.sub(r"\*+", "*", "*".join(map(_tolerant, parts))))


def pattern_for(typed: str) -> Like:
    return _pattern(typed)


def patterns_for_slips(typed: str) -> list[Like]:
    """Each leaves out a third of the name, so that one of them leaves out the slip. The last is for run-on words."""
    stem = re.sub(f" ?(?:{_ENDINGS})$", "", typed) or typed
    ending, cuts = typed[len(stem) :], [round(len(stem) * third / 3) for third in range(4)]
    if len(stem) < _LETTERS_FOR_ONE_SLIP:
        return []
    thirds = [_pattern(stem[:start], stem[end + 1 :] + ending) for start, end in pairwise(cuts)]
    return [*thirds, _pattern(*re.sub("[aeiou ]|(?<=s)s", "", stem), ending)]
