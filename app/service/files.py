"""Recipes for the files behind links, their names, and how each is made."""

import re
import zlib
from dataclasses import fields
from pathlib import Path
from typing import Any

import orjson

from app.cache.files import CachedFile, Entry, digest
from app.charts.drawing import Drawing
from app.core.messages import Text, say
from app.core.spelling import slug
from app.core.values import day_of
from app.service.charts import Chart, chart_png, draw_chart
from app.service.previews import table_remarks
from app.service.queries import Answer, prepare
from app.service.services import Services
from app.sql.query import store_result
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


def table_recipe(table: Table, format: FileFormat) -> dict[str, Any]:
    return {"table": table.pinned.arguments, "format": format}


def table_link(services: Services, table: Table, format: FileFormat) -> str:
    return services.links.url(table_recipe(table, format), table_file_name(table, format))


def _query_recipe(answer: Answer, format: str) -> dict[str, Any]:
    tables = {alias: table.pinned.arguments for alias, table in answer.tables.items()}
    return {"sql": answer.sql, "tables": tables, "format": format}


def result_link(services: Services, answer: Answer, format: Format) -> str:
    subject = next((table.dataset.plain_title for table in answer.tables.values()), "")
    return services.links.url(_query_recipe(answer, format), _file_name(f"abfrage {subject}", format))


def chart_file_name(chart: Chart, format: str) -> str:
    return _file_name(chart.picture.title if format == "png" else "spec", format)


def chart_link(services: Services, chart: Chart, format: str) -> str:
    given = {f.name: value for f in fields(Drawing) if (value := getattr(chart.drawing, f.name)) != f.default}
    recipe = _query_recipe(chart.answer, format) | {"chart": given}
    return services.links.url(recipe, chart_file_name(chart, format))


async def make_file(services: Services, recipe: dict[str, Any]) -> CachedFile:
    """The recipe's file, from the data as it is now."""
    format = recipe["format"]
    if "table" in recipe:
        table = await services.tables.load(TableRef(**recipe["table"]))
        about = About(_facts(table), table_remarks(table, []))
        inputs: object = table.view

        async def make(folder: Path, _old: Entry | None) -> Entry:
            return await services.load_workers.run(store_export, table.view, format, about, folder)

    else:
        refs = {alias: TableRef(**ref) for alias, ref in recipe["tables"].items()}
        query, tables = await prepare(services, recipe["sql"], refs)
        about = About([(say("heading-query"), query.sql), *(fact for own in tables.values() for fact in _facts(own))])
        inputs = [own.view for own in tables.values()], query.areas

        async def make(folder: Path, _old: Entry | None) -> Entry:
            if "chart" not in recipe:
                return await services.query_workers.run(store_result, query, format, about, folder)
            chart = await draw_chart(services, recipe["sql"], refs, Drawing(**recipe["chart"]))
            content = await chart_png(services, chart) if format == "png" else chart.picture.spec
            return Entry(file=CachedFile.write(folder / "chart", content))

    return (
        await services.store.get(digest("file", recipe, inputs, about.facts), Entry, say("status-writing"), make)
    ).entry.file
