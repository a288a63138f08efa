"""Folds a table's rows into the totals that they add up to, until only the topmost rows are left.

Arithmetic goes first, since indents and words mislead. What it leaves is settled by what the layout declares.
"""

from dataclasses import dataclass

import numpy as np

from app.readers.hierarchy.cues import MOST_OUTLINED_ROWS, Cue, Cues
from app.readers.hierarchy.sums import Amounts, Fit, Relation
from app.readers.layout.region import Indices, Mask

# The evidence, in powers of ten, that a sum needs to make a total of a row with this cue.
_NEEDED = {Cue.CERTAIN: 0, Cue.SUBJECT: 0, Cue.WORDED: 0, Cue.WEAK: 2, Cue.NONE: 3}
_MORE_FOR_OPEN_END = 1.5
"""A run that may end anywhere has more chances than one that must end with its group."""
_FOR_A_COPY = 2.5
"""For one row to repeat another, or a second set of rows to break down the same total."""
_CELLS_SEARCHED = 2_000_000
_MOST_ROUNDS = 8
_SMALL_TABLE = 60


@dataclass(frozen=True)
class Breakdown:
    total: int
    parts: Indices
    fit: Fit
    is_complete: bool = True
    """Otherwise the parts are only some of the whole, which then is no total."""
    is_guessed: bool = False
    """Only an indent says that the parts are some of the whole."""


class Tree:
    def __init__(self, amounts: Amounts, cues: Cues, is_left_out: Mask) -> None:
        self._amounts, self._cues = amounts, cues
        self._height = len(cues.strength)
        self._is_open = ~is_left_out
        """Rows that are not yet a part of another."""
        self.breakdowns: list[Breakdown] = []
        self.is_broken_down = np.zeros(self._height, dtype=bool)
        self._is_certain = (cues.strength == Cue.CERTAIN) | cues.is_decreed
        self._has_rows_under = (cues.indented > 0) | (cues.coded > 0)
        self._trusts_codes = False
        self._weak_count = max(1, int(((cues.strength == Cue.WEAK) | (cues.coded > 0)).sum()))
        starts = np.diff(cues.section, prepend=-1) != 0
        self._is_at_edge = starts | np.append(starts[1:], True)
        self.stands_alone = np.zeros(self._height, dtype=bool)
        """Rows that are labelled as totals, but of which no complete parts are listed."""

    def grow(self, is_settled: Mask) -> None:
        """`is_settled` are totals whose parts are known to stand elsewhere."""
        self._take_some_of_rows()
        self._fold_sums()
        self._trusts_codes = self._is_borne_out(self._cues.coded > 0)
        if self._fold_outline():
            self._fold_sums()
        if self._fold_worded(is_settled):
            self._fold_sums()
        self.stands_alone[[found.total for found in self.breakdowns if not self.is_broken_down[found.total]]] = True

    def _add(self, breakdown: Breakdown) -> None:
        self.breakdowns.append(breakdown)
        self._is_open[breakdown.parts] = False
        self.is_broken_down[breakdown.total] |= breakdown.is_complete

    def _open_under(self, row: int, count: int) -> Indices:
        return row + 1 + np.flatnonzero(self._is_open[row + 1 : row + 1 + count])

    def _within_budget(self, rows: Indices) -> Indices:
        """Each search may pass over the whole table."""
        return rows[np.argsort(-self._cues.strength[rows], kind="stable")[: max(4, _CELLS_SEARCHED // self._height)]]

    def _is_borne_out(self, has_cue: Mask) -> bool:
        return bool((has_cue & self.is_broken_down).sum() >= max(2, has_cue.sum() / 3))

    # What the arithmetic shows

    def _fold_sums(self) -> None:
        """From the surest kind of match to the least sure, and from the start again after any."""
        for _ in range(_MOST_ROUNDS):
            cued = self._cued_rows()
            if not (
                self._fold(cued, stays_in_section=True)
                or self._fold(self._other_rows(cued))
                or self._fold(cued, stays_in_section=True, allows_noise=True)
                or self._fold(cued)
                or self._fold(cued, allows_noise=True)
            ):
                break
        totals = self._within_budget(np.flatnonzero(self.is_broken_down & self._is_open))
        for _ in range(_MOST_ROUNDS):
            if not (self._fold(totals, is_second=True) or self._fold(totals, allows_noise=True, is_second=True)):
                break

    def _cued_rows(self) -> Indices:
        is_cued = (self._cues.strength > Cue.NONE) | self._is_certain | self._has_rows_under | self._is_at_edge
        rows = self._within_budget(np.flatnonzero(is_cued & self._is_open & ~self.is_broken_down))
        # Inner totals first: those that head their parts from the end, those that close them from the start.
        heads = self._has_rows_under[rows]
        return np.concatenate([np.sort(rows[heads])[::-1], np.sort(rows[~heads])])

    def _other_rows(self, cued: Indices) -> Indices:
        rows = np.flatnonzero(self._is_open)
        if self._height > MOST_OUTLINED_ROWS or len(rows) < 3:
            return rows[:0]
        likely = rows if len(rows) <= _SMALL_TABLE else self._amounts.meeting_a_run(rows)
        return self._within_budget(np.setdiff1d(likely[~self.is_broken_down[likely]], cued))

    def _fold(
        self, rows: Indices, stays_in_section: bool = False, allows_noise: bool = False, is_second: bool = False
    ) -> bool:
        count = len(self.breakdowns)
        for row in map(int, rows):
            if not self._is_open[row] or (allows_noise and not self._may_be_noisy(row)):
                continue
            above, below = np.flatnonzero(self._is_open[:row])[::-1], self._open_under(row, self._height)
            runs = [
                run[self._cues.section[run] == self._cues.section[row]] if stays_in_section else run
                for run in (above, below)
            ]
            found = [match for run in runs if len(run) and (match := self._match(row, run, allows_noise, is_second))]
            if found:
                self._add(
                    max(found, key=lambda match: (match.fit.agrees.sum(), len(match.parts) > 1, match.fit.evidence))
                )
        return len(self.breakdowns) > count

    def _may_be_noisy(self, row: int) -> bool:
        return bool(
            self._cues.strength[row] >= Cue.WORDED
            or self._is_certain[row]
            or self._cues.indented[row]
            or self.is_broken_down[row]
        )

    def _match(self, row: int, run: Indices, allows_noise: bool, is_second: bool) -> Breakdown | None:
        best, best_rank = None, None
        for length in self._amounts.lengths_that_fit(row, run, allows_noise):
            parts = run[:length]
            is_whole_group = self._ends_group(row, run, length)
            if allows_noise and not is_whole_group:
                continue
            fit = self._amounts.fit(row, parts, allows_noise)
            needed = (
                self._needed_again(row, parts, is_whole_group)
                if is_second
                else self._needed(row, parts, is_whole_group)
            )
            # Without a word for it, a row that lies among its parts in one column is no total by another.
            doubts = fit.contradictions + (fit.is_mean.sum() if needed > _NEEDED[Cue.WEAK] else 0)
            rank = (-round(fit.error, 9), is_whole_group, -length)
            if fit.evidence >= needed and fit.agrees.sum() >= doubts and (best_rank is None or rank > best_rank):
                best, best_rank = Breakdown(row, np.sort(parts), fit), rank
        return best

    def _ends_group(self, row: int, run: Indices, length: int) -> bool:
        if length == len(run):
            return True
        last, beyond = run[length - 1], run[length]
        under = max(self._cues.indented[row], self._cues.coded[row])
        if under and last <= row + under < beyond:
            return True
        is_next_total = (
            self.is_broken_down[beyond] or self._is_certain[beyond] or self._cues.strength[beyond] > Cue.NONE
        )
        is_among_totals = self.is_broken_down[last] and self._cues.strength[row] < Cue.WORDED
        return bool((is_next_total and not is_among_totals) or self._cues.section[last] != self._cues.section[beyond])

    def _needed(self, row: int, parts: Indices, is_whole_group: bool) -> float:
        cues = self._cues
        cue = Cue.CERTAIN if self._is_certain[row] else Cue(cues.strength[row])
        is_indented = cues.indented[row] > 0 and row < parts[0] and parts[-1] <= row + cues.indented[row]
        is_coded = cues.coded[row] > 0 and row < parts[0] and parts[-1] <= row + cues.coded[row]
        if len(parts) == 1:
            if is_indented and is_whole_group:
                return 0
            if is_coded or cue >= Cue.SUBJECT or (cue is Cue.WEAK and self._is_borne_out(cues.strength == Cue.WEAK)):
                is_total_too = self.is_broken_down[parts[0]] or self._is_certain[parts[0]]
                return _FOR_A_COPY if is_total_too or not is_whole_group or is_coded else 0
            return np.inf
        open_end = 0 if is_whole_group else _MORE_FOR_OPEN_END
        if is_indented or cue >= Cue.WORDED:
            return _NEEDED[max(cue, Cue.WORDED)] + open_end
        if is_coded or cue is Cue.WEAK:
            return _NEEDED[Cue.WEAK] + float(np.log10(self._weak_count)) + open_end - bool(is_coded)
        if is_whole_group and len(parts) > 3 and self._is_at_edge[row]:
            return _NEEDED[Cue.WEAK] + float(np.log10(self._cues.section[-1] + 1))
        return _NEEDED[Cue.NONE] + float(np.log10(self._height))

    def _needed_again(self, row: int, parts: Indices, is_whole_group: bool) -> float:
        if len(parts) > 1:
            return 1 if is_whole_group else _FOR_A_COPY + 1
        # Two years with the same total and the same kinds of rows are two years all the same.
        twin = int(parts[0])
        own, others = (self._labels_under(total) for total in (row, twin))
        is_parallel = 2 * len(own & others) > min(len(own), len(others))
        return _FOR_A_COPY if self.is_broken_down[twin] and not is_parallel else np.inf

    def _labels_under(self, row: int) -> set[str]:
        return {
            label for found in self.breakdowns if found.total == row for label in self._cues.labels.gather(found.parts)
        }

    # What the layout declares

    def _take_some_of_rows(self) -> None:
        cues = self._cues
        for row in map(int, np.flatnonzero(cues.is_some_of & self._is_open)):
            if not self._is_open[row]:
                continue
            earlier = np.flatnonzero(self._is_open[:row] & ~cues.is_some_of[:row])
            if len(earlier):
                heads = earlier[earlier + cues.indented[earlier] >= row]
                whole, parts = (
                    int((heads if len(heads) else earlier)[-1]),
                    np.append(row, self._open_under(row, cues.indented[row])),
                )
                self._add(Breakdown(whole, parts, self._amounts.fit(whole, parts), is_complete=False))

    def _fold_outline(self) -> bool:
        count = len(self.breakdowns)
        for row, rows in self._cues.shorter_periods.items():
            if len(parts := rows[self._is_open[rows]]) and not self.is_broken_down[row]:
                fit = self._amounts.fit(row, parts, allows_noise=True)
                self._add(Breakdown(row, parts, fit, is_complete=fit.relation is not Relation.MORE))
        has_codes = self._cues.is_decreed | self._trusts_codes
        under = np.maximum(self._cues.indented, self._cues.coded * has_codes)
        for row in map(int, np.flatnonzero(under)[::-1]):
            if len(parts := self._open_under(row, under[row])):
                self._fold_indented(row, parts)
        return len(self.breakdowns) > count

    def _fold_indented(self, row: int, parts: Indices) -> None:
        fit = self._amounts.fit(row, parts, allows_noise=True)
        is_worded = self._cues.strength[row] >= Cue.SUBJECT or self._cues.is_decreed[row]
        is_rate = fit.relation is Relation.MEAN and (
            is_worded or (self._amounts.step < 1).all() or not fit.is_mean.any()
        )
        if self.is_broken_down[row] and fit.relation is not Relation.SUM:
            return
        if fit.relation is Relation.SUM or is_rate or self._cues.is_decreed[row]:
            self._add(Breakdown(row, parts, fit))
        elif (self._amounts.values[parts] > self._amounts.values[row]).mean() < 0.2:
            # Parts that are each smaller may still overlap.
            self._add(Breakdown(row, parts, fit, is_complete=False, is_guessed=True))

    def _neighbours(self, row: int, are_totals: bool) -> Indices:
        """The open rows right above, or else right below: plain ones of its section, or totals of any."""
        is_total = self.is_broken_down | self._is_certain
        is_wanted = self.is_broken_down if are_totals else ~is_total & (self._cues.section == self._cues.section[row])
        for run in (np.flatnonzero(self._is_open[:row])[::-1], self._open_under(row, self._height)):
            if len(found := run[np.logical_and.accumulate(is_wanted[run])]):
                return np.sort(found)
        return np.array([], dtype=np.intp)

    def _fold_worded(self, is_settled: Mask) -> bool:
        """Totals by their label, whose parts do not add up to them."""
        count = len(self.breakdowns)
        is_worded = (self._cues.strength >= Cue.WORDED) & ~self._cues.is_decreed & ~is_settled
        has_some_of = {found.total for found in self.breakdowns if not found.is_complete}
        for row in map(int, np.sort(self._within_budget(np.flatnonzero(is_worded & ~self.is_broken_down)))):
            if not self._is_open[row]:
                continue
            parts = self._neighbours(row, are_totals=False)
            if not len(parts) and row not in has_some_of:
                parts = self._neighbours(row, are_totals=True)
            if len(parts):
                self._fold_under_label(row, parts)
            is_alone = row in has_some_of or (self._cues.section == self._cues.section[row]).sum() == 1
            self.stands_alone[row] = not self.is_broken_down[row] and (is_alone or len(parts) == 1)
        return len(self.breakdowns) > count

    def _fold_under_label(self, row: int, parts: Indices) -> None:
        cues, fit = self._cues, self._amounts.fit(row, parts, allows_noise=True)
        is_alone_in_section = (cues.section == cues.section[row]).sum() == 1
        if is_alone_in_section and fit.relation in (Relation.LESS, Relation.MEAN) and (self._amounts.step == 1).all():
            return
        repeated = self._amounts.repeated_part(row, parts) if fit.relation is Relation.LESS and len(parts) > 2 else None
        if repeated is not None and (rest := self._amounts.fit(row, parts[parts != repeated])).evidence >= _FOR_A_COPY:
            self._add(Breakdown(row, parts[parts != repeated], rest))
            self._add(Breakdown(row, np.array([repeated]), fit, is_complete=False))
        elif cues.strength[row] == Cue.CERTAIN:
            is_one_of_more = len(parts) == 1 and fit.relation is Relation.MORE
            self._add(Breakdown(row, parts, fit, is_complete=not is_one_of_more, is_guessed=is_one_of_more))
        elif len(parts) > 1 and self._is_at_edge[row]:
            is_rate = fit.relation is Relation.MEAN and not fit.contradictions and (self._amounts.step < 1).any()
            if fit.relation is Relation.SUM or (is_rate and cues.strength[row] == Cue.SUBJECT):
                self._add(Breakdown(row, parts, fit))
