"""Where each row says how many there are of its kind, to count the rows counts the kinds.

Wrong: SELECT district, count(*) FROM residents_by_age_and_sex GROUP BY 1. Right: sum(residents).
"""

import re
from collections.abc import Iterator

from sqlglot import exp

from app.core.columns import Column, Role
from app.core.remarks import Fix, Remark, warning
from app.core.spelling import squash
from app.sql.audit import fixes
from app.sql.audit.hops import conditions_of
from app.sql.audit.inspection import Call, Inspection
from app.sql.audit.tallies import count_of, tally_of

# In a sparse table, such as of first names, the number of rows means something too.
_DENSE = 0.5
_ROWS = re.compile(r"zeile|eintr[aä]|datens[aä]|rows|row_|records|entries", re.IGNORECASE)


def _is_about_its_subject(call: Call) -> bool:
    """A bare count(*) asks for the size of the table, and one by its parts for theirs."""
    query = call.query
    used = (call.source.info.column(name) for name in query.used_columns(call.origin.table))
    is_shown = any(origin.column is None for column in query.outputs for origin in column)
    return is_shown and any(
        column and not (column.is_stacking or column.is_helper or column.time_unit) for column in used
    )


def _is_after_rows(call: Call) -> bool:
    """It looks for duplicates or gaps, or its name says what it counts: AS zeilen, or AS bezirke for "Bezirk"."""
    having = call.hop.select.args.get("having")
    if (having and call.node in having.find_all(exp.Count)) or any(isinstance(test, exp.Is) for test in call.filters):
        return True
    alias = call.node.parent.alias if isinstance(call.node.parent, exp.Alias) else ""
    used = call.query.used_columns(call.origin.table)
    others = (c.name for c in call.source.info.columns if c.name not in used and c.role is not Role.MEASURE)
    return bool(_ROWS.search(alias)) or any(squash(alias).startswith(squash(name) or " ") for name in others)


def _is_for_each(call: Call, subject: Column) -> bool:
    """How many rows one first name has is not how many children have it."""
    picked = (test.this for test in conditions_of(call.hop.select) if isinstance(test, exp.EQ))
    return any(found and found[1] == subject for found in map(call.query.plain_origin, [*call.keys, *picked]))


def _summed(call: Call, count: str) -> Fix | None:
    if not isinstance(call.node, exp.Count) or len(call.query.calls) > 1:
        return None
    return fixes.with_expression(call.query, call.hop, call.node, lambda name: f"sum({name(count)})")


def check(query: Inspection) -> Iterator[Remark]:
    for call in query.aggregates("count"):
        count = count_of(call.source) if call.column is None and not call.has_joins else None
        if not count or count.name in query.used_columns(call.origin.table) or not _is_about_its_subject(call):
            continue
        if _is_after_rows(call):
            continue
        if (tally := tally_of(query, call.source)) and (tally.density >= _DENSE or _is_for_each(call, tally.subject)):
            yield call.said(warning("tally-rows-counted", name=count.name), _summed(call, count.name))
