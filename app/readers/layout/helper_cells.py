"""Finds the numbers below a table that are only there to feed a chart."""

import re

import numpy as np

from app.readers import vocabulary
from app.readers.layout.header import Header
from app.readers.layout.region import Mask, Region

_MOST_LINES_TRIED = 100
_MOST_ROWS = 40
_FEWEST_EMPTY_ROWS = 2


def _start_of_narrow_copy(region: Region, is_data: Mask) -> int | None:
    """Well below the table, its labels come again with fewer numbers."""
    rows = np.flatnonzero(is_data)
    gaps = np.flatnonzero(np.diff(region.numbers[rows]) - np.diff(rows) >= _FEWEST_EMPTY_ROWS) + 1
    if not len(gaps):
        return None
    above, below = rows[: gaps[-1]], rows[gaps[-1] :]
    is_narrow = 1 < len(below) <= _MOST_ROWS and region.fill[below].max() <= np.median(region.fill[above]) / 2
    if not is_narrow or not region.is_after_gap[below[0]] or len(above) > _MOST_LINES_TRIED:
        return None
    labels = {region.row(int(index)).first for index in above}
    return int(below[0]) if all(region.row(int(index)).first in labels for index in below) else None


def helper_cells_start(region: Region, header: Header, stop: int) -> int:
    """Numbers below the footnotes that do not fill the table's columns are there for a chart."""
    is_data = region.has_amounts[:stop] & (region.fill[:stop] > 1)
    is_data[: header.end] = False
    rows_before = is_data.cumsum()
    lines = np.flatnonzero((region.fill[:stop] == 1) & (rows_before > 0) & (rows_before < is_data.sum()))
    for line in map(int, lines[-_MOST_LINES_TRIED:]):
        text, following = region.row(line).first, line + int(is_data[line:].argmax())
        if re.search(vocabulary.CHART_CELLS, text):
            return line
        if re.search(vocabulary.CLOSING_LINE, text):
            above, below = region.fill[:line][is_data[:line]], region.fill[line:stop][is_data[line:]]
            gaps = np.flatnonzero(region.is_after_gap[line + 1 : following + 1])
            if len(gaps) and below.max() < np.median(above):
                return line + 1 + int(gaps[-1])
    return _start_of_narrow_copy(region, is_data) or stop
