"""The rows of a worksheet as XML, made a column at a time. Cell by cell, a library takes ten times as long."""

from collections.abc import Iterator, Mapping

import polars as pl

_CELLS_AT_ONCE = 50_000
# Excel counts days from the end of 1899.
_DAYS_TO_1970, _MICROSECONDS_A_DAY = 25_569, 86_400e6
_UNWRITABLE = [*range(9), *range(11, 32), 0xFFFE, 0xFFFF]
_ESCAPES = {"&": "&amp;", "<": "&lt;", ">": "&gt;"} | {chr(code): f"_x{code:04X}_" for code in _UNWRITABLE}


def _number(cells: pl.Expr, dtype: pl.DataType) -> pl.Expr:
    if dtype == pl.Time:
        return cells.cast(pl.Int64) / 1000 / _MICROSECONDS_A_DAY
    if dtype.is_temporal():
        return cells.cast(pl.Datetime("us")).cast(pl.Int64) / _MICROSECONDS_A_DAY + _DAYS_TO_1970
    return pl.when(cells.is_finite()).then(cells) if dtype.is_float() else cells


def _cell(at: int, dtype: pl.DataType, row: pl.Expr, style: str) -> pl.Expr:
    """Null for an empty one. Text is always an inline string, and so never a formula."""
    from xlsxwriter.utility import xl_col_to_name

    cells = pl.nth(at)
    if dtype == pl.Boolean:
        opening, value, closing = ' t="b"><v>', cells.cast(pl.UInt8), "</v></c>"
    elif dtype.is_numeric() or dtype.is_temporal():
        opening, value, closing = f' s="{style}"><v>' if style else "><v>", _number(cells, dtype), "</v></c>"
    else:
        value = cells.cast(pl.String).str.replace_all("_x[0-9a-fA-F]{4}_", "_x005F$0").str.replace_many(_ESCAPES)
        opening, closing = ' t="inlineStr"><is><t xml:space="preserve">', "</t></is></c>"
    return pl.concat_str(pl.lit(f'<c r="{xl_col_to_name(at)}'), row, pl.lit(f'"{opening}'), value, pl.lit(closing))


def rows_xml(frame: pl.DataFrame, styles: Mapping[int, str]) -> Iterator[bytes]:
    """From the sheet's second row on. `styles` has the number of each column's style, where it has one."""
    step = max(1, _CELLS_AT_ONCE // max(1, frame.width))
    for start in range(0, frame.height, step):
        row = pl.int_range(start + 2, start + 2 + pl.len()).cast(pl.String)
        cells = (_cell(at, dtype, row, styles.get(at, "")) for at, dtype in enumerate(frame.dtypes))
        line = pl.concat_str(pl.lit('<row r="'), row, pl.lit('">'), *cells, pl.lit("</row>"), ignore_nulls=True)
        yield frame.slice(start, step).lazy().select(line.str.join()).collect().item().encode()
