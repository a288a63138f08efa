"""Where a name has a row for each sex or position, the largest row is not the commonest name.

Wrong: SELECT name, n FROM names ORDER BY n DESC LIMIT 3. Right: SELECT name, sum(n) … GROUP BY 1 ORDER BY 2 DESC.
"""

from collections.abc import Iterator
from dataclasses import replace

import polars as pl
from sqlglot import exp

from app.core.columns import Column
from app.core.messages import listed
from app.core.remarks import Fix, Remark, warning
from app.sql.audit import fixes
from app.sql.audit.inspection import Inspection
from app.sql.audit.lineage import Origin
from app.sql.audit.rankings import ranked_by
from app.sql.audit.tallies import count_of, tally_of


def _added_up(query: Inspection, origin: Origin, count: Column) -> Fix | None:
    def change(select: exp.Expr) -> None:
        for clause in (*select.expressions, select.args["order"]):
            for column in [found for found in clause.find_all(exp.Column) if found.name.lower() == count.name.lower()]:
                column.replace(exp.Sum(this=column.copy()))
        select.set("group", exp.Group(all=True))

    select = origin.hops[0].select
    # Further in, the count may have another name.
    return fixes.with_change(query, select, change) if select.args.get("order") and len(origin.hops) == 1 else None


def _split_rows(query: Inspection, origin: Origin, count: str, labels: list[str]) -> pl.DataFrame:
    """Those that share their labels with others, where that changes the list."""
    frame, order = query.sources[origin.table].frame, origin.hops[0].select.args.get("order")
    passing, top = (frame[query.rows_behind(origin, keeps_limit=cut)["row"]] for cut in (False, True))
    split = passing.filter(pl.len().over(labels) > 1)
    first = order.expressions[0] if order else None
    if first and not first.args.get("desc") and query.plain_origin(first.this):
        # A sum is only larger, so none joins a list of the least.
        return split.join(top, labels, "semi")
    # Also one that is not shown, if all its rows together would be.
    return split.filter(pl.col(count).sum().over(labels) > top[count].min())


def check(query: Inspection) -> Iterator[Remark]:
    for origin in ranked_by(query):
        source, select = query.sources[origin.table], origin.hops[0].select
        is_cut = select.args.get("limit") or select.args.get("qualify")
        is_a_top_list = is_cut and not any(hop.select.args.get("joins") for hop in origin.hops)
        if not is_a_top_list or origin.is_aggregated or origin.column != count_of(source):
            continue
        outputs = (found.column for output in select.selects for found in query.lineage.origins(output))
        shown = {column.name for column in outputs if column and column != origin.column}
        if not shown or not (tally := tally_of(query, source)):
            continue
        # The rows of one name in other years are no parts of it.
        labels = sorted(shown | {column.name for column in source.info.columns if column.time_unit})
        if (split := _split_rows(query, origin, tally.count.name, labels)).height:
            own = (c.name for c in source.info.columns if c != tally.count and not c.is_helper and c.name not in labels)
            hidden = [name for name in own if split.n_unique([*labels, name]) > split.n_unique(labels)]
            remark = warning("slices-ranked", *sorted(shown), hidden=listed(hidden, 3), name=tally.count.name)
            yield replace(remark, table=source.name, fix=_added_up(query, origin, tally.count))
            return
