"""Recipes for the files behind links, their names, and how each is made."""

import asyncio
import re
import zlib
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

import orjson

from app.cache.files import CachedFile, Entry, digest
from app.charts.drawing import Drawing
from app.core.failures import NotFound
from app.core.messages import Text, say
from app.core.remarks import Remark, warning
from app.core.spelling import slug
from app.core.values import day_of
from app.service.area_names import areas_naming
from app.service.browsing import Look, browsed, glimpse, whole_table
from app.service.charts import Chart, chart_png, draw_chart
from app.service.previews import table_remarks
from app.service.queries import Answer, prepare
from app.service.services import Services
from app.sql.browsing import Written, store_selection
from app.sql.query import store_result
from app.sql.results import store_named_result, typed_rows
from app.sql.selection import Selection
from app.tables.address import TableRef
from app.tables.export import MIME_TYPES, FileFormat, Format, store_export
from app.tables.loader import Table
from app.tables.resources import bare_name
from app.tables.workbooks import About

MEDIA_TYPES = MIME_TYPES | {"png": "image/png", "vl.json": "application/json"}
_GENERIC_NAME = re.compile(
    r"wfs|endpunkt|downloaddienst|dienstbeschreibung|^(?:api|daten|download|datensatz|ressource|export|all)?$"
)
_LONGEST_NAME, _LONGEST_PART = 120, 50
_ROWS_FOR_TYPES = 500


def _file_name(title: str, suffix: str) -> str:
    return f"{slug(title)[:_LONGEST_NAME].rstrip('-') or 'daten'}.{suffix}"


def _part_name(table: Table) -> str:
    """What tells a sheet or layer that was asked for from the others of its file."""
    name, others = table.info.name, [other.name for other in table.info.siblings]
    if not table.ref.table or not others:
        return ""
    own = slug(name.rpartition(":")[2])[:_LONGEST_PART]
    is_clear = name in others and [slug(other.rpartition(":")[2])[:_LONGEST_PART] for other in others].count(own) == 1
    return own if own and is_clear else f"{own}-{zlib.crc32(name.encode()):08x}".lstrip("-")


def table_file_name(table: Table, format: FileFormat) -> str:
    title, own = slug(table.dataset.plain_title), slug(bare_name(table.resource))
    says_more = (
        table.info.format != "WFS" and not _GENERIC_NAME.search(own) and set(own.split("-")) - set(title.split("-"))
    )
    name = (own if own.startswith(title) else f"{title} {own}") if says_more else title
    part = _part_name(table)
    return _file_name(f"{name[: _LONGEST_NAME - len(part) - 1]} {part}" if part else name, format)


def _facts(table: Table) -> list[tuple[Text, str]]:
    dataset, narrowing = table.dataset, (table.ref.where, table.ref.bbox)
    return [
        (say("heading-title"), dataset.title),
        (say("heading-table"), " – ".join(filter(None, (table.resource.name, table.info.name, table.info.title)))),
        (say("heading-filter"), "; ".join(orjson.dumps(value).decode() for value in narrowing if value)),
        (say("heading-publisher"), ", ".join(filter(None, (dataset.author, dataset.attribution)))),
        (say("heading-licence"), dataset.licence),
        (say("heading-page"), dataset.page_url),
        (say("heading-retrieved"), f"{day_of(table.fetched_at):%d.%m.%Y}"),
    ]


def _table_recipe(table: Table, format: FileFormat) -> dict[str, Any]:
    return {"table": table.pinned.arguments, "format": format}


def table_link(services: Services, table: Table, format: Format) -> str:
    return services.links.url(_table_recipe(table, format), table_file_name(table, format))


def _query_recipe(sql: str, tables: Mapping[str, Table], format: str) -> dict[str, Any]:
    return {"sql": sql, "tables": {alias: table.pinned.arguments for alias, table in tables.items()}, "format": format}


def _result_name(tables: Mapping[str, Table], format: str) -> str:
    subject = next((table.dataset.plain_title for table in tables.values()), "")
    return _file_name(f"abfrage {subject}", format)


def result_link(services: Services, answer: Answer, format: Format) -> str:
    return services.links.url(_query_recipe(answer.sql, answer.tables, format), _result_name(answer.tables, format))


def chart_file_name(chart: Chart, format: str) -> str:
    return _file_name(chart.picture.title if format == "png" else "spec", format)


def chart_link(services: Services, chart: Chart, format: str) -> str:
    given = {f.name: value for f in fields(Drawing) if (value := getattr(chart.drawing, f.name)) != f.default}
    recipe = _query_recipe(chart.answer.sql, chart.answer.tables, format) | {"chart": given}
    return services.links.url(recipe, chart_file_name(chart, format))


async def _kept(
    services: Services, recipe: dict[str, Any], inputs: object, about: About, make: Callable[[Path], Awaitable[Entry]]
) -> Written:
    async def written(folder: Path, _old: Written | None) -> Written:
        return Written(**dict(await make(folder)))

    key = digest("file", recipe, inputs, about.facts)
    return (await services.store.get(key, Written, say("status-writing"), written)).entry


async def _table_file(services: Services, recipe: dict[str, Any]) -> Written:
    table = await services.tables.load(TableRef(**recipe["table"]))
    about = About(_facts(table), table_remarks(table, []))

    async def make(folder: Path) -> Entry:
        return await services.export_workers.run(store_export, table.view, recipe["format"], about, folder)

    return await _kept(services, recipe, table.view, about, make)


async def _selection_file(services: Services, recipe: dict[str, Any]) -> Written:
    look = Look(TableRef(**recipe["table"]), Selection(**recipe["selection"]), recipe["language"])
    table = await whole_table(services, look)
    narrowed = await browsed(services, table, look)
    chosen = narrowed.selection.model_dump(include={"find", "where", "near"}, exclude_defaults=True)
    narrowing = (say("heading-filter"), orjson.dumps(chosen).decode() if chosen else "")
    about = About([*_facts(table), narrowing], table_remarks(table, []))

    async def make(folder: Path) -> Entry:
        return await services.export_workers.run(store_selection, narrowed, recipe["format"], about, folder)

    return await _kept(services, recipe, (table.view, narrowed.areas), about, make)


async def _query_file(services: Services, recipe: dict[str, Any]) -> Written:
    format, workers = recipe["format"], services.query_workers
    refs = {alias: TableRef(**ref) for alias, ref in recipe["tables"].items()}
    query, tables = await prepare(services, recipe["sql"], refs)
    about = About([(say("heading-query"), query.sql), *(fact for own in tables.values() for fact in _facts(own))])

    async def make(folder: Path) -> Entry:
        if "chart" in recipe:
            chart = await draw_chart(services, recipe["sql"], refs, Drawing(**recipe["chart"]))
            content = await chart_png(services, chart) if format == "png" else chart.picture.spec
            return Entry(file=CachedFile.write(folder / "chart", content))
        if recipe.get("with_names"):
            areas = await areas_naming(services, (await workers.run(typed_rows, query, _ROWS_FOR_TYPES)).columns)
            return await workers.run(store_named_result, query, areas, format, about, folder)
        return await workers.run(store_result, query, format, about, folder)

    return await _kept(services, recipe, ([own.view for own in tables.values()], query.areas), about, make)


async def _written(services: Services, recipe: dict[str, Any]) -> Written:
    maker = _selection_file if "selection" in recipe else _table_file if "table" in recipe else _query_file
    return await maker(services, recipe)


async def make_file(services: Services, recipe: dict[str, Any]) -> CachedFile:
    """The recipe's file, from the data as it is now."""
    return (await _written(services, recipe)).file


@dataclass(frozen=True)
class ReadyFile:
    """It is made, so that its link answers at once and a failure has shown already."""

    link: str
    remarks: list[Remark]


async def _ready(services: Services, recipe: dict[str, Any], name: str) -> ReadyFile:
    written = await _written(services, recipe)
    return ReadyFile(services.links.url(recipe, name), [warning("outlines-left-out")] if written.lacks_outlines else [])


async def selection_file(services: Services, look: Look, format: FileFormat) -> ReadyFile:
    """The rows as they are shown: narrowed, in their order, and with names beside their keys."""
    table = await glimpse(services, look.ref)
    selection = look.selection.within(table.info).model_dump(exclude_defaults=True)
    recipe = _table_recipe(table, format) | {"selection": selection, "language": look.language}
    return await _ready(services, recipe, table_file_name(table, format))


async def result_file(services: Services, sql: str, refs: Mapping[str, TableRef], format: FileFormat) -> ReadyFile:
    _, tables = await prepare(services, sql, refs)
    recipe = _query_recipe(sql, tables, format) | {"with_names": True}
    return await _ready(services, recipe, _result_name(tables, format))


async def chart_spec(services: Services, link: str) -> bytes:
    """The Vega-Lite spec behind one of our own links. Nothing is fetched from where the link points."""
    recipe, _ = services.links.open(link.rpartition("/files/")[2].partition("/")[0])
    if recipe["format"] != "vl.json":
        raise NotFound("link-not-valid")
    return await asyncio.to_thread((await make_file(services, recipe)).read)
