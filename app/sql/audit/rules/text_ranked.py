"""Numbers that are held as text sort by their first digit, so that 9 beats 100.

Wrong: ORDER BY places DESC, where some cells say "ca. 30". Right: ORDER BY "places (number)" DESC.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace

from sqlglot import exp

from app.core.columns import Column, Role, ValueType
from app.core.remarks import Remark, warning
from app.sql.audit import fixes
from app.sql.audit.inspection import Inspection, Source


def _renaming(name: str) -> Callable[[exp.Expr], object]:
    def change(holder: exp.Expr) -> None:
        holder.set("this", exp.column(name, holder.this.args.get("table"), quoted=True))

    return change


def _has_numbers_among_words(source: Source, column: Column) -> bool:
    """Most of its different values are numbers, and of several lengths."""
    if column.role is not Role.CATEGORY or column.type is not ValueType.TEXT:
        return False
    distinct = source.frame[column.name].drop_nulls().unique()
    digits = distinct.str.extract(r"^([1-9][0-9]*)(?:[.,][0-9]+)?$").drop_nulls().str.len_bytes()
    return 2 * len(digits) > len(distinct) and digits.n_unique() > 1


def _is_after_the_extremes(holder: exp.Expr) -> bool:
    """A list in rising order may only be meant to be in some order."""
    return not isinstance(holder, exp.Ordered) or (holder.index == 0 and bool(holder.args.get("desc")))


def check(query: Inspection) -> Iterator[Remark]:
    for holder in query.lineage.find_all(exp.Ordered, exp.Max, exp.Min, exp.GT, exp.GTE, exp.LT, exp.LTE, exp.Between):
        if not (found := query.plain_origin(holder.this)):
            continue
        source, column = found
        if twin := source.info.column(f"{column.name} (number)"):
            fix = fixes.with_change(query, holder, _renaming(twin.name))
            yield replace(warning("text-ranked", column.name, twin=twin.name), table=source.name, fix=fix)
        elif _is_after_the_extremes(holder) and source.fact(_has_numbers_among_words, column):
            yield replace(warning("text-ranked-without-twin", column.name), table=source.name)
