"""Recipes for the files behind links, and how each is made."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable, Mapping
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

import orjson

from app.cache.files import CachedFile, Entry, digest
from app.charts.drawing import Drawing
from app.core.failures import Incomplete, NotFound
from app.core.messages import Text, say, sentences
from app.core.remarks import Remark, warning
from app.core.values import day_of
from app.service.area_names import areas_naming
from app.service.browsing import Look, browsed, glimpse, whole_table
from app.service.charts import Chart, chart_png, draw_chart
from app.service.file_names import chart_file_name, result_file_name, table_file_name
from app.service.previews import table_remarks
from app.service.queries import Answer, prepare
from app.service.services import Services
from app.sql.browsing import Written, store_selection
from app.sql.results import result_as_file, store_result
from app.sql.selection import Selection
from app.tables.address import TableRef
from app.tables.areas import AREA_KEYS
from app.tables.export import MIME_TYPES, FileFormat, Format, store_export
from app.tables.loader import Table
from app.tables.workbooks import About

MEDIA_TYPES = MIME_TYPES | {"png": "image/png", "vl.json": "application/json"}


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


def _told(remarks: Iterable[Remark]) -> dict[str, list[str]]:
    """A link's file may lack only what was said to be missing when the link was given."""
    lacking = sorted({name for remark in remarks for name in remark.lacks})
    return {"lacking": lacking} if lacking else {}


def _refuse_untold_gaps(recipe: dict[str, Any], remarks: Iterable[Remark]) -> None:
    # A query of area keys that are all null has no answer at all, whatever was said.
    told = set(recipe.get("lacking", ())) - ({AREA_KEYS} if "sql" in recipe else set())
    if gaps := [remark.message for remark in remarks if not told.issuperset(remark.lacks)]:
        raise Incomplete("file-would-lack-data", gaps=sentences(*gaps))


def _table_recipe(table: Table, format: FileFormat) -> dict[str, Any]:
    return {"table": table.pinned.arguments, "format": format} | _told(table.info.remarks)


def table_link(services: Services, table: Table, format: Format) -> str:
    return services.links.url(_table_recipe(table, format), table_file_name(table, format))


def _query_recipe(sql: str, tables: Mapping[str, Table], format: str) -> dict[str, Any]:
    return {"sql": sql, "tables": {alias: table.pinned.arguments for alias, table in tables.items()}, "format": format}


def result_link(services: Services, answer: Answer, format: Format) -> str:
    recipe = _query_recipe(answer.sql, answer.tables, format) | _told(answer.remarks)
    return services.links.url(recipe, result_file_name(answer.tables, format))


def chart_link(services: Services, chart: Chart, format: str) -> str:
    given = {f.name: value for f in fields(Drawing) if (value := getattr(chart.drawing, f.name)) != f.default}
    recipe = _query_recipe(chart.answer.sql, chart.answer.tables, format) | {"chart": given} | _told(chart.remarks)
    return services.links.url(recipe, chart_file_name(chart, format))


async def _kept(
    services: Services, recipe: dict[str, Any], inputs: object, about: About, make: Callable[[Path], Awaitable[Entry]]
) -> Written:
    async def written(folder: Path, _old: Written | None) -> Written:
        return Written(**dict(await make(folder)))

    _refuse_untold_gaps(recipe, about.remarks)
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
    format = recipe["format"]
    refs = {alias: TableRef(**ref) for alias, ref in recipe["tables"].items()}
    query, tables = await prepare(services, recipe["sql"], refs)
    about = About([(say("heading-query"), query.sql), *(fact for own in tables.values() for fact in _facts(own))])

    async def make(folder: Path) -> Entry:
        if "chart" in recipe:
            chart = await draw_chart(services, recipe["sql"], refs, Drawing(**recipe["chart"]))
            _refuse_untold_gaps(recipe, chart.remarks)
            content = await chart_png(services, chart) if format == "png" else chart.picture.spec
            return Entry(file=CachedFile.write(folder / "chart", content))
        with services.store.cache.scratch() as scratch:
            result = await services.query_workers.run(store_result, query, scratch)
            _refuse_untold_gaps(recipe, result.remarks)
            areas = await areas_naming(services, result.columns) if recipe.get("with_names") else None
            return await services.export_workers.run(result_as_file, result, areas, format, about, folder)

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
    query, tables = await prepare(services, sql, refs)
    shown = [*query.remarks, *(remark for table in tables.values() for remark in table.info.remarks)]
    recipe = _query_recipe(sql, tables, format) | {"with_names": True} | _told(shown)
    return await _ready(services, recipe, result_file_name(tables, format))


async def chart_spec(services: Services, link: str) -> bytes:
    """The Vega-Lite spec behind one of our own links. Nothing is fetched from where the link points."""
    recipe, _ = services.links.open(link.rpartition("/files/")[2].partition("/")[0])
    if recipe["format"] != "vl.json":
        raise NotFound("link-not-valid")
    return await asyncio.to_thread((await make_file(services, recipe)).read)
