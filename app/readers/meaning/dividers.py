"""Finds the columns that tell apart rows which must not go into one sum."""

from collections.abc import Sequence
from dataclasses import replace

import polars as pl

from app.berlin.budget_sides import lists_titles_of_both_sides, names_sides
from app.core.columns import Column, Divide, Role, ValueType
from app.readers.meaning.additivity import statistic_named
from app.readers.meaning.units import unit_in_header
from app.readers.meaning.words import WORDS, plain_words

_MOST_BLOCKS = 60


def unit_of_label(labels: pl.Series) -> pl.Series:
    """What each label says of how its rows are measured. In a column that is named for units, it is the unit."""
    if WORDS["divide"]["unit"].search(plain_words(labels.name)):
        return labels
    distinct = labels.drop_nulls().unique()
    units = [f"{unit_in_header(label)} {statistic_named(label) or ''}" for label in distinct]
    return labels.replace_strict(distinct, units, default=None, return_dtype=pl.String)


def _divide(column: Column, cells: pl.Series) -> Divide | None:
    if names_sides(cells):
        return Divide.BUDGET_SIDE
    words = plain_words(column.name)
    named = next((Divide(kind) for kind, pattern in WORDS["divide"].items() if pattern.search(words)), None)
    heads_blocks = column.is_stacking or WORDS["blocks"]["label"].search(words)
    if not (named or heads_blocks) or not 1 < cells.drop_nulls().n_unique() <= _MOST_BLOCKS:
        return None
    # "Einheit" is also a unit of an organisation.
    if named is Divide.UNIT and not any(unit_in_header(f"({label})") for label in cells.drop_nulls().unique()):
        return None
    return named or (Divide.UNIT if unit_of_label(cells).drop_nulls().n_unique() > 1 else None)


def with_dividers(columns: Sequence[Column], frame: pl.DataFrame) -> list[Column]:
    texts = [column for column in columns if column.type is ValueType.TEXT and column.role is not Role.COORDINATE]
    found = {column.name: _divide(column, frame[column.name]) for column in texts}
    if Divide.BUDGET_SIDE not in found.values():
        found |= {c.name: Divide.BUDGET_TITLE for c in texts if lists_titles_of_both_sides(frame[c.name])}
    return [replace(column, divides=found[column.name]) if found.get(column.name) else column for column in columns]
