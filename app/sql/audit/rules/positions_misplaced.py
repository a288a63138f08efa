"""Where rows lie far outside the district that they name, their coordinates are likely wrong.

Wrong: trusting the nearest one. Right: also comparing geo_bezirk_id with the district that the row names.
"""

from collections.abc import Iterator
from dataclasses import replace

from sqlglot import exp

from app.core.columns import Role
from app.core.remarks import Remark, Weight, warning
from app.geo.shapes import POSITION_COLUMNS
from app.sql.audit.inspection import Inspection, Source

_NEGLIGIBLE_SHARE = 0.0005


def _uses_positions(query: Inspection, source: Source) -> bool:
    """A position that is only shown, as by SELECT *, decides nothing."""
    named = {column.name.lower() for column in query.written.find_all(exp.Column)}
    positions = {column.name for column in source.info.columns if column.role is Role.COORDINATE} | {*POSITION_COLUMNS}
    return any(name.lower() in named for name in query.used_columns(source.name) & positions)


def check(query: Inspection) -> Iterator[Remark]:
    for source in query.sources.values():
        if (misplaced := source.info.misplaced) and _uses_positions(query, source):
            kilometres = round(misplaced.farthest_m / 1000, 1)
            remark = warning("positions-misplaced", count=misplaced.count, name=misplaced.column, kilometres=kilometres)
            is_rare = misplaced.count < _NEGLIGIBLE_SHARE * source.info.rows
            yield replace(remark, table=source.name, weight=Weight.NOTE if is_rare else Weight.WARNING)
