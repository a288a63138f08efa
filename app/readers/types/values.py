"""Gives each column of text the type that all of its values share. No value is lost to typing."""

import re
from collections.abc import Collection
from dataclasses import replace
from functools import cache, partial

import polars as pl

from app.berlin.keys import is_named_as_key, read_keys
from app.core.messages import listed
from app.core.remarks import Weight, detail, note, warning
from app.core.spelling import transliterate
from app.readers import vocabulary
from app.readers.parsed import Observations, ReadOptions, distinct_names
from app.readers.types.dates import Moments, dates_from_numbers, read_moments
from app.readers.types.missing import without_missing_codes
from app.readers.types.numbers import (
    EXACT_DIGITS,
    NOTED_NUMBER,
    Notation,
    Numbers,
    decimal_mark_of,
    read_numbers,
    whole_if_possible,
)

_DATE = re.compile(vocabulary.LOOKS_LIKE_DATE)
_NUMBER = re.compile(vocabulary.LOOKS_LIKE_NUMBER)
_TOTAL_LABEL = re.compile(f"{vocabulary.TOTAL_LABEL}|{vocabulary.BARE_TOTAL.removeprefix('(?i)')}")
_PLACEHOLDERS = sorted(vocabulary.PLACEHOLDERS)
_ODD_CHARACTERS = ["\0", "\u00a0", *map(chr, range(0x300, 0x330))]
_ONCE_TAKEN_FOR_WORDS = rf"{NOTED_NUMBER}|^[+±] |[,.][-–—]|^\("
_SAMPLE = 40
_MOSTLY = 0.6


def is_value(cell: str) -> bool:
    """Whether a cell looks like a number, a date or a truth value, as opposed to a word."""
    return (
        cell.isdecimal()
        or bool(_NUMBER.fullmatch(cell) or _DATE.fullmatch(cell))
        or cell.lower() in vocabulary.BOOLEANS
    )


def columns_where(frame: pl.DataFrame, test: pl.Expr) -> list[str]:
    """The columns for which an aggregate holds. One pass over all costs less than a call for each."""
    return [column.name for column in frame.select(test) if column.item()]


def trimmed(frame: pl.DataFrame) -> pl.DataFrame:
    """Text that looks the same compares the same: no padding, no hard spaces, umlauts as one character."""
    texts = pl.col(pl.String)
    if odd := columns_where(frame, texts.unique().str.contains_any(_ODD_CHARACTERS).any()):
        frame = frame.with_columns(pl.col(odd).str.normalize("NFC").str.replace_many({"\0": "", "\u00a0": " "}))
    return frame.with_columns(texts.str.strip_chars().replace("", None))


def _are_dotted_periods(texts: pl.Series, label: str) -> bool:
    """As a number, October 2020 in "10.2020" would be 10.202, and sort before November 2019."""
    part = "(?:0?[1-9]|[1-4][0-9]|5[0-3])"
    if re.search(vocabulary.PERIOD_NAME, label) and not re.search(r"\b(?:je|pro|per|im)\b", label):
        forms = rf"^(?:{part}\.(?:19|20)[0-9]{{1,2}}|{vocabulary.YEAR}\.{part})$"
        is_short_form = (
            re.fullmatch(vocabulary.PERIOD_NAME, label) and texts.str.contains(r"^[0-9]{2}\.[0-9]{2}$").all()
        )
        return bool(is_short_form or texts.str.contains(forms).all())
    is_coordinate = re.search(vocabulary.COORDINATE_NAME, label)
    return not is_coordinate and len(texts) > 2 and texts.str.contains(rf"^{part}\.{vocabulary.YEAR}$").all()


def _are_ratios(texts: pl.Series, label: str) -> bool:
    """A "Betreuungsschlüssel" is no key, and no key has a decimal comma."""
    has_fractions = (
        texts.str.contains(r"^[0-9]+,[0-9]?[1-9]0?$").any() and texts.str.contains(r"^[0-9]+(?:,[0-9]+)?$").all()
    )
    return bool(re.search(vocabulary.RATIO_NAME, label) or ("schluessel" in label and has_fractions))


def _plain_integers(cells: pl.DataFrame) -> pl.DataFrame:
    """Most columns are: the same text again after a round trip, so with no zero or sign to lose."""
    texts = pl.col(pl.String)
    is_same = texts.cast(pl.Int64, strict=False).cast(pl.String).eq_missing(texts)
    likely = cells.select(columns_where(cells.head(_SAMPLE), is_same.all()))
    plain = columns_where(likely, is_same.all() & (texts.str.len_bytes().max() <= EXACT_DIGITS))
    return likely.select(pl.col(plain).cast(pl.Int64))


class _Typist:
    def __init__(
        self, cells: pl.DataFrame, notation: Notation, options: ReadOptions, seen: Observations, labels: Collection[str]
    ) -> None:
        self._notation = notation
        self._table_mark = (lambda: None) if notation.is_sheet else cache(partial(decimal_mark_of, cells))
        self._labels = labels
        self._options = options
        self._seen = seen
        self._names = cells.columns
        self._integers = _plain_integers(cells)

    def convert(self, column: pl.Series) -> list[pl.Series]:
        if column.null_count() == len(column):
            return [column.cast(pl.String)]
        if column.dtype != pl.String:
            return [self._native(column)]
        label = transliterate(column.name)
        if column.name in self._integers and not is_named_as_key(column.name):
            return [self._perhaps_dates(self._integers[column.name], label)]
        present = column.drop_nulls()
        sample = [
            cell for cell in present.gather_every(1 + len(present) // _SAMPLE) if cell not in vocabulary.PLACEHOLDERS
        ]
        if 3 * sum(is_value(cell.strip("()")) for cell in sample) < len(sample):
            return [self._text(column)]
        distinct = present.unique(maintain_order=True)
        is_key = is_named_as_key(column.name) and not _are_ratios(
            distinct.filter(~distinct.is_in(_PLACEHOLDERS)), label
        )
        if is_key and (keys := read_keys(column.name, distinct)) is not None:
            return [self._text(self._keys(column, distinct, keys))]
        if column.name in self._integers:
            return [self._integers[column.name]]
        # The label of a total row is not lost: is_total stands for it.
        hinted = distinct.filter(distinct.str.contains_any(vocabulary.TOTAL_HINTS, ascii_case_insensitive=True))
        totals = [text for text in hinted if _TOTAL_LABEL.search(text[:150])]
        texts = distinct.filter(~distinct.is_in(_PLACEHOLDERS + totals))
        if texts.is_empty():
            return [self._text(column)]
        if texts.str.to_lowercase().is_in(list(vocabulary.BOOLEANS)).all():
            return [self._spread(column, texts, texts.str.to_lowercase().replace_strict(vocabulary.BOOLEANS))]
        if _DATE.fullmatch(texts[0]) and (moments := read_moments(texts, self._options.years)):
            self._remark(column.name, moments)
            return [self._spread(column, texts, moments.values)]
        return self._numeric(column, texts, label)

    def _native(self, column: pl.Series) -> pl.Series:
        if column.dtype.is_float():
            column = whole_if_possible(column.set(~column.is_finite().fill_null(True), None))
        if not column.dtype.is_integer():
            return column
        if is_named_as_key(column.name):
            texts = column.cast(pl.String)
            distinct = texts.drop_nulls().unique()
            if (keys := read_keys(column.name, distinct)) is not None:
                return self._keys(texts, distinct, keys)
        return self._perhaps_dates(column.cast(pl.Int64), transliterate(column.name))

    def _numeric(self, column: pl.Series, texts: pl.Series, label: str) -> list[pl.Series]:
        if _are_dotted_periods(texts, label):
            return [self._text(column)]
        is_identifier = bool(re.search(vocabulary.IDENTIFIER_NAME, label)) and not _are_ratios(texts, label)
        padded = texts.str.contains(r"^0[0-9]+$").any() and not texts.str.contains(r"^[0-9]+[.,][0-9]+$").any()
        if (padded and (is_identifier or not re.search(vocabulary.COUNTING_NAME, label))) or (
            is_identifier and texts.str.contains(r"[.,+ ]").any()
        ):
            return [self._text(column)]
        # Nobody writes 52.520 for a latitude of fifty-two thousand.
        if re.search(vocabulary.COORDINATE_NAME, label) and texts.str.contains(r"^(?:1[1-4]|5[1-3])\.[0-9]+$").all():
            return [self._spread(column, texts, texts.cast(pl.Float64))]
        numbers = read_numbers(texts, self._notation, self._table_mark)
        values = whole_if_possible(numbers.values)
        if not values.has_nulls():
            self._remark(column.name, numbers)
            if texts.str.contains(_ONCE_TAKEN_FOR_WORDS).any():
                self._seen.add_former_name(column.name, f"{column.name} (number)")
            return [self._perhaps_dates(self._spread(column, texts, values), label)]
        words = texts.filter(values.is_null())
        unread, read = int(column.is_in(words.implode()).sum()), column.replace_strict(texts, values, default=None)
        is_identifier = is_identifier or bool(re.search(vocabulary.CODE_NAME, label))
        if is_identifier or read.count() < _MOSTLY * (read.count() + unread):
            if read.count() and not is_identifier:
                self._seen.add(note("numbers-and-words", column.name))
            return [self._text(column)]
        (twin,) = distinct_names([f"{column.name} (number)"], self._names)
        self._remark(twin, numbers)
        examples = listed(words.head(3))
        remark = warning("number-twin", column.name, twin, name=column.name, twin=twin, count=unread, examples=examples)
        # "100 und mehr" among the ages that label the rows takes nothing from a sum.
        self._seen.add(replace(remark, weight=Weight.NOTE) if column.name in self._labels else remark)
        return [self._text(column), read.alias(twin)]

    def _perhaps_dates(self, numbers: pl.Series, label: str) -> pl.Series:
        is_named_as_date = re.search(vocabulary.DATE_NAME, label) and not re.search(vocabulary.COUNTED_AT_A_DATE, label)
        is_spelled_out = "stichtag" in label and numbers.is_between(19_000_101, 21_001_231).all()
        if (is_named_as_date or is_spelled_out) and (moments := dates_from_numbers(numbers)):
            self._remark(numbers.name, moments)
            return moments.values.alias(numbers.name)
        return numbers

    def _keys(self, column: pl.Series, distinct: pl.Series, keys: pl.Series) -> pl.Series:
        if (keys.str.len_bytes() > distinct.str.len_bytes()).any():
            self._seen.add(detail("zero-restored", column.name))
        return column.replace(distinct, keys)

    def _text(self, column: pl.Series) -> pl.Series:
        if nulls := int(column.is_in(vocabulary.TEXT_PLACEHOLDERS).sum()):
            self._seen.add(note("placeholders", column.name, mark="NULL", cells=nulls))
            return column.replace(vocabulary.TEXT_PLACEHOLDERS, None)
        return column

    def _spread(self, column: pl.Series, texts: pl.Series, values: pl.Series) -> pl.Series:
        converted = column.replace_strict(texts, values, default=None)
        if converted.null_count() > column.null_count():
            marks = column.filter(column.is_in(_PLACEHOLDERS)).rename("").value_counts(sort=True).rows()
            self._seen.add(*(note("placeholders", column.name, mark=mark, cells=count) for mark, count in marks))
        return converted

    def _remark(self, name: str, reading: Numbers | Moments) -> None:
        if isinstance(reading, Numbers) and reading.unit:
            self._seen.state(name, unit=reading.unit)
        self._seen.add(*(replace(remark, columns=(name,)) for remark in reading.remarks))


def typed(
    cells: pl.DataFrame, notation: Notation, options: ReadOptions, seen: Observations, labels: Collection[str] = ()
) -> pl.DataFrame:
    """Type trimmed cells. `labels` are the columns that name the rows, where the layout shows it."""
    typist = _Typist(cells, notation, options, seen, labels)
    columns = [converted for column in cells for converted in typist.convert(column)]
    return without_missing_codes(pl.DataFrame(columns), seen)
