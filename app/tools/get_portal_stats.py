from app.core.messages import duration
from app.core.spelling import shorten
from app.mcpkit import markdown as md
from app.service.datasets import portal_overview
from app.service.services import Services
from app.wording import word

_SECTIONS = {"Categories": "category", "Publishers": "organization", "Formats": "format", "Tags": "tag"}


async def get_portal_stats(services: Services) -> str:
    """Overview of Berlin's open data portal: how many datasets there are, the main categories, publishers, formats and
    tags, and the newest datasets. Use it for "Was gibt es?"; for a topic, use search_berlin_datasets."""
    portal = await portal_overview(services)
    newest = ([dataset.released, shorten(dataset.title, 150), dataset.name] for dataset in portal.newest)
    return md.blocks(
        "# Berlin's open data portal",
        md.lines(
            f"**Datasets**: {portal.datasets:,}, with {portal.resources:,} resources",
            f"**Publishers**: {portal.publishers:,}",
            f"**Readable here**: {portal.readable:,} ({portal.readable / portal.datasets:.0%}), going by declared "
            "formats; links may be dead",
            f"**Catalogue fetched**: {word(duration(portal.age_seconds))} ago",
        ),
        md.warnings(portal.remarks),
        *(
            md.field(
                f"Top {heading.lower()}",
                "; ".join(f"{shorten(value, 120)} ({count:,})" for value, count in portal.commonest[name]),
            )
            for heading, name in _SECTIONS.items()
        ),
        "## Newest datasets",
        md.table(["Released", "Title", "dataset_id"], newest),
        md.next_steps(
            f"Search a topic: {md.call('search_berlin_datasets', query='Kita')}",
            f"Browse: {md.call('list_all_datasets')}",
        ),
    )
