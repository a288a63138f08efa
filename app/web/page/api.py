"""The page's JSON calls, at POST /api/<name>. They use the same services as the tools, and are not a public API."""

import base64
from collections.abc import Iterable
from typing import Any

import orjson
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from app.catalog.models import Dataset
from app.charts.plots import Drawing, Kind
from app.core.failures import Failure, Invalid, NotFound
from app.core.spelling import shorten
from app.mcpkit.calls import Calls
from app.mcpkit.markdown import plain
from app.mcpkit.operation import Function, Operation
from app.search.filters import FACETS, Filters
from app.search.ranking import Sort
from app.service.analysis import Answer
from app.service.files import chart_link, make_file, result_link, table_link, table_recipe
from app.service.services import Services
from app.tables.address import DatasetId, TableRef
from app.tables.export import Format
from app.tables.loader import Table
from app.tables.resources import ranked
from app.tables.views import Rows
from app.tools import get_schema
from app.tools import search_berlin_datasets as searching
from app.tools.arguments import Offset, QueryTables, Sql
from app.tools.fetch_dataset_data import preview as load_preview
from app.tools.replies import provenance
from app.web.http.downloads import STATUS_BY_KIND
from app.workers.flights import StillLoading

Json = dict[str, Any]

# The page asks again and again, and shows the progress in between.
_PATIENCE_SECONDS = 1.5
_MAX_BODY_BYTES = 64_000
_HITS, _ROWS, _CHOICES = 10, 25, 30
_CELL_CHARS = 500
_FORMATS: tuple[Format, ...] = ("csv", "xlsx", "json", "parquet", "geojson")


def _summary(dataset: Dataset) -> Json:
    names = ("name", "author", "period", "formats", "readable")
    return {name: getattr(dataset, name) for name in names} | {"title": dataset.plain_title}


def _cells(row: Iterable[object]) -> list[str]:
    return [shorten(plain(cell), _CELL_CHARS) for cell in row]


def _rows(rows: Rows) -> Json:
    return {"total": rows.total, "columns": list(rows.columns.items()), "rows": list(map(_cells, rows.rows))}


def _table(table: Table, warnings: list[str]) -> Json:
    return {
        "name": table.stored.name,
        "tables": table.stored.tables,
        "resource": table.resource.id,
        "warnings": list(dict.fromkeys(provenance.table_warnings(table, warnings))),
        "notes": provenance.table_notes(table),
    }


def _answer(answer: Answer) -> Json:
    return _rows(answer.rows) | {
        "warnings": provenance.answer_warnings(answer),
        "notes": provenance.answer_notes(answer),
    }


async def about(services: Services) -> Json:
    settings = services.settings
    return {
        "url": f"{settings.base_url}/mcp",
        "demo": settings.demo,
        "chat": bool(settings.anthropic_api_key),
        "chatChars": settings.chat_message_chars,
    }


async def search(
    services: Services,
    query: str = "",
    offset: Offset = 0,
    category: str | None = None,
    organization: str | None = None,
    format: str | None = None,
    year: int | None = None,
    sort: Sort = "relevance",
) -> Json:
    filters = Filters(category, organization, None, format, year)
    index, results = await searching.find(services, query, filters, sort, offset, _HITS)
    hits = [
        _summary(hit.dataset)
        | {
            "match": hit.match,
            "notes": shorten(hit.dataset.notes, 220),
            "years": [{"name": other.name, "period": other.period} for other in searching.other_years(hit)[:12]],
        }
        for hit in results.hits
    ]
    return {
        "total": results.total,
        "hits": hits,
        "pageSize": _HITS,
        "facets": {name: index.facets.by_name[name].commonest(results.among, _CHOICES) for name in FACETS},
        "also": list(dict.fromkeys(word for concept in results.concepts for word in concept.also))[:6],
        "fits": results.fits,
        "suggestions": list(dict.fromkeys(results.suggestions)),
        "notes": [results.year_note] if results.year_note else [],
        "warnings": services.catalog.warnings,
    }


async def dataset(services: Services, dataset_id: DatasetId) -> Json:
    found = await services.catalog.dataset(dataset_id)
    usable = ranked(found)
    resources = [*usable, *(resource for resource in found.resources if resource not in usable)]
    return _summary(found) | {
        "notes": found.notes,
        "licence": found.licence,
        "modified": found.modified,
        "tags": found.tags,
        "page": found.page_url,
        "resources": [
            {"id": r.id, "name": r.name, "format": r.format, "url": r.url, "readable": r in usable} for r in resources
        ],
        "warnings": services.catalog.warnings,
    }


async def preview(services: Services, ref: TableRef, offset: Offset = 0) -> Json:
    table, rows = await load_preview(services, ref, None, offset, _ROWS)
    return (
        _rows(rows)
        | _table(table, rows.warnings)
        | {"pageSize": _ROWS, "formats": _FORMATS if table.stored.has_geometry else _FORMATS[:-1]}
    )


async def schema(services: Services, ref: TableRef) -> Json:
    table, found = await get_schema.profiled(services, ref)
    rows = [_cells(get_schema.describe(column, table)) for column in found.columns]
    return _table(table, found.warnings) | {"rows": rows, "sql": get_schema.starter_query(found, table)}


async def query(services: Services, sql: Sql, tables: QueryTables = None) -> Json:
    answer = await services.analysis.query(sql, tables or {})
    return _answer(answer) | {"links": {format: result_link(services, sql, answer, format) for format in _FORMATS[:3]}}


async def chart(
    services: Services,
    sql: Sql,
    kind: Kind,
    x: str,
    tables: QueryTables = None,
    y: str | None = None,
    color: str | None = None,
    title: str | None = None,
) -> Json:
    drawing = Drawing(kind, x, y, color, title and shorten(title, 200))
    answer = await services.analysis.chart(sql, tables or {}, drawing)
    assert answer.picture
    return {
        "title": answer.picture.title,
        "png": base64.b64encode(answer.picture.png).decode(),
        "spec": chart_link(services, sql, answer, drawing, "vl.json"),
        "name": chart_link(services, sql, answer, drawing, "png").rpartition("/")[2],
        "warnings": answer.picture.warnings,
    }


async def download(services: Services, ref: TableRef, format: Format) -> Json:
    """Has the file made, so that the link answers at once and a failure shows on the page."""
    table = await services.tables.load(ref)
    await make_file(services, table_recipe(table, format))
    return {"link": table_link(services, table, format)}


_FUNCTIONS: tuple[Function, ...] = (about, search, dataset, preview, schema, query, chart, download)
_OPERATIONS = {function.__name__: Operation(function) for function in _FUNCTIONS}


async def _arguments(request: Request) -> Json:
    body = b""
    async for chunk in request.stream():
        if len(body := body + chunk) > _MAX_BODY_BYTES:
            raise Invalid("The request is too large.")
    try:
        return dict(orjson.loads(body))
    except (ValueError, TypeError):
        raise Invalid("The request is not a JSON object.") from None


async def _call(request: Request) -> Response:
    services: Services = request.app.state.services
    calls: Calls = request.app.state.calls
    operation = _OPERATIONS.get(request.path_params["name"])
    try:
        if not operation:
            raise NotFound("There is no such call.")
        given = await _arguments(request)
        with calls.observed(f"page.{operation.name}", patience=_PATIENCE_SECONDS):
            status, body = 200, await services.invoke(operation.function, operation.arguments(given))
    except StillLoading as progress:
        status, body = 202, {"loading": str(progress)}
    except Failure as failure:
        status, body = STATUS_BY_KIND[failure.kind], {"error": failure.kind, "message": failure.message}
    return Response(orjson.dumps(body), status, {"x-content-type-options": "nosniff"}, "application/json")


API_ROUTE = Route("/api/{name}", _call, methods=["POST"])
