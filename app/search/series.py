"""Datasets that are one thing to a reader: WFS and WMS twins, and the years of a series."""

import re
from typing import NamedTuple

from app.catalog.models import Dataset
from app.search.query import DISTRICT_WORDS
from app.search.words import words

_DATE = re.compile(r"(?:\d\d?\.\d\d?\.)?(?<![\d:])(?:1[89]|20)\d\d(?:\s*[/–-]\s*(?:\d{4}|\d\d)(?!\d))?(?!\d)")
_MONTHS = frozenset(words("Januar Februar März April Mai Juni Juli August September Oktober November Dezember"))
_FILLER = frozenset({"berlin", "in", "am", "bis", "und", "stand"})


class SeriesKey(NamedTuple):
    title: str
    is_dated: bool
    districts: tuple[str, ...]
    """Those that the dataset is confined to. Several districts publish under the very same title."""


def series_key(dataset: Dataset) -> SeriesKey:
    undated, dates = _DATE.subn(" ", dataset.plain_title)
    title = words(undated)
    kept = [word for word in title if word not in _FILLER and not (dates and word in _MONTHS)]
    districts = {DISTRICT_WORDS[word] for word in (*title, *words(dataset.author)) if word in DISTRICT_WORDS}
    return SeriesKey(" ".join(kept), bool(dates), tuple(sorted(districts)))
