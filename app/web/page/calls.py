"""The page's calls: arguments in, one use case, a view out. They are not a public API."""

import base64
from dataclasses import dataclass

from app.charts.drawing import Drawing, Kind
from app.core.spelling import shorten
from app.mcpkit.operation import Function
from app.search.filters import Filters
from app.search.ranking import Sort
from app.service import previews
from app.service.arguments import Offset, QueryTables, Sql
from app.service.charts import chart_png, draw_chart
from app.service.datasets import dataset_details
from app.service.downloads import prepare_download
from app.service.files import chart_file_name, chart_link, result_link
from app.service.queries import run_query
from app.service.schemas import describe_table
from app.service.search import find_datasets
from app.service.services import Services
from app.tables.address import DatasetId, TableRef
from app.tables.export import FileFormat, Format
from app.web.page import views
from app.wording import Voice

_HITS, _ROWS, _CHOICES = 10, 25, 30
_FORMATS: tuple[Format, ...] = ("csv", "xlsx", "json", "parquet", "geojson")


@dataclass(frozen=True)
class Visit:
    services: Services
    voice: Voice


@dataclass(frozen=True)
class About:
    url: str
    demo: bool
    chat: bool
    chat_chars: int


async def about(visit: Visit) -> About:
    settings = visit.services.settings
    return About(
        f"{settings.base_url}/mcp", settings.demo, bool(settings.anthropic_api_key), settings.chat_message_chars
    )


@dataclass(frozen=True)
class SearchView:
    total: int
    hits: list[views.Hit]
    page_size: int
    facets: dict[str, list[tuple[str, int]]]
    also: list[str]
    suggestions: list[str]
    said: views.Said


async def search(
    visit: Visit,
    query: str = "",
    offset: Offset = 0,
    category: str | None = None,
    organization: str | None = None,
    format: str | None = None,
    year: int | None = None,
    sort: Sort = "relevance",
) -> SearchView:
    filters = Filters(category, organization, None, format, year)
    found = await find_datasets(visit.services, query, filters, sort, offset, _HITS, _CHOICES)
    also = list(dict.fromkeys(word for concept in found.concepts for word in concept.also))[:6]
    hits, said = [views.hit(hit) for hit in found.hits], views.said(found.remarks, visit.voice)
    return SearchView(found.total, hits, _HITS, found.facets, also, found.suggestions, said)


@dataclass(frozen=True)
class ResourceView:
    id: str
    name: str
    format: str
    url: str
    readable: bool


@dataclass(frozen=True)
class DatasetView:
    dataset: views.Summary
    description: str
    licence: str
    modified: str
    tags: tuple[str, ...]
    page: str
    resources: list[ResourceView]
    wfs_twin: views.Summary | None
    said: views.Said


async def dataset(visit: Visit, dataset_id: DatasetId) -> DatasetView:
    details = await dataset_details(visit.services, dataset_id)
    found = details.dataset
    return DatasetView(
        dataset=views.summary(found),
        description=found.notes,
        licence=found.licence,
        modified=found.modified,
        tags=found.tags,
        page=found.page_url,
        resources=[
            ResourceView(r.id, r.name, r.format, r.url, r in details.usable) for r in (*details.usable, *details.others)
        ],
        wfs_twin=views.summary(details.wfs_twin) if details.wfs_twin else None,
        said=views.said(details.remarks, visit.voice),
    )


@dataclass(frozen=True)
class PreviewView:
    cells: views.Cells
    choice: views.Choice
    page_size: int
    formats: tuple[FileFormat, ...]
    said: views.Said


async def preview(visit: Visit, ref: TableRef, offset: Offset = 0) -> PreviewView:
    shown = await previews.preview(visit.services, ref, None, offset, _ROWS)
    formats: tuple[FileFormat, ...] = (*(_FORMATS if shown.table.info.has_geometry else _FORMATS[:-1]), "excel.csv")
    choice, said = views.choice(shown.table, visit.voice), views.said(shown.remarks, visit.voice)
    return PreviewView(views.cells(shown.rows), choice, _ROWS, formats, said)


@dataclass(frozen=True)
class SchemaView:
    rows: list[list[str]]
    choice: views.Choice
    sql: str
    said: views.Said


async def schema(visit: Visit, ref: TableRef) -> SchemaView:
    found, voice = await describe_table(visit.services, ref), visit.voice
    rows = [views.column_row(column, voice) for column in found.columns]
    return SchemaView(rows, views.choice(found.table, voice), found.starter_sql, views.said(found.remarks, voice))


@dataclass(frozen=True)
class AnswerView:
    cells: views.Cells
    links: dict[Format, str]
    said: views.Said


async def query(visit: Visit, sql: Sql, tables: QueryTables = None) -> AnswerView:
    answer = await run_query(visit.services, sql, tables or {})
    links = {format: result_link(visit.services, answer, format) for format in _FORMATS[:3]}
    return AnswerView(views.cells(answer.rows), links, views.said(answer.remarks, visit.voice))


@dataclass(frozen=True)
class ChartView:
    title: str
    png: str
    spec: str
    name: str
    said: views.Said


async def chart(
    visit: Visit,
    sql: Sql,
    kind: Kind,
    x: str,
    tables: QueryTables = None,
    y: str | None = None,
    color: str | None = None,
    title: str | None = None,
) -> ChartView:
    drawn = await draw_chart(
        visit.services, sql, tables or {}, Drawing(kind, x, y, color, title and shorten(title, 200))
    )
    return ChartView(
        title=drawn.picture.title,
        png=base64.b64encode(await chart_png(visit.services, drawn)).decode(),
        spec=chart_link(visit.services, drawn, "vl.json"),
        name=chart_file_name(drawn, "png"),
        said=views.said(drawn.picture.remarks, visit.voice),
    )


@dataclass(frozen=True)
class DownloadView:
    link: str


async def download(visit: Visit, ref: TableRef, format: FileFormat) -> DownloadView:
    return DownloadView((await prepare_download(visit.services, ref, format)).link)


CALLS: tuple[Function, ...] = (about, search, dataset, preview, schema, query, chart, download)
