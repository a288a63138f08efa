"""A long table has one column of numbers, and says in another what each row measures."""

import polars as pl

from app.core.columns import AddsUp, Column, Divide, Role, ValueType
from app.readers.meaning.additivity import kind_named
from app.readers.meaning.words import WORDS, plain_words
from app.sql.audit.inspection import Source

_MOST_MEASURES = 200


def naming_columns(source: Source) -> list[Column]:
    """Such as "Kennzahl", "Einheit" or a section."""
    texts = (column for column in source.info.columns if column.type is ValueType.TEXT and column.role is Role.CATEGORY)
    return [c for c in texts if c.divides is Divide.UNIT or WORDS["blocks"]["label"].search(plain_words(c.name))]


def stock_labels(source: Source, naming: Column) -> list[str]:
    labels: pl.Series = source.frame[naming.name].drop_nulls().unique()
    return [label for label in labels if kind_named(label) is AddsUp.STOCK] if len(labels) <= _MOST_MEASURES else []
