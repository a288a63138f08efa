"""Some rows of a table."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from app.core.columns import ValueType
from app.core.remarks import Remark, concerning, merged, note
from app.core.table import IS_TOTAL
from app.service.services import Services
from app.tables.address import TableRef
from app.tables.loader import Table
from app.tables.views import Rows, page


@dataclass(frozen=True)
class Preview:
    table: Table
    rows: Rows
    remarks: list[Remark]


def table_remarks(table: Table, first: Iterable[Remark], columns: Iterable[str] | None = None) -> list[Remark]:
    """What to say when a table, or these columns of it, is shown or handed over."""
    marks = table.info.column(IS_TOTAL)
    totals = [note("totals-are-marked")] if marks and marks.type is ValueType.BOOLEAN else []
    return merged([*first, *totals, *concerning(table.info.remarks, set(columns or table.info.names))])


async def preview(services: Services, ref: TableRef, columns: Sequence[str] | None, offset: int, limit: int) -> Preview:
    services.query_workers.warm()
    table = await services.tables.load(ref, window=(offset, limit))
    rows = await services.query_workers.recall(page, table.view, columns, 0 if table.sample_of else offset, limit)
    remarks = list(rows.remarks)
    if table.sample_of:
        rows = replace(rows, total=table.sample_of)
        remarks += [note("one-page-of-layer"), *([note("count-for-larger-box")] if ref.bbox else [])]
    return Preview(table, rows, table_remarks(table, remarks, rows.columns))
