"""Finds where an empty column parts a table from another, or from the helper cells beside it."""

import numpy as np

from app.readers.layout.region import Kind, Mask, Region

_MOST_GAPS = 100
_HEADER_ROWS = 4
_MOST_ROWS_OF_A_PAIR = 200


class _Side:
    def __init__(self, region: Region, columns: slice) -> None:
        self.kinds = region.kinds[:, columns]
        self.fill = np.count_nonzero(self.kinds, axis=1)
        self.has_amounts: Mask = np.asarray((self.kinds == Kind.VALUE).any(axis=1))
        self.is_data: Mask = self.has_amounts & (self.fill >= min(2, self.kinds.shape[1]))
        self.rows = np.flatnonzero(self.fill)
        self.data_rows = np.flatnonzero(self.is_data)

    @property
    def has_own_labels(self) -> bool:
        """Its first column names rows that stand close together, and the numbers come after it."""
        first = self.kinds[self.data_rows, 0]
        if len(first) < 2 or self.kinds.shape[1] < 2:
            return False
        is_dense = len(self.data_rows) > 0.7 * (self.data_rows[-1] - self.data_rows[0] + 1)
        return is_dense and bool(np.isin(first, (Kind.WORD, Kind.YEAR)).mean() > 0.8)

    @property
    def has_title(self) -> bool:
        return bool(self.fill[self.rows[0]] == 1 and self.kinds[self.rows[0], 0] == Kind.WORD)


def _continues_the_columns(left: _Side, right: _Side) -> bool:
    """It shares a row of the header, or has cells in most rows of data."""
    top = right.rows[:_HEADER_ROWS]
    shares_header = ((left.fill[top] >= min(2, left.kinds.shape[1])) & ~left.has_amounts[top]).any()
    return bool(shares_header or 2 * np.count_nonzero(right.fill[left.data_rows]) >= len(left.data_rows))


def _is_another_table(region: Region, gap: int, left: _Side, right: _Side) -> bool:
    """A table that is printed across two pages repeats its labels too, but in the same rows and with no new title."""
    shared = left.is_data & right.is_data
    if right.has_title or shared.sum() < max(len(left.data_rows), len(right.data_rows)):
        return True
    cells = region.cells(np.flatnonzero(shared))
    own, others = cells[:, gap], cells[:, 0]
    if not own.equals(others):
        return len(own) <= _MOST_ROWS_OF_A_PAIR and own.n_unique() == len(own)
    header = region.row(max(0, right.data_rows[0] - 1)).cells
    return bool(header[1]) and header[1] == header[gap + 1]


def _is_bridged(region: Region, gap: int) -> bool:
    """By a merged cell of the header. A title, which has its row to itself, may run over anything."""
    before, after = region.positions[gap - 1], region.positions[gap]
    rows = [merge.top for merge in region.grid.merges.values() if merge.left <= before and merge.right >= after]
    return bool((region.fill[np.isin(region.numbers, rows)] > 1).any())


def split_sideways(region: Region) -> list[Region]:
    """From left to right."""
    gaps = np.flatnonzero(np.diff(region.positions) > 1) + 1
    for gap in map(int, gaps[:_MOST_GAPS]):
        left, right = _Side(region, slice(gap)), _Side(region, slice(gap, None))
        if gap < 2 or not len(left.data_rows) or _is_bridged(region, gap):
            continue
        if (
            _is_another_table(region, gap, left, right)
            if right.has_own_labels
            else not _continues_the_columns(left, right)
        ):
            return [region.with_columns(slice(gap)), *split_sideways(region.with_columns(slice(gap, None)))]
    return [region]
