"""Which months each row stands for, by its own columns or by the name of the part that it is from."""

import re
from collections.abc import Callable

import polars as pl

from app.core.columns import Column, TimeUnit
from app.readers.vocabulary import MONTHS
from app.sql.audit.inspection import Source
from app.tables.editions import date_of_table

WHOLE_YEAR = range(1, 13)
_MONTHS_IN = {"quartal|quarter": 3, "halbjahr": 6}
_WEEKS = r"(woche|week|\bkw)$"
_ROMAN = {"i": 1, "ii": 2, "iii": 3, "iv": 4}


def _mapped(cells: pl.Series, read: Callable[[str], int | None]) -> pl.Series:
    distinct = cells.drop_nulls().unique()
    numbers = pl.Series([read(str(value)) for value in distinct], dtype=pl.Int64)
    return cells.replace_strict(distinct, numbers, default=None, return_dtype=pl.Int64)


def _number(text: str) -> int | None:
    if found := re.fullmatch(r"\D*(\d\d?)\D*", text):
        return int(found[1])
    words = re.findall(r"\w+", text.lower())
    return (MONTHS.get(words[0]) if len(words) == 1 else None) or next(filter(None, map(_ROMAN.get, words)), None)


def numbers_in(cells: pl.Series) -> pl.Series:
    """Of months, quarters or weeks, which may be written "03", "März", "Q3" or "III"."""
    return cells if cells.dtype.is_integer() else _mapped(cells, _number)


def _year(text: str) -> int | None:
    years = date_of_table(text).years
    return years[0] if len(years) == 1 else None


def years_in(cells: pl.Series) -> pl.Series:
    """None for a school year, whose months are not in the calendar's order."""
    return cells if cells.dtype.is_integer() else _mapped(cells, _year)


def part_of_year(source: Source) -> tuple[Column, pl.Series, pl.Series] | None:
    """A column of half-years, quarters or weeks, with each row's first and last month."""
    for column in (column for column in source.info.columns if column.time_unit is TimeUnit.CYCLE):
        name = column.name.lower()
        if length := next((count for words, count in _MONTHS_IN.items() if re.search(words, name)), 0):
            last = numbers_in(source.frame[column.name]).cast(pl.Int64) * length
            return column, last - length + 1, last
        if re.search(_WEEKS, name):
            month = ((numbers_in(source.frame[column.name]).cast(pl.Int64) - 1) * 12 // 52 + 1).clip(1, 12)
            return column, month, month
    return None


def named_months(cells: pl.Series) -> tuple[pl.Series, pl.Series]:
    """The first and last month that the names of files or sheets give."""
    return (
        _mapped(cells, lambda name: min(date_of_table(name).months)),
        _mapped(cells, lambda name: max(date_of_table(name).months)),
    )


def newest_first(times: pl.Series, unit: TimeUnit | None) -> pl.Series:
    """By the calendar, where months or quarters have names."""
    order = numbers_in(times) if unit is TimeUnit.MONTH else times
    if unit is TimeUnit.YEAR_PART:
        order = years_in(times) * 12 + named_months(times)[1]
    return times.gather(order.arg_sort(descending=True, nulls_last=True))
