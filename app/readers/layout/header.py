"""Finds a table's header in three steps: where the data starts, which row names most columns, and what joins it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from app.readers import vocabulary
from app.readers.layout import value_labels
from app.readers.layout.names import count_names
from app.readers.layout.region import Kind, Region, Row

_ROWS_SEARCHED = 60
_ROWS_COMPARED = 10
_DEEPEST_HEADER = 10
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
        self._stop = min(region.height, start + _ROWS_SEARCHED)
        self._row = region.row
        fills = region.fill[start : self._stop]
        run = region.first_run(start)
        self._typical_fill = float(
            np.median(np.count_nonzero(run, axis=1) if len(run) > 2 else fills[len(fills) // 3 :])
        )
        self._start = self._after_metadata(start)
        self._data_start = self._first_data_row()
        self._value_columns = [] if self._data_start is None else region.value_columns(self._data_start)

    def header(self) -> Header:
        anchor = self._fullest_row_of_labels()
        if anchor is None:
            start = self._start if self._data_start is None else self._data_start
            return Header(start, start, self._value_columns)
        end = self._extended_down(anchor)
        return Header(self._extended_up(anchor, end), end, self._value_columns)

    # Where the data starts

    def _after_metadata(self, start: int) -> int:
        """Skips leading rows of the kind "Stand: | 2024"."""
        for index in range(start, min(start + 15, self._stop - 1)):
            row, following = self._row(index), self._row(index + 1)
            if len(row.filled) > 2 and not row.first.startswith("#"):
                break
            header_follows = not following.values and len(following.filled) >= self._typical_fill
            is_narrow = len(row.filled) < self._typical_fill or len(row.filled) == 1 < len(row.cells)
            is_labelled = re.search(vocabulary.METADATA_LABEL, row.first) and row.bottom == row.number and not row.reach
            is_set_apart = following.is_after_gap and header_follows and row.filled[0] == 0
            has_numbers_below = self._region.has_values[index + 2 : self._stop].any()
            if (is_labelled and (is_narrow or (header_follows and has_numbers_below))) or (
                is_set_apart and (has_numbers_below or is_narrow) and row.bottom == row.number
            ):
                start = index + 1
        return start

    def _has_figures(self, row: Row) -> bool:
        placeholders = row.kinds.count(Kind.PLACEHOLDER)
        return bool(row.values) or (row.kinds[0] == Kind.WORD and 2 * placeholders >= len(row.filled))

    def _first_data_row(self) -> int | None:
        labels: list[Row] = []
        for index in range(self._start, self._stop):
            row = self._row(index)
            is_wide = len(row.filled) >= min(2, self._region.width)
            if is_wide and self._has_figures(row) and not self._names_columns(index, labels):
                if labels or not self._precedes_header(index):
                    return index
                if not row.reach and not all(map(value_labels.is_period, row.values.values())):
                    self._start = index + 1
            elif len(row.filled) >= max(2, 0.4 * self._typical_fill) or (len(row.filled) > 1 and (row.reach or labels)):
                labels.append(row)
        return None

    def _precedes_header(self, index: int) -> bool:
        """Totals, a date or a table's number may stand above the header."""
        fill = len(self._row(index).filled)
        following = self._region.rows(index + 1, index + 8)
        for between, row in enumerate(following):
            if not row.values and len(row.words) >= max(2, fill) and between + 1 < len(following):
                return sum(len(above.values) > 1 for above in following[:between]) < 2
        return fill < self._typical_fill / 2

    def _names_columns(self, index: int, above: Sequence[Row]) -> bool:
        """Whether a row belongs to the header although it has numbers."""
        row = self._row(index)
        if any(row.number <= label.bottom < label.number + _DEEPEST_HEADER for label in above):
            return True
        value_columns = self._region.value_columns(index + 1)
        values = {at: cell for at, cell in row.values.items() if at in value_columns}
        words = [at for at in row.words if at in value_columns]
        below = self._region.rows(index + 1, index + _ROWS_COMPARED)
        if not values:
            return bool(words) and bool(row.values) and not above
        if len(row.values) > 1 and all(at in row.reach for at in row.values) and not any(r.reach for r in below[2:]):
            return True
        are_periods = value_labels.are_periods(values, below)
        is_sequence = value_labels.ascend(values) and not any(value_labels.ascend(r.values) for r in below[1:3])
        if not above:
            is_plain_sequence = value_labels.ascend_evenly(values) or not row.cells[0] or len(values) > 4
            return len(words) >= len(values) or are_periods or (is_sequence and is_plain_sequence)
        return self._continues_with_numbers(row, above, value_columns, are_periods, is_sequence)

    def _continues_with_numbers(
        self, row: Row, above: Sequence[Row], value_columns: list[int], are_periods: bool, is_sequence: bool
    ) -> bool:
        is_unlabelled = not row.cells[0] or (0 in row.values and 0 not in value_columns)
        is_needed = count_names([*above, row]) > count_names(above)
        if value_labels.numbers_the_columns(row) and (
            is_unlabelled or len(above) > 1 or is_needed or len(row.values) > len(value_columns) or row.words
        ):
            return len(row.values) > 2 or is_unlabelled
        if value_labels.is_row_of_units(row, value_columns):
            return True
        if are_periods:
            return is_unlabelled or (is_needed and len(row.values) > 1)
        if is_sequence:
            return is_needed and (is_unlabelled or not any(label.cells[0] for label in above))
        return is_unlabelled and sum(at in value_columns for at in row.words) >= len(row.values)

    # Which row names most columns

    def _over_values(self, row: Row) -> list[str]:
        return [cell for at in self._value_columns if row.kinds[at] != Kind.PLACEHOLDER and (cell := row.cells[at])]

    def _fullest_row_of_labels(self) -> int | None:
        """Labels above numbers are proof of a header; without any, the first full row is taken for one."""
        rows = dict(
            enumerate(
                self._region.rows(self._start, self._stop if self._data_start is None else self._data_start),
                self._start,
            )
        )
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
        """A line with a single label is part of the header only if more of the header follows."""
        end = anchor + 1
        stop = min(self._stop if self._data_start is None else self._data_start, anchor + _DEEPEST_HEADER)
        for index in range(end, stop):
            header, row = self._region.rows(self._start_of_run(anchor), index), self._row(index)
            if row.number <= max(above.bottom for above in header) or self._continues(header, index):
                end = index + 1
            elif len(row.filled) > 1:
                break
        return end + (end < self._region.height - 1 and self._is_sole_label(anchor, end))

    def _start_of_run(self, anchor: int) -> int:
        return self._extended_up(anchor, anchor + 1)

    def _continues(self, header: list[Row], index: int) -> bool:
        row = self._row(index)
        if len(row.filled) < 2 or row.number > max(above.bottom for above in header) + 3:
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
        return is_needed or names_every_column or not row.cells[0]

    def _recurs(self, index: int) -> bool:
        """A word such as "geschlossen" that its column has again and again is data."""
        below = self._region.rows(index + 1, self._stop)
        words = {at: word for at, word in self._row(index).words.items() if at in self._value_columns}
        return any(sum(row.cells[at] == word for row in below if row.values) > 1 for at, word in words.items())

    def _is_sole_label(self, anchor: int, index: int) -> bool:
        """A unit, or a name for an unnamed column. With more such lines further down, it heads a group of rows."""
        row, header = self._row(index), self._region.rows(self._start_of_run(anchor), index)
        if len(row.filled) > 1 or not self._value_columns:
            return False
        at = row.filled[0]
        is_unit = value_labels.is_row_of_units(row, self._value_columns)
        is_name = (
            at in row.words and not any(above.cells[at] for above in header) and not row.reach and not row.is_after_gap
        )
        lone = self._region.fill[index + 1 : -1] == 1
        heads_data = self._region.has_amounts[index + 2 :] & (self._region.fill[index + 2 :] > 1)
        columns = self._region.kinds[index + 1 : -1, self._value_columns if is_unit else [at]]
        return (is_unit or is_name) and not (lone & heads_data & columns.any(axis=1)).any()

    def _extended_up(self, anchor: int, end: int) -> int:
        """A line with a single label is part of the header also if more of the header stands above it."""
        start = anchor
        for index in range(anchor - 1, max(self._start, anchor - _DEEPEST_HEADER) - 1, -1):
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
