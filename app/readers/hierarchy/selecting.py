"""Finds which rows add up to a total, where others among them only repeat a part and nothing marks those."""

from collections.abc import Iterator

import numpy as np

from app.readers.hierarchy.sums import CONVINCING, Numbers, Relation
from app.readers.hierarchy.tree import Breakdown, Tree
from app.readers.layout.region import Indices, Mask

# Every choice among this many rows, or kinds of rows, is tried.
_MOST_KINDS = 26
_MOST_CHOICES_COMPARED = 100_000
# The total was named beforehand, which makes up for some of the choices.
_LEAST_EVIDENCE = 1.5


def _sums_of_all_choices(values: Numbers) -> Numbers:
    """Bit n of a sum's place says whether it includes row n."""
    sums = np.zeros((1, values.shape[1]))
    for row in values:
        sums = np.concatenate([sums, sums + row])
    return sums


def _best_choice(values: Numbers, total: Numbers, tolerance: Numbers) -> Mask | None:
    """Sums of the first half of the rows are paired with those of the second by the largest column."""
    half, lead = len(values) // 2, int(total.argmax())
    first, second = _sums_of_all_choices(values[:half]), _sums_of_all_choices(values[half:])
    order = np.argsort(second[:, lead], kind="stable")
    missing = total[lead] - first[:, lead]
    starts = np.searchsorted(second[order, lead], missing - tolerance[lead])
    counts = np.searchsorted(second[order, lead], missing + tolerance[lead], "right") - starts
    if not 0 < counts.sum() <= _MOST_CHOICES_COMPARED:
        return None
    of_first = np.repeat(np.arange(len(first)), counts)
    of_second = order[np.concatenate([np.arange(start, start + n) for start, n in zip(starts, counts, strict=True)])]
    gaps = np.abs(first[of_first] + second[of_second] - total)
    best = np.lexsort(((gaps / total).sum(axis=1), (gaps > tolerance).sum(axis=1)))[0]
    bits = int(of_first[best]) | int(of_second[best]) << half
    return np.array([bits >> at & 1 for at in range(len(values))], dtype=bool)


def _choices(tree: Tree, total: int, parts: Indices) -> Iterator[tuple[Mask, float]]:
    """The rows to keep, and the evidence that this takes. Rows that look alike are first kept or left together."""
    amounts = tree.amounts
    whole, values = amounts.values[total], amounts.values[parts]
    is_amount = (values >= 0).all(axis=0) & (values.max(axis=0) <= whole) & (whole > 0)
    if not is_amount.any():
        return
    tolerance = amounts.tolerance(whole, len(parts))[is_amount]
    labels = tree.cues.labels.gather(parts).fill_null("").to_numpy()
    for looks in (tree.cues.shapes(parts), labels, parts):
        kinds = np.unique(looks, return_inverse=True)[1]
        if 1 < (count := kinds.max() + 1) <= _MOST_KINDS:
            sums = np.array([values[kinds == kind][:, is_amount].sum(axis=0) for kind in range(count)])
            if (is_kept := _best_choice(sums, whole[is_amount], tolerance)) is not None:
                yield is_kept[kinds] | ~values.any(axis=1), max(CONVINCING, _LEAST_EVIDENCE + count * np.log10(2))
    if (repeated := amounts.repeated_part(total, parts)) is not None:
        yield parts != repeated, CONVINCING


def _whole_of(tree: Tree, row: int, met: Breakdown) -> int:
    """The counted row above it, if that is large enough, or else the total."""
    above, values = met.parts[met.parts < row], tree.amounts.values[:, met.fit.agrees]
    return int(above[-1]) if len(above) and (values[above[-1]] >= values[row]).all() else met.total


def without_repeated_parts(tree: Tree, total: int, parts: Indices) -> list[Breakdown]:
    for is_kept, needed in _choices(tree, total, parts):
        if is_kept.all() or is_kept.sum() < 2:
            continue
        fit = tree.amounts.fit(total, parts[is_kept])
        if fit.evidence >= needed and fit.relation is Relation.SUM and fit.agrees.sum() > fit.contradictions:
            met = Breakdown(total, parts[is_kept], fit)
            repeated = (int(row) for row in parts[~is_kept])
            return [
                met,
                *(Breakdown(_whole_of(tree, row, met), np.array([row]), fit, is_complete=False) for row in repeated),
            ]
    return []
