"""Marks that stand for the label above them."""

import polars as pl

from app.core.remarks import detail
from app.readers import vocabulary
from app.readers.parsed import Observations
from app.readers.types.values import columns_where


def with_dittos_resolved(cells: pl.DataFrame, worded: list[str], seen: Observations) -> pl.DataFrame:
    """`worded` are the columns that have any word. A mark with nothing above it is a value of its own."""
    if not worded:
        return cells
    for name in columns_where(cells, pl.col(worded).is_in(vocabulary.DITTO_MARKS).any()):
        is_ditto = cells[name].is_in(vocabulary.DITTO_MARKS).fill_null(False)
        above = cells[name].set(is_ditto, None).forward_fill()
        if (is_resolved := is_ditto & above.is_not_null()).any():
            cells = cells.with_columns(above.zip_with(is_resolved, cells[name]))
            seen.add(detail("dittos-resolved", name))
    return cells
