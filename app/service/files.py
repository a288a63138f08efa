"""Recipes for the files behind links, their names, and how each is made."""

import re
from dataclasses import asdict
from pathlib import Path
from typing import Any

from app.cache.files import CachedFile, Entry, digest
from app.charts.plots import Drawing
from app.core.messages import say
from app.core.spelling import slug
from app.service.charts import Chart, draw_chart
from app.service.queries import Answer, prepare
from app.service.services import Services
from app.sql.query import store_result
from app.tables.address import TableRef
from app.tables.export import MIME_TYPES, Format, store_export
from app.tables.loader import Table
from app.tables.resources import bare_name

MEDIA_TYPES = MIME_TYPES | {"png": "image/png", "vl.json": "application/json"}
_GENERIC_NAME = re.compile(
    r"wfs|endpunkt|downloaddienst|dienstbeschreibung|^(?:api|daten|download|datensatz|ressource|export|all)?$"
)
_LONGEST_NAME = 120


def _file_name(title: str, suffix: str) -> str:
    return f"{slug(title)[:_LONGEST_NAME].rstrip('-') or 'daten'}.{suffix}"


def table_file_name(table: Table, format: Format) -> str:
    title, own = slug(table.dataset.plain_title), slug(bare_name(table.resource))
    adds = table.info.format != "WFS" and not _GENERIC_NAME.search(own) and set(own.split("-")) - set(title.split("-"))
    return _file_name((own if own.startswith(title) else f"{title} {own}") if adds else title, format)


def table_recipe(table: Table, format: Format) -> dict[str, Any]:
    return {"table": table.pinned.arguments, "format": format}


def table_link(services: Services, table: Table, format: Format) -> str:
    return services.links.url(table_recipe(table, format), table_file_name(table, format))


def _query_recipe(answer: Answer, format: str) -> dict[str, Any]:
    tables = {alias: table.pinned.arguments for alias, table in answer.tables.items()}
    return {"sql": answer.sql, "tables": tables, "format": format}


def result_link(services: Services, answer: Answer, format: Format) -> str:
    subject = next((table.dataset.plain_title for table in answer.tables.values()), "")
    return services.links.url(_query_recipe(answer, format), _file_name(f"abfrage {subject}", format))


def chart_file_name(chart: Chart, format: str) -> str:
    return _file_name(chart.picture.title, format)


def chart_link(services: Services, chart: Chart, format: str) -> str:
    recipe = _query_recipe(chart.answer, format) | {"chart": asdict(chart.drawing)}
    return services.links.url(recipe, chart_file_name(chart, format))


async def make_file(services: Services, recipe: dict[str, Any]) -> CachedFile:
    """The recipe's file, from the data as it is now."""
    format = recipe["format"]
    if "table" in recipe:
        view = (await services.tables.load(TableRef(**recipe["table"]))).view
        inputs: object = view

        async def make(folder: Path, _old: Entry | None) -> Entry:
            return await services.load_workers.run(store_export, view, format, folder)

    else:
        refs = {alias: TableRef(**ref) for alias, ref in recipe["tables"].items()}
        query, _ = await prepare(services, recipe["sql"], refs)
        inputs = [table.view for table in query.tables.values()], query.areas

        async def make(folder: Path, _old: Entry | None) -> Entry:
            if "chart" not in recipe:
                return await services.query_workers.run(store_result, query, format, folder)
            picture = (await draw_chart(services, recipe["sql"], refs, Drawing(**recipe["chart"]))).picture
            return Entry(file=CachedFile.write(folder / "chart", picture.png if format == "png" else picture.spec))

    return (await services.store.get(digest("file", recipe, inputs), Entry, say("status-writing"), make)).entry.file
