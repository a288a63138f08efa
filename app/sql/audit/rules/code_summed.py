"""An id, a code or a year is no amount, though it is written in digits.

Wrong: SELECT sum(OBJECTID) FROM accidents. Right: SELECT count(*) FROM accidents.
"""

from collections.abc import Iterator

from sqlglot import exp

from app.core.columns import Column, Role
from app.core.remarks import Fix, Remark, warning
from app.sql.audit import fixes
from app.sql.audit.inspection import Call, Inspection


def _is_meaningless(call: Call, column: Column) -> bool:
    if column.role is Role.TIME:
        # The mean year of building, or hour of day, means something.
        return call.function == "sum" and column.type.is_numeric
    if column.role is Role.CATEGORY:
        # The sum of a flag counts, and its mean is a share.
        return column.type.is_numeric and not call.source.frame[column.name].is_between(0, 1).all()
    return column.role is Role.KEY


def _counted(call: Call, key: Column) -> Fix | None:
    """Where an id comes several times, either its rows or its values may be meant."""
    cells = call.cells(key.name).select("group", "0")
    is_unique = cells.n_unique() == cells.height
    return fixes.with_expression(call.query, call.hop, call.node, lambda _: "count(*)") if is_unique else None


def check(query: Inspection) -> Iterator[Remark]:
    for call in query.aggregates("sum", "avg"):
        column = call.column
        is_alone = len(list(call.node.find_all(exp.Column))) == 1
        if column and call.is_plain and is_alone and _is_meaningless(call, column):
            count = _counted(call, column) if call.function == "sum" and column.role is Role.KEY else None
            yield call.said(
                warning("code-aggregated", column.name, role=column.role.value, function=call.function), count
            )
