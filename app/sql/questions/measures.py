"""What a table can measure, and the ways of taking its rows together that mean something."""

import re
from dataclasses import replace
from enum import StrEnum

import polars as pl

from app.core.columns import AddsUp, Column, Role
from app.core.table import TableInfo
from app.readers.meaning.words import WORDS, plain_words

_YEARS = (1800, 2100)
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


def _is_named_as_count(column: Column) -> bool:
    words = plain_words(column.name)
    return bool(WORDS["measure"]["count"].search(words) or _FREQUENCY.search(words))


def is_known_to_add_up(column: Column) -> bool:
    if column.adds_up is AddsUp.UNKNOWN:
        return _is_named_as_count(column) and column.type.value == "integer"
    return column.adds_up is not AddsUp.NEVER


def looks_like_a_code(column: Column, cells: pl.Series) -> bool:
    """Years, or a few small numbers again and again, under a header that says nothing of an amount."""
    if (
        column.adds_up is not AddsUp.UNKNOWN
        or column.unit
        or not cells.dtype.is_integer()
        or _is_named_as_count(column)
    ):
        return False
    distinct = cells.n_unique()
    are_few = distinct <= _MOST_CODES and cells.count() >= _ROWS_PER_CODE * distinct
    return bool(cells.is_between(*_YEARS).all() or (are_few and cells.is_between(0, _LARGEST_CODE).all()))


def measures_of(info: TableInfo, frame: pl.DataFrame) -> list[Column]:
    """A column that is a rate in some of a stack's tables is offered as one."""
    mixed = {name for remark in info.remarks if remark.code == "rate-in-some-parts" for name in remark.columns}
    return [
        replace(column, adds_up=AddsUp.NEVER, ratio=None) if column.name in mixed else column
        for column in info.columns
        if column.role is Role.MEASURE and column.type.is_numeric and not column.is_helper
        if (frame[column.name] != 0).any() and not looks_like_a_code(column, frame[column.name])
    ]


def _may_add_up(column: Column, cells: pl.Series) -> bool:
    """Whole things, or an amount in a unit of its own; never a score or a concentration."""
    is_per_something = "/" in column.unit or column.unit.startswith("°") or bool(re.search(r"\w/m", column.name))
    return (cells.dtype.is_integer() or bool(column.unit)) and not is_per_something and bool((cells >= 0).all())


def ways_for(column: Column | None, cells: pl.Series | None, has_one_row_each: bool) -> list[How]:
    """The best first."""
    if column is None or cells is None:
        return [How.COUNT]
    if has_one_row_each:
        return [How.VALUE]
    extremes = [How.MAX, How.MIN]
    if column.adds_up is AddsUp.NEVER:
        return [How.RATIO, *extremes] if column.ratio else extremes
    if is_known_to_add_up(column):
        return [How.SUM, How.MEAN, How.MEDIAN, *extremes]
    return [How.MEAN, How.MEDIAN, *([How.SUM] if _may_add_up(column, cells) else []), *extremes]


def is_amount(column: Column | None, how: How) -> bool:
    """Only amounts can be put per resident or per km², or be the slices of a pie."""
    return how in (How.COUNT, How.SUM) or (how is How.VALUE and column is not None and is_known_to_add_up(column))
