"""In a ranking or a chart, a total row stands among its own parts and beats them.

Wrong: SELECT name FROM t ORDER BY cases DESC LIMIT 1. Right: the same with WHERE NOT is_total.
"""

from collections.abc import Iterator
from dataclasses import replace

import polars as pl
from sqlglot import exp

from app.core.messages import listed
from app.core.remarks import Remark, warning
from app.core.table import IS_TOTAL, ROW_LEVEL
from app.sql.audit import fixes
from app.sql.audit.inspection import Inspection, Use
from app.sql.audit.rankings import ranked_by
from app.sql.audit.total_rows import are_siblings, drops_totals, has_totals, labels_of, with_levels


def _shows_the_mark(query: Inspection) -> bool:
    """Who lists is_total or row_level by name can see which rows are totals."""
    outputs = query.written.named_selects if isinstance(query.written, exp.Query) else []
    return query.use is Use.TABLE and any(name.lower() in (IS_TOTAL, ROW_LEVEL) for name in outputs)


def check(query: Inspection) -> Iterator[Remark]:
    told = set()
    for origin in ranked_by(query):
        source = query.sources[origin.table]
        if origin.table in told or not has_totals(source) or drops_totals(origin) or _shows_the_mark(query):
            continue
        candidates = with_levels(source, query.rows_behind(origin))
        # A group that mixes levels within itself is the matter of another rule.
        is_pure = pl.col("level").n_unique().over("group") == 1
        if candidates.filter(is_pure)["level"].n_unique() < 2 or are_siblings(source, candidates["row"]):
            continue
        shown = with_levels(source, query.rows_behind(origin, keeps_limit=True))
        deepest = -1 if (candidates["level"] == -1).any() else candidates["level"].max()
        totals = shown.filter(pl.col("level") != deepest)["row"].unique(maintain_order=True)
        if len(totals):
            told.add(origin.table)
            remark = warning("totals-ranked", count=len(totals), examples=listed(labels_of(source, totals), 3))
            fix = fixes.with_condition(
                query, origin.hops[-1], lambda name: f"NOT {name(IS_TOTAL)}", instead_of=IS_TOTAL
            )
            yield replace(remark, table=origin.table, fix=fix)
