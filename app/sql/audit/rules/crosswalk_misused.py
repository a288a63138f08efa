"""The crosswalk's shares are parts of an old area. They carry amounts to the new areas: not rates, and not back.

Wrong: sum(residents) across lor_crosswalk. Right: sum(residents * resident_share), joined on plr_id_2019.
"""

from collections.abc import Iterator

from sqlglot import exp

from app.core.columns import AddsUp, Column, Edition, Role
from app.core.remarks import Remark, warning
from app.sql.audit import fixes
from app.sql.audit.inspection import Call, Inspection
from app.tables.crosswalk import CROSSWALK, RESIDENT_SHARE


def _editions_joined(query: Inspection, table: str) -> set[Edition | None]:
    """Those of the crosswalk's keys that a table's own are compared with."""
    found = set()
    for test in query.lineage.find_all(exp.EQ):
        origins = query.lineage.origins(test)
        if any(origin.table == table for origin in origins):
            found |= {o.column.area.edition for o in origins if o.table == CROSSWALK and o.column and o.column.area}
    return found


def _is_a_rate(call: Call, column: Column) -> bool:
    quotients = (node for node in call.node.find_all(exp.Div) if node.right.find(exp.Column))
    is_divided = any(
        origin.table == call.origin.table for q in quotients for origin in call.query.lineage.origins(q.right)
    )
    return (column.adds_up is AddsUp.NEVER and call.is_apportioned) or is_divided


def _checked(call: Call, column: Column) -> Iterator[Remark]:
    query = call.query
    editions = _editions_joined(query, call.origin.table)
    uses_a_share = any(o.table == CROSSWALK and o.column and o.column.role is Role.MEASURE for o in query.origins)
    if editions == {Edition.LOR_2021} and call.is_apportioned:
        yield call.said(warning("crosswalk-backwards", column.name))
    elif editions == {Edition.LOR_2019} and call.is_plain and not uses_a_share:
        fix = fixes.with_change(query, call.node, _weigh)
        yield call.said(warning("crosswalk-without-share", column.name), fix)
    elif call.is_apportioned and not call.is_part_of_a_quotient and _is_a_rate(call, column):
        yield call.said(warning("crosswalk-of-rates"))


def _weigh(total: exp.Expr) -> None:
    total.set("this", total.this * exp.column(RESIDENT_SHARE))


def check(query: Inspection) -> Iterator[Remark]:
    for call in query.aggregates("sum") if CROSSWALK in query.sources else ():
        if call.origin.table != CROSSWALK and call.column and call.column.role is Role.MEASURE:
            yield from _checked(call, call.column)
