"""Which of the reader's warnings on a table do not bear on a query, by the rows that it takes."""

import polars as pl
from sqlglot import exp

from app.core.columns import Role
from app.core.remarks import Remark
from app.sql.audit.inspection import Inspection, Source
from app.sql.audit.lineage import Origin
from app.sql.audit.rankings import ranked_by

_ON_UNITS = ("units-in-column", "rows-differ-in-unit", "sections-differ-in-unit")


def _is_relative(query: Inspection, output: exp.Expr) -> bool:
    """A column divided by itself at another time, as an index is, has no unit."""
    for quotient in query.lineage.definition(output.unalias()).find_all(exp.Div):
        above, below = (query.lineage.origins(side) for side in (quotient.left, quotient.right))
        is_one_value = bool(below) and not any(origin.is_aggregated for origin in below)
        if is_one_value and {origin.column for origin in above} <= {origin.column for origin in below}:
            return True
    return False


def _shown(query: Inspection, source: Source) -> list[Origin] | None:
    """The measures in the result that have a unit; None if it has no measure at all."""
    outputs = (output for select in query.lineage.outermost for output in select.selects)
    found = [
        (output, origin)
        for output in outputs
        for origin in query.lineage.origins(output)
        if origin.table == source.name and origin.column and origin.column.role is Role.MEASURE
    ]
    return [origin for output, origin in found if not _is_relative(query, output)] if found else None


def _mixes_units(query: Inspection, source: Source, by: str) -> bool:
    """Not if all rows have one unit, or each sum has one and they are not set against each other."""
    measures = _shown(query, source)
    if measures is None or by not in source.frame or any(hop.window for one in measures for hop in one.hops):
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
    shown = query.lineage.outermost
    for column in query.lineage.find_all(exp.Column):
        # What a subquery only hands on is judged where it is used.
        if isinstance(column.parent, exp.Alias) and not any(column.parent_select is select for select in shown):
            continue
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
