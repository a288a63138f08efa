"""A sheet or text file before any judgement: its cells, and what the author used to show their structure."""

import re
from dataclasses import dataclass, field
from enum import StrEnum
from itertools import groupby
from typing import NamedTuple

import polars as pl

from app.readers import vocabulary
from app.readers.types.values import columns_where, trimmed

SPACES_PER_INDENT = 3
# Indents matter only in the labels of a table that a person could read through.
MOST_INDENTED_ROWS = 20_000
INDENTED_COLUMNS = 8
# Leading spaces that are rarer than this are slips of whoever typed a list.
_ROWS_PER_STRAY_SPACE, _ROWS_PER_STRAY_INDENT = 15, 100

Position = tuple[int, int]
"""A row, counted from 1 as the file does, and a column, counted from 0."""


class Merge(NamedTuple):
    top: int
    left: int
    bottom: int
    right: int


class Format(StrEnum):
    """Where a cell shows something else than the number that it holds."""

    PERCENT = "percent"
    CLOCK = "clock"
    """A time of day or a duration, held as days."""
    SCALED = "scaled"
    """Shown in thousands or millions."""
    NO_RESULT = "no result"
    """A formula that was saved without its result."""


class FormattedCell(NamedTuple):
    row: int
    column: int
    format: Format
    number: float


@dataclass
class Styles:
    merges: list[Merge] = field(default_factory=list)
    indents: dict[Position, int] = field(default_factory=dict)
    """In spaces."""
    formatted: list[FormattedCell] = field(default_factory=list)


@dataclass(frozen=True)
class Grid:
    cells: pl.DataFrame
    """Trimmed text, in columns that are named by their position. The first row is the file's first."""
    merges: dict[Position, Merge]
    """By their first cell, which has the text."""
    indents: dict[Position, int]
    formatted: dict[int, list[FormattedCell]]
    """By column."""
    line_widths: pl.Series | None = None
    """How many cells each line of a text file has."""


def _clock_text(days: float) -> str:
    minutes, seconds = divmod(round(abs(days) * 86_400), 60)
    return f"{'-' if days < 0 else ''}{minutes // 60:02}:{minutes % 60:02}:{seconds:02}"


def _with_formatted(cells: pl.DataFrame, formatted: list[FormattedCell]) -> pl.DataFrame:
    """The workbook library gives a date or nothing for a time, and nothing for a formula without a result."""
    texts: dict[str, dict[int, str]] = {}
    for cell in formatted:
        if cell.format in (Format.CLOCK, Format.NO_RESULT):
            text = _clock_text(cell.number) if cell.format is Format.CLOCK else vocabulary.NO_RESULT
            texts.setdefault(str(cell.column), {})[cell.row - 1] = text
    if not texts:
        return cells
    height = max(cells.height, *(max(rows) + 1 for rows in texts.values()))
    columns = {column.name: column.extend_constant(None, height - len(column)) for column in cells}
    for name, rows in texts.items():
        column = columns.get(name, pl.Series(name, [None] * height, pl.String))
        columns[name] = column.scatter(list(rows), list(rows.values()))
    return pl.DataFrame([columns[name] for name in sorted(columns, key=int)])


def _typed_indents(column: pl.Series) -> dict[Position, int]:
    """Leading spaces. Before "5 - 9" and "10 - 14" they only line up digits, so such a run shares its least."""
    labels = [(row, text.lstrip("\n")) for row, text in enumerate(column, 1) if text and text.strip()]
    indents: dict[int, int] = {}
    for is_range, group in groupby(labels, lambda label: bool(re.match(vocabulary.RANGE_LABEL, label[1].strip()))):
        spaces = {row: len(text) - len(text.lstrip()) for row, text in group}
        indents |= dict.fromkeys(spaces, min(spaces.values())) if is_range else spaces
    indents = {row: spaces for row, spaces in indents.items() if spaces}
    rows_per_slip = _ROWS_PER_STRAY_SPACE if set(indents.values()) == {1} else _ROWS_PER_STRAY_INDENT
    are_slips = len(indents) * rows_per_slip < len(labels)
    return {} if are_slips else {(row, int(column.name)): spaces for row, spaces in indents.items()}


def grid_of(texts: pl.DataFrame, styles: Styles | None = None, line_widths: pl.Series | None = None) -> Grid:
    """`texts` has its columns named by their position."""
    styles = styles or Styles()
    indents = dict(styles.indents)
    if texts.height <= MOST_INDENTED_ROWS:
        is_indented = pl.all().unique().str.contains(r"^\n*[ \u00a0\t]").any()
        for name in columns_where(texts[:, :INDENTED_COLUMNS], is_indented):
            for position, spaces in _typed_indents(texts[name]).items():
                indents[position] = indents.get(position, 0) + spaces
    formatted: dict[int, list[FormattedCell]] = {}
    for cell in styles.formatted:
        formatted.setdefault(cell.column, []).append(cell)
    cells = _with_formatted(texts, styles.formatted)
    merges = {(merge.top, merge.left): merge for merge in styles.merges}
    return Grid(trimmed(cells) if cells.width else cells, merges, indents, formatted, line_widths)


def grid_of_rows(rows: list[list[str | None]], styles: Styles | None = None) -> Grid:
    width = max(map(len, rows), default=0)
    columns = {str(at): [row[at] if at < len(row) else None for row in rows] for at in range(width)}
    return grid_of(pl.DataFrame(columns, dict.fromkeys(columns, pl.String)), styles)
