"""How often the joins of a query give each row of a table to an aggregate."""

import polars as pl
from sqlglot import exp

from app.sql.audit.hops import sources_in
from app.sql.audit.inspection import Call
from app.sql.audit.join_keys import partner_counts, unique_key
from app.sql.audit.join_sides import sides_for


def is_one_inner_join(select: exp.Select) -> bool:
    joins = select.args.get("joins") or []
    return len(joins) == 1 and not (joins[0].side or joins[0].method) and joins[0].kind in ("", "INNER")


def _takes_each_pair_into_one_group(call: Call) -> bool:
    """So that it does not matter which: all pairs of one row of its table fall into the same."""
    select, group = call.hop.select, call.hop.select.args.get("group")
    if len(call.origin.hops) > 1 or call.hop.conditions or call.hop.window or not is_one_inner_join(select):
        return False
    has_subtotals = group and group.find(exp.Rollup, exp.Cube, exp.GroupingSets)
    if has_subtotals or select.args.get("having") or select.args.get("sample"):
        return False
    return sources_in(*call.keys) <= {call.hop.source}


def _by_its_key(call: Call) -> pl.DataFrame | None:
    """From the keys, which are counted anyway for those without a partner. That spares running the join again."""
    if not _takes_each_pair_into_one_group(call):
        return None
    own, other = sides_for(call)
    if not (key := unique_key(own)) or (counts := partner_counts(own, other)) is None:
        return None
    rows = call.source.frame[key.name].to_frame("key").with_row_index("row")
    times = rows.join(counts.cast({"key": rows["key"].dtype}), "key").select("row", "times")
    return times if not other.level else times.group_by("row").sum()


def times_in_groups(call: Call) -> pl.DataFrame:
    """By a trial, which also tells the `group`."""
    return call.query.once((times_in_groups, id(call)), lambda: call.rows.group_by("group", "row").len("times"))


def times_taken(call: Call) -> pl.DataFrame:
    """How many `times` a `row` goes into a group, for each group that has it."""

    def count() -> pl.DataFrame:
        times = _by_its_key(call)
        return times_in_groups(call) if times is None else times

    return call.query.once((times_taken, id(call)), count)
