"""What the files behind links are called."""

import re
import zlib
from collections.abc import Mapping

from app.core.spelling import slug
from app.service.charts import Chart
from app.tables.export import FileFormat
from app.tables.loader import Table
from app.tables.resources import bare_name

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


def result_file_name(tables: Mapping[str, Table], format: str) -> str:
    subject = next((table.dataset.plain_title for table in tables.values()), "")
    return _file_name(f"abfrage {subject}", format)


def chart_file_name(chart: Chart, format: str) -> str:
    return _file_name(chart.picture.title if format == "png" else "spec", format)
