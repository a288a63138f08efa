from typing import Annotated

from pydantic import Field

from app.core.messages import duration
from app.mcpkit import markdown as md
from app.mcpkit.toolbox import Attachment, Reply
from app.service.downloads import Delivery, offer_download
from app.service.services import Services
from app.tables.address import BboxArgument, DatasetId, ResourceId, TableName, TableRef, WhereArgument, YearsArgument
from app.tables.export import MIME_TYPES, Format
from app.tools.replies.follow_ups import query_call
from app.tools.replies.provenance import table_heading
from app.wording import word


async def download_dataset(
    services: Services,
    dataset_id: DatasetId,
    resource_id: ResourceId = None,
    table: TableName = None,
    where: WhereArgument = None,
    bbox: BboxArgument = None,
    years: YearsArgument = None,
    format: Annotated[
        Format | None,
        Field(description="Default: geojson for geodata, json for JSON, else csv. xlsx and parquet come by link only."),
    ] = None,
    delivery: Annotated[
        Delivery,
        Field(
            description=(
                "auto: a link, and the file in the reply if it is small. inline: in the reply even if large. "
                "link: only a link."
            )
        ),
    ] = "auto",
) -> Reply:
    """Hand over a whole table as a cleaned file. Use it when the user wants to save data ("herunterladen", "download",
    "speichern", "als Excel"), and give them the link. To look at data ("zeig mir") use fetch_dataset_data instead."""
    ref = TableRef(dataset_id=dataset_id, resource_id=resource_id, table=table, where=where, bbox=bbox, years=years)
    download = await offer_download(services, ref, format, delivery)
    text = md.blocks(
        md.lines(
            table_heading(download.table, download.rows),
            f"**File**: {download.name}; the link works for {word(duration(services.settings.link_seconds))}",
            f"**Link**: {download.link}",
        ),
        md.warnings(download.remarks),
        md.notes(download.remarks),
        md.next_steps("Give the user the link.", f"Compute over all rows: {query_call(ref)}"),
    )
    file = None if download.text is None else Attachment(download.name, MIME_TYPES[download.format], download.text)
    return Reply(text, file=file, link=download.link, remarks=download.remarks)
