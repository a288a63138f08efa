"""Cuts a grid into the regions of its tables, each with its title above and its footnotes below."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from app.core.spelling import squash
from app.readers import vocabulary
from app.readers.layout.header import Header, find_header
from app.readers.layout.helper_cells import helper_cells_start
from app.readers.layout.region import Kind, Mask, Region, Row
from app.readers.layout.side_by_side import split_sideways

MOST_TABLES = 200
# Each costs a search for a header. More of them are a habit of the table's rows.
_MOST_FALSE_STARTS = 100
_LONGEST_TITLE = 12


@dataclass(frozen=True)
class Piece:
    region: Region
    header: Header
    repeated_rows: int = 0
    """How many rows were dropped because they repeat the header on a new page."""


def _looks_like_header(region: Region, header: Header) -> Mask:
    """Rows without amounts that begin with the header's corner, repeat its years, or have others and no label."""
    is_alike = ~region.has_amounts & (region.fill > 1)
    rows = np.flatnonzero(is_alike)
    if header.is_missing or not header.value_columns or len(rows) > min(region.height / 2, _MOST_FALSE_STARTS * 5):
        return np.zeros(region.height, dtype=bool)
    of_header = region.kinds[header.start : header.end]
    years = np.count_nonzero((region.kinds[rows] == Kind.YEAR) & (of_header == Kind.YEAR).any(axis=0), axis=1)
    figures = {tuple(row.cells[1:]) for row in region.rows(header.start, header.end)}
    are_years = years > 1
    for at in np.flatnonzero(are_years & (region.kinds[rows, 0] != Kind.EMPTY)):
        are_years[at] = tuple(region.row(int(rows[at])).cells[1:]) in figures
    corners = [row.cells[0] for row in region.rows(header.start, header.end) if row.cells[0]]
    is_alike[rows] = are_years | region.cells(rows)[:, 0].is_in(corners[:1]).fill_null(False).to_numpy()
    return np.asarray(is_alike)


def _may_start_a_header(region: Region, header: Header) -> Iterator[int]:
    """Rows of several labels that are set off from what is above: words, or else years, days or ages."""
    is_below_title = np.append(False, (region.fill[:-1] == 1) & region.is_after_gap[:-1]) & region.is_after_gap
    is_set_off = region.is_set_off & (region.fill > 1)
    is_set_off &= ~region.has_amounts | is_below_title | (region.kinds[:, 0] == Kind.EMPTY)
    rows = np.flatnonzero(is_set_off | _looks_like_header(region, header))
    first_data = header.end + int(region.has_values[header.end :].argmax())
    return islice(map(int, rows[rows > first_data]), _MOST_FALSE_STARTS * 5)


def _end_of_data(region: Region, before: int) -> int:
    """The row after the last one with figures."""
    end = before
    while end > 0 and not (region.fill[end - 1] > 1 and (region.kinds[end - 1, 1:] >= Kind.PLACEHOLDER).any()):
        end -= 1
    return end


def _heads_a_table(region: Region, header: Header, row: int) -> bool:
    """It has labels over most columns of figures. Units alone head a group of rows in the same table."""
    rows = region.rows(header.start, header.end)
    if header.is_missing or not header.start - _LONGEST_TITLE <= row < header.end or header.end >= region.height:
        return False
    figures = [at for at in header.value_columns if at > 0]
    stacks = (tuple(cell for label in rows if (cell := label.cells[at])) for at in figures)
    labels = [stack for stack in stacks if stack]
    is_only_units = all(re.match(vocabulary.UNIT_LABEL, cell) for stack in labels for cell in stack)
    has_corner = any(label.cells[0] for label in rows)
    is_one_label_twice = len(labels) > 1 and len(set(labels)) == 1
    return 2 * len(labels) > len(figures) and (has_corner or not is_only_units) and not is_one_label_twice


def _is_footnote(row: Row) -> bool:
    return bool(re.search(vocabulary.FOOTNOTE_WITHIN, row.first))


def _title_start(region: Region, data_end: int, header_start: int) -> int:
    """Of the lines between two tables, those that hang on the upper one or read like footnotes are its own."""
    starts = [index for index in range(data_end, header_start) if region.is_after_gap[index]]
    if not starts and not region.is_after_gap[header_start]:
        starts = [index for index in range(data_end, header_start) if region.fill[index] == 1][-1:]
    start = header_start
    for index in reversed(starts):
        row = region.row(index)
        if _is_footnote(row) or (start < header_start and re.search(vocabulary.FOOTNOTE, row.first)):
            break
        start = index
    return start


def _labels(rows: Sequence[Row]) -> list[str]:
    return [squash(cell) for row in rows for cell in row.cells if cell]


def _starts_over(region: Region, first: Header, again: int) -> bool:
    """With the table's first rows and no heading to tell them apart, as when a title was copied and not changed."""
    opening = [row.first for row in region.rows(first.end, first.end + _LONGEST_TITLE) if len(row.filled) > 1][:3]
    return len(set(opening)) == 3 and [row.first for row in region.rows(again, again + 3)] == opening


def _without_page(title: str) -> str:
    return squash(re.sub(vocabulary.PAGE_MARK, "", title))


def _end_of_repeated_header(region: Region, first: Header, title_start: int, again: Header) -> int | None:
    """None unless a new page starts here: the same header, with no title or with one that was there before."""
    end = again.start + first.end - first.start
    is_same = _labels(region.rows(first.start, first.end)) == _labels(region.rows(again.start, end))
    if not is_same or (region.fill[end : again.end] > 1).any():
        return None
    titles = [row.text for row in region.rows(title_start, again.start)]
    if any(re.search(vocabulary.CONTINUED_TITLE, title) for title in titles):
        return end
    known = {"", *(_without_page(row.text) for row in region.rows(0, first.start))}
    are_known = all(_without_page(title) in known or re.search(vocabulary.PAGE_NUMBER, title) for title in titles)
    return end if are_known and not (titles and _starts_over(region, first, end)) else None


def _first_table(region: Region) -> tuple[Piece, Region | None]:
    """The uppermost table, and what is below it."""
    header = find_header(region)
    is_kept = np.ones(region.height, dtype=bool)
    stop, searched_until, false_starts, repeated = region.height, header.end, 0, 0
    for row in _may_start_a_header(region, header) if header.end < region.height else ():
        if row < searched_until or false_starts > _MOST_FALSE_STARTS:
            continue
        data_end = max(_end_of_data(region, row), searched_until)
        following = find_header(region, max(data_end, row - _LONGEST_TITLE))
        if not _heads_a_table(region, following, row):
            false_starts += 1
            continue
        title_start = _title_start(region, data_end, following.start)
        if (end := _end_of_repeated_header(region, header, title_start, following)) is None:
            stop = title_start
            break
        is_kept[title_start:end] = False
        searched_until, repeated = end, repeated + end - following.start
    stop = helper_cells_start(region, header, stop)
    if stop == region.height and not repeated:
        return Piece(region, header), None
    table = region.with_rows(np.flatnonzero(is_kept[:stop]))
    rest = region.with_rows(np.arange(stop, region.height)) if stop < region.height else None
    return Piece(table, find_header(table), repeated), rest


def split_into_tables(region: Region) -> tuple[list[Piece], bool]:
    """In reading order, and whether there are more than can be listed."""
    pieces: list[Piece] = []
    waiting = [region]
    while waiting and len(pieces) < MOST_TABLES:
        first, *beside = split_sideways(waiting.pop(0))
        piece, below = _first_table(first)
        waiting[:0] = [*([below] if below else []), *beside]
        if below and len(neighbours := split_sideways(piece.region)) > 1:
            waiting[:0] = neighbours
        else:
            pieces.append(piece)
    return pieces, bool(waiting)
