"""XLSX, XLS and ODS workbooks, as one grid for each sheet."""

from collections.abc import Callable
from functools import cache, partial

import fastexcel
import polars as pl

from app.core.failures import Unreadable
from app.core.messages import say
from app.readers.assembly import read_grid
from app.readers.choice import choose
from app.readers.formats.sheet_sizes import within_limits
from app.readers.formats.sniff import kind_of
from app.readers.formats.styles.ods import ods_styles
from app.readers.formats.styles.raised_marks import raised_marks
from app.readers.formats.styles.xls import xls_styles
from app.readers.formats.styles.xlsx import XlsxStyles
from app.readers.grid import Styles, grid_of
from app.readers.parsed import Parsed, Part, ReadOptions
from app.readers.types.numbers import DOT_OR_THOUSANDS, Notation
from app.readers.types.values import columns_where

# Up to this size, reading a sheet a second time costs no time to speak of.
_SMALL_SHEET_CELLS = 30_000
_LONG_LIST_ROWS = 10_000
_WEIGHT_OF_HIDDEN_CELL = 1e-9
# fastexcel writes a number with nine decimals, which leaves too few digits of a very small one.
_ROUNDED_AWAY = r"^-?0\.000[0-9]{5,6}$"
_TIME_OR_TYPED_PERCENT = r"^(?:1899|190[0-4])-[0-9]{2}-|[0-9] ?%$"


def _load(book: fastexcel.ExcelReader, name: str, dtype: fastexcel.DType) -> fastexcel.ExcelSheet:
    return book.load_sheet(name, header_row=None, skip_rows=0, dtypes=dtype)


def _cells(sheet: fastexcel.ExcelSheet) -> pl.DataFrame:
    return sheet.to_polars().rename({column.name: str(column.absolute_index) for column in sheet.selected_columns})


def _is_small(texts: pl.DataFrame) -> bool:
    return texts.height * texts.width <= _SMALL_SHEET_CELLS


def _is_long_list(texts: pl.DataFrame) -> bool:
    """With a header of one full line and a label in every row, it has no merges that are worth a second pass."""
    return texts.height > _LONG_LIST_ROWS and all(texts.row(0)) and not texts[:, 0].has_nulls()


def _with_true_numbers(book: fastexcel.ExcelReader, name: str, texts: pl.DataFrame) -> pl.DataFrame:
    """As text, the number 1.234 and a typed "1.234" look alike. The number gets a fourth decimal."""
    dotted = texts.select(columns_where(texts, pl.all().str.join().str.contains(".", literal=True)))
    if not dotted.width:
        return texts
    either_way = pl.all().str.contains(DOT_OR_THOUSANDS)
    if names := columns_where(dotted, either_way.any()):
        surely_decimal = pl.all().str.contains(r"^-?[0-9]+\.[0-9]+$") & ~either_way
        in_doubt = ~surely_decimal.any() | pl.all().str.contains(r"^[0-9.]+,[0-9]+$").any()
        # Only a true number converts to a boolean.
        must_ask = _is_small(texts) or columns_where(dotted.select(names), in_doubt)
        numbers = _cells(_load(book, name, "boolean")) if must_ask else texts
        texts = texts.with_columns(
            (texts[n] + "0").zip_with(numbers[n].is_not_null() & texts[n].str.contains(DOT_OR_THOUSANDS), texts[n])
            for n in names
        )
    if names := columns_where(dotted, pl.all().str.contains(_ROUNDED_AWAY).any()):
        exact = _cells(_load(book, name, "float"))
        texts = texts.with_columns(
            exact[n].cast(pl.String).zip_with((exact[n].abs() < 0.001).fill_null(False) & (exact[n] != 0), texts[n])
            for n in names
        )
    return texts


def _with_raised_marks(
    book: fastexcel.ExcelReader, name: str, texts: pl.DataFrame, marks: dict[str, str]
) -> pl.DataFrame:
    if not marks or not (names := columns_where(texts, pl.all().is_in(list(marks)).any())):
        return texts
    numbers = _cells(_load(book, name, "boolean"))
    return texts.with_columns(texts[n].zip_with(numbers[n].is_not_null(), texts[n].replace(marks)) for n in names)


def _style_reader(data: bytes, format: str, options: ReadOptions) -> Callable[[str, pl.DataFrame], Styles]:
    def of_xls(name: str, texts: pl.DataFrame) -> Styles:
        # xlrd is ten times slower than fastexcel, so a large sheet is asked only if its values depend on it.
        is_needed = _is_small(texts) or columns_where(texts, pl.all().str.contains(_TIME_OR_TYPED_PERCENT).any())
        return xls_styles(data, name) if is_needed and texts.width else Styles()

    if format == "XLSX":
        styles = XlsxStyles(data)
        return lambda name, texts: styles.of_sheet(name, texts.height, _is_long_list(texts))
    return of_xls if format == "XLS" else lambda name, _texts: ods_styles(data, name, options)


def _part(sheet: fastexcel.ExcelSheet, read: Callable[[Callable[[], pl.DataFrame], str | None], Parsed]) -> Part:
    """Turning a sheet's numbers into text takes half as long as loading it, and so waits until they are needed."""
    cells, area = cache(partial(_cells, sheet)), sheet.height * sheet.width
    size = say("size-of-grid", rows=sheet.height, width=sheet.width) if area else say("size-empty")
    is_shown = sheet.visible == "visible"
    weight_of_cell = 1 if is_shown else _WEIGHT_OF_HIDDEN_CELL
    return Part(
        sheet.name,
        size if is_shown else say("size-hidden", size=size),
        area * weight_of_cell,
        partial(read, cells),
        weigh=lambda: sum(column.count() for column in cells()) * weight_of_cell,
    )


def read_workbook(data: bytes, table: str | None, options: ReadOptions, format: str) -> Parsed:
    """An XLSX file must be `within_limits`."""

    def read(name: str, cells: Callable[[], pl.DataFrame], block: str | None) -> Parsed:
        texts = cells()
        if format == "XLSX" and not _is_long_list(texts):
            texts = _with_raised_marks(book, name, texts, raised_marks(data))
        grid = grid_of(_with_true_numbers(book, name, texts), styles_of(name, texts))
        return read_grid(grid, block, Notation(",", is_sheet=True), options)

    try:
        book = fastexcel.read_excel(data)
        styles_of = _style_reader(data, format, options)
        parts = []
        for name in book.sheet_names:
            try:
                sheet = _load(book, name, "string")
            except fastexcel.FastExcelError as error:
                if "not a worksheet" in str(error).lower():
                    continue
                raise
            options.check_size(sheet.height, sheet.width)
            parts.append(_part(sheet, partial(read, name)))
        return choose(parts, table).as_format(format)
    except fastexcel.FastExcelError as error:
        cause = str(error).splitlines()[0]
        raise Unreadable("workbook-damaged", exception=cause) from None


def sheet_texts(data: bytes, options: ReadOptions, wanted: Callable[[str], bool]) -> dict[str, list[list[str]]]:
    book = fastexcel.read_excel(within_limits(data, options) if kind_of(data) == "zip" else data)
    sheets = {name: _load(book, name, "string").to_polars() for name in book.sheet_names if wanted(name)}
    return {name: [[c for c in row if c] for row in texts.rows() if any(row)] for name, texts in sheets.items()}
