"""The vocabulary in `words.toml`, and headers in the form that it is written for."""

import re
import tomllib
from importlib.resources import files

from app.core.spelling import transliterate

_GROUPS = tomllib.loads(files(__package__).joinpath("words.toml").read_text(encoding="utf-8"))
WORDS = {
    group: {name: re.compile(pattern) for name, pattern in patterns.items()} for group, patterns in _GROUPS.items()
}
_LAST_YEAR = re.compile(r"[\s_,(\[-]*(?<![0-9])(?:19|20)[0-9]{2}(?:[/_–-](?:19|20)?[0-9]{2})?(?:_[0-9])?[\s)\]*¹²³]*$")


def without_year(header: str) -> str:
    """A year at the end says when a column was counted, and nothing of what it holds."""
    return _LAST_YEAR.sub("", header.removesuffix(" (number)"))


def plain_words(text: str) -> str:
    """ "AnteilKinder_unter-6" as "anteil kinder unter 6". A word that a line break cut is whole again."""
    joined = re.sub(r"(?<=[a-zäöü])- (?=[a-zäöü])(?!und |oder )", "", without_year(text))
    spaced = re.sub(r"(?<=[a-zäöü])(?=[A-ZÄÖÜ])", " ", joined)
    return " ".join(re.sub(r"[^\w%‰=⌀]|_", " ", transliterate(spaced)).split())
