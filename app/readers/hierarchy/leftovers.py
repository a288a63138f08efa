"""Places the rows that no total next to them has taken in."""

import re
from collections.abc import Iterator
from itertools import islice

import numpy as np

from app.readers import vocabulary
from app.readers.hierarchy.cues import Cue
from app.readers.hierarchy.sums import CONVINCING
from app.readers.hierarchy.tree import Breakdown, Tree
from app.readers.layout.region import Indices, Mask

_MOST_ROWS, _MOST_LEFT_OVER, _MOST_RUNS_COMPARED = 600, 80, 300
_FEW_LEFT_OVER = 20
_AMONG_TOTALS = 2
# A total with no word for it is taken for the whole if it holds this share of the rows.
_MOST_OF_THE_TABLE = 0.7


def _runs_that_meet_a_row(tree: Tree, left: Indices) -> Iterator[tuple[int, Indices]]:
    """A quick sieve by the largest column."""
    values = np.nan_to_num(tree.amounts.values)
    column = int(np.abs(values).sum(axis=0).argmax())
    slack = tree.amounts.tolerance(values, 2)[:, column]
    for start in range(len(left) - 1):
        sums = values[left[start:], column].cumsum()[1:, None]
        is_met = (np.abs(sums - values[:, column]) <= slack) & (sums != 0)
        for end, row in zip(*np.nonzero(is_met), strict=True):
            if row not in (run := left[start : start + end + 2]):
                yield int(row), run


def _distant_breakdown(tree: Tree, left: Indices) -> Breakdown | None:
    # Each run is held against each row. A table that has shown no total so far is less likely to have one.
    needed = np.log10(len(left) * tree.height) + (_AMONG_TOTALS if tree.breakdowns else 2 * CONVINCING)
    found = []
    for row, run in islice(_runs_that_meet_a_row(tree, left), _MOST_RUNS_COMPARED):
        fit = tree.amounts.fit(row, run)
        is_sure = fit.evidence >= needed and fit.agrees.sum() >= fit.contradictions + fit.is_mean.sum() / 2
        if is_sure and not tree.cues.is_balance[run].any() and tree.top_of(row) not in run:
            # Far from it, rows break down a counted row by something else, and that row goes on counting.
            is_apart = not tree.is_open[row] and not tree.is_broken_down[row] and abs(run - row).min() > 1
            found.append(Breakdown(row, run, fit, is_complete=not is_apart))
    return min(found, key=lambda own: (len(own.parts), abs(own.parts - own.total).min()), default=None)


def fold_distant_parts(tree: Tree, is_derived: Mask) -> None:
    """A run of rows may add up to a row that stands elsewhere, or that is itself a part of a total already."""
    while tree.height <= _MOST_ROWS and 2 <= len(left := np.flatnonzero(tree.is_open & ~is_derived)) <= _MOST_LEFT_OVER:
        if not (found := _distant_breakdown(tree, left)):
            return
        tree.add(found)


def _siblings_beside(tree: Tree, row: int, of_parent: Breakdown) -> Iterator[Indices]:
    """The parts on either side of it, the nearest first, where only its own parts stand between."""
    for run in (of_parent.parts[of_parent.parts > row], of_parent.parts[of_parent.parts < row][::-1]):
        between = range(min(row, run[0]) + 1, max(row, run[0])) if len(run) > 1 else None
        if between is not None and all(tree.top_of(other) == row for other in between):
            yield run


def _skipped_subtotal(tree: Tree, row: int) -> tuple[Breakdown, Breakdown] | None:
    for outer in (own for own in tree.breakdowns if own.is_complete and tree.top_of(own.total) != row):
        for run in _siblings_beside(tree, row, outer):
            for length in tree.amounts.lengths_that_fit(row, run, allows_noise=False):
                fit = tree.amounts.fit(row, run[:length])
                is_sure = fit.evidence >= CONVINCING + np.log10(tree.height) and not fit.contradictions
                if is_sure and 1 < length < len(outer.parts):
                    return outer, Breakdown(row, np.sort(run[:length]), fit)
    return None


def fold_skipped_subtotals(tree: Tree) -> None:
    """A total may have taken in the parts of a subtotal, and left that out."""
    left = np.flatnonzero(tree.is_open)
    for row in map(int, left if tree.height <= _MOST_ROWS and len(left) <= _FEW_LEFT_OVER else ()):
        if found := _skipped_subtotal(tree, row):
            outer, inner = found
            parts = np.sort(np.append(np.setdiff1d(outer.parts, inner.parts), row))
            tree.breakdowns.remove(outer)
            tree.add(inner)
            tree.add(Breakdown(outer.total, parts, outer.fit))


def _is_whole(tree: Tree, total: int) -> bool:
    if tree.is_certain[total]:
        return not re.search(vocabulary.SUBTOTAL_LABEL, tree.cues.labels[total] or "")
    # What follows the rows that are indented under a plain label stands beside that label.
    heads_a_group = tree.cues.coded[total] or (tree.cues.indented[total] and tree.cues.strength[total] < Cue.WORDED)
    is_subject = tree.cues.strength[total] == Cue.SUBJECT or heads_a_group
    return bool(not is_subject and 1 - (tree.is_open.sum() - 1) / tree.height >= _MOST_OF_THE_TABLE)


def _follow_in_other_sections(tree: Tree, total: int, rows: Indices) -> bool:
    """Smaller rows with labels of their own. The same labels again would be another year or place."""
    labels, values = tree.cues.labels, tree.amounts.values
    are_new = not set(labels.gather(rows)) & set(labels.filter(~tree.is_open))
    return are_new and not (values[rows] > values[total])[:, tree.amounts.step == 1].all(axis=1).any()


def fold_afterthoughts(tree: Tree, is_derived: Mask) -> None:
    """What follows a table's one proven total is said about it: a part, a share, the year before."""
    tops = np.flatnonzero(tree.is_open & tree.is_broken_down)
    if len(tops) != 1:
        return
    total = int(tops[0])
    own = [found for found in tree.breakdowns if found.total == total and found.is_complete]
    is_whole = _is_whole(tree, total)
    is_shown_as_total = is_whole or tree.cues.strength[total] >= Cue.WORDED or tree.cues.indented[total]
    if not is_shown_as_total or not any(found.fit.agrees.any() for found in own):
        return
    last = max(total, *(int(found.parts[-1]) for found in own))
    after = tree.open_below(last)
    is_near = tree.in_section_of(last)[after]
    further = after[~is_near & ~is_derived[after]]
    goes_on = is_whole and tree.is_certain[total] and _follow_in_other_sections(tree, total, further)
    for row in map(int, (*after[is_near], *(further if goes_on else ()))):
        is_said = re.search(vocabulary.COMPARISON_LABEL, tree.cues.labels[row] or "")
        is_shown = bool(is_said or row <= total + tree.cues.indented[total])
        if is_shown or is_whole:
            tree.add(Breakdown(total, np.array([row]), own[0].fit, is_complete=False, is_guessed=not is_shown))
