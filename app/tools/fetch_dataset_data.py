from typing import Annotated

from pydantic import Field

from app.core.failures import TooLarge
from app.core.messages import Message, say
from app.core.spelling import shorten
from app.mcpkit import markdown as md
from app.service.arguments import Offset
from app.service.previews import preview
from app.service.services import Services
from app.tables.address import BboxArgument, DatasetId, ResourceId, TableName, TableRef, WhereArgument, YearsArgument
from app.tools.replies.follow_ups import query_call, series_step
from app.tools.replies.grids import fitted_grid, whole_grid
from app.tools.replies.provenance import table_heading

_PREVIEW_COLUMNS = 60
_SPARE_CHARS = 3_200


def _ways_on(ref: TableRef) -> Message:
    query, download = query_call(ref), md.call("download_dataset", **ref.arguments)
    return say("instead-of-full-data", query=query.strip("`"), download=download.strip("`"))


async def fetch_dataset_data(
    services: Services,
    dataset_id: DatasetId,
    resource_id: ResourceId = None,
    table: TableName = None,
    where: WhereArgument = None,
    bbox: BboxArgument = None,
    years: YearsArgument = None,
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
    ref = TableRef(dataset_id=dataset_id, resource_id=resource_id, table=table, where=where, bbox=bbox, years=years)
    if full_data:
        offset, limit = 0, settings.full_data_rows
    shown = await preview(services, ref, columns, offset, limit)
    rows, notes = shown.rows, md.notes(shown.remarks)
    if full_data and rows.total > limit:
        raise TooLarge("too-many-rows-for-full-data", count=rows.total, most=limit).adding(_ways_on(ref))
    head = md.blocks(table_heading(shown.table, rows.total), md.warnings(shown.remarks, 2_500))
    types = ", ".join(
        md.within(
            (f"{md.escape(shorten(name, 150))} ({kind})" for name, kind in rows.columns.items()),
            settings.max_reply_chars // 7,
            "columns",
        )
    )
    address = len(md.inert_json(ref.arguments))
    used = len(head) + len(types) + len(notes) + min(5 * address, 4_500) + _SPARE_CHARS
    grid = (
        whole_grid(rows, settings.full_data_chars - used)
        if full_data
        else fitted_grid(rows, settings.max_reply_chars - used, None if columns else _PREVIEW_COLUMNS)
    )
    if not grid:
        raise TooLarge("too-long-for-full-data", most=settings.full_data_chars).adding(_ways_on(ref))
    end = offset + grid.rows
    span = f"Rows {offset + 1:,} to {end:,} of {rows.total:,}." if grid.rows else f"No rows at offset {offset:,}."
    partial = " Do not compute from this sample." if 0 < grid.rows < rows.total else ""
    following = md.call("fetch_dataset_data", **ref.arguments, columns=columns, offset=end, limit=limit)
    return md.blocks(
        head,
        f"**Columns** ({len(rows.columns)}): {types}",
        grid.text,
        md.lines(span + partial, *map(md.prose, grid.notes)),
        notes,
        md.next_steps(
            f"Compute over all rows: {query_call(ref)}",
            series_step("fetch_dataset_data", shown.table),
            f"Ranges and meanings of the columns: {md.call('get_schema', **ref.arguments)}",
            f"Save a file: {md.call('download_dataset', **ref.arguments)}",
            f"More rows: {following}" if end < rows.total else "",
        ),
    )
