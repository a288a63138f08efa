"""Hands over a whole table."""

from dataclasses import dataclass
from typing import Literal

from app.core.failures import Invalid
from app.core.remarks import Remark, warning
from app.core.settings import MEGABYTE
from app.service.file_names import table_file_name
from app.service.files import table_link
from app.service.previews import table_remarks
from app.service.services import Services
from app.tables.address import TableRef
from app.tables.export import TEXT_FORMATS, Format, inline
from app.tables.loader import Table

Delivery = Literal["auto", "inline", "link"]

_GEODATA = ("WFS", "GeoJSON", "KML", "GML", "GPX", "SHP", "GPKG")


@dataclass(frozen=True)
class Download:
    table: Table
    rows: int
    format: Format
    name: str
    link: str
    text: str | None
    """The file itself, or its first rows, where the delivery asks for that."""
    remarks: list[Remark]


def _default_format(table: Table) -> Format:
    if table.info.format in _GEODATA and table.info.has_geometry:
        return "geojson"
    return "json" if table.info.format == "JSON" else "csv"


async def offer_download(services: Services, ref: TableRef, format: Format | None, delivery: Delivery) -> Download:
    settings = services.settings
    if delivery == "inline" and format and format not in TEXT_FORMATS:
        raise Invalid("binary-by-link-only", format=format)
    services.query_workers.warm()
    table = await services.tables.load(ref)
    format = format or _default_format(table)
    most_bytes = {"auto": settings.inline_chars, "inline": int(settings.max_inline_mb * MEGABYTE), "link": 0}[delivery]
    most_rows = settings.max_inline_features if table.info.format == "WFS" else None
    file = await services.query_workers.run(inline, table.view, format, most_bytes, most_rows, delivery == "inline")
    is_cut = file.text is not None and file.rows < file.total
    cut = [warning("inline-file-cut", count=file.rows, total=file.total)] if is_cut else []
    name, link = table_file_name(table, format), table_link(services, table, format)
    return Download(table, file.total, format, name, link, file.text, table_remarks(table, [*file.remarks, *cut]))
