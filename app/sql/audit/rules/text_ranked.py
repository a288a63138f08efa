"""Numbers that are held as text sort by their first digit, so that 9 beats 100.

Wrong: ORDER BY places DESC, where some cells say "ca. 30". Right: ORDER BY "places (number)" DESC.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace

from sqlglot import exp

from app.core.remarks import Remark, warning
from app.sql.audit import fixes
from app.sql.audit.inspection import Inspection


def _renaming(name: str) -> Callable[[exp.Expr], object]:
    def change(holder: exp.Expr) -> None:
        holder.set("this", exp.column(name, holder.this.args.get("table"), quoted=True))

    return change


def check(query: Inspection) -> Iterator[Remark]:
    for holder in query.lineage.find_all(exp.Ordered, exp.Max, exp.Min, exp.GT, exp.GTE, exp.LT, exp.LTE, exp.Between):
        if not (found := query.plain_origin(holder.this)):
            continue
        source, column = found
        if twin := source.info.column(f"{column.name} (number)"):
            fix = fixes.with_change(query, holder, _renaming(twin.name))
            yield replace(warning("text-ranked", column.name, twin=twin.name), table=source.name, fix=fix)
