"""The order in which rows are folded. Arithmetic goes first, since indents and words mislead."""

from collections.abc import Callable
from functools import partial

from app.readers.hierarchy.by_arithmetic import SumSearch
from app.readers.hierarchy.by_label import fold_labelled_totals, fold_unlabelled_total
from app.readers.hierarchy.by_layout import (
    fold_outline,
    fold_periods,
    fold_ranges,
    fold_sole_parts,
    fold_some_of_rows,
    fold_subaccounts,
)
from app.readers.hierarchy.cues import Cues
from app.readers.hierarchy.sums import CONVINCING, Amounts
from app.readers.hierarchy.tree import Tree
from app.readers.layout.region import Mask


def _fold_declared(tree: Tree) -> None:
    fold_periods(tree)
    fold_ranges(tree)
    fold_outline(tree)


def _mark_totals_without_parts(tree: Tree) -> None:
    """They count themselves: a whole of which only some parts are listed, or one that a higher total needs."""
    for found in tree.breakdowns:
        tree.stands_alone[found.total] = True
        if found.is_complete and len(found.parts) > 1 and found.fit.evidence >= CONVINCING:
            tree.stands_alone[found.parts] = True
    tree.stands_alone &= ~tree.is_broken_down


def fold(amounts: Amounts, cues: Cues, is_left_out: Mask, is_settled: Mask) -> Tree:
    """`is_settled` are totals whose parts are known to stand elsewhere."""
    tree = Tree(amounts, cues, is_left_out)
    sums = SumSearch(tree, is_settled)
    fold_subaccounts(tree)
    fold_some_of_rows(tree)
    fold_sole_parts(tree)
    sums.run()
    steps: list[Callable[[Tree], None]] = [
        _fold_declared,
        partial(fold_labelled_totals, is_settled=is_settled),
        fold_unlabelled_total,
    ]
    for step in steps:
        count = len(tree.breakdowns)
        step(tree)
        if len(tree.breakdowns) != count:
            sums.run()
    _mark_totals_without_parts(tree)
    return tree
