from app.catalog.models import Resource
from app.core.spelling import shorten
from app.mcpkit import markdown as md
from app.service.datasets import dataset_details
from app.service.services import Services
from app.tables.address import DatasetId
from app.tools.replies.hits import access_line, all_years_line
from app.tools.replies.provenance import licence, title


def readability(resource: Resource) -> str:
    if resource.is_documentation:
        return "no, documentation"
    return "yes" if resource.readable else "maybe" if resource.worth_trying else "no"


async def get_dataset_details(services: Services, dataset_id: DatasetId) -> str:
    """Everything the portal says about one dataset: description, publisher, licence, dates, and its resources (files
    and services) with their IDs and whether they can be read here. It does not open the data."""
    details = await dataset_details(services, dataset_id)
    dataset, resources = details.dataset, [*details.usable, *details.others]
    head = md.blocks(
        f"# {title(dataset)}",
        md.lines(
            md.field("ID", dataset.name),
            md.field("Publisher", shorten(dataset.author, 300)),
            md.field("Maintainer", shorten(dataset.maintainer, 300)),
            md.field("Licence", licence(dataset)),
            md.field("Attribution", shorten(dataset.attribution, 300)),
            md.field("Period", " to ".join(filter(None, (dataset.covers_from, dataset.covers_to))) or dataset.period),
            md.field("Released", dataset.released),
            md.field("Modified", dataset.modified),
            md.field("Categories", shorten(", ".join(name for _, name in dataset.categories), 300)),
            md.field("Tags", shorten(", ".join(dataset.tags), 600)),
            md.field("Page", dataset.page_url),
            access_line(details.availability),
            all_years_line(details.all_years),
        ),
        md.warnings(details.remarks),
        md.field("Description", shorten(dataset.notes, services.settings.max_reply_chars // 5)),
    )
    rows = [
        md.table_line([r.id, shorten(r.name, 100), r.format, readability(r), shorten(r.url, 400)]) for r in resources
    ]
    rows = md.within(rows, services.settings.max_reply_chars - len(head) - 1_500, "resources, on the dataset's page")
    address = {"dataset_id": dataset.name, "resource_id": details.availability.resource_id}
    steps = (
        [
            f"View the first resource: {md.call('fetch_dataset_data', **address)}",
            f"Columns, before computing: {md.call('get_schema', **address)}",
            f"Save a file: {md.call('download_dataset', **address)}",
        ]
        if details.usable
        else [f"Look for a readable twin: {md.call('search_berlin_datasets', query=shorten(dataset.plain_title, 100))}"]
    )
    if twin := details.wfs_twin:
        steps = [f"The data behind these map images: {md.call('fetch_dataset_data', dataset_id=twin.name)}", *steps]
    elif other := details.stand_in:
        call = md.call("fetch_dataset_data", dataset_id=other.name)
        steps = [f"Instead, {md.escape(shorten(other.title, 150))}: {call}", *steps]
    return md.blocks(
        head,
        f"## Resources ({len(resources)})",
        md.lines(md.table(["resource_id", "Name", "Format", "Readable here", "URL"], []), *rows) if rows else "",
        md.next_steps(*steps),
    )
