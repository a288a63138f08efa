"""Which remarks on the parts of a stack do not bear on a query, since it asks for other parts or only one."""

import polars as pl
from sqlglot import exp

from app.core.remarks import Remark
from app.sql.audit.inspection import Inspection, Source
from app.sql.statement import conjuncts

_LEFT_TO_A_RULE = ("parts-repeat",)
_ON_A_MISSING_COLUMN = ("column-missing-in-parts", "stacked-column-missing")
# That parts differ in unit, or that some have rates, also tells what the one that was asked for holds.
_BETWEEN_PARTS = ("parts-overlap", "parts-are-equal", "part-may-be-total", "areas-of-other-kinds")


def _parts_asked_for(query: Inspection, source: Source) -> pl.DataFrame | None:
    """Their stacking columns; None if some place in the query reads them all."""
    names = [column.name for column in source.info.columns if column.is_stacking]
    lowered, asked = {name.lower() for name in names}, []
    for table in (table for table in query.lineage.find_all(exp.Table) if table.name == source.name):
        alias, select = table.alias_or_name, table.parent_select
        tests = [
            test
            for test in conjuncts(select.args.get("where") if select else None)
            if all(column.table == alias and column.name in lowered for column in test.find_all(exp.Column))
            if not test.find(exp.Select)
        ]
        if not tests:
            return None
        columns = (exp.column(name, alias, quoted=True) for name in names)
        asked.append(exp.select(*columns).distinct().from_(table.copy()).where(*tests).sql(dialect="duckdb"))
    return pl.DataFrame(query.session.sql(" UNION ".join(asked))) if asked else None


def bearing_on(query: Inspection, source: Source, remarks: list[Remark]) -> list[Remark]:
    remarks = [remark for remark in remarks if remark.code not in _LEFT_TO_A_RULE]
    if not any(remark.code in (*_ON_A_MISSING_COLUMN, *_BETWEEN_PARTS) for remark in remarks):
        return remarks
    if (parts := _parts_asked_for(query, source)) is None:
        return remarks

    def bears(remark: Remark) -> bool:
        if remark.code in _ON_A_MISSING_COLUMN:
            filled = source.frame.filter(pl.all_horizontal(pl.col(remark.columns).is_not_null()))
            return not parts.join(filled.select(parts.columns), parts.columns, "anti").is_empty()
        return parts.height > 1 or remark.code not in _BETWEEN_PARTS

    return list(filter(bears, remarks))
