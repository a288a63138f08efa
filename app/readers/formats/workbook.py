"""XLSX, XLS and ODS workbooks, as one grid of cells for each sheet."""

import re
import zipfile
from collections.abc import Callable
from functools import partial

import fastexcel
import polars as pl

from app.core.failures import Unreadable
from app.core.messages import say
from app.readers.assembly import read_grid
from app.readers.choice import choose
from app.readers.layout.blocks import numbered
from app.readers.parsed import Parsed, Part, ReadOptions
from app.readers.types.numbers import DOT_OR_THOUSANDS
from app.readers.types.values import columns_where

_RANGE = re.compile(rb'<dimension ref="(?:[A-Z]+\d+:)?([A-Z]{1,3})(\d+)"')
_FILLED_CELL = re.compile(rb'<c r="([A-Z]{1,3})(\d+)"[^<>]*[^/<>]?><(?:v|is|f)')
_ALWAYS_SCANNED_BYTES = 20_000
_CHUNK_BYTES = 4_000_000
# fastexcel writes a number with nine decimals, which leaves too few digits of a very small one.
_ROUNDED_AWAY = r"^-?0\.000[0-9]{5,6}$"


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))


def check_sheet_sizes(archive: zipfile.ZipFile, options: ReadOptions) -> None:
    """One cell in a far corner makes the library allocate the whole rectangle."""
    for member in archive.infolist():
        if not re.fullmatch(r"xl/worksheets/[^/]+\.xml", member.filename):
            continue
        with archive.open(member) as sheet:
            content = sheet.read(_ALWAYS_SCANNED_BYTES)
            declared = _RANGE.search(content)
            columns, rows = (_column_number(declared[1]), int(declared[2])) if declared else (0, 0)
            # The declared range includes cells that are only formatted, so it cannot refuse a sheet by itself.
            if (
                len(content) == _ALWAYS_SCANNED_BYTES
                and columns <= options.max_columns
                and rows * columns <= options.max_cells
            ):
                continue
            rows = columns = 0
            while content:
                cells = _FILLED_CELL.findall(content)
                rows = max(rows, int(cells[-1][1]) if cells else 0)
                columns = max([columns, *map(_column_number, {letters for letters, _ in cells})])
                options.check_size(rows, columns)
                content = sheet.read(_CHUNK_BYTES)


def _load(book: fastexcel.ExcelReader, name: str, dtype: fastexcel.DType) -> fastexcel.ExcelSheet:
    return book.load_sheet(name, header_row=None, skip_rows=0, dtypes=dtype)


def _with_true_numbers(book: fastexcel.ExcelReader, name: str, grid: pl.DataFrame) -> pl.DataFrame:
    """As text, the number 1.234 and a typed "1.234" look alike. Only where that matters is the sheet read again."""
    cell = pl.all().drop_nulls()
    either_way = cell.str.contains(DOT_OR_THOUSANDS)
    surely_decimal = cell.str.contains(r"^-?[0-9]+\.[0-9]+$") & ~either_way
    dotted = grid.select(columns_where(grid, pl.all().str.contains(".", literal=True).any()))
    if not dotted.width:
        return grid
    unsettled = either_way.any() & (~surely_decimal.any() | cell.str.contains(r"^[0-9.]+,[0-9]+$").any())
    if names := columns_where(dotted, unsettled):
        # Only a true number converts to a boolean. A fourth decimal cannot be a group of thousands.
        is_number = _load(book, name, "boolean").to_polars()
        grid = grid.with_columns(
            (grid[n] + "0").zip_with(is_number[n].is_not_null() & grid[n].str.contains(DOT_OR_THOUSANDS), grid[n])
            for n in names
        )
    if names := columns_where(dotted, pl.all().str.contains(_ROUNDED_AWAY).any()):
        exact = _load(book, name, "float").to_polars()
        grid = grid.with_columns(
            exact[n].cast(pl.String).zip_with((exact[n].abs() < 0.001).fill_null(False) & (exact[n] != 0), grid[n])
            for n in names
        )
    return grid


def read_workbook(data: bytes, table: str | None, options: ReadOptions, format: str) -> Parsed:
    def read(name: str, grid: pl.DataFrame, block: str | None) -> Parsed:
        # True numbers always have a point, so they say nothing about how the author types.
        return read_grid(numbered(_with_true_numbers(book, name, grid)), block, ",", options, others_settle_mark=False)

    try:
        book = fastexcel.read_excel(data)
        parts = []
        for name in book.sheet_names:
            try:
                sheet = _load(book, name, "string")
            except fastexcel.FastExcelError as error:
                if "not a worksheet" in str(error).lower():
                    continue
                raise
            options.check_size(sheet.height, sheet.width)
            grid = sheet.to_polars()
            filled = sum(column.count() for column in grid)
            size = say("size-of-grid", rows=grid.height, width=grid.width) if filled else say("size-empty")
            shown = sheet.visible == "visible"
            parts.append(
                Part(
                    name,
                    size if shown else say("size-hidden", size=size),
                    filled if shown else filled / 1e9,
                    partial(read, name, grid),
                )
            )
        return choose(parts, table).as_format(format)
    except fastexcel.FastExcelError as error:
        cause = str(error).splitlines()[0]
        raise Unreadable("workbook-damaged", exception=cause) from None


def sheet_texts(data: bytes, options: ReadOptions, wanted: Callable[[str], bool]) -> dict[str, list[list[str]]]:
    book = fastexcel.read_excel(data)
    sheets = {name: _load(book, name, "string").to_polars() for name in book.sheet_names if wanted(name)}
    return {name: [[c for c in row if c] for row in grid.rows() if any(row)] for name, grid in sheets.items()}
