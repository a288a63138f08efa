"""A table's rows while they are folded into the totals that they add up to."""

from dataclasses import dataclass

import numpy as np

from app.readers.hierarchy.cues import Cue, Cues
from app.readers.hierarchy.sums import Amounts, Fit
from app.readers.layout.region import Indices, Mask

NO_PARENT = -1
_CELLS_SEARCHED = 2_000_000


@dataclass(frozen=True, eq=False)
class Breakdown:
    total: int
    parts: Indices
    fit: Fit
    is_complete: bool = True
    """Otherwise the parts are only some of the whole, which then is no total."""
    is_guessed: bool = False
    """Only their place says that the parts are some of the whole."""


class Tree:
    def __init__(self, amounts: Amounts, cues: Cues, is_left_out: Mask) -> None:
        self.amounts, self.cues = amounts, cues
        self.height = len(cues.strength)
        self.breakdowns: list[Breakdown] = []
        self.is_open: Mask = ~is_left_out
        """Rows that are not yet a part of another."""
        self.parent = np.full(self.height, NO_PARENT)
        self.is_broken_down = np.zeros(self.height, dtype=bool)
        self.is_certain: Mask = (cues.strength == Cue.CERTAIN) | cues.is_decreed
        self.stands_alone = np.zeros(self.height, dtype=bool)
        """Rows that are labelled as totals, but of which no complete parts are listed."""
        starts = np.diff(cues.section, prepend=-1) != 0
        self.is_at_edge: Mask = starts | np.append(starts[1:], True)
        self.is_at_edge[amounts.first_and_last()] = True

    def add(self, breakdown: Breakdown) -> None:
        """Unless that would make a row a part of itself."""
        if self.top_of(breakdown.total) in breakdown.parts:
            return
        self.breakdowns.append(breakdown)
        self.parent[breakdown.parts] = breakdown.total
        self.is_open[breakdown.parts] = False
        self.is_broken_down[breakdown.total] |= breakdown.is_complete

    def open_above(self, row: int) -> Indices:
        """The nearest first."""
        return np.flatnonzero(self.is_open[:row])[::-1]

    def open_below(self, row: int, within: int | None = None) -> Indices:
        return row + 1 + np.flatnonzero(self.is_open[row + 1 :][:within])

    def neighbours(self, row: int, is_wanted: Mask) -> Indices:
        """The unbroken run of wanted open rows right above, or else right below."""
        for run in (self.open_above(row), self.open_below(row)):
            if len(found := run[np.logical_and.accumulate(is_wanted[run])]):
                return np.sort(found)
        return np.array([], dtype=np.intp)

    def in_section_of(self, row: int) -> Mask:
        return np.asarray(self.cues.section == self.cues.section[row])

    def top_of(self, row: int) -> int:
        while self.parent[row] != NO_PARENT:
            row = int(self.parent[row])
        return row

    def within_budget(self, rows: Indices) -> Indices:
        """The most likely totals among `rows`, since each search may pass over the whole table."""
        return rows[np.argsort(-self.cues.strength[rows], kind="stable")[: max(4, _CELLS_SEARCHED // self.height)]]

    def bears_out(self, has_cue: Mask) -> bool:
        """Whether enough of the rows with some cue have turned out to be totals to trust it for the others."""
        return bool((has_cue & self.is_broken_down).sum() >= max(2, has_cue.sum() / 3))
