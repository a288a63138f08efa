"""Datasets that are one thing to a reader: WFS and WMS twins, and the years of a series."""

import re

from app.catalog.models import Dataset
from app.search.query import DISTRICT_WORDS
from app.search.words import words

_DATE = re.compile(r"(?:\d\d?\.\d\d?\.)?(?<![\d:])(?:1[89]|20)\d\d(?:\s*[/–-]\s*(?:\d{4}|\d\d)(?!\d))?(?!\d)")
_MONTHS = frozenset(words("Januar Februar März April Mai Juni Juli August September Oktober November Dezember"))
_FILLER = frozenset({"berlin", "in", "am", "bis", "und", "stand"})


def districts_of(dataset: Dataset) -> frozenset[str]:
    """The districts that a dataset is confined to, going by its title and its publisher."""
    return frozenset(
        DISTRICT_WORDS[word] for word in words(f"{dataset.title} {dataset.author}") if word in DISTRICT_WORDS
    )


def series_key(dataset: Dataset) -> tuple[str, bool, tuple[str, ...]]:
    title, dates = _DATE.subn(" ", dataset.plain_title)
    kept = [word for word in words(title) if word not in _FILLER and not (dates and word in _MONTHS)]
    # Several districts publish under the very same title.
    return " ".join(kept), bool(dates), tuple(sorted(districts_of(dataset)))
