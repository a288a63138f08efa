"""Where rows miss their labelled total, looks for the reading under which they meet it."""

import numpy as np

from app.readers.hierarchy.selecting import without_repeated_parts
from app.readers.hierarchy.sums import CONVINCING, Amounts, Relation
from app.readers.hierarchy.tree import Breakdown, Tree
from app.readers.layout.region import Indices

_MOST_ROWS = 150


def _meets(amounts: Amounts, total: int, parts: Indices, needed: float = CONVINCING) -> Breakdown | None:
    fit = amounts.fit(total, parts)
    is_met = fit.evidence >= needed and fit.agrees.sum() > fit.contradictions
    return Breakdown(total, np.sort(parts), fit) if is_met else None


def _as_sum_of_neighbours(amounts: Amounts, rows: list[int], place: int) -> Breakdown | None:
    for run in (rows[place + 1 :], rows[:place][::-1]):
        for length in amounts.lengths_that_fit(rows[place], np.array(run), False) if run else ():
            fit = amounts.fit(rows[place], np.array(run[:length]))
            if not fit.contradictions:
                return Breakdown(rows[place], np.sort(run[:length]), fit)
    return None


def _with_hidden_subtotals(amounts: Amounts, total: int, parts: Indices) -> list[Breakdown]:
    """A sum that proves too little by itself is proved by the total that comes out right with it."""
    rows: list[int] = parts.tolist()
    inner = []
    for row in sorted(rows, key=lambda row: np.nansum(amounts.values[row])):
        if row in rows and (found := _as_sum_of_neighbours(amounts, rows, rows.index(row))):
            inner.append(found)
            rows = [other for other in rows if other not in found.parts]
            needed = CONVINCING - min(1, sum(own.fit.evidence for own in inner) / 2)
            if met := _meets(amounts, total, np.array(rows), needed):
                return [*inner, met]
    return []


def _with_rows_beyond_some_of(tree: Tree, total: int, parts: Indices) -> list[Breakdown]:
    """Without indents, nothing shows where the rows under "darunter" end."""
    taken = [found for found in tree.breakdowns if not found.is_complete and found.total in parts]
    for whole in dict.fromkeys(found.total for found in taken):
        own = [found for found in taken if found.total == whole]
        for start in range(1, len(own)):
            freed = np.concatenate([found.parts for found in own[start:]])
            if met := _meets(tree.amounts, total, np.append(parts, freed)):
                tree.breakdowns = [found for found in tree.breakdowns if found not in own[start:]]
                return [met]
    return []


def _with_rows_on_both_sides(tree: Tree, total: int) -> list[Breakdown]:
    """Sorting has put it among its parts."""
    others = np.flatnonzero(tree.is_open & tree.in_section_of(total))
    others = others[others != total]
    return [met] if len(others) > 1 and (met := _meets(tree.amounts, total, others)) else []


def reconcile(tree: Tree, total: int, parts: Indices) -> bool:
    """`parts` are the open rows on one side of `total`. False if no reading makes it their sum."""
    amounts, found = tree.amounts, _with_rows_on_both_sides(tree, total)
    if not found and len(parts):
        relation = amounts.fit(total, parts).relation
        if relation is Relation.MORE:
            found = _with_rows_beyond_some_of(tree, total, parts)
        elif relation is not Relation.SUM and len(parts) > 2:
            hidden = _with_hidden_subtotals(amounts, total, parts) if len(parts) <= _MOST_ROWS else []
            found = hidden or without_repeated_parts(tree, total, parts)
    for breakdown in found:
        tree.add(breakdown)
    return bool(found)
