"""A filter on a value that the table spells otherwise finds nothing, and a count of it is 0.

Wrong: WHERE district = 'Neukoelln'. Right: WHERE district = 'Neukölln'.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace

import polars as pl
from sqlglot import exp

from app.berlin.districts import district_id
from app.berlin.lor import lor_edition
from app.core.columns import AreaKind, Column, ValueType
from app.core.messages import listed
from app.core.remarks import Remark, note, warning
from app.core.spelling import nearest, squash
from app.sql.audit import fixes
from app.sql.audit.inspection import Inspection

_MOST_VALUES = 5_000
_ALIKE = 88
_MOST_VALUES_LISTED = 12
# A spelling that none of so many rows has is too rare to matter.
_ROWS_SAMPLED = 2_000


def _plain(text: str) -> str:
    return squash(text).replace("strasse", "str")


def _meant(typed: str, column: Column, values: list[str]) -> str | None:
    """The one value that is the same but for its spelling, that has it as a word, or that a slip would give."""
    if column.area and column.area.kind is AreaKind.BEZIRK and (district := district_id(typed)):
        return next((value for value in values if district_id(value) == district), None)
    if typed.isdigit():
        return next((value for value in values if value.lstrip("0") == typed.lstrip("0")), None)
    wanted = _plain(typed)
    same = [value for value in values if _plain(value) == wanted]
    holding = [value for value in values if wanted in map(_plain, re.split(r"[\s-]+", value))]
    # Texts that differ in a number are other things.
    alike = [v for v in nearest(typed, values, 2, _ALIKE) if re.findall(r"\d+", v) == re.findall(r"\d+", typed)]
    found = same or holding or alike
    return found[0] if wanted and len(found) == 1 else None


def _replacing(value: str) -> Callable[[exp.Expr], object]:
    return lambda literal: literal.replace(exp.Literal.string(value))


def _of_an_absent_value(
    query: Inspection, literal: exp.Expr, column: Column, cells: pl.Series, asked: set[str]
) -> Iterator[Remark]:
    typed, values = literal.name, cells.drop_nulls().unique().sort()
    if column.area and (edition := lor_edition([typed])) and column.area.edition not in (None, edition):
        yield warning("key-of-other-edition", column.name, typed=typed, edition=edition.value)
    elif len(values) <= _MOST_VALUES and (meant := _meant(typed, column, values.to_list())):
        if meant not in asked:
            remark = warning("value-misspelled", column.name, typed=typed, meant=meant)
            yield replace(remark, fix=fixes.with_change(query, literal, _replacing(meant)))
    elif typed and 0 < len(values) <= _MOST_VALUES_LISTED:
        yield note("value-unknown", column.name, typed=typed, values=listed(values, _MOST_VALUES_LISTED))


def _of_other_spellings(
    query: Inspection, test: exp.Expr, column: Column, cells: pl.Series, asked: set[str]
) -> Iterator[Remark]:
    """Lists that many hands kept have "nein" and "Nein". A single letter may be a code whose case counts."""
    values = cells.gather_every(1 + len(cells) // _ROWS_SAMPLED).drop_nulls().unique()
    wanted = [value.lower().strip() for value in asked if len(value) > 1 and value in cells]
    others = set(values.filter(values.str.to_lowercase().str.strip_chars().is_in(wanted))) - asked if wanted else set()

    def change(written: exp.Expr) -> None:
        among = written.this.isin(*sorted(asked | others))
        written.replace(among.not_() if isinstance(written, exp.NEQ) else among)

    if others:
        count = int(cells.is_in(others).sum())
        remark = warning("value-spelled-otherwise-too", column.name, others=listed(sorted(others), 3), count=count)
        yield replace(remark, fix=fixes.with_change(query, test, change))


def check(query: Inspection) -> Iterator[Remark]:
    for test in query.lineage.find_all(exp.EQ, exp.NEQ, exp.In):
        literals = [side for side in test.iter_expressions() if side.is_string]
        found = query.plain_origin(test.this) if literals else None
        if not found or found[1].type is not ValueType.TEXT:
            continue
        source, column = found
        cells, asked = source.frame[column.name], {literal.name for literal in literals}
        remarks = list(_of_other_spellings(query, test, column, cells, asked))
        for literal in (literal for literal in literals if literal.name not in cells):
            remarks += _of_an_absent_value(query, literal, column, cells, asked)
        yield from (replace(remark, table=source.name) for remark in remarks)
