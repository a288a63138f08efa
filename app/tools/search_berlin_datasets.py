from datetime import date
from typing import Annotated

from pydantic import Field

from app.core.messages import listed
from app.core.remarks import Weight
from app.core.spelling import counted, shorten
from app.mcpkit import markdown as md
from app.search.filters import Filters
from app.search.ranking import Sort
from app.service.arguments import Category, Offset, Organization
from app.service.search import Found, SearchPage, find_datasets
from app.service.services import Services
from app.tools.replies.hits import entry
from app.wording import word

_FACET_VALUES = 5


def _searched_words(found: SearchPage) -> str:
    return "; ".join(
        concept.typed + (f" (also {', '.join(list(dict.fromkeys(concept.also))[:5])})" if concept.also else "")
        for concept in found.concepts
    )


def _advice(found: SearchPage) -> str:
    if found.suggestions:
        return f"Similar words in the catalogue: {word(listed(found.suggestions))}."
    broader = 'Try one broad German word such as "Verkehr", "Umwelt", "Einwohner" or "Haushalt".'
    return "" if found.fits or found.hits_unfiltered else broader


def _facet(found: SearchPage, name: str) -> str:
    values = "; ".join(f"{value} ({count})" for value, count in found.facets[name])
    more = found.facets_left_out[name]
    return f"- {name}: {md.escape(values)}" + (f"; … and {more:,} more" if more else "")


def _narrowing(found: SearchPage) -> str:
    offered = [name for name, values in found.facets.items() if any(count != found.total for _, count in values)]
    if not offered:
        return ""
    cut = next((name for name in offered if found.facets_left_out[name]), None)
    return md.lines(
        "**Narrow by** (hits with each value)",
        *(_facet(found, name) for name in offered),
        f"All the values that a filter takes: {md.call('get_portal_stats', values_of=cut)}" if cut else "",
    )


def _steps(shown: list[Found]) -> list[str]:
    if not shown:
        return [f"See what there is: {md.call('get_portal_stats')}"]
    steps = [f"Resources and licence: {md.call('get_dataset_details', dataset_id=shown[0].dataset.name)}"]
    if address := next(filter(None, (hit.address for hit in shown[:2])), None):
        steps.append(f"Look at the data: {md.call('fetch_dataset_data', **address.arguments)}")
    return steps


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
    readable: Annotated[
        bool | None, Field(description="true: only tables that open here, with no dead links or map pictures.")
    ] = None,
    licence: Annotated[
        str | None, Field(max_length=200, description='Only datasets under this licence, such as "CC0" or "CC BY".')
    ] = None,
) -> str:
    """Find datasets on daten.berlin.de. Start here for any question about Berlin. Understands everyday German and
    English, typos and compounds, and looks at the columns and row labels of tables that were read before. Search for
    one topic at a time: two datasets need two searches."""
    filters = Filters(category, organization, tag, format, year, modified_since, readable, licence)
    results = await find_datasets(services, query, filters, sort or "relevance", offset, limit, _FACET_VALUES)
    head = md.lines(
        f"# {counted(results.total, 'hit')} ({counted(results.datasets, 'dataset')} with twins and other years)",
        md.field("Searched for", shorten(_searched_words(results), 900)),
        md.warnings(results.remarks),
        *(md.prose(word(remark)) for remark in results.remarks if remark.weight is not Weight.WARNING),
        md.prose(_advice(results)),
    )
    facets = _narrowing(results)
    entries = [entry(number, hit) for number, hit in enumerate(results.hits, offset + 1)]
    entries = md.fitting(entries, services.settings.max_reply_chars - len(head) - len(facets) - 6 * len(query) - 1_500)
    steps, end = _steps(results.hits[: len(entries)]), offset + len(entries)
    if end < results.total:
        following = md.call("search_berlin_datasets", query=query, limit=limit, offset=end, **vars(filters), sort=sort)
        steps.append(f"Next page: {following}")
    return md.blocks(head, "\n".join(entries).rstrip(), facets, md.next_steps(*steps))
