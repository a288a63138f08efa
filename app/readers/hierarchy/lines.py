"""Tables that give each name a few lines, such as "m", "w" and "z", or "Anzahl" and "%".

Their names nest as one line of each does.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from app.core.messages import listed
from app.core.remarks import Remark, warning
from app.readers import vocabulary
from app.readers.hierarchy.checks import parts_differ
from app.readers.hierarchy.counting import Hierarchy
from app.readers.hierarchy.cues import MOST_OUTLINED_ROWS, Cue, as_mask, strength_of
from app.readers.hierarchy.margins import margins_across
from app.readers.hierarchy.periods import shorter_periods
from app.readers.hierarchy.rows import Rows
from app.readers.hierarchy.sums import Amounts
from app.readers.hierarchy.tree import NO_PARENT
from app.readers.layout.region import Indices, Mask

_MOST_KINDS, _FEWEST_NAMES = 4, 3
# A column with more runs than this share of the names holds their codes, and no groups of them.
_MOST_GROUPS = 0.6
# Secrecy moves each number by a few units.
_MOST_NOISE = 5


@dataclass(frozen=True)
class Lines:
    entry: Indices
    """For each row, the number of its name."""
    leading: Indices
    """For each name, the row of its whole, or else its first."""
    is_under_leading: Mask
    repeats: Mask
    """Rows that the other lines of their name count."""
    remarks: tuple[Remark, ...]

    def of_names(self, rows: Rows) -> Rows:
        """The table with one row for each name."""
        first, outline = np.flatnonzero(np.diff(self.entry, prepend=-1)), rows.outline
        groups = pl.DataFrame([column.gather(first) for column in rows.groups])
        parents = [name for name in outline.parents if len(groups[name].rle()) <= _MOST_GROUPS * len(first)]
        lead_ins = {at: outline.lead_ins[row] for at, row in enumerate(first.tolist()) if row in outline.lead_ins}
        indents = None if outline.indents is None else outline.indents[first]
        return Rows(
            rows.names,
            Amounts(rows.amounts.values[self.leading]),
            [column.gather(first) for column in rows.columns[:-1]],
            groups.select(*outline.sections, *parents),
            replace(outline, parents=parents, indents=indents, lead_ins=lead_ins),
            rows.numbers[self.leading],
        )

    def spread(self, of_names: Hierarchy) -> Hierarchy:
        above = of_names.parent[self.entry]
        parent = np.where(above == NO_PARENT, NO_PARENT, self.leading[above])
        parent = np.where(self.is_under_leading, self.leading[self.entry], parent)
        return Hierarchy(of_names.is_total[self.entry] | self.repeats, parent)


def _entries(rows: Rows) -> Indices | None:
    """None unless the last column of labels has a few values, each at most once beside a name."""
    *names, kinds = rows.columns
    if kinds.name not in rows.outline.labels or kinds.has_nulls() or not 1 < kinds.n_unique() <= _MOST_KINDS:
        return None
    # Line numbers name nothing.
    labels = [own for own in names if own.name in rows.outline.labels and own.n_unique() < len(own)]
    if not labels:
        return None
    starts = pl.DataFrame([*labels, *rows.sections]).to_struct().rle_id()
    # Two names in a row may be the same, under different ones further up.
    entry = pl.DataFrame({"name": starts, "round": (kinds == kinds[0]).cum_sum()}).to_struct().rle_id()
    has_each_once = pl.DataFrame({"entry": entry, "kind": kinds}).is_unique().all()
    is_crossed = _FEWEST_NAMES <= entry.n_unique() <= _MOST_GROUPS * len(entry)
    return entry.to_numpy().astype(np.intp) if has_each_once and is_crossed else None


def _of_equals(kinds: pl.Series, entry: Indices, amounts: Amounts) -> Lines | None:
    """Sexes, years, or counts and their shares. Other lines might add up to one of them."""
    is_derived, nothing = as_mask(kinds.str.contains(vocabulary.DERIVED_LABEL)), np.zeros(len(entry), dtype=bool)
    counts = kinds.filter(~is_derived).unique(maintain_order=True)
    if len(counts) != 1 and not counts.str.contains(f"{vocabulary.SEX_LABEL}|{vocabulary.YEAR}").all():
        return None
    if shorter_periods([counts]) or (len(counts) > 2 and margins_across(kinds, amounts)):
        return None
    leading = np.flatnonzero(as_mask(kinds.is_in(counts.head(1).implode())))
    if not np.array_equal(entry[leading], np.arange(entry[-1] + 1)):
        return None
    shares = kinds.filter(is_derived).unique(maintain_order=True)
    remarks = (warning("rows-differ-in-unit", labels=listed(shares, 3), by=kinds.name),) if len(shares) else ()
    return Lines(entry, leading, nothing, nothing, remarks)


def _wholes_that_differ(rows: Rows, entry: Indices, leading: Indices, repeats: Mask) -> Iterator[Remark]:
    """In the columns in which the lines of most names add up."""
    amounts = rows.amounts
    wholes, sums = amounts.values[leading], np.zeros_like(amounts.values[leading])
    np.add.at(sums, entry[~repeats], amounts.values[~repeats])
    gaps, tolerance = np.abs(sums - wholes), amounts.tolerance(wholes, _MOST_KINDS, allows_noise=True)
    differs = (gaps > np.maximum(tolerance, _MOST_NOISE * amounts.step)) & ((gaps <= tolerance).mean(axis=0) > 0.5)
    if differs.any():
        columns = np.flatnonzero(differs.any(axis=0)).tolist()
        name, column = int(differs[:, columns[0]].argmax()), columns[0]
        yield parts_differ(
            [rows.names[at] for at in columns],
            listed([rows.columns[-2][int(leading[name])] or ""]),
            wholes[name, column],
            sums[name, column],
        )


def _of_wholes_and_parts(rows: Rows, entry: Indices, is_whole: Mask) -> Lines | None:
    kinds = rows.columns[-1]
    leading = np.flatnonzero(np.diff(entry, prepend=-1))
    leading[entry[is_whole]] = np.flatnonzero(is_whole)
    has_whole, has_others = is_whole[leading][entry], np.bincount(entry)[entry] > 1
    if kinds.filter(is_whole).n_unique() > 1 or (has_others & ~has_whole).any():
        return None
    if not (margins := margins_across(kinds, rows.amounts)):
        return None
    repeats = margins.repeats & has_others
    remarks = (*margins.remarks, *_wholes_that_differ(rows, entry, leading, repeats))
    return Lines(entry, leading, has_whole & ~is_whole, repeats, remarks)


def find_lines(rows: Rows) -> Lines | None:
    if len(rows.columns) < 2 or len(rows.numbers) > MOST_OUTLINED_ROWS or (entry := _entries(rows)) is None:
        return None
    kinds = rows.columns[-1]
    is_whole = strength_of(kinds) == Cue.CERTAIN
    if is_whole.any() and not kinds.str.contains(vocabulary.DERIVED_LABEL).any():
        return _of_wholes_and_parts(rows, entry, is_whole)
    return _of_equals(kinds, entry, rows.amounts)
