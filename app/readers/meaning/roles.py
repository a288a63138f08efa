"""Whether a column names, groups, dates, locates or measures."""

import re

import polars as pl

from app.berlin.keys import is_named_as_key
from app.core.columns import Role, TimeUnit, ValueType
from app.readers.meaning.words import WORDS, plain_words, without_year
from app.readers.types.coordinates import is_named_as_coordinate

_RANGES = {
    TimeUnit.YEAR: (1000, 2200),
    TimeUnit.YEAR_MONTH: (190_001, 220_012),
    TimeUnit.MONTH: (1, 12),
    TimeUnit.CYCLE: (0, 53),
}
_TEXT_FORMS = {TimeUnit.YEAR: r"^(19|20)\d\d(/\d{2,4})?$", TimeUnit.YEAR_MONTH: r"^(19|20)\d\d-?(0[1-9]|1[0-2])$"}
_PART = r"(?:[QH][1-4]|[1-4]\. ?(?:Quartal|Halbjahr|Hj\.?))"
_YEAR_PART = re.compile(rf"(?:19|20)\d\d[ /_-]{_PART}|{_PART}[ /_-](?:19|20)\d\d", re.IGNORECASE)
_MOST_CODES = 40
_FEWEST_NUMBERED_ROWS = 20
_SAMPLE = 200


def value_type(dtype: pl.DataType) -> ValueType:
    if dtype.is_numeric():
        return ValueType.INTEGER if dtype.is_integer() else ValueType.NUMBER
    names = {
        "Date": ValueType.DATE,
        "Datetime": ValueType.TIMESTAMP,
        "Time": ValueType.TIME,
        "Boolean": ValueType.BOOLEAN,
    }
    return names.get(type(dtype).__name__, ValueType.TEXT)


def _fits(column: pl.Series, unit: TimeUnit) -> bool:
    if column.dtype.is_integer():
        # 0 stands for a year that is not known.
        return bool((column.is_between(*_RANGES[unit]) | (column == 0)).all())
    if column.dtype != pl.String:
        return False
    return unit not in _TEXT_FORMS or bool(column.drop_nulls().head(_SAMPLE).str.contains(_TEXT_FORMS[unit]).all())


def _names_parts_of_years(column: pl.Series) -> bool:
    cells = column.head(_SAMPLE).drop_nulls()
    return len(cells) > 0 and all(map(_YEAR_PART.fullmatch, cells))


def time_unit_of(column: pl.Series) -> TimeUnit | None:
    by_type = {ValueType.DATE: TimeUnit.DAY, ValueType.TIMESTAMP: TimeUnit.MOMENT, ValueType.TIME: TimeUnit.CYCLE}
    if unit := by_type.get(value_type(column.dtype)):
        return unit
    if column.dtype == pl.String and _names_parts_of_years(column):
        return TimeUnit.YEAR_PART
    words = plain_words(column.name)
    if not column.count() or re.search(r"\b(je|pro|per|im|am)\b", words):
        return None
    named = (TimeUnit(name) for name, pattern in WORDS["time"].items() if pattern.search(words))
    # "1. Quartal 2020" is one period, and heads what was counted in it.
    is_dated = without_year(column.name) != column.name.removesuffix(" (number)")
    return next((unit for unit in named if (unit is TimeUnit.YEAR or not is_dated) and _fits(column, unit)), None)


def _numbers_the_rows(column: pl.Series) -> bool:
    if len(column) < _FEWEST_NUMBERED_ROWS or column[0] not in (0, 1) or column[-1] - column[0] != len(column) - 1:
        return False
    return bool((column.diff().drop_nulls() == 1).all())


def role_of(column: pl.Series) -> Role:
    """For a column that is neither a time nor an area."""
    words = plain_words(column.name)
    is_counted = WORDS["measure"]["count"].search(words)
    is_identifier = not is_counted and (WORDS["role"]["identifier"].search(words) or is_named_as_key(column.name))
    if not column.dtype.is_numeric():
        return Role.KEY if is_identifier and column.dtype == pl.String and not words.endswith("name") else Role.CATEGORY
    # A long header that ends in x is about something else: "Überlebende im Alter x".
    if is_named_as_coordinate(column) and not re.fullmatch(r"(\w+ ){3,}[xy]", words):
        return Role.COORDINATE
    if not column.dtype.is_integer() or is_counted:
        return Role.MEASURE
    if is_identifier or (not column.has_nulls() and _numbers_the_rows(column)):
        return Role.KEY
    is_coded = WORDS["role"]["coded"].search(words) and column.is_between(0, 999).all()
    return Role.CATEGORY if is_coded and column.n_unique() <= _MOST_CODES else Role.MEASURE
