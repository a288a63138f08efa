from typing import Annotated, Literal

from pydantic import Field

from app.core.failures import Invalid
from app.core.settings import MEGABYTE
from app.core.spelling import duration
from app.mcpkit import markdown as md
from app.service.files import default_format, table_file_name, table_link
from app.service.services import Services
from app.tables.address import BboxArgument, DatasetId, ResourceId, TableName, TableRef, WhereArgument
from app.tables.export import MIME_TYPES, TEXT_FORMATS, Format, inline
from app.tools.replies.follow_ups import query_call
from app.tools.replies.provenance import table_heading, table_notes, table_warnings


async def download_dataset(
    services: Services,
    dataset_id: DatasetId,
    resource_id: ResourceId = None,
    table: TableName = None,
    where: WhereArgument = None,
    bbox: BboxArgument = None,
    format: Annotated[
        Format | None,
        Field(description="Default: geojson for geodata, json for JSON, else csv. xlsx and parquet come by link only."),
    ] = None,
    delivery: Annotated[
        Literal["auto", "inline", "link"],
        Field(
            description=(
                "auto: a link, and the file in the reply if it is small. inline: in the reply even if large. "
                "link: only a link."
            )
        ),
    ] = "auto",
) -> str:
    """Hand over a whole table as a cleaned file. Use it when the user wants to save data ("herunterladen", "download",
    "speichern", "als Excel"), and give them the link. To look at data ("zeig mir") use fetch_dataset_data instead."""
    settings = services.settings
    if delivery == "inline" and format and format not in TEXT_FORMATS:
        raise Invalid(f'{format} is binary and comes by link only. Use delivery="link", or format="csv".')
    ref = TableRef(dataset_id=dataset_id, resource_id=resource_id, table=table, where=where, bbox=bbox)
    services.query_workers.warm()
    loaded = await services.tables.load(ref)
    format = format or default_format(loaded)
    most_bytes = {"auto": settings.inline_chars, "inline": int(settings.max_inline_mb * MEGABYTE), "link": 0}[delivery]
    most_rows = settings.max_inline_features if loaded.stored.format == "WFS" else None
    file = await services.query_workers.run(inline, loaded.view, format, most_bytes, most_rows, delivery == "inline")
    name = table_file_name(loaded, format)
    cut = f"The file below has only the first {file.rows:,} of {file.total:,} rows. The link has them all."
    return md.blocks(
        md.lines(
            table_heading(loaded, file.total),
            f"**File**: {name}; the link works for {duration(settings.link_seconds)}",
            f"**Link**: {table_link(services, loaded, format)}",
        ),
        md.warnings(
            table_warnings(
                loaded, [*file.warnings, *([cut] if file.text is not None and file.rows < file.total else [])]
            )
        ),
        md.notes(table_notes(loaded)),
        md.next_steps(
            "Give the user the link.",
            f"Compute over all rows: {query_call(ref)}",
        ),
        "" if file.text is None else f"[DOWNLOAD:{name}:{MIME_TYPES[format]}]\n{file.text}",
    )
