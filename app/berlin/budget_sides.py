"""Income and spending, which a budget lists in one table."""

import re

import polars as pl

from app.core.spelling import squash

FIRST_SPENDING_DIGIT = "4"
"""A Titel starts with its Hauptgruppe: 0 to 3 are income, and 4 to 9 spending."""
_INCOME = re.compile("einnahme|ertrag|einzahlung|^e$")
_SPENDING = re.compile("ausgabe|aufwand|aufwendung|auszahlung|^a$")
_MOST_SIDES = 4


def is_spending(label: str) -> bool:
    return bool(_SPENDING.search(squash(label)))


def names_sides(column: pl.Series) -> bool:
    if column.dtype != pl.String or column.head(1_000).n_unique() > _MOST_SIDES + 1:
        return False
    labels = column.drop_nulls().unique().head(_MOST_SIDES + 1).to_list()
    spending, income = sum(map(is_spending, labels)), sum(bool(_INCOME.search(squash(label))) for label in labels)
    is_spelled_out = all(len(label) > 1 for label in labels) or re.search("art|typ|^ea$", squash(column.name))
    return bool(spending and income and is_spelled_out) and spending + income == len(labels) <= _MOST_SIDES


def is_spending_title(titles: pl.Series) -> pl.Series:
    return titles.str.extract(r"^(\d)\d\d ?\d\d") >= FIRST_SPENDING_DIGIT


def lists_titles_of_both_sides(column: pl.Series) -> bool:
    if column.dtype != pl.String or not re.fullmatch("(haushalts)?titel(nr|nummer)?", squash(column.name)):
        return False
    sides = is_spending_title(column).drop_nulls()
    return 2 * len(sides) > column.count() and sides.n_unique() == 2
