"""AND binds more tightly than OR, so a condition beside a list of alternatives holds for only one of them.

Wrong: WHERE year = 2024 AND kind = 'a' OR kind = 'b'. Right: WHERE year = 2024 AND (kind = 'a' OR kind = 'b').
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from sqlglot import exp

from app.core.remarks import Remark, warning
from app.sql.audit import fixes, select_rows
from app.sql.audit.hops import aggregates_of
from app.sql.audit.inspection import Inspection

_ROWS_LET_IN = "SELECT count(*) FILTER (c0 IS NOT TRUE), count(*) FROM pairs WHERE c1"
_BOUNDS = (exp.GT, exp.GTE, exp.LT, exp.LTE)


def _operands(condition: exp.Expr, joint: type[exp.Connector]) -> list[exp.Expr]:
    """What is in brackets stays one."""
    if not isinstance(condition, joint):
        return [condition]
    return [*_operands(condition.left, joint), *_operands(condition.right, joint)]


def _parts(condition: exp.Expr) -> tuple[list[exp.Expr], list[exp.Expr], list[exp.Expr]]:
    """The tests before the first OR, those next to an OR, and those after the last."""
    first, *middle, last = _operands(condition, exp.Or)
    *before, opening = _operands(first, exp.And)
    closing, *after = _operands(last, exp.And)
    return before, [opening, *middle, closing], after


def _bracketed(condition: exp.Expr) -> exp.Expr:
    before, alternatives, after = _parts(condition)
    return exp.and_(*before, exp.or_(*alternatives), *after)


def _columns(tests: list[exp.Expr]) -> set[exp.Column]:
    return {column for test in tests for column in test.find_all(exp.Column)}


def _are_alternatives(one: exp.Expr, other: exp.Expr) -> bool:
    """Two values of one column, or one value in two. "Over 5, or just 5 and …" settles a tie, and is meant so."""
    if one.find(exp.Connector) or other.find(exp.Connector) or isinstance(one, _BOUNDS) != isinstance(other, _BOUNDS):
        return False
    is_one_value = isinstance(one, exp.Like | exp.ILike | exp.EQ) and one.expression == other.expression
    return is_one_value or _columns([one]) == _columns([other])


def _lacks_brackets(query: Inspection, condition: exp.Expr) -> bool:
    before, alternatives, after = _parts(condition)
    # With the same column at both ends, each alternative has its own condition.
    if not (before or after) or _columns(before) & _columns(after) or _columns(before + after) & _columns(alternatives):
        return False
    # "2024, or 2023 from July on" is one stretch of time.
    is_a_range = all(isinstance(one, _BOUNDS) for one in alternatives)
    if query.on_time(alternatives) and query.on_time(before + after) and not is_a_range:
        return False
    return all(_are_alternatives(*pair) for pair in pairwise(alternatives))


def _decides_on_rows(condition: exp.Or) -> bool:
    """As the test of a WHERE, a FILTER, a count_if or a CASE within an aggregate does."""
    holder = condition.parent
    if isinstance(holder, exp.If):
        return condition.arg_key == "this" and isinstance(holder.find_ancestor(exp.AggFunc, exp.Select), exp.AggFunc)
    return isinstance(holder, exp.Where | exp.CountIf)


def _remark(query: Inspection, select: exp.Select, condition: exp.Or) -> Iterator[Remark]:
    count, total = select_rows.figures(query, select, [_bracketed(condition), condition], _ROWS_LET_IN)
    if count:
        fix = fixes.with_change(query, condition, lambda written: written.replace(_bracketed(written)))
        yield replace(warning("or-unbracketed", count=count, total=total), fix=fix)


def check(query: Inspection) -> Iterator[Remark]:
    for condition in filter(_decides_on_rows, query.lineage.find_all(exp.Or)):
        select = condition.parent_select
        is_suspect = not aggregates_of(condition) and _lacks_brackets(query, condition)
        if select and is_suspect and select_rows.is_self_contained(query, select):
            yield from _remark(query, select, condition)
