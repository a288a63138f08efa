"""CSV in which text stays text, whichever separator a spreadsheet splits it at."""

import polars as pl

TIMESTAMP, TIME = "%Y-%m-%dT%H:%M:%S%.f", "%H:%M:%S%.f"
_STARTS_A_FORMULA = r"^(?:[=@\t\r]|[+\-].)"
_PLAIN_NUMBER = r"^[+\-][0-9]+(?:[.,][0-9]+)?$"
_NEEDS_QUOTES = r'[",;\t\r\n]|^$'
# Excel makes 1100101 of the key 01100101, and a date of the house number 1-3.
_EXCEL_WOULD_CONVERT = r"^[0-9][0-9 .,:/eE\-]{0,60}$"
_SURVIVES_AS_A_NUMBER = r"^(?:0|[1-9][0-9]{0,10})$"


def _defused(text: pl.Expr) -> pl.Expr:
    runs = text.str.contains(_STARTS_A_FORMULA) & ~text.str.contains(_PLAIN_NUMBER)
    return pl.when(~runs).then(text).otherwise("'" + text)


def _quoted(text: pl.Expr) -> pl.Expr:
    return pl.when(~text.str.contains(_NEEDS_QUOTES)).then(text).otherwise('"' + text.str.replace_all('"', '""') + '"')


def _field(cells: pl.Series) -> pl.Series:
    """German Excel splits at the semicolon, even within quotes that do not start the line."""
    if cells.str.contains(";", literal=True).any():
        cells = cells.str.split(";").list.eval(_defused(pl.element())).list.join(";")
    return pl.select(_quoted(_defused(pl.lit(cells)))).to_series().rename(cells.name)


def _excel_field(cells: pl.Series) -> pl.Series:
    text = pl.lit(cells)
    is_at_risk = text.str.contains(_EXCEL_WOULD_CONVERT) & ~text.str.contains(_SURVIVES_AS_A_NUMBER)
    kept = pl.when(is_at_risk).then('="' + text + '"').otherwise(_defused(text))
    return pl.select(_quoted(kept)).to_series().rename(cells.name)


def csv_bytes(frame: pl.DataFrame) -> bytes:
    header = ",".join(_field(pl.Series(frame.columns)))
    body = frame.with_columns(map(_field, frame.select(pl.col(pl.String)))).write_csv(
        include_header=False, quote_style="never", datetime_format=TIMESTAMP, time_format=TIME, float_scientific=False
    )
    return f"{header}\n{body}".encode()


def german_excel_csv_bytes(frame: pl.DataFrame) -> bytes:
    """With a byte order mark, semicolons and decimal commas."""
    header = ";".join(_excel_field(pl.Series(frame.columns)))
    truths = pl.col(pl.Boolean).replace_strict({True: "WAHR", False: "FALSCH"}, return_dtype=pl.String)
    body = frame.with_columns(*map(_excel_field, frame.select(pl.col(pl.String))), truths).write_csv(
        include_header=False,
        separator=";",
        line_terminator="\r\n",
        quote_style="never",
        decimal_comma=True,
        date_format="%d.%m.%Y",
        datetime_format="%d.%m.%Y %H:%M:%S",
        time_format="%H:%M:%S",
        float_scientific=False,
    )
    return f"{header}\r\n{body}".encode("utf-8-sig")
