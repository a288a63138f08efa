"""Finds the first row of a table's data, below metadata and a header that may have numbers of its own."""

import re
from collections.abc import Sequence

import numpy as np

from app.readers import vocabulary
from app.readers.layout import value_labels
from app.readers.layout.names import count_names
from app.readers.layout.region import Kind, Region, Row

ROWS_SEARCHED = 60
DEEPEST_HEADER = 10
_ROWS_COMPARED = 10
_MOST_METADATA_ROWS = 15


def _is_label_with_amount(row: Row) -> bool:
    return Kind.VALUE in row.kinds[1:] and bool(row.words) and not re.search(vocabulary.METADATA_LABEL, row.first)


class Opening:
    """A table's first rows. The header lies between `start` and `data_start`, which is None if it has no figures."""

    def __init__(self, region: Region, start: int) -> None:
        self._region, self._row = region, region.row
        self.stop = min(region.height, start + ROWS_SEARCHED)
        fills, run = region.fill[start : self.stop], region.first_run(start)
        usual = np.count_nonzero(run, axis=1) if len(run) > 2 else fills[len(fills) // 3 :]
        self.typical_fill = float(np.median(usual))
        self.start = self._after_metadata(start)
        self.data_start = self._first_data_row()

    def _after_metadata(self, start: int) -> int:
        """Skips leading rows of the kind "Stand: | 2024"."""
        for index in range(start, min(start + _MOST_METADATA_ROWS, self.stop - 1)):
            row = self._row(index)
            is_wide = len(row.filled) > 2 and not row.first.startswith("#")
            if is_wide or all(map(_is_label_with_amount, self._region.rows(index, index + 2))):
                break
            if row.bottom == row.number and self._is_metadata(index):
                start = index + 1
        return start

    def _is_metadata(self, index: int) -> bool:
        row, following = self._row(index), self._row(index + 1)
        header_follows = not following.values and len(following.filled) >= self.typical_fill
        is_narrow = len(row.filled) < self.typical_fill or len(row.filled) == 1 < len(row.cells)
        has_numbers_below = bool(self._region.has_values[index + 2 : self.stop].any())
        if following.is_after_gap and header_follows and row.filled[0] == 0:
            return has_numbers_below or is_narrow
        is_labelled = bool(re.search(vocabulary.METADATA_LABEL, row.first)) and not row.reach
        return is_labelled and (is_narrow or (header_follows and has_numbers_below))

    def _has_figures(self, row: Row) -> bool:
        placeholders = row.kinds.count(Kind.PLACEHOLDER)
        return bool(row.values) or (row.kinds[0] == Kind.WORD and 2 * placeholders >= len(row.filled))

    def _first_data_row(self) -> int | None:
        labels: list[Row] = []
        for index in range(self.start, self.stop):
            row = self._row(index)
            is_wide = len(row.filled) >= min(2, self._region.width)
            if is_wide and self._has_figures(row) and not self._names_columns(index, labels):
                if labels or not self._precedes_header(index):
                    return index
                if not row.reach and not all(map(value_labels.is_period, row.values.values())):
                    self.start = index + 1
            elif len(row.filled) >= max(2, 0.4 * self.typical_fill) or (len(row.filled) > 1 and (row.reach or labels)):
                labels.append(row)
        return None

    def _precedes_header(self, index: int) -> bool:
        """Totals, a date or a table's number may stand above the header."""
        fill = len(self._row(index).filled)
        following = self._region.rows(index + 1, index + 8)
        for between, row in enumerate(following):
            if not row.values and len(row.words) >= max(2, fill) and between + 1 < len(following):
                return sum(len(above.values) > 1 for above in following[:between]) < 2
        return fill < self.typical_fill / 2

    def _names_columns(self, index: int, above: Sequence[Row]) -> bool:
        """Whether a row belongs to the header although it has numbers."""
        row = self._row(index)
        if any(row.number <= label.bottom < label.number + DEEPEST_HEADER for label in above):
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
            has_years_already = all(any(label.kinds[at] == Kind.YEAR for label in above) for at in row.values)
            return is_unlabelled or (is_needed and len(row.values) > 1 and not has_years_already)
        if is_sequence:
            return is_needed and (is_unlabelled or not any(label.cells[0] for label in above))
        return is_unlabelled and sum(at in value_columns for at in row.words) >= len(row.values)
