"""Which of the reader's warnings on a table do not bear on a query, by the rows that it takes."""

import polars as pl
from sqlglot import exp

from app.core.columns import Role
from app.core.remarks import Remark
from app.sql.audit.inspection import Inspection, Source
from app.sql.audit.lineage import Origin
from app.sql.audit.rankings import ranked_by

_ON_UNITS = ("units-in-column", "rows-differ-in-unit", "sections-differ-in-unit")


def _shown(query: Inspection, source: Source) -> list[Origin]:
    return [origin for column in query.outputs for origin in column if origin.table == source.name and origin.column]


def _mixes_units(query: Inspection, source: Source, by: str) -> bool:
    """Not if all rows have one unit, or each sum has one and they are not set against each other."""
    measures = [origin for origin in _shown(query, source) if origin.column and origin.column.role is Role.MEASURE]
    if not measures or by not in source.frame or any(hop.window for one in measures for hop in one.hops):
        return True
    is_compared = any(ranked_by(query))
    for origin in measures:
        rows = query.rows_behind(origin, takes_all=True)
        rows = rows.with_columns(unit=source.frame[by].gather(rows["row"]))
        is_per_group = origin.is_aggregated and not is_compared
        if rows.select(
            (pl.col("unit").n_unique().over("group") if is_per_group else pl.n_unique("unit")).max() > 1
        ).item():
            return True
    return False


def _misses_numbers(query: Inspection, source: Source, text: str, twin: str) -> bool:
    """Not if the text is only matched, and the numbers are only taken from rows that have one."""
    for column in query.lineage.find_all(exp.Column):
        name = found[1].name if (found := query.plain_origin(column)) and found[0] is source else None
        is_matched = isinstance(column.parent, exp.EQ | exp.In | exp.Is | exp.Like | exp.ILike)
        if (name == text and not is_matched) or (name == twin and column.find_ancestor(exp.Where, exp.Join)):
            return True
    is_unread = source.frame[twin].is_null() & source.frame[text].is_not_null()
    origins = (origin for origin in query.origins if origin.table == source.name and origin.column)
    taken = (query.rows_behind(one, takes_all=True) for one in origins if one.column and one.column.name == twin)
    return any(is_unread.gather(rows["row"]).any() for rows in taken)


def bears_on_its_rows(query: Inspection, source: Source, remark: Remark) -> bool:
    if remark.code in _ON_UNITS:
        return _mixes_units(query, source, str(remark.message["by"]))
    if remark.code == "number-twin" and {remark.message["name"], remark.message["twin"]} <= set(source.frame.columns):
        return _misses_numbers(query, source, str(remark.message["name"]), str(remark.message["twin"]))
    return True
