"""A year or a quarter among its own months repeats them, whether it is their sum or their mean."""

import re
from collections import defaultdict
from collections.abc import Sequence

import numpy as np
import polars as pl

from app.readers import vocabulary
from app.readers.hierarchy.cues import sample_of
from app.readers.layout.region import Indices

_MOST_ROWS = 5_000
_MONTH = rf"\b(?:{'|'.join(vocabulary.MONTHS)})\b\.?"
_QUARTER = r"\b([1-4])\.? ?(?:vj|quartal|vierteljahr)\b|\bq([1-4])\b"
_HALF = r"\b([12])\.? ?(?:hj|halbjahr)\b"
_FILLER = (
    rf"{_MONTH}|{_QUARTER}|{_HALF}|{vocabulary.YEAR}|\b[0-9]\)|\b(?:jahr\w*|monats\w+|bis|im|insgesamt|zusammen|gesamt|summe"
    r"|durchschnitt|jd|[rp])\b|[\W_¹²³⁴]"
)


def _months(text: str) -> range:
    if quarter := re.search(_QUARTER, text):
        last = 3 * int(quarter[1] or quarter[2])
        return range(last - 2, last + 1)
    if half := re.search(_HALF, text):
        return range(6 * int(half[1]) - 5, 6 * int(half[1]) + 1)
    named = [vocabulary.MONTHS[name.rstrip(".")] for name in re.findall(_MONTH, text)]
    return range(named[0], named[-1] + 1) if named else range(1, 13)


def shorter_periods(columns: Sequence[pl.Series]) -> dict[int, Indices]:
    """For each row, those that say the same of a part of its period; shortest periods first."""
    has_months = (sample_of(column).str.contains(f"(?i){_MONTH}|{_QUARTER}|{_HALF}").mean() for column in columns)
    if (
        not columns
        or len(columns[0]) > _MOST_ROWS
        or not any(isinstance(share, float) and share > 0.3 for share in has_months)
    ):
        return {}
    texts = pl.select(pl.concat_str(columns, separator=" ", ignore_nulls=True).str.to_lowercase()).to_series()
    series: defaultdict[tuple[str, str], dict[int, range]] = defaultdict(dict)
    for row, text in enumerate(texts):
        years = set(re.findall(vocabulary.YEAR, text))
        if len(years) == 1 and (months := _months(text)):
            series[years.pop(), re.sub(_FILLER, "", text)][row] = months
    found = [
        (len(months), row, parts)
        for rows in series.values()
        for row, months in rows.items()
        if len(months) > 1 and (parts := [part for part, own in rows.items() if set(own) < set(months)])
    ]
    return {row: np.array(parts) for _, row, parts in sorted(found)}
