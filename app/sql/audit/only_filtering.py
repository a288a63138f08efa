"""Turns a join whose other table only picks rows into a SEMI JOIN, which repeats none."""

from sqlglot import exp

from app.core.remarks import Fix
from app.sql.audit import fixes
from app.sql.audit.hops import counts_rows, is_aggregate
from app.sql.audit.inspection import Call
from app.sql.audit.repeats import is_one_inner_join


def _names_only(node: exp.Expr | None, source: str) -> bool:
    """A column without a table is an output of the SELECT."""
    return not node or all(column.table in (source, "") for column in node.find_all(exp.Column))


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


def as_a_semi_join(call: Call) -> Fix | None:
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

    return call.query.once((as_a_semi_join, id(resolved)), lambda: fixes.with_change(call.query, resolved, change))
