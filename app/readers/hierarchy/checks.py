"""The safety net: holds a reading against the table's own totals, and says where it does not bear up."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from app.core.messages import Listing, listed
from app.core.remarks import note, warning
from app.readers import vocabulary
from app.readers.hierarchy.counting import NO_PARENT, Hierarchy
from app.readers.hierarchy.cues import Cue, Cues, as_mask
from app.readers.hierarchy.sums import NOISE, Amounts, Relation
from app.readers.hierarchy.tree import Breakdown
from app.readers.layout.region import Mask
from app.readers.parsed import Observations

_MOST_ROWS_OF_A_PROFILE = 200
_OWN_UNIT = (
    r"(?:\bin |\s)(?:1[ .]?000|Mio\.|Mill\.) ?(?:m²|m³|EUR|€|Euro|t)\W*$|\bin (?:1[ .]?000|EUR|€|Euro|m²|ha|km|t)\W*$"
)


def _rounded(number: float) -> float:
    return int(number) if number == round(number) else round(number, 2)


class Checks:
    def __init__(
        self,
        names: Sequence[str],
        amounts: Amounts,
        cues: Cues,
        breakdowns: Sequence[Breakdown],
        hierarchy: Hierarchy,
        is_derived: Mask,
    ) -> None:
        self._is_derived = is_derived
        self._names, self._amounts, self._cues = names, amounts, cues
        self._breakdowns, self._hierarchy = breakdowns, hierarchy

    def _labels(self, rows: Sequence[int] | np.ndarray) -> Listing:
        return listed(self._cues.labels.gather(list(rows)).fill_null("").unique(maintain_order=True), 3)

    def run(self, seen: Observations) -> None:
        self._totals_that_differ(seen)
        self._guessed_parts(seen)
        self._unexplained_totals(seen)
        self._rows_outside_the_total(seen)
        self._rows_of_other_kinds(seen)

    def _totals_that_differ(self, seen: Observations) -> None:
        """In a column that adds up at all: its total is greater than any part, and nothing is suppressed."""
        values = self._amounts.values
        differing: dict[int, tuple[int, float]] = {}
        for found in (found for found in self._breakdowns if found.is_complete):
            fit, total, parts = (
                self._amounts.fit(found.total, found.parts, allows_noise=True),
                values[found.total],
                np.nan_to_num(values[found.parts]),
            )
            is_amount = (total > parts.max(axis=0)) & ((parts >= 0).all(axis=0) | (not fit.agrees.any()))
            # A rate of the whole can lie a little above all parts; it is then far below their sum.
            is_near_sum = (total > 1.5 * parts.max(axis=0)) | (total > 0.45 * fit.sums) & (self._amounts.step == 1)
            for column in np.flatnonzero((fit.exceeds | fit.falls_short) & is_amount & is_near_sum).tolist():
                differing.setdefault(int(column), (found.total, fit.sums[column]))
        if differing:
            column, (row, parts_sum) = next(iter(differing.items()))
            seen.add(
                warning(
                    "parts-differ-from-total",
                    *(self._names[at] for at in differing),
                    label=self._labels([row]),
                    name=self._names[column],
                    total=_rounded(float(values[row, column])),
                    parts=_rounded(float(parts_sum)),
                )
            )

    def _guessed_parts(self, seen: Observations) -> None:
        """A total further up that comes out right confirms the guess."""
        confirmed = {
            int(part)
            for found in self._breakdowns
            if found.is_complete and found.fit.agrees.any()
            for part in found.parts
        }
        guessed = [found for found in self._breakdowns if found.is_guessed and found.total not in confirmed]
        if guessed:
            parts = np.concatenate([found.parts for found in guessed])
            seen.add(
                warning(
                    "parts-guessed", parts=self._labels(parts), wholes=self._labels([found.total for found in guessed])
                )
            )

    def _unexplained_totals(self, seen: Observations) -> None:
        """Rows that read like a total, or head indented rows, and that nothing has explained."""
        cues, is_total = self._cues, self._hierarchy.is_total
        is_explained = self._is_derived | is_total | (self._hierarchy.parent != NO_PARENT)
        is_explained[[found.total for found in self._breakdowns]] = True
        for row in map(int, np.flatnonzero((cues.strength >= Cue.WORDED) & ~is_explained)[-20:]):
            others = np.flatnonzero((cues.section == cues.section[row]) & ~is_total)
            others = others[others != row]
            if len(others) < 2 or others[0] < row < others[-1]:
                continue
            fit = self._amounts.fit(row, others)
            is_largest = (
                fit.relation is not Relation.MEAN
                and (np.nan_to_num(self._amounts.values[others]) <= self._amounts.values[row]).mean() > 0.9
            )
            seen.add((warning if is_largest else note)("total-does-not-add-up", row=row + 1, label=self._labels([row])))
            return
        heads = [int(row) for row in np.flatnonzero((cues.indented > 1) & ~is_explained) if not is_explained[row + 1]]
        if heads:
            seen.add(warning("indents-unexplained", labels=self._labels(heads)))

    def _rows_outside_the_total(self, seen: Observations) -> None:
        """A section's only total should take in all of its rows."""
        cues, hierarchy = self._cues, self._hierarchy
        is_top = hierarchy.parent == NO_PARENT
        totals = [
            found.total
            for found in self._breakdowns
            if found.is_complete and is_top[found.total] and len(found.parts) > 1
        ]
        for row in dict.fromkeys(totals):
            beside = np.flatnonzero(is_top & (cues.section == cues.section[row]))
            plain = beside[~hierarchy.is_total[beside]]
            is_for_all = cues.strength[row] == Cue.CERTAIN or (cues.strength[row] < Cue.SUBJECT and not cues.coded[row])
            is_sole_total = len(plain) == len(beside) - 1 and row not in cues.shorter_periods
            if len(plain) and is_sole_total and is_for_all and np.nan_to_num(self._amounts.values[plain]).any():
                seen.add(warning("rows-outside-total", labels=self._labels(plain), label=self._labels([row])))
                return

    def _rows_of_other_kinds(self, seen: Observations) -> None:
        """Shares or areas among counts, in a table whose rows are the measures."""
        labels = self._cues.labels
        if len(labels) > _MOST_ROWS_OF_A_PROFILE:
            return
        is_plain = ~self._hierarchy.is_total & (self._hierarchy.parent == NO_PARENT)
        has_own_unit = as_mask(labels.str.contains(f"{_OWN_UNIT}|{vocabulary.DERIVED_LABEL}")) & ~as_mask(
            labels.str.contains(vocabulary.RANGE_LABEL)
        )
        if (has_own_unit & is_plain).any() and not has_own_unit.all():
            seen.add(warning("rows-differ-in-unit", labels=self._labels(np.flatnonzero(has_own_unit & is_plain))))
            return
        every_other = labels[1::2].drop_nulls()
        if (
            len(every_other) > 3
            and every_other.n_unique() == 1
            and labels[::2].n_unique() == len(labels[::2])
            and not self._hierarchy.is_total[1::2].all()
        ):
            seen.add(warning("rows-differ-in-unit", labels=self._labels([1])))


def state_sums(
    frame: pl.DataFrame, hierarchy: Hierarchy, names: Sequence[str], breakdowns: Sequence[Breakdown], seen: Observations
) -> None:
    """Record for each column of numbers whether its total rows are sums, where the arithmetic shows it."""
    is_total = pl.Series(hierarchy.is_total)
    has_grand_total = is_total[0] or is_total[-1]
    fits = [found.fit for found in breakdowns if found.is_complete and len(found.parts) > 1]
    summed = {name for at, name in enumerate(names) if 2 * sum(fit.agrees[at] for fit in fits) > len(fits)}
    for column in (column for column in frame if column.dtype.is_numeric()):
        parts, totals = (column.filter(rows).drop_nulls().to_numpy() for rows in (~is_total, is_total))
        if np.count_nonzero(parts) < 2 or not totals.any():
            continue
        if column.name in summed or np.isclose([*totals, totals.sum()], parts.sum(), rtol=NOISE / 5).any():
            seen.state(column.name, sums_to_totals=True)
        # A sum is never less than its largest part.
        elif has_grand_total and parts.min() >= 0 and totals.max() < parts.max():
            seen.state(column.name, sums_to_totals=False)
