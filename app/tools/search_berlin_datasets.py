from datetime import date
from typing import Annotated

from pydantic import Field

from app.catalog.models import Dataset
from app.core.messages import listed
from app.core.remarks import Weight
from app.core.spelling import counted, shorten
from app.mcpkit import markdown as md
from app.search.filters import Filters
from app.search.ranking import Sort
from app.service.arguments import Category, Offset, Organization
from app.service.search import Found, SearchPage, find_datasets
from app.service.services import Services
from app.tools.replies.provenance import title
from app.wording import word

_DESCRIPTION_CHARS = 170
_SERIES_CHARS = 600
_FACET_VALUES = 5
# A hit's text depends only on the catalogue, and writing it costs more than finding it.
_WRITTEN: dict[str, tuple[list[Dataset], str, str]] = {}


def _describe(hit: Found) -> str:
    dataset, wfs_twin = hit.dataset, hit.wfs_twin
    twins = hit.same_title
    facts = (
        md.field("Publisher", shorten(dataset.author, 120)),
        md.field("Period", dataset.period),
        md.field("Formats", ", ".join(dataset.formats[:8])),
        md.field("Readable here", "yes" if dataset.readable else "no"),
    )
    years = md.within(
        (f"{other.period or other.modified} {md.escape(other.name)}" for other in hit.other_years),
        _SERIES_CHARS,
        "(search with year)",
    )
    same = md.within(
        (md.escape(f"{other.name} ({', '.join(other.formats[:3]) or 'no files'})") for other in twins),
        _SERIES_CHARS // 2,
        "twins",
    )
    return md.lines(
        md.field("ID", dataset.name),
        " · ".join(filter(None, facts)),
        md.field("About", shorten(dataset.notes, _DESCRIPTION_CHARS)),
        f"**Other years**: {'; '.join(years)}" if years else "",
        f"**Same title**: {'; '.join(same)}" if same else "",
        md.field("Its data as WFS", wfs_twin.name) if wfs_twin and wfs_twin not in twins else "",
    )


def _entry(number: int, hit: Found) -> str:
    series, heading, body = _WRITTEN.get(hit.dataset.id, (None, "", ""))
    # A new index has new lists.
    if series is not hit.series:
        heading, body = title(hit.dataset), _describe(hit)
        _WRITTEN[hit.dataset.id] = hit.series, heading, body
    return f"## {number}. {heading}\n**Match**: {hit.match}\n{body}\n"


def _searched_words(found: SearchPage) -> str:
    return "; ".join(
        concept.typed + (f" (also {', '.join(list(dict.fromkeys(concept.also))[:5])})" if concept.also else "")
        for concept in found.concepts
    )


def _advice(found: SearchPage) -> str:
    if found.suggestions:
        return f"Similar words in the catalogue: {word(listed(found.suggestions))}."
    broader = 'Try fewer filters, or one broad German word such as "Verkehr", "Umwelt", "Einwohner" or "Haushalt".'
    return "" if found.fits else broader


async def search_berlin_datasets(
    services: Services,
    query: Annotated[
        str,
        Field(
            description="A topic or a question, in German or English; may name a year or a district. Empty matches all."
        ),
    ],
    limit: Annotated[int, Field(ge=1, le=100, description="Hits on a page; fewer if they do not fit the reply.")] = 20,
    offset: Offset = 0,
    category: Category = None,
    organization: Organization = None,
    tag: Annotated[str | None, Field(max_length=200, description="Only datasets with this tag.")] = None,
    format: Annotated[
        str | None, Field(max_length=50, description="Only datasets in this format, such as CSV, XLSX or WFS.")
    ] = None,
    year: Annotated[
        int | None, Field(ge=1800, le=2100, description="Only datasets whose title or period names this year.")
    ] = None,
    modified_since: Annotated[
        date | None, Field(description="Only datasets changed on or after this day, as YYYY-MM-DD.")
    ] = None,
    sort: Annotated[
        Sort | None, Field(description="relevance (default), newest period, last modified, or title.")
    ] = None,
) -> str:
    """Find datasets on daten.berlin.de. Start here for any question about Berlin. Understands everyday German and
    English, typos and compounds. Search for one topic at a time: two datasets need two searches."""
    filters = Filters(category, organization, tag, format, year, modified_since)
    results = await find_datasets(services, query, filters, sort or "relevance", offset, limit, _FACET_VALUES)
    head = md.lines(
        f"# {counted(results.total, 'hit')} ({counted(results.datasets, 'dataset')} with twins and other years)",
        md.field("Searched for", shorten(_searched_words(results), 900)),
        md.warnings(results.remarks),
        *(md.prose(word(remark)) for remark in results.remarks if remark.weight is not Weight.WARNING),
        md.prose(_advice(results)),
    )
    facets = md.lines(
        *(
            f"- {name}: {md.escape('; '.join(f'{value[:90]} ({count})' for value, count in values))}"
            for name, values in results.facets.items()
            if len(values) > 1
        )
    )
    entries = [_entry(number, hit) for number, hit in enumerate(results.hits, offset + 1)]
    entries = md.fitting(entries, services.settings.max_reply_chars - len(head) - len(facets) - 6 * len(query) - 1_500)
    first, end = results.hits[0].dataset if entries else None, offset + len(entries)
    steps = [] if first else [f"See what there is: {md.call('get_portal_stats')}"]
    if first:
        steps.append(f"Resources and licence: {md.call('get_dataset_details', dataset_id=first.name)}")
    if first and first.readable:
        steps.append(f"Look at the data: {md.call('fetch_dataset_data', dataset_id=first.name)}")
    if end < results.total:
        following = md.call("search_berlin_datasets", query=query, limit=limit, offset=end, **vars(filters), sort=sort)
        steps.append(f"Next page: {following}")
    return md.blocks(
        head, "\n".join(entries).rstrip(), facets and f"**Narrow by** (datasets)\n{facets}", md.next_steps(*steps)
    )
