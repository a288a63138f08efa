"""Folds the rows that "darunter", an indent, a code or a period declare to be parts, whether they add up or not."""

import re

import numpy as np

from app.readers import vocabulary
from app.readers.hierarchy.cues import Cue
from app.readers.hierarchy.sums import Amounts, Relation
from app.readers.hierarchy.tree import NO_PARENT, Breakdown, Tree
from app.readers.layout.region import Indices

# A few cells of a part may exceed its whole: those of rates.
_MOST_LARGER_CELLS = 0.2


def _are_smaller(amounts: Amounts, row: int, parts: Indices) -> bool:
    """In the columns of counts, if there are any."""
    values = amounts.values[:, amounts.step == 1] if (amounts.step == 1).any() else amounts.values
    return bool((values[parts] > values[row]).mean() < _MOST_LARGER_CELLS)


def _whole_of(tree: Tree, row: int) -> int | None:
    """The row that it is indented under, or else the one above."""
    earlier = np.flatnonzero(tree.is_open[:row] & ~tree.cues.is_some_of[:row])
    heads = earlier[earlier + tree.cues.indented[earlier] >= row]
    return int((heads if len(heads) else earlier)[-1]) if len(earlier) else None


def fold_some_of_rows(tree: Tree) -> None:
    for row in map(int, np.flatnonzero(tree.cues.is_some_of)):
        if tree.is_open[row] and (whole := _whole_of(tree, row)) is not None:
            parts = np.append(row, tree.open_below(row, tree.cues.indented[row]))
            tree.add(Breakdown(whole, parts, tree.amounts.fit(whole, parts), is_complete=False))


def fold_sole_parts(tree: Tree) -> None:
    """A single "davon" that is less than its whole means "darunter"."""
    amounts = tree.amounts
    for row in map(int, np.flatnonzero(tree.cues.indented == 1)):
        if not tree.is_open[row + 1] or not re.search(vocabulary.ALL_OF_LABEL, tree.cues.labels[row + 1] or ""):
            continue
        part, with_next = np.array([row + 1]), tree.open_below(row, 2)
        fit = amounts.fit(row, part)
        is_completed = amounts.fit(row, with_next).relation is Relation.SUM
        if fit.relation is Relation.MORE and not is_completed and _are_smaller(amounts, row, part):
            tree.add(Breakdown(row, part, fit, is_complete=False))


def fold_subaccounts(tree: Tree) -> None:
    """Only if they add up, since a file may have been sorted."""
    for row, parts in tree.cues.subaccounts.items():
        fit = tree.amounts.fit(row, parts)
        if tree.is_open[parts].all() and not fit.differs:
            tree.add(Breakdown(row, parts, fit))


def fold_periods(tree: Tree) -> None:
    for row, rows in tree.cues.shorter_periods.items():
        if len(parts := rows[tree.is_open[rows]]) and not tree.is_broken_down[row]:
            fit = tree.amounts.fit(row, parts, allows_noise=True)
            tree.add(Breakdown(row, parts, fit, is_complete=fit.relation is not Relation.MORE))
        # The year has taken in the months that this half of it repeats.
        elif tree.is_open[row] and not tree.is_broken_down[row] and (tree.parent[rows] != NO_PARENT).all():
            whole, own = tree.top_of(int(rows[0])), np.array([row])
            tree.add(Breakdown(whole, own, tree.amounts.fit(whole, own), is_complete=False))


def fold_ranges(tree: Tree) -> None:
    """Only if they add up: house numbers, or the ages that courses are for, overlap without repeating anything."""
    for row, rows in tree.cues.narrower_ranges.items():
        if len(parts := rows[tree.is_open[rows]]) > 1 and not tree.is_broken_down[row]:
            fit = tree.amounts.fit(row, parts)
            if fit.agrees.sum() > fit.contradictions and fit.evidence >= 1:
                tree.add(Breakdown(row, parts, fit))


def _as_parts_of_its_parent(tree: Tree, row: int, parts: Indices) -> Breakdown | None:
    """The Länder stand indented under "Ost", but break down the whole that "West" and "Ost" make."""
    if (parent := int(tree.parent[row])) == NO_PARENT:
        return None
    fit = tree.amounts.fit(parent, parts, allows_noise=True)
    own = tree.amounts.fit(row, parts, allows_noise=True)
    are_too_many = own.relation is not Relation.SUM and (own.sums > tree.amounts.values[row]).any()
    return (
        Breakdown(parent, parts, fit)
        if are_too_many and not fit.contradictions and fit.relation is Relation.SUM
        else None
    )


def _indented_under(tree: Tree, row: int, parts: Indices) -> Breakdown | None:
    amounts, cues = tree.amounts, tree.cues
    fit = amounts.fit(row, parts, allows_noise=True)
    if fit.relation is Relation.SUM and (fit.agrees.any() or not tree.is_broken_down[row]):
        return Breakdown(row, parts, fit)
    if row in cues.shorter_periods:
        return None
    may_be_rate = cues.strength[row] >= Cue.SUBJECT or (amounts.step < 1).all() or not fit.is_mean.any()
    if not tree.is_broken_down[row] and (cues.is_decreed[row] or (fit.relation is Relation.MEAN and may_be_rate)):
        return Breakdown(row, parts, fit)
    # Parts that are each smaller may still overlap.
    return Breakdown(row, parts, fit, is_complete=False, is_guessed=True) if _are_smaller(amounts, row, parts) else None


def fold_outline(tree: Tree) -> None:
    """Codes count as indents where the arithmetic has confirmed some of them."""
    cues = tree.cues
    under = np.maximum(cues.indented, cues.coded * (cues.is_decreed | tree.bears_out(cues.coded > 0)))
    for row in map(int, np.flatnonzero(under)[::-1]):
        parts = tree.open_below(row, under[row])
        if len(parts) and (found := _as_parts_of_its_parent(tree, row, parts) or _indented_under(tree, row, parts)):
            tree.add(found)
