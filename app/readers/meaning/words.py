"""The vocabulary in `words.toml`, and headers in the form that it is written for."""

import re
import tomllib
from importlib.resources import files

from app.core.spelling import transliterate

_GROUPS = tomllib.loads(files(__package__).joinpath("words.toml").read_text(encoding="utf-8"))
WORDS = {
    group: {name: re.compile(pattern) for name, pattern in patterns.items()} for group, patterns in _GROUPS.items()
}


def plain_words(text: str) -> str:
    """ "AnteilKinder_unter-6" as "anteil kinder unter 6". A word that a line break cut is whole again."""
    joined = re.sub(r"(?<=[a-zäöü])- (?=[a-zäöü])(?!und |oder )", "", text.removesuffix(" (number)"))
    spaced = re.sub(r"(?<=[a-zäöü])(?=[A-ZÄÖÜ])", " ", joined)
    return " ".join(re.sub(r"[^\w%‰=⌀]|_", " ", transliterate(spaced)).split())
