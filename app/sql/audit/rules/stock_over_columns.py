"""A table with a column for each year has the same people or things in each of them.

Wrong: SELECT "Einwohner 2022" + "Einwohner 2023" FROM t. Right: one of the years, or their mean.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from sqlglot import exp

from app.core.columns import AddsUp, Column
from app.core.remarks import Remark, warning
from app.readers.meaning.words import without_year
from app.sql.audit.additions import added_columns
from app.sql.audit.inspection import Inspection


def _of_other_years(columns: Iterable[Column]) -> list[str]:
    """Stocks whose names differ only by their years."""
    alike: dict[str, dict[str, None]] = {}
    for column in columns:
        if column.adds_up is AddsUp.STOCK and (subject := without_year(column.name)) != column.name:
            alike.setdefault(subject, {})[column.name] = None
    return next((list(names) for names in alike.values() if len(names) > 1), [])


def check(query: Inspection) -> Iterator[Remark]:
    for addition, found in added_columns(query):
        is_for_a_mean = isinstance(addition.find_ancestor(exp.Div, exp.Mul, exp.Select), exp.Div | exp.Mul)
        if not is_for_a_mean and (names := _of_other_years(column for _, column in found)):
            yield replace(warning("stock-over-columns", *names), table=found[0][0].name)
