"""CSV and its relatives, as a grid of cells."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice, zip_longest
from typing import Any

import polars as pl

from app.core.failures import Unreadable
from app.core.remarks import detail
from app.readers.assembly import read_grid
from app.readers.formats.quotes import with_swallowed_rows
from app.readers.formats.sniff import decoded, encoding_of, kind_of
from app.readers.grid import grid_of
from app.readers.parsed import Parsed, ReadOptions
from app.readers.types.numbers import Notation

# In order of preference: a comma also turns up in numbers and prose.
_DELIMITERS = ";\t|,"
_SAMPLE_CHARS = 100_000
_BATCH_ROWS = 20_000
_LONGEST_CELL = 20_000_000
_FILLER_CELLS = 500
_FILLER_NAME = "(?:Spalte|Column)"
# Spreadsheets, and our own exports, put an apostrophe before text that would otherwise run as a formula.
_DEFUSED = r"^'([=+\-@])"


def _reader(text: str, dialect: dict[str, Any], strict: bool = False) -> Iterator[list[str]]:
    csv.field_size_limit(_LONGEST_CELL)
    # Spaces before a label are its indent, so they are only skipped where they would hide a quotation mark.
    is_padded = any(
        before + " " in text and re.search(rf"{re.escape(before)} +[\"']", text)
        for before in ("\n", dialect["delimiter"])
    )
    return csv.reader(io.StringIO(text, newline=""), skipinitialspace=is_padded, strict=strict, **dialect)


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
    return lines.str.splitn(delimiter, width).struct.rename_fields(list(map(str, range(width)))).struct.unnest(), widths


def _quoted_grid(text: str, dialect: dict[str, Any], options: ReadOptions) -> tuple[pl.DataFrame, pl.Series, bool]:
    """Like `_grid`, and whether every quotation mark stands where it should."""
    try:
        return *_grid(_reader(text, dialect, strict=True), options), True
    except csv.Error as error:
        if "expected after" not in str(error):
            raise Unreadable("quote-never-closed") from None
    return *_grid(_reader(text, dialect), options), False


def _without_filler(text: str) -> str:
    """A sheet that was formatted to its last column is saved with thousands of empty cells on each line."""
    sample = text[:_SAMPLE_CHARS]
    for delimiter in _DELIMITERS:
        if delimiter * _FILLER_CELLS in sample or re.search(
            rf"[{delimiter}]{_FILLER_NAME}[0-9]{{3}}[{delimiter}]", sample
        ):
            lines = pl.Series(text.split("\n"))
            filler = rf"(?:[{delimiter}](?:{_FILLER_NAME}[0-9]+)?)+(\r?)$"
            trimmed = lines.str.replace(filler, "$1")
            width = trimmed.str.count_matches(delimiter, literal=True)
            if (lines.str.count_matches(delimiter, literal=True) > width.to_numpy().max() + _FILLER_CELLS).any():
                kept = rf"^((?:[^{delimiter}]*[{delimiter}]){{{width.to_numpy().max()}}}[^{delimiter}]*).*"
                return "\n".join(re.sub(kept, r"\1", line) for line in lines)
    return text


def check_packed_size(chunks: Iterable[bytes], options: ReadOptions) -> None:
    """Refuses delimited text with too many cells while it is being unpacked, before any of it is held."""
    rows = width = 0
    is_in_quotes = False
    for chunk in chunks:
        if not width:
            if kind_of(chunk) != "text":
                return
            sample = _without_filler(chunk[:_SAMPLE_CHARS].replace(b"\0", b"").decode("latin-1"))
            widths = sorted(len(row) for row in _reader(sample, _dialect(sample)) if row)
            width = widths[len(widths) // 2] if widths else 1
        pieces = chunk.split(b'"')
        rows += b"".join(pieces[is_in_quotes::2]).count(b"\n")
        is_in_quotes ^= len(pieces) % 2 == 0
        options.check_size(rows, width)


def read_delimited(data: bytes, table: str | None, options: ReadOptions) -> Parsed:
    encoding = encoding_of(data)
    text = _without_filler(decoded(data, encoding).rstrip("\x1a\0"))
    if len(re.findall(r"[\0-\x08\x0e-\x1f]", text[:4000])) > 0.02 * len(text[:4000]) + 2:
        raise Unreadable("binary-file")
    if declared := re.match(r'"?sep=(.)"?\r?\n', text):
        text = text[declared.end() :]
    dialect = _dialect(text[:_SAMPLE_CHARS]) | ({"delimiter": declared[1]} if declared else {})
    delimiter = dialect["delimiter"]
    if dialect.get("quotechar", '"') in text:
        texts, widths, is_well_formed = _quoted_grid(text, dialect, options)
        texts, widths, remarks = with_swallowed_rows(texts, widths, delimiter, is_well_formed)
    else:
        (texts, widths), remarks = _unquoted_grid(text, delimiter, options), []
    if "'" in text:
        texts = texts.select(pl.all().str.replace(_DEFUSED, "$1"))
    parsed = read_grid(grid_of(texts, line_widths=widths), table, Notation("." if delimiter == "," else ","), options)
    if parsed.frame.width == 1 and parsed.frame.height < 3 and parsed.frame.dtypes == [pl.String]:
        raise Unreadable("short-text")
    if encoding.startswith("cp") and not text.isascii():
        parsed.seen.add(detail("code-page", name=encoding))
    parsed.seen.add(*remarks)
    return parsed.as_format("CSV")
