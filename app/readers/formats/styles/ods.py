"""The styles of an ODS sheet."""

import io
import re
import zipfile

from app.readers.formats.markup import Element, below, parse_xml
from app.readers.formats.styles.number_formats import applies
from app.readers.grid import Format, FormattedCell, Merge, Styles
from app.readers.parsed import ReadOptions

_TABLE, _OFFICE, _STYLE, _FO = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}"
    for name in ("table", "office", "style", "xsl-fo-compatible")
)
_SIGNS_OF_STYLE = (b'-spanned="', b'value-type="time"', b'value-type="percentage"', b"table:formula=")
_SOME_MARGIN = re.compile(rb'margin-left="[0.]*[1-9]')
_DURATION = re.compile(r"(-?)P(?:(\d+)D)?T?(?:(\d+)H)?(?:(\d+)M)?(?:([\d.]+)S)?")
_SPACES_PER = {"mm": 1, "cm": 10, "in": 25, "pt": 0.35}


def _indents(document: Element) -> dict[str | None, int]:
    indents = {}
    for style in document.iter(f"{_STYLE}style"):
        for paragraph in below(style, "paragraph-properties"):
            margin = re.fullmatch(r"([\d.]+)(mm|cm|in|pt)", paragraph.get(f"{_FO}margin-left", ""))
            if margin and paragraph.get(f"{_FO}text-align") != "end":
                indents[style.get(f"{_STYLE}name")] = round(float(margin[1]) * _SPACES_PER[margin[2]])
    return indents


def _format(cell: Element) -> tuple[Format, float] | None:
    kind = cell.get(f"{_OFFICE}value-type")
    if kind == "percentage":
        return Format.PERCENT, float(cell.get(f"{_OFFICE}value", "0"))
    if kind == "time" and (duration := _DURATION.fullmatch(cell.get(f"{_OFFICE}time-value", ""))):
        days, hours, minutes, seconds = (float(part or 0) for part in duration.groups()[1:])
        days += hours / 24 + minutes / 1_440 + seconds / 86_400
        return Format.CLOCK, -days if duration[1] else days
    has_no_result = kind is None and cell.get(f"{_TABLE}formula") and len(cell) == 0
    return (Format.NO_RESULT, 0) if has_no_result else None


def _count(element: Element, attribute: str) -> int:
    return int(element.get(f"{_TABLE}number-{attribute}", "1"))


def ods_styles(data: bytes, name: str, options: ReadOptions) -> Styles:
    styles = Styles()
    content = zipfile.ZipFile(io.BytesIO(data)).read("content.xml")
    if not any(sign in content for sign in _SIGNS_OF_STYLE) and not _SOME_MARGIN.search(content):
        return styles
    document = parse_xml(content)
    indents = _indents(document)
    sheets = (sheet for sheet in document.iter(f"{_TABLE}table") if sheet.get(f"{_TABLE}name") == name)
    row = 1
    for line in (line for sheet in sheets for line in sheet.iter(f"{_TABLE}table-row")):
        column, rows = 0, _count(line, "rows-repeated")
        for cell in line:
            columns = _count(cell, "columns-repeated")
            bottom, right = row + _count(cell, "rows-spanned") - 1, column + _count(cell, "columns-spanned") - 1
            if (bottom, right) != (row, column):
                styles.merges.append(Merge(row, column, bottom, right))
            if len(cell) and (indent := indents.get(cell.get(f"{_TABLE}style-name"))):
                styles.indents[row, column] = indent
            if (found := _format(cell)) and applies(*found):
                options.check_size(row + rows - 1, column + columns)
                places = ((row + down, column + across) for down in range(rows) for across in range(columns))
                styles.formatted += (FormattedCell(*place, *found) for place in places)
            column += columns
        row += rows
    return styles
