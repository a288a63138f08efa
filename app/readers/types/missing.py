"""Numbers such as -999 that stand for a missing value."""

import re

import polars as pl
import polars.selectors

from app.core.remarks import note, warning
from app.readers.parsed import Observations
from app.readers.vocabulary import MISSING_NUMBER

_HIGHEST_CODE = -99
# A code lies this many times further below zero than any true value.
_APART = 3


def _without_code(column: pl.Series, seen: Observations) -> pl.Series:
    code = column.sort(nulls_last=True)[0]
    if not re.match(MISSING_NUMBER, str(code)):
        return column
    is_code = (column == code).fill_null(False)
    others, count, mark = column.filter(~is_code).drop_nulls(), int(is_code.sum()), f"{code:.15g}"
    if others.is_empty() or (others < code / _APART).any():
        return column
    is_alone_out_there = (others.abs() < -code / _APART).all()
    has_no_other_negative = (others >= 0).all()
    # -99 is also a likely change in percent.
    if (count > 1 and (is_alone_out_there or has_no_other_negative)) or (is_alone_out_there and code <= -777):
        seen.add(note("placeholders", column.name, mark=mark, cells=count))
        return _without_code(column.set(is_code, None), seen)
    if is_alone_out_there or has_no_other_negative or count > 1:
        seen.add(warning("may-stand-for-missing", column.name, mark=mark, cells=count))
    return column


def without_missing_codes(frame: pl.DataFrame, seen: Observations) -> pl.DataFrame:
    lowest = frame.select(polars.selectors.numeric().min() <= _HIGHEST_CODE)
    return frame.with_columns(_without_code(frame[found.name], seen) for found in lowest if found.item())
