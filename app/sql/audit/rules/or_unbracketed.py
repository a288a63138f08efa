"""AND binds more tightly than OR, so a condition beside a list of alternatives holds for only one of them.

Wrong: WHERE year = 2024 AND kind = 'a' OR kind = 'b'. Right: WHERE year = 2024 AND (kind = 'a' OR kind = 'b').
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from sqlglot import exp

from app.core.remarks import Remark, warning
from app.sql.audit import fixes, select_rows
from app.sql.audit.inspection import Inspection

_ROWS_LET_IN = "SELECT count(*) FILTER (c0 IS NOT TRUE), count(*) FROM pairs"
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
    """Two values of one column, or one pattern in two. "Over 5, or just 5 and …" settles a tie, and is meant so."""
    if one.find(exp.Connector) or other.find(exp.Connector) or isinstance(one, _BOUNDS) != isinstance(other, _BOUNDS):
        return False
    is_one_pattern = isinstance(one, exp.Like | exp.ILike) and one.expression == other.expression
    return is_one_pattern or _columns([one]) == _columns([other])


def _lacks_brackets(query: Inspection, condition: exp.Expr) -> bool:
    before, alternatives, after = _parts(condition)
    # With the same column at both ends, each alternative has its own condition.
    if not (before or after) or _columns(before) & _columns(after) or _columns(before + after) & _columns(alternatives):
        return False
    # "2024, or 2023 from July on" is one stretch of time.
    if query.on_time(alternatives) and query.on_time(before + after):
        return False
    return all(_are_alternatives(*pair) for pair in pairwise(alternatives))


def check(query: Inspection) -> Iterator[Remark]:
    for select in query.lineage.selects:
        where = select.args.get("where")
        if not where or not isinstance(where.this, exp.Or) or not _lacks_brackets(query, where.this):
            continue
        if select_rows.is_self_contained(query, select):
            count, total = select_rows.figures(query, select, [_bracketed(where.this)], _ROWS_LET_IN)
            if count:
                fix = fixes.with_change(query, where.this, lambda written: written.replace(_bracketed(written)))
                yield replace(warning("or-unbracketed", count=count, total=total), fix=fix)
