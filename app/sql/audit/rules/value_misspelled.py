"""A filter on a value that the table spells otherwise finds nothing, and a count of it is 0.

Wrong: WHERE district = 'Neukoelln'. Right: WHERE district = 'Neukölln'.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace

import polars as pl
from sqlglot import exp

from app.berlin.lor import lor_edition
from app.core.columns import ValueType
from app.core.remarks import Remark, warning
from app.core.spelling import nearest, squash
from app.sql.audit import fixes
from app.sql.audit.inspection import Inspection

_MOST_VALUES = 5_000
_ALIKE = 88


def _meant(typed: str, cells: pl.Series) -> str | None:
    """The one value that is the same but for its spelling, that has it as a word, or that a slip would give."""
    values: list[str] = cells.drop_nulls().unique().sort().to_list()
    if len(values) > _MOST_VALUES:
        return None
    if typed.isdigit():
        return next((value for value in values if value.lstrip("0") == typed.lstrip("0")), None)
    wanted = squash(typed)
    same = [value for value in values if squash(value) == wanted]
    holding = [value for value in values if wanted in map(squash, re.split(r"[\s-]+", value))]
    # Texts that differ in a number are other things.
    alike = [v for v in nearest(typed, values, 2, _ALIKE) if re.findall(r"\d+", v) == re.findall(r"\d+", typed)]
    found = same or holding or alike
    return found[0] if wanted and len(found) == 1 else None


def _replacing(value: str) -> Callable[[exp.Expr], object]:
    return lambda literal: literal.replace(exp.Literal.string(value))


def check(query: Inspection) -> Iterator[Remark]:
    for test in query.lineage.tree.find_all(exp.EQ, exp.NEQ, exp.In):
        literals = [side for side in test.iter_expressions() if side.is_string]
        found = query.plain_origin(test.this) if literals else None
        if not found or found[1].type is not ValueType.TEXT:
            continue
        source, column = found
        cells = source.frame[column.name]
        listed = {literal.name for literal in literals}
        for literal in literals:
            if literal.name in cells:
                continue
            if column.area and (edition := lor_edition([literal.name])) and column.area.edition not in (None, edition):
                remark = warning("key-of-other-edition", column.name, typed=literal.name, edition=edition.value)
                yield replace(remark, table=source.name)
            elif (meant := _meant(literal.name, cells)) and meant not in listed:
                remark = warning("value-misspelled", column.name, typed=literal.name, meant=meant)
                yield replace(remark, table=source.name, fix=fixes.with_change(query, literal, _replacing(meant)))
