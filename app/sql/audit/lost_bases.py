"""How much of the base of a rate a join drops, since some areas have none of the cases that are counted."""

from collections.abc import Iterator
from dataclasses import dataclass

import polars as pl
from sqlglot import exp

from app.core.columns import Column, Role
from app.sql.audit.hops import aggregates_of, conditions_of, sources_in
from app.sql.audit.inspection import Call, Inspection
from app.sql.audit.join_keys import partner_counts, passing_keys, unique_key
from app.sql.audit.join_sides import sides_for
from app.sql.statement import conjuncts

_TELLING_SHARE = 0.05


@dataclass(frozen=True)
class LostBase:
    call: Call
    column: Column
    share: float


def _calls_in(query: Inspection, side: exp.Expr) -> list[Call]:
    nodes = aggregates_of(side)
    return [call for call in query.calls if call.node in nodes and call.hop.select is side.parent_select]


def _bases(query: Inspection) -> Iterator[Call]:
    """Sums of one table of a join, by which a count of the other's rows is divided."""
    for quotient in query.lineage.find_all(exp.Div):
        above, below = _calls_in(query, quotient.left), _calls_in(query, quotient.right)
        if len(below) != 1 or len(below[0].hop.select.args.get("joins") or ()) != 1:
            continue
        (base,) = below
        is_whole = base.function == "sum" and base.is_plain and not (base.inner_hops or base.hop.conditions)
        cases = (call for call in above if call.hop.source != base.hop.source)
        if is_whole and any(call.column is None or call.function == "count" for call in cases):
            yield base


def _is_own(base: Call, expression: exp.Expr) -> bool:
    return expression.parent_select is base.hop.select and sources_in(expression) <= {base.hop.source}


def _picks_places(base: Call) -> bool:
    """Who takes the cases of some places or of the top ten, or groups by theirs, does not mean all the areas."""
    lineage = base.query.lineage
    inner = (select for select in lineage.selects if select is not base.hop.select)
    if any(select.args.get(clause) for select in inner for clause in ("limit", "having", "qualify")):
        return True
    tests = (test for select in lineage.selects for test in conditions_of(select))
    filters = [test for test in tests if len(sources_in(test)) == 1]
    origins = [origin for one in (*filters, *base.keys) if not _is_own(base, one) for origin in lineage.origins(one)]
    columns = (origin.column for origin in origins if origin.column)
    return any(one.is_aggregated for one in origins) or any(c.area or c.role is Role.COORDINATE for c in columns)


def _may_lose(base: Call, share: float) -> bool:
    """Whether over that share of its areas may be dropped. Mostly the keys say no, and no trial is needed."""
    own, other = sides_for(base)
    key, select = unique_key(own), base.hop.select
    if not key or not key.area or own.has_joint_tests or (keys := passing_keys(own)) is None or _picks_places(base):
        return False
    if not all(_is_own(base, one) for one in base.keys):
        return True
    is_kept = select.args["joins"][0].side in ("FULL", "LEFT" if own.places.start == 0 else "RIGHT")
    if is_kept and all(_is_own(base, test) for test in conjuncts(select.args.get("where"))):
        return False
    found = partner_counts(own, other)
    return found is not None and found.height < (1 - share) * len(keys)


def _lost(base: Call) -> LostBase | None:
    own, _ = sides_for(base)
    key, keys, column = unique_key(own), passing_keys(own), base.column
    own_keys = [one for one in base.keys if _is_own(base, one)]
    labels = [found[1].name for found in map(base.query.plain_origin, own_keys) if found]
    if not key or keys is None or not column or len(labels) < len(own_keys):
        return None
    frame = base.source.frame
    label = pl.struct(labels).rank("dense") if labels else pl.lit(0)
    areas = frame.select(label=label, value=pl.col(column.name), passes=pl.col(key.name).is_in(keys.implode()))
    areas = areas.with_row_index("row").filter("passes")
    taken = base.rows.unique().join(areas, "row")
    meant = taken.select("group", "label").unique().join(areas.group_by("label").agg(pl.sum("value")), "label")
    whole = float(meant["value"].sum())
    share = 1 - float(taken["value"].sum()) / whole if whole > 0 else 0
    return LostBase(base, column, share) if share >= _TELLING_SHARE else None


def lost_bases(query: Inspection) -> list[LostBase]:
    return [lost for base in _bases(query) if _may_lose(base, _TELLING_SHARE) and (lost := _lost(base))]


def may_lose_a_base(query: Inspection) -> bool:
    """However little of it."""
    return any(_may_lose(base, 0) for base in _bases(query))
