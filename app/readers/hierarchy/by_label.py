"""Folds under the rows that are labelled as totals what the arithmetic and the layout have left."""

import numpy as np

from app.readers.hierarchy.cues import Cue
from app.readers.hierarchy.reconciling import reconcile
from app.readers.hierarchy.sums import Relation
from app.readers.hierarchy.tree import Breakdown, Tree
from app.readers.layout.region import Indices, Mask


def _likely_parts(tree: Tree, row: int, has_some_of: bool) -> Indices:
    """The plain rows of its section, or else the totals of any. A city has its districts, and what is in none."""
    is_an_area = tree.cues.is_decreed & tree.is_broken_down & (tree.cues.coded > 0)
    if is_an_area[areas := tree.neighbours(row, (is_an_area | ~tree.is_certain) & tree.in_section_of(row))].any():
        return areas
    plain = tree.neighbours(row, ~(tree.is_broken_down | tree.is_certain) & tree.in_section_of(row))
    return plain if len(plain) or has_some_of else tree.neighbours(row, tree.is_broken_down)


def _by_its_word(tree: Tree, row: int, parts: Indices) -> Breakdown | None:
    amounts, strength = tree.amounts, tree.cues.strength[row]
    fit = amounts.fit(row, parts, allows_noise=True)
    is_too_small = fit.relation in (Relation.LESS, Relation.MEAN) and (amounts.step == 1).all()
    if is_too_small and tree.in_section_of(row).sum() == 1:
        return None
    if strength == Cue.CERTAIN:
        is_one_of_more = len(parts) == 1 and fit.relation is Relation.MORE
        return Breakdown(row, parts, fit, is_complete=not is_one_of_more, is_guessed=is_one_of_more)
    is_rate = fit.relation is Relation.MEAN and not fit.contradictions and (amounts.step < 1).any()
    fits = fit.relation is Relation.SUM or (is_rate and strength == Cue.SUBJECT)
    return Breakdown(row, parts, fit) if fits and len(parts) > 1 and tree.is_at_edge[row] else None


def fold_unlabelled_total(tree: Tree) -> None:
    """A first or last row that is set apart like a subtotal is held to the same search as one that says "Summe"."""
    for row in map(int, tree.amounts.first_and_last() if tree.breakdowns else ()):
        is_set_apart = tree.cues.strength[row] == Cue.WEAK and tree.amounts.is_largest_somewhere(row)
        if is_set_apart and tree.is_open[row] and not tree.is_broken_down[row]:
            reconcile(tree, row, tree.neighbours(row, tree.is_open))


def fold_labelled_totals(tree: Tree, is_settled: Mask) -> None:
    is_worded = (tree.cues.strength >= Cue.WORDED) & ~tree.cues.is_decreed & ~is_settled
    with_some_of = {found.total for found in tree.breakdowns if not found.is_complete}
    for row in map(int, np.sort(tree.within_budget(np.flatnonzero(is_worded & ~tree.is_broken_down)))):
        if not tree.is_open[row]:
            continue
        parts = _likely_parts(tree, row, row in with_some_of)
        # Subtotals that are known already may stand among those that are not.
        is_reconciled = reconcile(tree, row, tree.neighbours(row, ~tree.is_certain | tree.is_broken_down))
        is_reconciled = is_reconciled or reconcile(tree, row, parts)
        if not is_reconciled and len(parts) and (found := _by_its_word(tree, row, parts)):
            tree.add(found)
        is_alone = row in with_some_of or tree.in_section_of(row).sum() == 1 or len(parts) == 1
        tree.stands_alone[row] = is_alone and not tree.is_broken_down[row]
