"""A table's rows as they were read, for the checks to hold against the table itself."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from app.core.messages import Listing, listed
from app.readers.hierarchy.counting import Hierarchy
from app.readers.hierarchy.cues import Cues
from app.readers.hierarchy.rows import Rows
from app.readers.hierarchy.sums import Amounts
from app.readers.hierarchy.tree import NO_PARENT, Breakdown
from app.readers.layout.region import Indices, Mask


@dataclass(frozen=True)
class Reading:
    rows: Rows
    cues: Cues
    label_columns: Sequence[pl.Series]
    units: pl.Series | None
    """The column that gives each row's unit."""
    breakdowns: Sequence[Breakdown]
    hierarchy: Hierarchy
    is_derived: Mask

    @property
    def amounts(self) -> Amounts:
        return self.rows.amounts

    def labels(self, rows: Iterable[int]) -> Listing:
        return listed(self.cues.labels.gather(list(rows)).fill_null("").unique(maintain_order=True), 3)

    def number(self, row: int) -> int:
        return int(self.rows.numbers[row])

    @property
    def is_top(self) -> Mask:
        return np.asarray(self.hierarchy.parent == NO_PARENT)

    @property
    def is_explained(self) -> Mask:
        is_explained = self.is_derived | self.hierarchy.is_total | ~self.is_top
        is_explained[[found.total for found in self.breakdowns]] = True
        return np.asarray(is_explained)

    def plain_rows_beside(self, row: int) -> Indices:
        rows = np.flatnonzero((self.cues.section == self.cues.section[row]) & ~self.hierarchy.is_total)
        return np.asarray(rows[rows != row])
