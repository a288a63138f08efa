"""Folds parts that hide numbers. No sum can be met, so the group must be shown, and must not exceed its total."""

from collections.abc import Iterator

import numpy as np

from app.readers.hierarchy.cues import Cue
from app.readers.hierarchy.sums import Amounts, Fit, Relation
from app.readers.hierarchy.tree import Breakdown, Tree
from app.readers.layout.region import Indices

_FEWEST_PARTS = 5


def _declared_parts(tree: Tree, row: int) -> Indices | None:
    """Codes count as indents once a sum has confirmed one of them."""
    cues = tree.cues
    if (periods := cues.shorter_periods.get(row)) is not None:
        return np.asarray(periods[tree.is_open[periods]])
    trusts_codes = cues.is_decreed[row] or (cues.coded[row] and cues.coded[tree.is_broken_down].any())
    under = max(cues.indented[row], cues.coded[row] if trusts_codes else 0)
    return tree.open_below(row, under) if under else None


def _can_fill_the_gaps(amounts: Amounts, row: int, parts: Indices, fit: Fit) -> bool:
    return not (fit.is_hidden & ~amounts.may_hide_the_rest(row, parts)).any()


def _parts_by_its_word(tree: Tree, row: int) -> Iterator[Indices]:
    """The plain rows beside it, or those of them in its section, if they can fill it or there are no others."""
    is_plain = ~tree.is_broken_down & (tree.cues.strength < Cue.WORDED)
    in_section = tree.in_section_of(row)
    beside, nearest = tree.neighbours(row, is_plain), tree.neighbours(row, is_plain & in_section)
    is_whole_section = len(beside) == len(nearest) >= (in_section & tree.is_open).sum() - 1
    for parts in (beside, nearest) if len(nearest) else ():
        can_fill = _can_fill_the_gaps(tree.amounts, row, parts, tree.amounts.fit(row, parts, allows_noise=True))
        if can_fill or (tree.is_certain[row] and is_whole_section):
            yield parts


def _of_all_others(tree: Tree, row: int) -> Breakdown | None:
    """With no word for it, a count must come out exactly, and the hidden parts must be able to fill each other gap."""
    amounts, parts = tree.amounts, tree.neighbours(row, tree.in_section_of(row))
    if len(parts) < _FEWEST_PARTS or not np.isnan(amounts.values[parts]).any() or not tree.is_open[row]:
        return None
    fit = amounts.fit(row, parts)
    is_filled = fit.is_hidden.any() and _can_fill_the_gaps(amounts, row, parts, fit)
    is_exact = (fit.sums == amounts.values[row])[fit.agrees].all() and fit.evidence >= 1
    return Breakdown(row, parts, fit) if is_filled and is_exact and not amounts.counts_that_differ(fit) else None


def _breakdown(tree: Tree, row: int) -> Breakdown | None:
    amounts, declared = tree.amounts, _declared_parts(tree, row)
    if declared is None and tree.cues.strength[row] < Cue.WORDED:
        return _of_all_others(tree, row) if tree.is_at_edge[row] else None
    for parts in _parts_by_its_word(tree, row) if declared is None else [declared]:
        if len(parts) > 1 and np.isnan(amounts.values[parts]).any():
            fit = amounts.fit(row, parts, allows_noise=True)
            if fit.is_hidden.any() and fit.relation is Relation.SUM and not amounts.counts_that_differ(fit):
                return Breakdown(row, parts, fit)
    return None


def fold_suppressed(tree: Tree, rows: Indices) -> bool:
    """`rows` are the possible totals, the inner ones first."""
    count = len(tree.breakdowns)
    for row in map(int, rows[~tree.is_broken_down[rows]] if np.isnan(tree.amounts.values).any() else ()):
        if found := _breakdown(tree, row):
            tree.add(found)
    return len(tree.breakdowns) > count
