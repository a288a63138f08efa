"""Keeps an XLSX sheet within the limits before it is loaded: one far cell makes the library allocate the rectangle."""

import io
import re
import zipfile
from collections import Counter

from app.readers.formats.styles.xlsx import column_position, whole_rows
from app.readers.parsed import ReadOptions

_RANGE = re.compile(rb'<dimension ref="(?:[A-Z]+\d+:)?([A-Z]{1,3})(\d+)"')
_FILLED_CELL = re.compile(rb'<c r="([A-Z]{1,3})(\d+)"[^<>]*[^/<>]?><(?:v|is|f)')
_CELL = re.compile(rb'<c r="([A-Z]{1,3})\d+"[^<>]*?(?:/>|>.*?</c>)', re.S)
_ALWAYS_SCANNED_BYTES = 20_000
_FEWEST_FILLER_COLUMNS = 100


def _declares_a_safe_size(archive: zipfile.ZipFile, member: str, options: ReadOptions) -> bool:
    """The declared range includes cells that are only formatted, so it cannot refuse a sheet by itself."""
    with archive.open(member) as sheet:
        start = sheet.read(_ALWAYS_SCANNED_BYTES)
    declared = _RANGE.search(start)
    columns, rows = (column_position(declared[1]) + 1, int(declared[2])) if declared else (0, 0)
    return (
        len(start) == _ALWAYS_SCANNED_BYTES and columns <= options.max_columns and rows * columns <= options.max_cells
    )


def _width_without_filler(archive: zipfile.ZipFile, member: str, options: ReadOptions) -> int | None:
    """Filler is a header that runs on far beyond the data, as "Spalte1" to "Spalte16372". None if there is none."""
    rows = 0
    cells_per_column: Counter[bytes] = Counter()
    for xml in whole_rows(archive, member):
        cells = _FILLED_CELL.findall(xml)
        rows = max(rows, int(cells[-1][1]) if cells else 0)
        cells_per_column.update(letters for letters, _ in cells)
        counts = {column_position(letters): count for letters, count in cells_per_column.items()}
        width = 1 + max(counts, default=-1)
        used = 1 + max((column for column, count in counts.items() if count > 1), default=-1)
        has_filler = used > 0 and sum(column >= used for column in counts) >= _FEWEST_FILLER_COLUMNS
        options.check_size(rows, used if has_filler else width)
    return used if has_filler and (width > options.max_columns or rows * width > options.max_cells) else None


def _narrowed(xml: bytes, width: int) -> bytes:
    return _CELL.sub(
        lambda cell: cell[0] if column_position(cell[1]) < width else b"", _RANGE.sub(b'<dimension ref="A1"', xml)
    )


def within_limits(data: bytes, options: ReadOptions) -> bytes:
    """The workbook, without its filler; or raises if a sheet is too large."""
    archive = zipfile.ZipFile(io.BytesIO(data))
    widths = {
        member: _width_without_filler(archive, member, options)
        for member in archive.namelist()
        if re.fullmatch(r"xl/worksheets/[^/]+\.xml", member) and not _declares_a_safe_size(archive, member, options)
    }
    if not any(widths.values()):
        return data
    rewritten = io.BytesIO()
    with zipfile.ZipFile(rewritten, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as copy:
        for member in dict.fromkeys(archive.namelist()):
            width = widths.get(member)
            with copy.open(member, "w") as target:
                for xml in whole_rows(archive, member):
                    target.write(_narrowed(xml, width) if width else xml)
    return rewritten.getvalue()
