"""The styles of an XLSX sheet. Its XML is scanned for the few cells that have any, since parsing it is slow."""

import io
import posixpath
import re
import zipfile
from collections.abc import Iterable, Iterator
from functools import cache

from app.readers.formats.markup import Element, below, parse_xml
from app.readers.formats.styles.number_formats import BUILT_IN, applies, format_of, spaces_before_text
from app.readers.grid import MOST_INDENTED_ROWS, SPACES_PER_INDENT, Format, FormattedCell, Merge, Styles

_CHUNK_BYTES = 4_000_000
_SAMPLE_BYTES = 500_000
_MERGE = re.compile(rb'mergeCell ref="([A-Z]+)(\d+):([A-Z]+)(\d+)"')
_REFERENCE = re.compile(rb' r="([A-Z]+)(\d+)"')
_FORMULA = re.compile(rb"</(?:\w+:)?f>(?:<(?:\w+:)?v>([^<]*))?")
_NOT_A_NUMBER = re.compile(rb' t="[^n]')


@cache
def column_position(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters))) - 1


def whole_rows(archive: zipfile.ZipFile, member: str) -> Iterator[bytes]:
    """A sheet's XML in pieces that cut no cell."""
    with archive.open(member) as sheet:
        rest = b""
        while chunk := sheet.read(_CHUNK_BYTES):
            rows, end, rest = (rest + chunk).rpartition(b"row>")
            yield rows + end
        yield rest


def _indent(style: Element, code: str) -> int:
    alignment = style.find("{*}alignment")
    is_left = alignment is not None and alignment.get("horizontal") != "right"
    steps = int(alignment.get("indent", "0")) if alignment is not None and is_left else 0
    return steps * SPACES_PER_INDENT + spaces_before_text(code)


def _cell_tag(xml: bytes, inside: int) -> bytes:
    """The start tag of the cell whose formula ends at `inside`."""
    formula = xml.rfind(b"<", 0, inside)
    return xml[xml.rfind(b"<", 0, formula) : formula]


def _styled_cells(xml: bytes, style_ids: Iterable[bytes]) -> Iterator[tuple[bytes, bytes, bytes | None]]:
    """The style, start tag and value of each filled cell that has one of these styles."""
    ids = b"|".join(style_ids)
    content = rb"(?:<(?:\w+:)?f\b[^>]*>(?:[^<]*</(?:\w+:)?f>)?)?(?:<(?:\w+:)?v>([^<]+))?"
    for found in re.finditer(rb' s="(%s)"([^<>]*)(?<!/)>%s' % (ids, content), xml) if ids else ():
        yield found[1], xml[xml.rfind(b"<", 0, found.start()) : found.end(2)], found[3]


class XlsxStyles:
    def __init__(self, data: bytes) -> None:
        self._archive = zipfile.ZipFile(io.BytesIO(data))
        targets = {
            link.get("Id"): link.get("Target", "") for link in self._all("_rels/workbook.xml.rels", "Relationship")
        }
        self._members = {
            sheet.get("name"): posixpath.normpath(posixpath.join("xl", targets.get(str(link), ""))).lstrip("/")
            for sheet in self._all("workbook.xml", "sheet")
            for key, link in sheet.items()
            if str(key).endswith("}id")
        }
        self._was_never_calculated = any(calc.get("fullCalcOnLoad") for calc in self._all("workbook.xml", "calcPr"))
        self._formats: dict[bytes, Format] = {}
        self._indents: dict[bytes, int] = {}
        self._read_cell_styles()

    def _all(self, member: str, *tags: str) -> list[Element]:
        if f"xl/{member}" not in self._archive.namelist():
            return []
        return list(below(parse_xml(self._archive.read(f"xl/{member}")), *tags))

    def _read_cell_styles(self) -> None:
        codes = dict(BUILT_IN)
        for group in self._all("styles.xml", "numFmts", "cellXfs"):
            codes |= {int(own.get("numFmtId", "0")): own.get("formatCode", "") for own in below(group, "numFmt")}
            for number, style in enumerate(below(group, "xf")):
                code = codes.get(int(style.get("numFmtId", "0")), "")
                if format := format_of(code):
                    self._formats[b"%d" % number] = format
                if indent := _indent(style, code):
                    self._indents[b"%d" % number] = indent

    def _shows_nothing(self, member: str) -> bool:
        """No cell of the workbook has a format that matters, and the sheet's first rows have no formula."""
        with self._archive.open(member) as sheet:
            return not self._formats and b"f>" not in sheet.read(_SAMPLE_BYTES)

    def of_sheet(self, name: str, height: int, is_long_list: bool) -> Styles:
        styles = Styles()
        member = str(self._members.get(name))
        if member not in self._archive.namelist() or (is_long_list and self._shows_nothing(member)):
            return styles
        indents = self._indents if height <= MOST_INDENTED_ROWS else {}
        without_result: list[bytes] = []
        zeros: list[bytes] | None = [] if self._was_never_calculated else None
        for xml in whole_rows(self._archive, member):
            styles.merges += (
                Merge(int(top), column_position(left), int(bottom), column_position(right))
                for left, top, right, bottom in _MERGE.findall(xml)
            )
            for style, tag, value in _styled_cells(xml, {*self._formats, *indents}):
                self._add_cell(styles, tag, value, self._formats.get(style), indents.get(style, 0))
            for formula in _FORMULA.finditer(xml) if b"f>" in xml else ():
                if not formula[1]:
                    without_result.append(_cell_tag(xml, formula.start()))
                elif zeros is not None and formula[1] == b"0":
                    zeros.append(_cell_tag(xml, formula.start()))
                else:
                    zeros = None
        # Some writers store 0 for every formula, and leave the rest to Excel. Empty text is a result.
        for tag in [*without_result, *(zeros or ())]:
            if not _NOT_A_NUMBER.search(tag):
                self._add_cell(styles, tag, b"0", Format.NO_RESULT, 0)
        return styles

    @staticmethod
    def _add_cell(styles: Styles, tag: bytes, value: bytes | None, format: Format | None, indent: int) -> None:
        reference = _REFERENCE.search(tag)
        if not reference:
            return
        row, column = int(reference[2]), column_position(reference[1])
        if indent:
            styles.indents[row, column] = indent
        if format and value and not _NOT_A_NUMBER.search(tag) and applies(format, float(value)):
            styles.formatted.append(FormattedCell(row, column, format, float(value)))
