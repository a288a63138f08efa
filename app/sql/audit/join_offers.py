"""Mends a join that repeats rows: as a SEMI JOIN if the other table only picks rows, or else sum by sum."""

from sqlglot import exp

from app.core.columns import Role
from app.core.remarks import Fix
from app.sql.audit import fixes
from app.sql.audit.hops import counts_rows, is_aggregate, sources_in
from app.sql.audit.inspection import Call
from app.sql.audit.lineage import NODE_ID
from app.sql.audit.lookups import is_unique
from app.sql.audit.repeats import is_one_inner_join


def _names_only(node: exp.Expr | None, source: str) -> bool:
    """A column without a table is an output of the SELECT."""
    return not node or sources_in(node) <= {source, ""}


def _may_count_partners(node: exp.Expr) -> bool:
    if isinstance(node, exp.Count):
        return not isinstance(node.this, exp.Distinct)
    return is_aggregate(node) and counts_rows(node)


def _only_picks_rows(call: Call) -> bool:
    select = call.hop.select
    if not is_one_inner_join(select):
        return False
    rest = [node for node in select.iter_expressions() if node.arg_key not in ("with_", "from_", "joins", "where")]
    counts = any(_may_count_partners(node) for part in rest for node in part.walk())
    return not counts and all(_names_only(part, call.hop.source) for part in rest)


def _as_a_semi_join(call: Call) -> Fix | None:
    if call.inner_hops or not _only_picks_rows(call):
        return None
    resolved = call.hop.select
    is_first = resolved.args["from_"].this.alias_or_name == call.hop.source

    def change(select: exp.Expr) -> None:
        first, (join,) = select.args["from_"], select.args["joins"]
        if not is_first:
            own, other = join.this, first.this
            first.set("this", own)
            join.set("this", other)
        join.set("kind", "SEMI")
        if _names_only(resolved.args.get("where"), call.hop.source):
            return
        # WHERE no longer sees the other table, and USING takes no further test.
        if join.args.get("using"):
            join.set("using", None)
            join.set("on", resolved.args["joins"][0].args["on"].copy())
        join.on(select.args["where"].pop().this, copy=False)

    return fixes.with_change(call.query, resolved, change)


def _of_distinct_rows(call: Call) -> str | None:
    """What takes the place of the aggregate. None without a key that tells the table's rows apart."""
    keys = (column for column in call.source.info.columns if column.role is Role.KEY)
    key = next((column.name for column in keys if call.source.fact(is_unique, column)), None)
    is_bare = isinstance(call.node.this, exp.Column) and not (call.inner_hops or call.hop.conditions)
    if not key or not call.column or not is_bare:
        return None
    name = fixes.naming(call.hop)
    return f"list_{call.function}([x.v FOR x IN list(DISTINCT {{'k': {name(key)}, 'v': {name(call.column.name)}}})])"


def _sum_by_sum(calls: list[Call]) -> Fix | None:
    select = calls[0].hop.select
    texts = {call.node: _of_distinct_rows(call) for call in calls}
    # A query may have the same sum in several places.
    own = (node for node in select.find_all(exp.Sum, exp.Avg) if node.parent_select is select)
    by_place = {node.meta.get(NODE_ID): texts[node] for node in own if node in texts}
    if None in texts.values():
        return None

    def change(written: exp.Expr) -> None:
        for node in list(written.find_all(exp.Sum, exp.Avg)):
            if text := by_place.get(node.meta[NODE_ID]):
                node.replace(fixes.verbatim(text))

    return fixes.with_change(calls[0].query, select, change)


def taking_rows_once(calls: list[Call]) -> Fix | None:
    """For all the sums and means that a join inflates. None unless it mends every one."""
    if any(call.hop.select is not calls[0].hop.select for call in calls):
        return None
    return _as_a_semi_join(calls[0]) or _sum_by_sum(calls)
