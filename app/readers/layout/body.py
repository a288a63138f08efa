"""Takes from the rows under a header those that are no part of the table."""

import re
from collections.abc import Sequence

import numpy as np
import polars as pl

from app.berlin.budget import is_export_frame
from app.core.messages import Listing
from app.core.remarks import detail, note, warning
from app.core.spelling import shorten
from app.readers import vocabulary
from app.readers.layout.header import Header
from app.readers.layout.region import Indices, Kind, Region, Row
from app.readers.parsed import Observations

_MOST_NOTES = 6
_MOST_FOOTNOTES = 300


def lines_of(rows: Sequence[Row]) -> list[str]:
    return list(dict.fromkeys(row.text for row in rows if re.search(r"[^\W_]", row.text)))


def note_lines(seen: Observations, place: str, rows: Sequence[Row]) -> None:
    if texts := lines_of(rows):
        shown = tuple(shorten(text, 240) for text in texts[:_MOST_NOTES])
        seen.add(note("text-around-table", place=place, lines=Listing(shown, len(texts) - len(shown), False, " · ")))


def _repeats_header(region: Region, header: Header, body: Indices) -> Indices:
    """Files that were joined end to end have the header again, with no gap before it."""
    repeats = [body[:0]]
    for row in region.rows(header.start, header.end):
        # A row of years is only a header again if it is the same throughout.
        is_worded = len(row.words) > 1
        labels = row.words if is_worded else {at: row.cells[at] or "" for at in row.filled}
        needed = max(2, len(row.filled) * (0.4 if is_worded else 1))
        alike = body[(region.kinds[:, list(labels)][body] == [row.kinds[at] for at in labels]).all(axis=1)]
        if len(alike):
            same = [pl.nth(at).str.to_lowercase().eq_missing(label.lower()) for at, label in labels.items()]
            repeats.append(
                alike[region.cells(alike).select(same[0] & (pl.sum_horizontal(same) >= needed)).to_series().to_numpy()]
            )
    return np.unique(np.concatenate(repeats))


class _Footnotes:
    """Walks up from the end for as long as rows have no figures, and remembers the last that starts a note."""

    def __init__(self, region: Region, header: Header, body: Indices) -> None:
        self._region, self._body, self._value_columns = region, body, header.value_columns
        is_wide = region.fill[body] > 2
        sample = body[region.has_values[body]] if region.has_values[body].any() else body
        self._is_narrow = bool(np.median(region.fill[sample]) < 3)
        self._rows_have_figures = bool(is_wide.any() and region.has_amounts[body][is_wide][:20].all())
        self._rows_have_labels = bool((region.kinds[sample] == Kind.WORD).any(axis=1).mean() > 0.8)

    def _is_stray_number(self, row: Row) -> bool:
        """What someone added up beside the way, with no label and in a few columns."""
        is_sparse = 2 * len(row.filled) < len(self._value_columns)
        return self._rows_have_labels and row.is_after_gap and is_sparse and not row.words and not row.cells[0]

    def _is_data(self, row: Row) -> bool:
        figures = [at for at in row.filled[1:] if row.kinds[at] != Kind.WORD]
        if len(row.filled) > 2:
            return bool(figures) or not self._rows_have_figures
        return (
            bool(figures)
            or (len(row.filled) == 1 and not row.words and row.kinds[row.filled[0]] >= Kind.YEAR)
            or (self._is_narrow and len(row.filled) > 1 and not self._value_columns)
        )

    def _starts_a_note(self, row: Row) -> bool:
        is_marked = bool(re.search(vocabulary.FOOTNOTE, row.first))
        if len(row.filled) > 1:
            if len(row.words) == len(row.filled) and self._rows_have_figures and row.words[row.filled[-1]][0] == "©":
                return True
            is_labelled = (is_marked or row.first.endswith(":")) and len(row.filled) == 2
            if is_labelled and not re.search(vocabulary.TOTAL_LABEL, row.first):
                return row.is_after_gap or not self._is_narrow or (is_marked and row.first.endswith(":"))
            return row.is_after_gap and not self._is_data(row) and (self._rows_have_figures or self._is_narrow)
        if not row.words and not is_marked:
            return False
        if self._region.width == 1:
            return is_marked and row.is_after_gap
        is_prose = len(row.first) > 60 and " " in row.first and not self._is_narrow
        return is_marked or row.is_after_gap or is_prose or bool(row.reach) or row.filled[0] in self._value_columns

    def start(self) -> int:
        start = len(self._body)
        for at in range(len(self._body) - 1, max(0, len(self._body) - _MOST_FOOTNOTES), -1):
            row = self._region.row(int(self._body[at]))
            if self._starts_a_note(row) or self._is_stray_number(row):
                start = at
            elif self._is_data(row):
                break
        return start


def _notes_within(region: Region, body: Indices) -> list[int]:
    """Rules and sources at the foot of a page, with the lines that hang on them."""
    lone = body[region.fill[body] == 1]
    if region.width < 2 or not len(lone) or 2 * len(lone) > len(body):
        return []
    is_marked = region.cells(lone).select(pl.coalesce(pl.all()).str.contains(vocabulary.FOOTNOTE_WITHIN)).to_series()
    notes: list[int] = []
    for index, marked in zip(map(int, lone), is_marked, strict=True):
        hangs_on = index - 1 in notes[-1:] and not region.is_after_gap[index]
        if marked or (hangs_on and re.search(vocabulary.FOOTNOTE, region.row(index).first)):
            notes.append(index)
    return notes


def rows_of_table(region: Region, header: Header, repeated_rows: int, seen: Observations) -> Indices:
    """Without repeated headers, footnotes and the frame of a budget export."""
    body = np.arange(header.end, region.height)
    repeats = _repeats_header(region, header, body)
    if repeated_rows + len(repeats):
        seen.add(detail("repeated-headers-dropped", count=repeated_rows + len(repeats)))
        body = np.setdiff1d(body, repeats)
    if not len(body):
        return body
    footnotes = _Footnotes(region, header, body).start()
    note_lines(seen, "below", [region.row(int(index)) for index in body[footnotes:]])
    body = body[:footnotes]
    if within := _notes_within(region, body):
        note_lines(seen, "within", [region.row(index) for index in within[:_MOST_FOOTNOTES]])
        body = np.setdiff1d(body, within)
    if len(body) > 2 and is_export_frame(*(region.row(int(body[at])).cells for at in (0, -1))):
        seen.add(detail("budget-frame-dropped"))
        body = body[1:-1]
    return body


def check_rows_above(region: Region, header: Header, seen: Observations) -> None:
    """Several rows with figures above the header may be data that a wrong choice of header has cut off."""
    above = slice(header.start)
    is_like_data = region.has_amounts[above] & (region.fill[above] >= max(2, 0.7 * np.median(region.fill)))
    rows = [region.row(int(index)) for index in np.flatnonzero(is_like_data)]
    rows = [row for row in rows if not re.search(vocabulary.METADATA_LABEL, row.first)]
    if len(rows) > 2:
        seen.add(warning("figures-above-header", count=len(rows), row=int(region.numbers[header.start])))


def check_line_widths(region: Region, header: Header, data: Indices, seen: Observations) -> None:
    """A stray or missing delimiter moves values into the wrong columns, and nothing else would show it."""
    if region.grid.line_widths is None or not len(data):
        return
    line_widths, numbers = region.grid.line_widths.to_numpy(), region.numbers[data]
    widths = line_widths[numbers - 1]
    of_header = line_widths[region.numbers[header.start : header.end] - 1]
    votes = np.concatenate([of_header, widths[widths > 1]])
    if not len(votes):
        return
    counts = np.bincount(votes)
    common = int(of_header.max() if len(votes) < 4 and len(of_header) else np.flatnonzero(counts == counts.max())[-1])
    is_longer = region.kinds[np.ix_(data, np.flatnonzero(np.array(region.positions) >= common))].any(axis=1)
    is_shorter = (widths < common) & (widths >= max(2, common / 2))
    for kind, lines in (("more", numbers[is_longer]), ("fewer", numbers[is_shorter])):
        if len(lines):
            seen.add(warning("uneven-rows", count=len(lines), kind=kind, width=common, first=int(lines[0])))
