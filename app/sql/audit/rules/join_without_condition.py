"""A join without a condition gives every group all the rows of the other table.

Wrong: SELECT d.name, sum(pupils) FROM schools, districts d GROUP BY 1. Right: JOIN districts d ON ….
"""

from collections.abc import Iterator

from sqlglot import exp

from app.core.remarks import Remark, warning
from app.sql.audit.hops import conditions_of, sources_in
from app.sql.audit.inspection import Call, Inspection


def _is_the_same_for_each_group(call: Call) -> bool:
    select = call.hop.select
    joins = select.args.get("joins") or []
    if len(joins) != 1 or joins[0].method or not isinstance(joins[0].this, exp.Table) or call.hop.window:
        return False
    is_related = call.hop.conditions or any(len(sources_in(test)) > 1 for test in conditions_of(select))
    grouping = sources_in(*call.keys)
    return bool(grouping) and call.hop.source not in grouping and not is_related and call.is_plain


def check(query: Inspection) -> Iterator[Remark]:
    for call in query.aggregates("sum", "count", "avg"):
        # A whole beside each part is there to divide by.
        is_shown = not isinstance(call.node.find_ancestor(exp.Div, exp.Select), exp.Div)
        if is_shown and _is_the_same_for_each_group(call) and (count := call.rows["group"].n_unique()) > 1:
            yield call.said(warning("join-without-condition", count=count))
            return
