from dataclasses import replace
from typing import Annotated

from pydantic import Field

from app.core.failures import TooLarge
from app.core.spelling import shorten
from app.mcpkit import markdown as md
from app.service.services import Services
from app.tables.address import BboxArgument, DatasetId, ResourceId, TableName, TableRef, WhereArgument
from app.tables.loader import Table
from app.tables.views import Rows, page
from app.tools.arguments import Offset
from app.tools.replies.follow_ups import query_call
from app.tools.replies.grids import fitted_grid, whole_grid
from app.tools.replies.provenance import table_heading, table_notes, table_warnings

_PREVIEW_COLUMNS = 60
_SPARE_CHARS = 3_200


async def preview(
    services: Services, ref: TableRef, columns: list[str] | None, offset: int, limit: int
) -> tuple[Table, Rows]:
    services.query_workers.warm()
    table = await services.tables.load(ref, window=(offset, limit))
    whole = table.stored.sample_of
    rows = await services.query_workers.run(page, table.view, columns, 0 if whole else offset, limit)
    if whole:
        box = " The count is for a box a little larger than bbox." if ref.bbox else ""
        table.remarks.notes.insert(
            0, f"This is one page of the layer, and types go by it. Queries and downloads load all of it.{box}"
        )
    return table, replace(rows, total=whole or rows.total)


def _ways_on(ref: TableRef) -> str:
    return (
        f"Compute over all rows with {query_call(ref)}, "
        f"get the file with {md.call('download_dataset', **ref.arguments)}, or narrow with where, columns, "
        "offset and limit."
    ).replace("`", "")


async def fetch_dataset_data(
    services: Services,
    dataset_id: DatasetId,
    resource_id: ResourceId = None,
    table: TableName = None,
    where: WhereArgument = None,
    bbox: BboxArgument = None,
    full_data: Annotated[
        bool, Field(description="Show every row; only for small tables, by default up to 500 rows.")
    ] = False,
    columns: Annotated[list[str] | None, Field(max_length=500, description="Show only these columns.")] = None,
    offset: Offset = 0,
    limit: Annotated[int, Field(ge=1, le=500, description="Rows to show.")] = 10,
) -> str:
    """Show a dataset's rows in the conversation, with its row count and column types. Use it to view data ("zeig mir",
    "show me", "was steht drin"). It shows a sample: to count, sum or rank use query_data, and to save a file
    ("herunterladen") use download_dataset."""
    settings = services.settings
    ref = TableRef(dataset_id=dataset_id, resource_id=resource_id, table=table, where=where, bbox=bbox)
    if full_data:
        offset, limit = 0, settings.full_data_rows
    loaded, rows = await preview(services, ref, columns, offset, limit)
    if full_data and rows.total > limit:
        raise TooLarge(f"The table has {rows.total:,} rows, and full_data shows up to {limit:,}. {_ways_on(ref)}")
    head = md.blocks(
        table_heading(loaded, rows.total), md.warnings(table_warnings(loaded, rows.warnings, rows.columns), 2_500)
    )
    types = ", ".join(
        md.within(
            (f"{md.escape(shorten(name, 150))} ({kind})" for name, kind in rows.columns.items()),
            settings.max_reply_chars // 7,
            "columns",
        )
    )
    address = len(md.inert_json(ref.arguments))
    used = len(head) + len(types) + len(md.notes(table_notes(loaded))) + min(4 * address, 4_500) + _SPARE_CHARS
    grid = (
        whole_grid(rows, settings.full_data_chars - used)
        if full_data
        else fitted_grid(rows, settings.max_reply_chars - used, None if columns else _PREVIEW_COLUMNS)
    )
    if not grid:
        raise TooLarge(
            f"The table takes more than {settings.full_data_chars:,} characters, the most that full_data "
            f"shows. {_ways_on(ref)}"
        )
    end = offset + grid.rows
    shown = f"Rows {offset + 1:,} to {end:,} of {rows.total:,}." if grid.rows else f"No rows at offset {offset:,}."
    partial = " Do not compute from this sample." if 0 < grid.rows < rows.total else ""
    following = md.call("fetch_dataset_data", **ref.arguments, columns=columns, offset=end, limit=limit)
    return md.blocks(
        head,
        f"**Columns** ({len(rows.columns)}): {types}",
        grid.text,
        md.lines(shown + partial, *map(md.prose, grid.notes)),
        md.notes(table_notes(loaded)),
        md.next_steps(
            f"Compute over all rows: {query_call(ref)}",
            f"Ranges and meanings of the columns: {md.call('get_schema', **ref.arguments)}",
            f"Save a file: {md.call('download_dataset', **ref.arguments)}",
            f"More rows: {following}" if end < rows.total else "",
        ),
    )
