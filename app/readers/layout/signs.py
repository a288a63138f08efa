"""Joins a column of plus and minus signs, set apart to line them up, with the numbers beside it."""

from itertools import pairwise

import polars as pl

from app.readers.parsed import Observations

_MINUS = ["-", "–", "−"]
_SIGNS = ["+", "±", *_MINUS]
_SAMPLE = 200


def _are_signs_of(signs: pl.Series, numbers: pl.Series) -> bool:
    """They share a header, or only one of them has any. Dashes alone may mean that there is nothing."""
    is_one_name = numbers.name.startswith((signs.name, "column_")) or signs.name.startswith("column_")
    if not is_one_name or "+" not in signs.head(_SAMPLE).to_list() or not signs.drop_nulls().is_in(_SIGNS).all():
        return False
    return bool(numbers.filter(signs == "+").str.contains(r"^[0-9][0-9., ]*$").all(ignore_nulls=False))


def with_signs_joined(cells: pl.DataFrame, seen: Observations) -> pl.DataFrame:
    for signs, numbers in pairwise(cells.get_columns()):
        if numbers.name in cells and signs.name in cells and _are_signs_of(signs, numbers):
            kept, other = (numbers, signs) if signs.name.startswith("column_") else (signs, numbers)
            is_negative = signs.is_in(_MINUS).fill_null(False) & numbers.str.contains("^[0-9]").fill_null(False)
            signed = ("-" + numbers).zip_with(is_negative, numbers)
            cells = cells.with_columns(signed.alias(kept.name)).drop(other.name)
            seen.add_former_name(kept.name, other.name)
    return cells
