"""Finds the rows that are the sum of a run of their neighbours. The weaker a row's cue, the more digits must agree."""

from dataclasses import dataclass

import numpy as np

from app.readers.hierarchy.by_suppressed import fold_suppressed
from app.readers.hierarchy.cues import MOST_OUTLINED_ROWS, Cue
from app.readers.hierarchy.sums import CONVINCING
from app.readers.hierarchy.tree import Breakdown, Tree
from app.readers.layout.region import Indices, Mask

# The evidence that a sum needs, in powers of ten.
_FOR_A_WEAK_CUE = 2
_FOR_NO_CUE = 3
_MORE_FOR_OPEN_END = 1.5
"""A run that may end anywhere has more chances than one that must end with its group."""
_MOST_ROUNDS = 10
_SMALL_TABLE = 60


@dataclass(frozen=True)
class _Pass:
    stays_in_section: bool = False
    allows_noise: bool = False
    allows_open_end: bool = True
    is_second_breakdown: bool = False


class SumSearch:
    def __init__(self, tree: Tree, is_settled: Mask) -> None:
        self._is_settled = is_settled
        self._tree, self._amounts, self._cues = tree, tree.amounts, tree.cues
        self._heads_rows = (tree.cues.indented > 0) | (tree.cues.coded > 0)
        self._is_cued = (tree.cues.strength > Cue.NONE) | tree.is_certain | self._heads_rows
        self._is_weak = (tree.cues.strength == Cue.WEAK) & ~tree.is_certain
        self._weak_cues = max(1, int(((tree.cues.strength == Cue.WEAK) | (tree.cues.coded > 0)).sum()))
        self._has_sections = bool((tree.cues.section != tree.cues.section[:1]).any())
        self._most_evidence = tree.amounts.most_evidence()
        self._hopeless: set[tuple[int, bool, int, int]] = set()
        """Searches that met no sum, and need not be made again while the same rows are open."""

    def run(self) -> None:
        for _ in range(_MOST_ROUNDS):
            if not self._fold_the_surest():
                break
        tree = self._tree
        totals = tree.within_budget(np.flatnonzero(tree.is_broken_down & tree.is_open & ~self._cues.is_decreed))
        passes = [_Pass(is_second_breakdown=True, allows_noise=noise) for noise in (False, True)]
        for _ in range(_MOST_ROUNDS):
            if not any(self._fold(totals, rules) for rules in passes):
                break

    def _fold_the_surest(self) -> bool:
        """A total that takes in only some of its neighbours waits, since one of those may sum up the others."""
        cued = self._cued_rows()
        return (
            fold_suppressed(self._tree, cued)
            or self._fold(cued, _Pass(stays_in_section=True, allows_open_end=False))
            or self._fold(self._uncued_rows(), _Pass())
            or self._fold(cued, _Pass(stays_in_section=True))
            or self._fold(cued, _Pass(stays_in_section=True, allows_noise=True))
            or self._fold(cued, _Pass())
            or self._fold(cued, _Pass(allows_noise=True))
        )

    # Which rows to try

    def _cued_rows(self) -> Indices:
        tree = self._tree
        is_cued = self._is_cued | tree.is_at_edge
        rows = tree.within_budget(np.flatnonzero(is_cued & tree.is_open & ~tree.is_broken_down))
        rows = rows[self._can_convince()[rows]]
        # Inner totals first: those that head their parts from the end, those that close them from the start.
        heads = self._heads_rows[rows]
        return np.concatenate([np.sort(rows[heads])[::-1], np.sort(rows[~heads])])

    def _uncued_rows(self) -> Indices:
        rows = np.flatnonzero(self._tree.is_open)
        if self._tree.height > MOST_OUTLINED_ROWS or len(rows) < 3:
            return rows[:0]
        likely = rows if len(rows) <= _SMALL_TABLE else self._amounts.meeting_a_run(rows)
        is_worth_trying = self._can_convince() & ~self._tree.is_broken_down & ~self._is_cued
        return self._tree.within_budget(likely[is_worth_trying[likely]])

    def _can_convince(self) -> Mask:
        """The rows with enough digits for the least evidence that a row with their cue ever needs."""
        tree, is_weak = self._tree, self._is_weak
        is_shown = (self._cues.strength >= Cue.WORDED) | tree.is_certain | self._heads_rows
        least = np.select(
            [is_shown | (is_weak & tree.bears_out(is_weak)), is_weak, tree.is_at_edge],
            [0, _FOR_A_WEAK_CUE + np.log10(self._weak_cues), _FOR_A_WEAK_CUE],
            _FOR_NO_CUE + np.log10(tree.height),
        )
        return np.asarray(self._most_evidence >= least)

    def _may_be_noisy(self, row: int) -> bool:
        is_shown_as_total = self._cues.strength[row] >= Cue.WORDED or self._cues.indented[row]
        return bool(is_shown_as_total or self._tree.is_certain[row] or self._tree.is_broken_down[row])

    # Which run a row is the sum of

    def _fold(self, rows: Indices, rules: _Pass) -> bool:
        tree, count = self._tree, len(self._tree.breakdowns)
        for row in map(int, rows):
            if not tree.is_open[row] or (rules.allows_noise and not self._may_be_noisy(row)):
                continue
            runs = [tree.open_above(row), tree.open_below(row)]
            if rules.stays_in_section and self._has_sections:
                runs = [run[self._cues.section[run] == self._cues.section[row]] for run in runs]
            if found := [match for run in runs if len(run) and (match := self._match(row, run, rules))]:
                tree.add(max(found, key=lambda own: (own.fit.agrees.sum(), len(own.parts) > 1, own.fit.evidence)))
        return len(tree.breakdowns) > count

    def _match(self, row: int, run: Indices, rules: _Pass) -> Breakdown | None:
        search = (row, rules.allows_noise, int(run[-1]), len(run))
        if search in self._hopeless or not (lengths := self._amounts.lengths_that_fit(row, run, rules.allows_noise)):
            self._hopeless.add(search)
            return None
        ranked = []
        for length in lengths:
            parts, is_whole_group = run[:length], self._ends_group(row, run, length)
            if not is_whole_group and (rules.allows_noise or not rules.allows_open_end):
                continue
            # Two totals of rows that stand elsewhere are nearly equal by chance.
            if rules.allows_noise and len(parts) == 1 and self._is_settled[[row, parts[0]]].all():
                continue
            # What is too much may be no noise, but a small row that repeats a part of another.
            if rules.allows_noise and len(parts) > 2 and self._amounts.repeated_part(row, parts) is not None:
                continue
            fit = self._amounts.fit(row, parts, rules.allows_noise)
            needs = self._needed_again if rules.is_second_breakdown else self._needed
            needed = needs(row, parts, is_whole_group)
            # Without a word for it, a row that lies among its parts in one column is no total by another.
            doubts = fit.contradictions + (fit.is_mean.sum() if needed > _FOR_A_WEAK_CUE else 0)
            if rules.is_second_breakdown:
                doubts = max(doubts, (self._adds_up_so_far(row) & ~fit.agrees & ~fit.is_hidden).sum())
            needed += min(CONVINCING, self._amounts.counts_that_differ(fit))
            if fit.evidence >= needed and fit.agrees.sum() >= doubts:
                ranked.append(((-round(fit.error, 9), is_whole_group, -length), Breakdown(row, np.sort(parts), fit)))
        return max(ranked, key=lambda entry: entry[0])[1] if ranked else None

    def _adds_up_so_far(self, row: int) -> Mask:
        return next(found.fit.agrees for found in self._tree.breakdowns if found.total == row and found.is_complete)

    def _ends_group(self, row: int, run: Indices, length: int) -> bool:
        if length == len(run):
            return True
        tree, cues, last, beyond = self._tree, self._cues, run[length - 1], run[length]
        under = max(cues.indented[row], cues.coded[row])
        if under and last <= row + under < beyond:
            return True
        is_next_total = tree.is_broken_down[beyond] or tree.is_certain[beyond] or cues.strength[beyond] > Cue.NONE
        is_among_totals = tree.is_broken_down[last] and cues.strength[row] < Cue.WORDED
        return bool((is_next_total and not is_among_totals) or cues.section[last] != cues.section[beyond])

    # How much evidence that takes

    def _needed(self, row: int, parts: Indices, is_whole_group: bool) -> float:
        tree, cues = self._tree, self._cues
        cue = Cue.CERTAIN if tree.is_certain[row] else Cue(cues.strength[row])
        is_indented = bool(row < parts[0] and parts[-1] <= row + cues.indented[row])
        is_coded = bool(row < parts[0] and parts[-1] <= row + cues.coded[row])
        if len(parts) == 1:
            return 0 if is_indented and is_whole_group else self._needed_for_copy(cue, parts, is_coded, is_whole_group)
        open_end = 0 if is_whole_group else _MORE_FOR_OPEN_END
        if is_indented or cue >= Cue.WORDED or (is_coded and is_whole_group and tree.bears_out(cues.coded > 0)):
            return open_end
        # The more rows are tried, the likelier one of them fits by chance.
        if is_coded or cue is Cue.WEAK:
            return _FOR_A_WEAK_CUE + float(np.log10(self._weak_cues)) + open_end - is_coded
        if is_whole_group and len(parts) > 3 and tree.is_at_edge[row]:
            return _FOR_A_WEAK_CUE + float(np.log10(cues.section[-1] + 1))
        return _FOR_NO_CUE + float(np.log10(tree.height))

    def _needed_for_copy(self, cue: Cue, parts: Indices, is_coded: bool, is_whole_group: bool) -> float:
        """For a total of a single part. Without a cue, two rows that are alike are two rows."""
        tree = self._tree
        is_habit = cue is Cue.WEAK and tree.bears_out(self._is_weak)
        if not (is_coded or cue >= Cue.SUBJECT or is_habit):
            return np.inf
        is_total_too = tree.is_broken_down[parts[0]] or tree.is_certain[parts[0]]
        return CONVINCING if is_total_too or is_coded or not is_whole_group else 0

    def _needed_again(self, row: int, parts: Indices, is_whole_group: bool) -> float:
        """For a second set of rows to break down the same total."""
        if self._cues.is_balance[parts].any():
            return np.inf
        if len(parts) > 1:
            return 1 if is_whole_group else CONVINCING + 1
        # Two years with the same total and the same kinds of rows are two years all the same.
        twin = int(parts[0])
        own, others = self._labels_under(row), self._labels_under(twin)
        is_parallel = 2 * len(own & others) > min(len(own), len(others))
        return CONVINCING if self._tree.is_broken_down[twin] and not is_parallel else np.inf

    def _labels_under(self, row: int) -> set[str]:
        own = (found for found in self._tree.breakdowns if found.total == row)
        return {label for found in own for label in self._cues.labels.gather(found.parts)}
