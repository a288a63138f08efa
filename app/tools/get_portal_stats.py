import numpy as np

from app.core.spelling import duration, shorten
from app.mcpkit import markdown as md
from app.service.services import Services

_TOP = 10
_SECTIONS = {"Categories": "category", "Publishers": "organization", "Formats": "format", "Tags": "tag"}


async def get_portal_stats(services: Services) -> str:
    """Overview of Berlin's open data portal: how many datasets there are, the main categories, publishers, formats and
    tags, and the newest datasets. Use it for "Was gibt es?"; for a topic, use search_berlin_datasets."""
    snapshot = await services.catalog.current()
    datasets, facets = snapshot.datasets, snapshot.index.facets.by_name
    everything = np.ones(len(datasets), dtype=bool)
    readable = int(snapshot.index.readable.sum())
    newest = sorted(datasets, key=lambda dataset: (dataset.released, dataset.modified), reverse=True)[:5]
    return md.blocks(
        "# Berlin's open data portal",
        md.lines(
            f"**Datasets**: {len(datasets):,}, with {sum(len(dataset.resources) for dataset in datasets):,} resources",
            f"**Publishers**: {len(facets['organization'].values):,}",
            f"**Readable here**: {readable:,} ({readable / len(datasets):.0%}), going by declared formats; "
            "links may be dead",
            f"**Catalogue fetched**: {duration(snapshot.age)} ago",
        ),
        md.warnings(services.catalog.warnings),
        *(
            md.field(
                f"Top {heading.lower()}",
                "; ".join(
                    f"{shorten(value, 120)} ({count:,})" for value, count in facets[name].commonest(everything, _TOP)
                ),
            )
            for heading, name in _SECTIONS.items()
        ),
        "## Newest datasets",
        md.table(["Released", "Title", "dataset_id"], ([d.released, shorten(d.title, 150), d.name] for d in newest)),
        md.next_steps(
            f"Search a topic: {md.call('search_berlin_datasets', query='Kita')}",
            f"Browse: {md.call('list_all_datasets')}",
        ),
    )
