from typing import Annotated

from pydantic import Field

from app.core.messages import duration
from app.core.spelling import shorten
from app.mcpkit import markdown as md
from app.search.access import Access
from app.search.filters import FacetName
from app.service.arguments import Offset
from app.service.datasets import Overview, portal_overview
from app.service.services import Services
from app.wording import word

_SECTIONS: dict[str, FacetName] = {
    "categories": "category",
    "publishers": "organization",
    "formats": "format",
    "licences": "licence",
    "tags": "tag",
}
_COMMONEST = 10
_FRAME_CHARS = 2_500


def _commonest(portal: Overview, heading: str) -> str:
    values = portal.commonest[_SECTIONS[heading]]
    shown = "; ".join(f"{shorten(value, 200)} ({count:,})" for value, count in values[:_COMMONEST])
    more = f"; … and {len(values) - _COMMONEST:,} more" if len(values) > _COMMONEST else ""
    return md.field(f"Top {heading}", shown + more)


def _known_to_open(portal: Overview) -> str:
    counts = portal.by_access
    failing = {"dead links": Access.DEAD, "host failed": Access.UNREACHABLE, "cannot be read": Access.UNREADABLE}
    return md.lines(
        f"**Readable here**: {portal.readable:,} ({portal.readable / portal.datasets:.0%}), of which "
        f"{counts[Access.UNTRIED]:,} are untried and go by their declared formats",
        f"**Known to open**: {counts[Access.OPENS]:,}; search looks inside {portal.tables_indexed:,} tables",
        md.field("Known to fail", "; ".join(f"{name} {counts[why]:,}" for name, why in failing.items() if counts[why])),
        f"**No table**: map pictures {counts[Access.PICTURE]:,}; documents or pages {counts[Access.NO_TABLE]:,}",
    )


def _all_values(portal: Overview, name: FacetName, offset: int, most_chars: int) -> str:
    values = sorted(portal.commonest[name], reverse=True) if name == "year" else portal.commonest[name]
    rows = md.fitting((md.table_line(pair, 200) for pair in values[offset:]), most_chars - _FRAME_CHARS)
    end = offset + len(rows)
    following = md.call("get_portal_stats", values_of=name, offset=end)
    return md.blocks(
        f"# Values of {name}: {offset + 1:,} to {end:,} of {len(values):,}"
        if rows
        else f"# No values of {name} at offset {offset:,}; there are {len(values):,}",
        md.warnings(portal.remarks),
        md.lines(md.table([name, "Datasets"], []), *rows) if rows else "",
        md.next_steps(
            f"Next page: {following}" if end < len(values) else "",
            f"Give one as {name} to {md.call('search_berlin_datasets', query='')}",
        ),
    )


async def get_portal_stats(
    services: Services,
    values_of: Annotated[
        FacetName | None, Field(description="List all the values of this search filter, in place of the overview.")
    ] = None,
    offset: Offset = 0,
) -> str:
    """Overview of Berlin's open data portal: how many datasets there are and how many open, the main categories,
    publishers, formats and tags, and the newest datasets. Use it for "Was gibt es?"; for a topic, use
    search_berlin_datasets."""
    portal = await portal_overview(services)
    if values_of:
        return _all_values(portal, values_of, offset, services.settings.max_reply_chars)
    newest = ([dataset.released, shorten(dataset.title, 150), dataset.name] for dataset in portal.newest)
    return md.blocks(
        "# Berlin's open data portal",
        md.lines(
            f"**Datasets**: {portal.datasets:,}, with {portal.resources:,} resources",
            f"**Publishers**: {portal.publishers:,}",
            _known_to_open(portal),
            f"**Catalogue fetched**: {word(duration(portal.age_seconds))} ago",
        ),
        md.warnings(portal.remarks),
        *(_commonest(portal, heading) for heading in _SECTIONS),
        "## Newest datasets",
        md.table(["Released", "Title", "dataset_id"], newest),
        md.next_steps(
            f"Search a topic: {md.call('search_berlin_datasets', query='Kita')}",
            f"Browse: {md.call('list_all_datasets')}",
            f"All publishers: {md.call('get_portal_stats', values_of='organization')}",
        ),
    )
