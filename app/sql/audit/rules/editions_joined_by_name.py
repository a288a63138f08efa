"""The LOR were redrawn in 2021, and many an area kept its name but not its outline.

Wrong: old JOIN new ON old.name = new.name. Right: joining through lor_crosswalk, or comparing districts, which stayed.
"""

from collections.abc import Iterator

from sqlglot import exp

from app.core.columns import Role, ValueType
from app.core.remarks import Remark, warning
from app.sql.audit.inspection import Inspection
from app.sql.audit.lineage import Origin

# A Prognoseraum has about nine Planungsräume. A column with fewer names than that gives names no areas.
_AREAS_PER_NAME = 10


def _area_name(query: Inspection, side: exp.Expr) -> Origin | None:
    origins = query.lineage.origins(side)
    column = origins[0].column if len(origins) == 1 else None
    if not column or column.area or column.type is not ValueType.TEXT or column.role is Role.TIME:
        return None
    source = query.sources[origins[0].table]
    keys = (
        max(source.frame[key.name].n_unique() for key in source.info.columns if key.area) if source.info.edition else 0
    )
    names = source.frame[column.name].drop_nulls().unique()
    is_name = keys and len(names) * _AREAS_PER_NAME > keys and not names.str.contains(r"^\d+$").all()
    return origins[0] if is_name else None


def check(query: Inspection) -> Iterator[Remark]:
    if len({source.info.edition for source in query.sources.values()} - {None}) < 2:
        return
    for test in query.lineage.find_all(exp.EQ, exp.In):
        inner = test.args.get("query")
        other = inner.unnest().selects[0] if inner else test.args.get("expression")
        left, right = _area_name(query, test.this), other and _area_name(query, other)
        if (
            left
            and right
            and (edition := query.sources[left.table].info.edition) != query.sources[right.table].info.edition
        ):
            yield warning("editions-joined-by-name", left=left.table, right=right.table, edition=str(edition))
