"""Recipes for the files behind links, their names, and how each is made."""

import re
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any

from app.cache.files import CachedFile, Entry, digest
from app.charts.plots import Drawing
from app.core.spelling import slug
from app.service.analysis import Answer
from app.service.services import Services
from app.sql.query import store_result
from app.tables.address import TableRef
from app.tables.export import MIME_TYPES, Format, store_export
from app.tables.loader import Table
from app.tables.resources import bare_name

MEDIA_TYPES = MIME_TYPES | {"png": "image/png", "vl.json": "application/json"}
_GEODATA = ("WFS", "GeoJSON", "KML", "GML", "GPX", "SHP", "GPKG")
_GENERIC_NAME = re.compile(
    r"wfs|endpunkt|downloaddienst|dienstbeschreibung|^(?:api|daten|download|datensatz|ressource|export|all)?$"
)
_LONGEST_NAME = 120


def default_format(table: Table) -> Format:
    return (
        "geojson"
        if table.stored.format in _GEODATA and table.stored.has_geometry
        else "json"
        if table.stored.format == "JSON"
        else "csv"
    )


def _file_name(title: str, suffix: str) -> str:
    return f"{slug(title)[:_LONGEST_NAME].rstrip('-') or 'daten'}.{suffix}"


def table_file_name(table: Table, format: Format) -> str:
    title, own = slug(table.dataset.plain_title), slug(bare_name(table.resource))
    adds = (
        table.stored.format != "WFS" and not _GENERIC_NAME.search(own) and set(own.split("-")) - set(title.split("-"))
    )
    return _file_name((own if own.startswith(title) else f"{title} {own}") if adds else title, format)


def table_recipe(table: Table, format: Format) -> dict[str, Any]:
    return {"table": table.pinned.arguments, "format": format}


def table_link(services: Services, table: Table, format: Format) -> str:
    return services.links.url(table_recipe(table, format), table_file_name(table, format))


def _query_recipe(sql: str, tables: Mapping[str, Table], format: str) -> dict[str, Any]:
    return {"sql": sql, "tables": {alias: table.pinned.arguments for alias, table in tables.items()}, "format": format}


def result_link(services: Services, sql: str, answer: Answer, format: Format) -> str:
    subject = next((table.dataset.plain_title for table in answer.tables.values()), "")
    return services.links.url(_query_recipe(sql, answer.tables, format), _file_name(f"abfrage {subject}", format))


def chart_link(services: Services, sql: str, answer: Answer, drawing: Drawing, format: str) -> str:
    assert answer.picture
    recipe = _query_recipe(sql, answer.tables, format) | {"chart": asdict(drawing)}
    return services.links.url(recipe, _file_name(answer.picture.title, format))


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
        query, _ = await services.analysis.prepare(recipe["sql"], refs)
        inputs = query

        async def make(folder: Path, _old: Entry | None) -> Entry:
            if "chart" not in recipe:
                return await services.query_workers.run(store_result, query, format, folder)
            picture = (await services.analysis.chart(recipe["sql"], refs, Drawing(**recipe["chart"]))).picture
            assert picture
            return Entry(file=CachedFile.write(folder / "chart", picture.png if format == "png" else picture.spec))

    return (await services.store.get(digest("file", recipe, inputs), Entry, "writing the file", make)).entry.file
