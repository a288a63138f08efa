"""CSV and its relatives, as a grid of cells."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice, zip_longest
from typing import Any

import polars as pl

from app.core.failures import Unreadable
from app.core.remarks import Remark, detail, warning
from app.readers.assembly import read_grid
from app.readers.formats.sniff import decoded
from app.readers.layout.blocks import numbered
from app.readers.parsed import Parsed, ReadOptions

# In order of preference: a comma also turns up in numbers and prose.
_DELIMITERS = ";\t|,"
_SAMPLE_CHARS = 100_000
_BATCH_ROWS = 20_000
_LONGEST_CELL = 20_000_000
# Spreadsheets, and our own exports, put an apostrophe before text that would otherwise run as a formula.
_DEFUSED = r"^'([=+\-@])"


def _reader(text: str, dialect: dict[str, Any], strict: bool = False) -> Iterator[list[str]]:
    csv.field_size_limit(_LONGEST_CELL)
    return csv.reader(io.StringIO(text, newline=""), skipinitialspace=True, strict=strict, **dialect)


def _dialect(sample: str) -> dict[str, Any]:
    """The delimiter that cuts most lines into the same number of cells."""
    scored: list[tuple[float, dict[str, Any]]] = []
    for delimiter in _DELIMITERS:
        dialect: dict[str, Any] = {"delimiter": delimiter}
        if sample.count(f"'{delimiter}'") > max(1, sample.count(f'"{delimiter}"')) and re.search(r"(?m)^'", sample):
            dialect |= {"quotechar": "'", "escapechar": "\\"}
        elif re.search(rf'\\"[^{delimiter}\r\n"]', sample) and '""' not in sample:
            dialect |= {"escapechar": "\\"}
        rows = [row for row in islice(_reader(sample, dialect), 300) if any(row)]
        widths = Counter(len(row) for row in rows if len(row) > 1)
        if not widths:
            continue
        width, lines = max(widths.items(), key=lambda item: (item[1], item[0]))
        one_column_of_decimals = len(rows[0]) == 1 and all(
            re.fullmatch(r"-?[\d.]+(,\d+)?", ",".join(row)) for row in rows[1:]
        )
        if (len(rows[0]) > 1 or 2 * widths.total() >= len(rows)) and not (delimiter == "," and one_column_of_decimals):
            share = (lines + widths.total()) / (2 * len(rows))
            scored.append((share * (0.8 if delimiter == "," else 1) + min(width, 10) / 100, dialect))
    return max(scored, key=lambda entry: entry[0])[1] if scored else {"delimiter": ";"}


def _grid(rows: Iterator[list[str]], options: ReadOptions) -> tuple[pl.DataFrame, pl.Series]:
    """The cells, and how many each line has."""
    frames: list[pl.DataFrame] = []
    widths: list[int] = []
    while batch := list(islice(rows, _BATCH_ROWS)):
        widths += map(len, batch)
        options.check_size(len(widths), max(max(map(len, batch)), *(frame.width for frame in frames), 1))
        columns = list(zip_longest(*batch)) or [(None,) * len(batch)]
        frames.append(pl.DataFrame([pl.Series(str(at), cells, pl.String) for at, cells in enumerate(columns)]))
    return pl.concat(frames, how="diagonal", rechunk=True), pl.Series(widths)


def _unquoted_grid(text: str, delimiter: str, options: ReadOptions) -> tuple[pl.DataFrame, pl.Series]:
    """Like `_grid`, and several times quicker, for text with no quoting to get wrong."""
    # polars' own split would reserve sixteen bytes for each of the file's.
    lines = pl.Series(text.replace("\r\n", "\n").replace("\r", "\n").split("\n"))
    widths = lines.str.count_matches(delimiter, literal=True).cast(pl.Int64) + 1
    width = int(widths.to_numpy().max())
    options.check_size(len(lines), width)
    return lines.str.splitn(delimiter, width).struct.unnest(), widths


def _quoted_grid(
    text: str, dialect: dict[str, Any], options: ReadOptions, warnings: list[Remark]
) -> tuple[pl.DataFrame, pl.Series]:
    try:
        return _grid(_reader(text, dialect, strict=True), options)
    except csv.Error as error:
        if "expected after" not in str(error):
            raise Unreadable("quote-never-closed") from None
    grid, widths = _grid(_reader(text, dialect), options)
    spans_rows = pl.all().str.contains("\n") & pl.all().str.contains(dialect["delimiter"], literal=True)
    if any(grid.select(spans_rows.any()).row(0)):
        warnings.append(warning("stray-quotes"))
    return grid, widths


def _uneven_lines(grid: pl.DataFrame, widths: pl.Series) -> list[Remark]:
    """A stray or missing delimiter moves values into the wrong columns, and nothing else would show it."""
    full = widths.filter(widths > 1)
    if full.n_unique() < 2:
        return []
    common_width: int = full[0] if len(full) < 4 else full.mode().sort()[-1]
    start = (widths >= common_width).arg_true()[0]
    surplus = pl.any_horizontal(
        pl.lit(False), *(pl.col(name).str.strip_chars() != "" for name in grid.columns[common_width:])
    )
    longer = grid.with_columns(surplus=surplus.fill_null(False))["surplus"]
    longer[start] = False
    shorter = widths.is_between(max(2, common_width / 2), common_width, closed="left") & (
        pl.int_range(len(widths), eager=True) > start
    )
    return [
        warning("uneven-rows", count=len(lines), kind=kind, width=common_width, first=lines[0] + 1)
        for kind, lines in (("more", longer.arg_true()), ("fewer", shorter.arg_true()))
        if len(lines)
    ]


def read_delimited(data: bytes, table: str | None, options: ReadOptions) -> Parsed:
    decoding = decoded(data)
    text = str(decoding).removeprefix("\ufeff").rstrip("\x1a\0")
    if len(re.findall(r"[\0-\x08\x0e-\x1f]", text[:4000])) > 0.02 * len(text[:4000]) + 2:
        raise Unreadable("binary-file")
    if declared := re.match(r'"?sep=(.)"?\r?\n', text):
        text = text[declared.end() :]
    dialect = _dialect(text[:_SAMPLE_CHARS]) | ({"delimiter": declared[1]} if declared else {})
    warnings: list[Remark] = []
    if dialect.get("quotechar", '"') in text:
        grid, widths = _quoted_grid(text, dialect, options, warnings)
    else:
        grid, widths = _unquoted_grid(text, dialect["delimiter"], options)
    warnings += _uneven_lines(grid, widths)
    if "'" in text:
        grid = grid.select(pl.all().str.replace(_DEFUSED, "$1"))
    parsed = read_grid(numbered(grid), table, "." if dialect["delimiter"] == "," else ",", options)
    if parsed.frame.width == 1 and parsed.frame.height < 3 and parsed.frame.dtypes == [pl.String]:
        raise Unreadable("short-text")
    if decoding.encoding.startswith("cp") and not text.isascii():
        parsed.seen.add(detail("code-page", name=decoding.encoding))
    if not parsed.siblings:
        parsed.seen.add(*warnings)
    return parsed.as_format("CSV")
