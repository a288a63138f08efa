from typing import Annotated

from pydantic import Field

from app.core.spelling import shorten
from app.mcpkit import markdown as md
from app.search.filters import Filters
from app.service.arguments import Category, Offset, Organization
from app.service.datasets import list_datasets
from app.service.services import Services

_FRAME_CHARS = 2_500


async def list_all_datasets(
    services: Services,
    offset: Offset = 0,
    limit: Annotated[
        int, Field(ge=1, le=1_000, description="Datasets on a page; fewer if they do not fit the reply.")
    ] = 100,
    category: Category = None,
    organization: Organization = None,
) -> str:
    """Browse the catalogue page by page, in the order of dataset IDs, optionally for one category or publisher.
    To find a topic, use search_berlin_datasets instead."""
    found = await list_datasets(services, Filters(category=category, organization=organization), offset, limit)
    page = found.datasets
    rows = md.fitting(
        (
            md.table_line([dataset.name, shorten(dataset.title, 100), known.access.can_answer])
            for dataset, known in zip(page, found.availability, strict=True)
        ),
        services.settings.max_reply_chars - _FRAME_CHARS,
    )
    end = offset + len(rows)
    following = md.call("list_all_datasets", offset=end, limit=limit, category=category, organization=organization)
    return md.blocks(
        f"# Datasets {offset + 1:,} to {end:,} of {found.total:,}"
        if rows
        else f"# No datasets at offset {offset:,}; there are {found.total:,}",
        md.warnings(found.remarks),
        md.notes(found.remarks, _FRAME_CHARS // 3),
        md.lines(md.table(["dataset_id", "Title", "Readable here"], []), *rows) if rows else "",
        md.next_steps(
            f"Next page: {following}" if end < found.total else "",
            f"Details: {md.call('get_dataset_details', dataset_id=page[0].name)}"
            if page
            else f"Start over: {md.call('list_all_datasets')}",
        ),
    )
