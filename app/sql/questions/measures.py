"""What a table can measure, and the ways of taking its rows together that mean something."""

import re
from collections.abc import Sequence
from dataclasses import replace
from enum import StrEnum

import polars as pl

from app.core.columns import AddsUp, Column, Role, Statistic, TimeUnit
from app.core.table import IS_TOTAL, TableInfo
from app.readers.meaning.words import WORDS, plain_words

_YEAR = re.compile(r"(?<!\d)(19|20)\d\d(-\d\d)?(?!\d)")
_MOST_CODES, _LARGEST_CODE, _ROWS_PER_CODE = 12, 99, 10
_FREQUENCY = re.compile(r"haeufigkeit$|gesamt|\btotal\b")


class How(StrEnum):
    COUNT = "count"
    VALUE = "value"
    """Each group is one row, whose value is shown as it is."""
    SUM = "sum"
    RATIO = "ratio"
    """A rate, computed anew from the sums of what it is made of."""
    MEAN = "mean"
    MEDIAN = "median"
    MAX = "max"
    MIN = "min"


def is_named_as_count(column: Column) -> bool:
    words = plain_words(column.name)
    return bool(WORDS["measure"]["count"].search(words) or _FREQUENCY.search(words))


def is_known_to_add_up(column: Column) -> bool:
    if column.adds_up is AddsUp.UNKNOWN:
        return is_named_as_count(column) and column.type.value == "integer"
    return column.adds_up is not AddsUp.NEVER


def looks_like_a_code(column: Column, cells: pl.Series) -> bool:
    """A few small numbers again and again, under a header that says nothing of an amount."""
    if column.adds_up is not AddsUp.UNKNOWN or column.unit or not cells.dtype.is_integer() or is_named_as_count(column):
        return False
    distinct = cells.n_unique()
    are_few = distinct <= _MOST_CODES and cells.count() >= _ROWS_PER_CODE * distinct
    return are_few and bool(cells.is_between(0, _LARGEST_CODE).all())


def measures_of(info: TableInfo, frame: pl.DataFrame) -> list[Column]:
    """A column that is a rate in some of a stack's tables is offered as one."""
    mixed = {name for remark in info.remarks if remark.code == "rate-in-some-parts" for name in remark.columns}
    return [
        replace(column, adds_up=AddsUp.NEVER, ratio=None) if column.name in mixed else column
        for column in info.columns
        if column.role is Role.MEASURE and column.type.is_numeric and not column.is_helper
        if (frame[column.name] != 0).any() and not looks_like_a_code(column, frame[column.name])
    ]


def newest_like(column: Column, columns: Sequence[Column]) -> Column:
    """Of the columns that differ from it only in their year."""
    subject = _YEAR.sub("", column.name)
    alike = [own for own in columns if _YEAR.search(own.name) and _YEAR.sub("", own.name) == subject]
    return max(alike, key=lambda own: own.name) if column in alike else column


def _are_readings(column: Column, info: TableInfo) -> bool:
    """A station's concentrations weigh the same, which the rates of areas do not."""
    is_of_areas = info.has_geometry or IS_TOTAL in info.names or any(own.area for own in info.columns)
    is_dated = any(own.time_unit in (TimeUnit.DAY, TimeUnit.MOMENT) for own in info.columns)
    return column.statistic is Statistic.RATE and "/" in column.unit and is_dated and not is_of_areas


def _may_add_up(column: Column, cells: pl.Series) -> bool:
    """Whole things, or an amount in a unit of its own; never a score or a concentration."""
    is_per_something = "/" in column.unit or column.unit.startswith("°") or bool(re.search(r"\w/m", column.name))
    return (cells.dtype.is_integer() or bool(column.unit)) and not is_per_something and bool((cells >= 0).all())


def ways_for(column: Column | None, info: TableInfo, frame: pl.DataFrame, has_one_row_each: bool) -> list[How]:
    """The best first."""
    if column is None:
        return [How.COUNT]
    if has_one_row_each:
        return [How.VALUE]
    extremes = [How.MAX, How.MIN]
    if column.adds_up is AddsUp.NEVER:
        if column.ratio:
            return [How.RATIO, *extremes]
        return [How.MEAN, How.MEDIAN, *extremes] if _are_readings(column, info) else extremes
    if is_known_to_add_up(column):
        return [How.SUM, How.MEAN, How.MEDIAN, *extremes]
    return [How.MEAN, How.MEDIAN, *([How.SUM] if _may_add_up(column, frame[column.name]) else []), *extremes]


def is_amount(column: Column | None, how: How) -> bool:
    """Only amounts can be put per resident or per km², or be the slices of a pie."""
    return how in (How.COUNT, How.SUM) or (how is How.VALUE and column is not None and is_known_to_add_up(column))
