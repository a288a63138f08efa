"""From the breakdowns that were found, to the rows that count everything exactly once."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from app.readers.hierarchy.tree import NO_PARENT, Breakdown
from app.readers.layout.region import Indices, Mask

# The first breakdown of a whole counts, unless another has this many times its rows.
_MUCH_FINER = 4


@dataclass
class Hierarchy:
    is_total: Mask
    parent: Indices

    @property
    def level(self) -> Indices:
        level, above = np.zeros(len(self.parent), dtype=np.intp), self.parent
        while (has_parent := above != NO_PARENT).any():
            level += has_parent
            above = np.where(has_parent, self.parent[above], NO_PARENT)
        return level


def count_once(breakdowns: Sequence[Breakdown], is_known_total: Mask) -> Hierarchy:
    """Of each total, one complete breakdown counts. All else under it repeats that one."""
    is_total, parent = is_known_total.copy(), np.full(len(is_known_total), NO_PARENT)
    under: defaultdict[int, list[Breakdown]] = defaultdict(list)
    for breakdown in breakdowns:
        under[breakdown.total].append(breakdown)
        parent[breakdown.parts] = breakdown.total

    def descendants(breakdown: Breakdown) -> list[int]:
        rows = breakdown.parts.tolist()
        for row in rows:
            rows += (part for inner in under.get(row, ()) for part in inner.parts.tolist())
        return list(rows)

    hierarchy = Hierarchy(is_total, parent)
    level = hierarchy.level
    for total in sorted(under, key=lambda row: -level[row]):
        rows = [descendants(breakdown) for breakdown in under[total]]
        plain = {at: int((~is_total[own]).sum()) for at, own in enumerate(rows) if under[total][at].is_complete}
        in_order = sorted(plain, key=lambda at: min(rows[at]))
        counted = next((at for at in in_order if plain[at] * _MUCH_FINER >= max(plain.values())), None)
        is_total[total] |= counted is not None
        for at, own in enumerate(rows):
            is_total[own] |= at != counted
    for twin in (found for found in breakdowns if _is_copy_of_a_total(found, under)):
        parent[twin.parts] = parent[twin.total]
    return hierarchy


def _is_copy_of_a_total(breakdown: Breakdown, under: dict[int, list[Breakdown]]) -> bool:
    """Two breakdowns that each end in the same total stand side by side."""
    has_others = sum(found.is_complete for found in under[breakdown.total]) > 1
    return breakdown.is_complete and len(breakdown.parts) == 1 and has_others
