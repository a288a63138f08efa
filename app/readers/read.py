"""The readers' entrance: any file's bytes to one table."""

from collections.abc import Callable
from functools import partial

from app.core.failures import TooLarge, Unreadable
from app.readers.formats.archive import gunzip, read_tar, read_zip
from app.readers.formats.delimited import read_delimited
from app.readers.formats.gdal import read_geopackage
from app.readers.formats.html_tables import read_html
from app.readers.formats.json_tables import read_json
from app.readers.formats.sniff import first_lines, kind_of, no_data
from app.readers.formats.workbook import read_workbook
from app.readers.formats.xml_tables import read_xml
from app.readers.parsed import Parsed, ReadOptions

_MAX_NESTED_ARCHIVES = 3
_READERS: dict[str, Callable[[bytes, str | None, ReadOptions], Parsed]] = {
    "text": read_delimited,
    "json": read_json,
    "xml": read_xml,
    "html table": read_html,
    "gpkg": read_geopackage,
    "xls": partial(read_workbook, format="XLS"),
}


def read_table(data: bytes, table: str | None, options: ReadOptions, depth: int = 0) -> Parsed:
    """Read the table named `table`, or else the file's main one."""
    if depth > _MAX_NESTED_ARCHIVES:
        raise TooLarge("packed-too-often", most=_MAX_NESTED_ARCHIVES)

    def read_member(member: bytes, inner: str | None) -> Parsed:
        return read_table(member, inner, options, depth + 1)

    match kind := kind_of(data):
        case "empty" | "html":
            raise no_data(data)
        case "gzip":
            return read_member(gunzip(data, options), table)
        case "zip":
            return read_zip(data, table, options, read_member)
        case "tar":
            return read_tar(data, table, options, read_member)
    try:
        return _READERS[kind](data, table, options)
    except Unreadable as failure:
        failure.excerpt = first_lines(data)
        raise
