from datetime import date
from typing import Annotated
from weakref import WeakKeyDictionary

from pydantic import Field

from app.catalog.models import Dataset
from app.core.failures import Invalid
from app.core.spelling import counted, listing, shorten
from app.mcpkit import markdown as md
from app.search.filters import FACETS, Filters
from app.search.index import SearchIndex
from app.search.ranking import Hit, Results, Sort, search
from app.service.services import Services
from app.tools.arguments import Category, Offset, Organization
from app.tools.replies.provenance import title

_DESCRIPTION_CHARS = 170
_SERIES_CHARS = 600
_FACET_VALUES = 5
# A hit's text depends only on the catalogue, and writing it costs more than finding it.
_WRITTEN: WeakKeyDictionary[SearchIndex, dict[str, tuple[str, str]]] = WeakKeyDictionary()


def other_years(hit: Hit) -> list[Dataset]:
    """One dataset for each other title of the series; of twins, the readable one."""
    firsts = {dataset.plain_title: dataset for dataset in reversed(hit.series)}
    return [
        dataset
        for dataset in hit.series
        if firsts[dataset.plain_title] is dataset and dataset.plain_title != hit.dataset.plain_title
    ]


def _describe(hit: Hit, wfs_twin: Dataset | None) -> tuple[str, str]:
    dataset = hit.dataset
    twins = [other for other in hit.series if other.plain_title == dataset.plain_title and other is not dataset]
    facts = (
        md.field("Publisher", shorten(dataset.author, 120)),
        md.field("Period", dataset.period),
        md.field("Formats", ", ".join(dataset.formats[:8])),
        md.field("Readable here", "yes" if dataset.readable else "no"),
    )
    years = md.within(
        (f"{other.period or other.modified} {md.escape(other.name)}" for other in other_years(hit)),
        _SERIES_CHARS,
        "(search with year)",
    )
    same = md.within(
        (md.escape(f"{other.name} ({', '.join(other.formats[:3]) or 'no files'})") for other in twins),
        _SERIES_CHARS // 2,
        "twins",
    )
    return title(dataset), md.lines(
        md.field("ID", dataset.name),
        " · ".join(filter(None, facts)),
        md.field("About", shorten(dataset.notes, _DESCRIPTION_CHARS)),
        f"**Other years**: {'; '.join(years)}" if years else "",
        f"**Same title**: {'; '.join(same)}" if same else "",
        md.field("Its data as WFS", wfs_twin.name) if wfs_twin and wfs_twin not in twins else "",
    )


def remarks(results: Results) -> list[str]:
    found = [results.year_note] if results.year_note else []
    if results.unknown_words:
        found.append(f"No dataset mentions {listing(results.unknown_words)}.")
    if not results.fits:
        found.append(
            "Nothing fits this query well" + ("; the hits below match only a part of it." if results.total else ".")
        )
    if results.suggestions:
        found.append(f"Similar words in the catalogue: {listing(dict.fromkeys(results.suggestions))}.")
    elif not results.fits:
        found.append(
            'Try fewer filters, or one broad German word such as "Verkehr", "Umwelt", "Einwohner" or "Haushalt".'
        )
    return found


def searched_words(results: Results) -> str:
    return "; ".join(
        c.typed + (f" (also {', '.join(list(dict.fromkeys(c.also))[:5])})" if c.also else "") for c in results.concepts
    )


async def find(
    services: Services, query: str, filters: Filters, sort: Sort, offset: int, limit: int
) -> tuple[SearchIndex, Results]:
    if len(query) > (most := services.settings.max_search_chars):
        raise Invalid(f"The query has {len(query):,} characters; the most is {most}. A few words work best.")
    index = (await services.catalog.current()).index
    return index, search(index, query, filters, sort, offset, limit)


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
    index, results = await find(services, query, filters, sort or "relevance", offset, limit)
    head = md.lines(
        f"# {counted(results.total, 'hit')} ({counted(results.datasets, 'dataset')} with twins and other years)",
        md.field("Searched for", shorten(searched_words(results), 900)),
        md.warnings(services.catalog.warnings),
        *map(md.prose, remarks(results)),
    )
    facets = md.lines(
        *(
            f"- {name}: {md.escape('; '.join(f'{value[:90]} ({count})' for value, count in values))}"
            for name in FACETS
            if len(values := index.facets.by_name[name].commonest(results.among, _FACET_VALUES)) > 1
        )
    )
    written, entries = _WRITTEN.setdefault(index, {}), []
    for number, hit in enumerate(results.hits, offset + 1):
        if hit.dataset.id not in written:
            written[hit.dataset.id] = _describe(hit, services.catalog.wfs_twin(hit.dataset))
        heading, body = written[hit.dataset.id]
        entries.append(f"## {number}. {heading}\n**Match**: {hit.match}\n{body}\n")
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
