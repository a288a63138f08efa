"""Sheets for districts and for planning areas hold the same people, so their stack has each of them twice.

Wrong: SELECT sum(residents) FROM all_sheets. Right: the same WHERE table_name = 'Planungsräume'.
"""

from collections.abc import Iterator
from dataclasses import replace

import polars as pl
from sqlglot import exp

from app.core.columns import AddsUp, Role
from app.core.messages import listed
from app.core.remarks import Remark, warning
from app.sql.audit import fixes
from app.sql.audit.inspection import Inspection, Source
from app.sql.audit.lineage import Origin
from app.sql.audit.rankings import ranked_by
from app.tables.stack.repeats import Repeat, amounts_among, repeats_in


def _repeats(query: Inspection, origin: Origin, is_summed: bool) -> list[Repeat]:
    """A sum minds its own column. All else goes wrong only where the rows are of different size."""
    source, column = query.sources[origin.table], origin.column
    columns = source.info.columns
    if not any(other.is_stacking and not other.type.is_numeric for other in columns):
        return []
    measures = amounts_among([column] if column and is_summed else columns)
    found = query.once(("repeats", source.name, *measures), lambda: list(repeats_in(source.frame, columns, measures)))
    return [repeat for repeat in found if is_summed or repeat.has_levels]


def _mixed(source: Source, origin: Origin, rows: pl.DataFrame, repeats: list[Repeat]) -> Repeat | None:
    """The first of which one group has several parts."""
    if origin.column:
        rows = rows.filter(source.frame[origin.column.name].gather(rows["row"]).is_not_null())
    for repeat in {(repeat.by, repeat.parts): repeat for repeat in repeats}.values():
        met = rows.select("group", part=source.frame[repeat.by].gather(rows["row"])).unique()
        met = met.filter(pl.col("part").is_in(repeat.parts)).filter(pl.len().over("group") > 1)
        if met.height:
            return replace(repeat, parts=tuple(part for part in repeat.parts if part in met["part"]))
    return None


def _remark(query: Inspection, origin: Origin, mixed: Repeat, repeats: list[Repeat]) -> Remark:
    # Of each date, the finest part stays.
    coarser = sorted({part for repeat in repeats if repeat.by == mixed.by for part in repeat.parts[1:]})
    dropped = ", ".join(map(fixes.text, coarser))
    fix = fixes.with_condition(query, origin.hops[-1], lambda name: f"{name(mixed.by)} NOT IN ({dropped})")
    remark = warning("parts-counted-again", parts=listed(mixed.parts, 4), name=mixed.by)
    return replace(remark, table=origin.table, fix=fix)


def _ranks_within(query: Inspection, name: str) -> bool:
    keys = (key for window in query.lineage.find_all(exp.Window) for key in window.args.get("partition_by") or ())
    return any(found and found[1].name == name for found in map(query.plain_origin, keys))


def _uses(query: Inspection) -> Iterator[tuple[Origin, list[Repeat], pl.DataFrame]]:
    """The rows that are aggregated or ranked together, of tables whose parts repeat each other."""
    for call in query.aggregates("sum", "count", "avg", "median", "max"):
        column = call.column
        is_amount = column is not None and column.role is Role.MEASURE and column.adds_up is not AddsUp.NEVER
        is_sensitive = is_amount or (call.function == "count" and column is None)
        # The largest of the parts' sums adds nothing twice.
        picks_a_sum = call.function == "max" and any(hop.aggregate for hop in call.inner_hops)
        if is_sensitive and not picks_a_sum and (repeats := _repeats(query, call.origin, call.function == "sum")):
            yield call.origin, repeats, call.rows
    for origin in (origin for origin in ranked_by(query) if not origin.is_aggregated):
        if repeats := [one for one in _repeats(query, origin, is_summed=False) if not _ranks_within(query, one.by)]:
            yield origin, repeats, query.rows_behind(origin).with_columns(group=0)


def check(query: Inspection) -> Iterator[Remark]:
    told = set()
    for origin, repeats, rows in _uses(query):
        if origin.table not in told and (mixed := _mixed(query.sources[origin.table], origin, rows, repeats)):
            told.add(origin.table)
            yield _remark(query, origin, mixed, repeats)
