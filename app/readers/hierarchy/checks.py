"""The safety net: holds a reading against the table's own totals, and says where it does not bear up.

A remark with the parameter `by` is answered by filtering or grouping on the column that it names.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from app.core.messages import Listing, listed
from app.core.remarks import Remark, note, warning
from app.readers.hierarchy import mixed_measures
from app.readers.hierarchy.cues import Cue, strength_of
from app.readers.hierarchy.reading import Reading
from app.readers.hierarchy.sums import NOISE, Amounts, Fit, Relation
from app.readers.hierarchy.tree import Breakdown
from app.readers.layout.region import Indices, Mask

_MOST_WORDED_ROWS = 20
# Secrecy moves each number by a few units, whatever its size.
_MOST_NOISE_PER_PART = 3
# A whole may include a few cases that none of its parts has.
_UNASSIGNED_SHARE = 0.03
_MOST_COUNTS = 0.8
_FEW_OF_THE_ROWS = 0.3
_MOST_ROWS_OF_SMALL_SUMS = 60
# In powers of ten: enough for a warning, and too little to leave a row out.
_HINT_OF_A_SUM = 2


def _rounded(number: float) -> float:
    return int(number) if number == round(number) else round(number, 2)


def _columns_that_miss(amounts: Amounts, found: Breakdown, fit: Fit) -> Mask:
    """Of those that add up at all: the total is greater than any part, and nothing is suppressed."""
    total, parts = amounts.values[found.total], np.nan_to_num(amounts.values[found.parts])
    is_whole, gap = amounts.step == 1, np.abs(fit.sums - total)
    are_all_rates = not fit.agrees.any() and (fit.is_mean & is_whole).sum() > fit.contradictions
    is_amount = (total > parts.max(axis=0)) & ((parts >= 0).all(axis=0) | (not fit.agrees.any()))
    # A rate of the whole can lie a little above all parts; it is then far below their sum.
    is_near_sum = (total > 1.5 * parts.max(axis=0)) | ((total > 0.45 * fit.sums) & is_whole)
    # Parts that all say the same hold the number of their group.
    is_amount &= (parts.min(axis=0) < parts.max(axis=0)) | (not fit.agrees.any()) | (len(parts) == 1)
    has_noise = (fit.agrees & is_whole & (gap > 1)).sum() > 1
    is_noise = has_noise & (gap <= _MOST_NOISE_PER_PART * np.sqrt(len(parts)))
    # Beside counts that agree, shares are each rounded, and may be those of this total and not of the table's.
    is_rounded = gap <= amounts.step * (len(parts) + 1) / 2
    is_noise |= (fit.agrees & is_whole).any() & ~is_whole & (is_rounded | (np.abs(fit.sums - 100) < 0.5))
    return np.asarray((fit.exceeds | fit.falls_short) & is_amount & is_near_sum & ~is_noise & (not are_all_rates))


def parts_differ(columns: Sequence[str], label: Listing, total: float, of_parts: float) -> Remark:
    """The first of the columns serves as the example."""
    total, of_parts = _rounded(float(total)), _rounded(float(of_parts))
    return warning("parts-differ-from-total", *columns, label=label, name=columns[0], total=total, parts=of_parts)


def _difference(reading: Reading, columns: Sequence[int], row: int, of_parts: float) -> Remark:
    names = [reading.rows.names[at] for at in columns]
    return parts_differ(names, reading.labels([row]), reading.amounts.values[row, columns[0]], of_parts)


def _totals_that_differ(reading: Reading) -> Iterator[Remark]:
    differing: dict[int, tuple[int, float]] = {}
    complete = [found for found in reading.breakdowns if found.is_complete]
    fits = [
        reading.amounts.fit(found.total, found.parts, allows_noise=True) if found.fit.differs else found.fit
        for found in complete
    ]
    is_rate = 2 * np.sum([fit.is_mean for fit in fits], axis=0) > len(fits)
    for found, fit in zip(complete, fits, strict=True):
        if not fit.contradictions:
            continue
        for column in np.flatnonzero(_columns_that_miss(reading.amounts, found, fit) & ~is_rate).tolist():
            differing.setdefault(column, (found.total, float(fit.sums[column])))
    if differing:
        yield _difference(reading, list(differing), *next(iter(differing.values())))


def _guessed_parts(reading: Reading) -> Iterator[Remark]:
    """A total that comes out right without them confirms that indented rows repeat others."""
    proven = [found for found in reading.breakdowns if found.is_complete and found.fit.agrees.any()]
    confirmed = {int(part) for found in proven for part in found.parts}
    confirmed |= {found.total for found in proven if reading.cues.indented[found.total]}
    if guessed := [found for found in reading.breakdowns if found.is_guessed and found.total not in confirmed]:
        parts = reading.labels(np.concatenate([found.parts for found in guessed]))
        yield warning("parts-guessed", parts=parts, wholes=reading.labels(found.total for found in guessed))


def _unexplained_total_label(reading: Reading) -> Iterator[Remark]:
    values = reading.amounts.values
    worded = np.flatnonzero((reading.cues.strength >= Cue.WORDED) & ~reading.is_explained)
    for row in map(int, worded[-_MOST_WORDED_ROWS:]):
        others = reading.plain_rows_beside(row)
        if len(others) < 2 or others[0] < row < others[-1]:
            continue
        is_largest = (np.nan_to_num(values[others]) <= values[row]).mean() > 0.9
        if is_largest and reading.amounts.fit(row, others).relation is not Relation.MEAN:
            yield warning("total-does-not-add-up", row=reading.number(row), label=reading.labels([row]))
        else:
            yield note("total-does-not-add-up", row=reading.number(row), label=reading.labels([row]))
        return


def _nearly_a_total(reading: Reading) -> Iterator[Remark]:
    """A first or last row with no word for it, that falls just beside the sum of the others in every count."""
    amounts = reading.amounts
    for row in map(int, amounts.first_and_last()):
        if not amounts.is_largest_somewhere(row):
            continue
        if reading.is_explained[row] or reading.cues.strength[row] >= Cue.WORDED:
            continue
        if len(others := reading.plain_rows_beside(row)) < 4:
            continue
        fit, total = amounts.fit(row, others), np.nan_to_num(amounts.values[row])
        is_count = (total > 100 * amounts.step) & ~fit.is_mean
        leeway = _UNASSIGNED_SHARE if is_count.sum() > 1 else NOISE
        is_near = np.abs(fit.sums - total) <= leeway * total
        is_near |= amounts.may_hide_the_rest(row, others) & (total < 2 * fit.sums)
        if is_count.sum() > fit.is_mean.sum() / 2 and is_near[is_count].mean() >= _MOST_COUNTS:
            yield warning("row-may-be-total", row=reading.number(row), label=reading.labels([row]))


def _runs_that_may_be_summed(reading: Reading) -> Iterator[tuple[int, Indices]]:
    """Each unexplained row, with all that stand on one side of it in its section or since a row without a label."""
    rows = np.flatnonzero(~reading.hierarchy.is_total & ~reading.is_derived)
    is_explained, has_no_label = reading.is_explained, reading.cues.labels.is_null().to_numpy()
    for group in np.split(rows, np.flatnonzero(np.diff(reading.cues.section[rows])) + 1):
        start = 0
        for at, row in enumerate(map(int, group)):
            if not is_explained[row]:
                yield from ((row, run) for run in (group[start:at], group[at + 1 :]) if len(run) > 1)
            start = at + 1 if has_no_label[row] else start


def _small_sums(reading: Reading) -> Iterator[Remark]:
    """A row that is exactly the sum of its neighbours, in too few digits to rule out chance."""
    values, section = np.nan_to_num(reading.amounts.values), reading.cues.section
    for row, run in _runs_that_may_be_summed(reading) if len(values) <= _MOST_ROWS_OF_SMALL_SUMS else ():
        is_equal = np.isclose(values[run].sum(axis=0), values[row]) & (np.count_nonzero(values[run], axis=0) > 1)
        if (
            not is_equal.any()
            or (fit := reading.amounts.fit(row, run)).contradictions
            or fit.is_mean.sum() > is_equal.sum()
        ):
            continue
        is_set_apart = len(run) + 1 == (section == section[row]).sum() or reading.cues.labels[row] is None
        if fit.evidence >= _HINT_OF_A_SUM or (is_set_apart and np.count_nonzero(values[run][:, is_equal]) > 2):
            yield warning("row-may-be-total", row=reading.number(row), label=reading.labels([row]))
            return


def _unexplained_indents(reading: Reading) -> Iterator[Remark]:
    is_explained = reading.is_explained
    heads = [int(row) for row in np.flatnonzero((reading.cues.indented > 1) & ~is_explained)]
    if unclear := [row for row in heads if not is_explained[row + 1]]:
        yield warning("indents-unexplained", labels=reading.labels(unclear), by=reading.cues.labels.name)


def _unexplained_total_section(reading: Reading) -> Iterator[Remark]:
    """A block "insgesamt" that counts beside other blocks."""
    is_counted = ~reading.hierarchy.is_total & ~reading.is_derived
    for section in reading.rows.sections:
        counted = section.filter(is_counted).drop_nulls().unique(maintain_order=True)
        if len(counted) > 1 and len(wholes := counted.filter(strength_of(counted) >= Cue.SUBJECT)) in range(
            1, len(counted)
        ):
            yield warning("section-may-repeat", labels=listed(wholes, 3), by=section.name)


def _outside_a_sole_total(reading: Reading) -> tuple[int, Indices] | None:
    """A section's only total should take in all of its rows, and a total of several sections all of the table's."""
    cues, is_top = reading.cues, reading.is_top
    for found in (found for found in reading.breakdowns if found.is_complete and len(found.parts) > 1):
        if not is_top[row := found.total] or row in cues.shorter_periods:
            continue
        is_within_section = (cues.section[found.parts] == cues.section[row]).all()
        beside = np.flatnonzero(
            is_top & (cues.section == cues.section[row] if is_within_section else ~reading.is_derived)
        )
        plain = beside[~reading.hierarchy.is_total[beside]]
        is_for_all = cues.strength[row] == Cue.CERTAIN or (cues.strength[row] < Cue.SUBJECT and not cues.coded[row])
        if is_for_all and len(plain) == len(beside) - 1 and np.nan_to_num(reading.amounts.values[plain]).any():
            return row, plain
    return None


def _outside_the_total_of_most(reading: Reading) -> tuple[int, Indices] | None:
    """Beside "Straftaten insgesamt" and its parts, a few more rows are likely to repeat some of them."""
    cues, tops = reading.cues, np.flatnonzero(reading.is_top & ~reading.is_derived)
    wholes = tops[reading.hierarchy.is_total[tops] & (cues.strength[tops] >= Cue.WORDED)]
    if len(wholes) != 1 or not 1 < len(tops) <= 1 + _FEW_OF_THE_ROWS * len(cues.labels):
        return None
    row, others = int(wholes[0]), tops[tops != wholes[0]]
    are_new = not set(cues.labels.gather(others)) & set(cues.labels.filter(~reading.is_top))
    is_for_all = cues.strength[row] == Cue.CERTAIN or not reading.hierarchy.is_total[others].any()
    has_figures = np.nan_to_num(reading.amounts.values[others]).any()
    return (row, others) if are_new and is_for_all and has_figures and row not in cues.shorter_periods else None


def _rows_outside_the_total(reading: Reading) -> Iterator[Remark]:
    if found := _outside_a_sole_total(reading) or _outside_the_total_of_most(reading):
        labels, label = reading.labels(found[1]), reading.labels([found[0]])
        yield warning("rows-outside-total", labels=labels, label=label, by=reading.cues.labels.name)


def _less_than_a_total(reading: Reading) -> Iterator[Remark]:
    """However the steps went, the counted rows together cannot be less than a row that is left out as their sum."""
    values, is_total = reading.amounts.values, reading.hierarchy.is_total
    proven = [found for found in reading.breakdowns if found.is_complete and len(found.parts) > 1]
    sums = values[~is_total].sum(axis=0)
    for found in proven:
        is_short = found.fit.agrees & (values >= 0).all(axis=0) & (sums < (1 - _UNASSIGNED_SHARE) * values[found.total])
        if is_short.any():
            yield _difference(reading, np.flatnonzero(is_short).tolist(), found.total, sums[is_short][0])
            return


_CHECKS = (
    _totals_that_differ,
    _guessed_parts,
    _unexplained_total_label,
    _nearly_a_total,
    _small_sums,
    _unexplained_indents,
    _unexplained_total_section,
    _rows_outside_the_total,
    _less_than_a_total,
    mixed_measures.several_wholes,
    mixed_measures.sections_of_other_measures,
    mixed_measures.lines_of_shares,
    mixed_measures.rows_of_other_kinds,
)


def doubts_about(reading: Reading) -> list[Remark]:
    return list(dict.fromkeys(remark for check in _CHECKS for remark in check(reading)))
