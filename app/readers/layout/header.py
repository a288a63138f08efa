"""Finds a table's header: the row above the data that names most columns, and the rows that join it."""

import re
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from app.readers import vocabulary
from app.readers.layout import value_labels
from app.readers.layout.data_start import DEEPEST_HEADER, ROWS_SEARCHED, Opening
from app.readers.layout.names import count_names
from app.readers.layout.region import Kind, Region, Row
from app.readers.layout.value_labels import is_heading_with_unit

_LONGEST_GROUP_LABEL = 100


@dataclass(frozen=True)
class Header:
    """The rows from `start` to before `end`. If a table has no header, both are where its body starts."""

    start: int
    end: int
    value_columns: list[int]

    @property
    def is_missing(self) -> bool:
        return self.start == self.end


class _Search:
    def __init__(self, region: Region, start: int) -> None:
        self._region = region
        self._row = region.row
        opening = Opening(region, start)
        self._start, self._data_start, self._stop = opening.start, opening.data_start, opening.stop
        self._above_data = opening.stop if opening.data_start is None else opening.data_start
        self._typical_fill = opening.typical_fill
        self._value_columns = [] if self._data_start is None else region.value_columns(self._data_start)

    def header(self) -> Header:
        anchor = self._fullest_row_of_labels()
        if anchor is None:
            start = self._start if self._data_start is None else self._data_start
            return Header(start, start, self._value_columns)
        end = self._extended_down(anchor)
        return Header(self._extended_up(anchor, end), end, self._value_columns)

    # Which row names most columns

    def _over_values(self, row: Row) -> list[str]:
        return [cell for at in self._value_columns if row.kinds[at] != Kind.PLACEHOLDER and (cell := row.cells[at])]

    def _fullest_row_of_labels(self) -> int | None:
        """Labels above numbers are proof of a header; without any, the first full row is taken for one."""
        rows = dict(enumerate(self._region.rows(self._start, self._above_data), self._start))
        most_cells = max((len(row.filled) for row in rows.values()), default=0)
        proof = {
            index: len(self._over_values(row))
            for index, row in rows.items()
            if 2 * len(row.filled) > most_cells and (len(row.filled) > 1 or self._typical_fill <= 2)
        }
        if any(proof.values()):
            best = [index for index, count in proof.items() if count == max(proof.values())]
            return best[-1] if self._region.width == 1 else best[0]
        needed = max(0.7 * most_cells, 0.34 * self._typical_fill + 0.01)
        is_titles_only = most_cells == 1 and self._typical_fill > 1 and self._data_start is not None
        return next((index for index, row in rows.items() if len(row.filled) >= needed and not is_titles_only), None)

    # What joins it

    def _extended_down(self, anchor: int) -> int:
        """A line that adds nothing by itself is part of the header only if more of the header follows."""
        end = anchor + 1
        stop = min(self._above_data, anchor + DEEPEST_HEADER)
        for index in range(end, stop):
            header, row = self._region.rows(self._start_of_run(anchor), index), self._row(index)
            if row.number <= max(above.bottom for above in header) or self._continues(header, index):
                end = index + 1
            elif len(row.filled) > 1 and self._recurs(index):
                break
        while end < min(self._region.height - 1, stop + 1) and (
            self._is_sole_label(anchor, end) or self._finishes_names(end)
        ):
            end += 1
        return end

    def _start_of_run(self, anchor: int) -> int:
        return self._extended_up(anchor, anchor + 1)

    def _continues(self, header: list[Row], index: int) -> bool:
        row = self._row(index)
        if len(row.filled) < 2 or row.number > max(above.bottom for above in header) + 3:
            return False
        if is_heading_with_unit(row) and any(map(is_heading_with_unit, self._region.rows(index + 1, self._stop))):
            return False
        if not row.cells[0] and not row.words and not row.values:
            return True
        is_needed = count_names([*header, row]) > count_names(header)
        labels = self._over_values(row)
        if not self._value_columns:
            return is_needed and not row.cells[0] and bool(header[0].cells[0])
        if row.values or value_labels.is_row_of_units(row, self._value_columns):
            return bool(labels) and (len(row.values) > 1 or len(labels) > 1 or not row.values or not row.cells[0])
        is_heading = len(set(labels)) < 2 and (not is_needed or bool(row.reach) or len(labels) != 1)
        if is_heading or self._recurs(index):
            return False
        names_every_column = len(labels) == len(self._value_columns) and (
            len(set(labels)) > 2 or 0 in self._value_columns
        )
        return is_needed or names_every_column or len(set(labels)) > 2 or not row.cells[0]

    def _recurs(self, index: int) -> bool:
        """A word such as "geschlossen" that its column has again and again is data."""
        below = self._region.rows(index + 1, self._stop)
        words = {at: word for at, word in self._row(index).words.items() if at in self._value_columns}
        return any(sum(row.cells[at] == word for row in below if row.values) > 1 for at, word in words.items())

    def _finishes_names(self, index: int) -> bool:
        """The last line of names that are spread over unmerged cells. A heading of rows would come again."""
        row, above = self._row(index), self._row(index - 1)
        if row.reach or row.is_after_gap or len(row.words) < len(row.filled):
            return False
        if not all(at in self._value_columns and at in above.words and at not in above.reach for at in row.filled):
            return False
        is_cut_off = any(re.search(vocabulary.UNFINISHED_LABEL, above.words[at]) for at in row.filled)
        alike = (self._region.kinds[index + 1 :] == row.kinds).all(axis=1)
        return (is_cut_off or len(row.filled) > 1) and not alike.any() and not self._recurs(index)

    def _is_sole_label(self, anchor: int, index: int) -> bool:
        """A unit, or a line of one column's name. With more such lines further down, it heads a group of rows."""
        row, header = self._row(index), self._region.rows(self._start_of_run(anchor), index)
        if len(row.filled) > 1 or not self._value_columns:
            return False
        at = row.filled[0]
        is_unit = value_labels.is_row_of_units(row, self._value_columns)
        if not is_unit:
            is_last_line = at in self._value_columns and bool(header[-1].cells[at]) and len(header) > 1
            is_name = at in row.words and (is_last_line or not any(above.cells[at] for above in header))
            others = self._lone_lines_below(index + is_last_line, self._value_columns if is_last_line else [at])
            return is_name and not row.reach and not row.is_after_gap and not others
        others = [line for line in self._lone_lines_below(index, self._value_columns) if line.first != row.first]
        is_over_a_heading = self._region.fill[index + 1] == 1
        return not any(value_labels.says_what_is_measured(line.first) or not is_over_a_heading for line in others)

    def _lone_lines_below(self, index: int, columns: list[int]) -> list[Row]:
        """Those in these columns that head rows of data."""
        region = self._region
        is_lone = (region.fill[index + 1 : -1] == 1) & region.kinds[index + 1 : -1, columns].any(axis=1)
        heads_data = region.has_amounts[index + 2 :] & (region.fill[index + 2 :] > 1)
        return [self._row(index + 1 + int(at)) for at in np.flatnonzero(is_lone & heads_data)[:ROWS_SEARCHED]]

    def _extended_up(self, anchor: int, end: int) -> int:
        """A line with a single label is part of the header also if more of the header stands above it."""
        start = anchor
        for index in range(anchor - 1, max(self._start, anchor - DEEPEST_HEADER) - 1, -1):
            row, lower = self._row(index), self._region.rows(index + 1, end)
            reaches_down = max(above.bottom for above in self._region.rows(self._start, index + 1)) >= lower[0].number
            empty_rows = 0 if reaches_down else lower[0].number - row.number - 1
            if empty_rows > 1 or (empty_rows and start > index + 1):
                break
            if self._labels_groups(row, lower, is_adjoining=not empty_rows):
                start = index
            elif row.filled == [0] and not reaches_down:
                break
        return start

    def _labels_groups(self, row: Row, lower: list[Row], is_adjoining: bool) -> bool:
        """Whether a row above the header labels groups of its columns, and is no title."""
        is_needed = count_names([row, *lower]) > count_names(lower)
        if row.bottom >= lower[0].number:
            return True
        if any(not value_labels.is_period(cell) and at not in row.reach for at, cell in row.values.items()):
            return False
        if not is_adjoining and self._value_columns and not self._over_values(row):
            return False
        if len(row.filled) == 1:
            return self._is_group_label(row, lower, is_needed, is_adjoining)
        if any(len(cell) > _LONGEST_GROUP_LABEL for cell in row.words.values()) and not is_needed:
            return False
        has_spans = len(set(row.words.values())) < len(row.words) or any(b - a > 1 for a, b in pairwise(row.filled))
        is_merged = any(at > 0 for at in row.reach)
        is_full = 2 * len(row.filled) > self._typical_fill > 4
        return is_needed or (is_adjoining and (is_merged or is_full or (has_spans and not row.cells[-1])))

    def _is_group_label(self, row: Row, lower: list[Row], is_needed: bool, is_adjoining: bool) -> bool:
        at = row.filled[0]
        if at == 0 or len(row.first) > _LONGEST_GROUP_LABEL or not any(label.cells[at] for label in lower):
            return False
        if at in row.reach and self._data_start is not None:
            return is_adjoining and at > self._row(self._data_start).filled[0]
        has_no_corner = not any(label.cells[0] for label in lower)
        return is_needed or (is_adjoining and has_no_corner and bool(lower[0].values))


def find_header(region: Region, start: int = 0) -> Header:
    return _Search(region, start).header()
