"""Whether a row is the sum of others, and how unlikely that is to be chance."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property, partial

import numpy as np
from numpy.typing import NDArray

from app.readers.layout.region import Indices, Mask

Numbers = NDArray[np.float64]

# Offices add noise to protect people, and totals include a few cases that no part has.
NOISE = 0.005
CONVINCING = 2.5
"""The evidence, in powers of ten, that rules out chance where one reading is tried."""
_MOST_DECIMALS = 4
_MOST_ZEROS = 7
_PLACES = 10.0 ** np.arange(-_MOST_DECIMALS, _MOST_ZEROS)
_SHORT_RUN = 64
_MOST_OVERSHOOT = 10
_MOST_ENDS_TRIED = 6
# One in this many.
_FEW_COLUMNS = 5
# As a multiple of the largest part that is shown.
_MOST_HIDDEN_SIZE = 3


class Relation(Enum):
    """Of a row to those that should be its parts."""

    SUM = auto()
    """As far as the cells that are not suppressed tell."""
    MEAN = auto()
    """It lies among them, as a rate of the whole does."""
    MORE = auto()
    LESS = auto()


@dataclass(frozen=True)
class Fit:
    """Each mask is over the columns."""

    sums: Numbers
    agrees: Mask
    is_hidden: Mask
    """The sum falls short, and a part is suppressed."""
    is_mean: Mask
    exceeds: Mask
    falls_short: Mask
    error: float
    weigh: Callable[[], float]

    @cached_property
    def evidence(self) -> float:
        """In powers of ten, how unlikely the agreement is by chance."""
        return self.weigh() if self.agrees.any() else 0

    @property
    def contradictions(self) -> int:
        return int(self.exceeds.sum() + self.falls_short.sum())

    @property
    def differs(self) -> bool:
        return bool(self.contradictions or self.is_mean.any() or self.is_hidden.any())

    @property
    def relation(self) -> Relation:
        if self.agrees.sum() + self.is_hidden.sum() >= max(1, self.contradictions):
            return Relation.SUM
        if self.is_mean.sum() >= self.contradictions:
            return Relation.MEAN
        return Relation.MORE if self.exceeds.sum() > self.falls_short.sum() else Relation.LESS


def _last_digit(values: Numbers) -> Numbers:
    """For each column, the place value of the last digit that all of these numbers need: 0.1, 1 or 1000."""
    scaled = values[None] / _PLACES[:, None, None]
    is_whole = (np.abs(scaled - scaled.round()) <= 1e-9 + 1e-12 * np.abs(scaled)).all(axis=1)
    return np.asarray(_PLACES[np.maximum(np.logical_and.accumulate(is_whole).sum(axis=0) - 1, 0)])


class Amounts:
    """A table's measures, with NaN where a number is suppressed."""

    def __init__(self, values: Numbers, rows_per_value: float = 1) -> None:
        self.values = values
        self._known = np.nan_to_num(values)
        self._rows_per_value = rows_per_value
        sample = values[:: 1 + len(values) // 200]
        last_digit = _last_digit(np.nan_to_num(sample))
        self.step = np.minimum(last_digit, 1)
        # A few numbers end in 0 by chance.
        self.rounded_to = np.where(np.count_nonzero(sample, axis=0) > 3, np.minimum(last_digit, 100), self.step)
        self._is_signed = (self._known < 0).any(axis=0)

    def tolerance(self, total: Numbers, count: NDArray[np.intp] | int, allows_noise: bool = False) -> Numbers:
        """Each part may be rounded. Among small numbers that excuses nothing, or anything would fit."""
        rounding = self.rounded_to * (0.5 + 0.75 * np.sqrt(count * self._rows_per_value) * (count > 1))
        tolerance = np.minimum(rounding, np.maximum(self.step / 2, 0.03 * np.abs(total)))
        return np.asarray(np.maximum(tolerance, np.abs(total) * (NOISE if allows_noise else 1e-9)))

    def fit(self, row: int, parts: Indices, allows_noise: bool = False) -> Fit:
        total, values = self._known[row], self._known[parts]
        sums = values.sum(axis=0)
        gap = np.abs(sums - total)
        says_something = total != 0
        agrees = says_something & (gap <= self.tolerance(total, len(parts), allows_noise))
        differs = says_something & ~agrees
        is_hidden = differs & np.isnan(self.values[parts]).any(axis=0) & (sums < total)
        differs &= ~is_hidden & values.any(axis=0)
        is_mean = differs & (values.min(axis=0) <= total) & (total <= values.max(axis=0))
        differs &= ~is_mean
        error = float((gap[agrees] / np.abs(total[agrees])).sum())
        weigh = partial(self._evidence, total[agrees], values[:, agrees], gap[agrees])
        return Fit(sums, agrees, is_hidden, is_mean, differs & (total > sums), differs & (total < sums), error, weigh)

    @staticmethod
    def _evidence(total: Numbers, values: Numbers, gap: Numbers) -> float:
        """A growing sum moves in steps as large as its parts, and meets a total by chance as often as that allows."""
        sizes = np.abs(values)
        stride = (sizes.sum(axis=0) - sizes.max(axis=0)) / (len(values) - 1) if len(values) > 1 else sizes[0]
        precision = np.maximum(2 * gap, _last_digit(values[:_SHORT_RUN]))
        digits = np.log10(np.maximum(stride / precision, 1))
        # Columns that repeat each other say nothing new.
        return float(
            sum({(whole, first): n for whole, first, n in zip(total, values[0], digits, strict=True)}.values())
        )

    def most_evidence(self) -> Numbers:
        """For each row, what no run can give more of: a total of three digits cannot agree in five."""
        sizes = np.abs(self._known)
        strides = np.where(self._is_signed & (sizes > 0), sizes.max(axis=0), sizes)
        return np.asarray(np.log10(np.maximum(strides / self.step, 1)).sum(axis=1))

    def _growing_sums(self, total: Numbers, run: Indices) -> Numbers:
        """Until they have passed `total` for good. Negative numbers may bring a sum back from some way beyond."""
        beyond = np.where(self._is_signed, _MOST_OVERSHOOT * np.abs(total), 1.01 * total)
        length = _SHORT_RUN
        while True:
            sums = self._known[run[:length]].cumsum(axis=0)
            if length >= len(run) or not ((sums[-1] <= beyond) & (total != 0)).any():
                return np.asarray(sums)
            length *= 8

    def lengths_that_fit(self, row: int, run: Indices, allows_noise: bool) -> list[int]:
        """After how many rows of `run` the most columns add up to `row`."""
        total = self._known[row]
        sums = self._growing_sums(total, run)
        gaps = np.abs(sums - total)
        # The tolerance grows with the run, so that of the whole run rules out most lengths at once.
        is_near = (gaps <= self.tolerance(total, len(sums), allows_noise)) & (total != 0)
        if not is_near.any():
            return []
        lengths = np.unique(np.nonzero(is_near)[0]) + 1
        tolerances = self.tolerance(total, lengths[:, None], allows_noise)
        agreeing = (is_near[lengths - 1] & (gaps[lengths - 1] <= tolerances)).sum(axis=1)
        best = lengths[(agreeing == agreeing.max()) & (agreeing > 0)]
        return [
            int(length)
            for length in (best if len(best) <= _MOST_ENDS_TRIED else (*best[: _MOST_ENDS_TRIED - 1], best[-1]))
        ]

    def meeting_a_run(self, rows: Indices) -> Indices:
        """A quick sieve: those of `rows` that their neighbours on one side add up to, in the largest columns."""
        unsigned = np.flatnonzero(~self._is_signed)
        leading = unsigned[np.argsort(-self._known[:, unsigned].sum(axis=0))[:4]]
        is_met = np.zeros(len(rows), dtype=bool)
        for direction in (1, -1):
            hits = np.zeros(len(rows), dtype=int)
            for column in leading:
                values, slack = self._known[rows[::direction], column], 4 * self.step[column]
                sums = values.cumsum()
                ends = np.minimum(np.searchsorted(sums, sums + values - slack), len(rows) - 1)
                hits += (
                    (np.abs(sums[ends] - sums - values) <= slack)
                    & (values > 10 * slack)
                    & (ends > np.arange(len(rows)) + 1)
                )
            is_met |= hits[::direction] >= max(1, len(leading) // 2)
        return rows[is_met]

    def may_hold_a_sum(self, rows: Indices) -> bool:
        """A quick sieve: whether some run of `rows` comes near another of them, in more than a few columns."""
        values = self._known[rows]
        if np.isnan(self.values[rows]).any():
            return True
        sums = np.vstack([np.zeros_like(values[:1]), values.cumsum(axis=0)])
        for at, total in enumerate(values):
            runs = np.vstack([sums[at] - sums[:at], sums[at + 2 :] - sums[at + 1]])
            is_near = (np.abs(runs - total) <= self.tolerance(total, len(rows), allows_noise=True)) & (total != 0)
            if (_FEW_COLUMNS * is_near.sum(axis=1) >= max(1, np.count_nonzero(total))).any():
                return True
        return False

    def counts_that_differ(self, fit: Fit) -> int:
        """Unlike rates and changes, these columns have no excuse."""
        return int(((fit.exceeds | fit.falls_short) & (self.step == 1) & ~self._is_signed).sum())

    def first_and_last(self) -> Indices:
        """Of the rows that have a number in the first column."""
        rows = np.flatnonzero(self._known[:, 0])
        return np.concatenate([rows[:1], rows[-1:]])

    def is_largest_somewhere(self, row: int) -> bool:
        return any(column[row] == column.max() for column in self._known.T)

    def may_hide_the_rest(self, row: int, parts: Indices) -> Mask:
        """The columns in which the suppressed parts would fill the gap if they were of the size of the others."""
        gap, hidden = self._known[row] - self._known[parts].sum(axis=0), np.isnan(self.values[parts]).sum(axis=0)
        return np.asarray((gap > 0) & (gap <= _MOST_HIDDEN_SIZE * hidden * self._known[parts].max(axis=0)))

    def repeated_part(self, row: int, parts: Indices) -> int | None:
        """The one part without which the others add up."""
        excess = self._known[parts].sum(axis=0) - self._known[row]
        is_excess = (np.abs(self._known[parts] - excess) <= self.tolerance(excess, len(parts))) & (excess > 0)
        found = (
            parts[2 * is_excess.sum(axis=1) > max(1, np.count_nonzero(self._known[row]))]
            if self.values.shape[1] > 1
            else parts[is_excess[:, 0]]
        )
        return int(found[0]) if len(found) == 1 else None
