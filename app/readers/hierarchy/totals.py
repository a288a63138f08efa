"""Marks the rows that repeat what others count: reads the cues, folds the rows into a tree, and checks the result."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from app.core.messages import listed
from app.core.remarks import detail, warning
from app.core.table import IS_TOTAL, ROW_LEVEL, ROW_PARENT, SECTION
from app.readers import vocabulary
from app.readers.hierarchy.case_lists import are_accidents
from app.readers.hierarchy.checks import doubts_about
from app.readers.hierarchy.counting import Hierarchy, count_once
from app.readers.hierarchy.cues import Cue, Cues, as_mask
from app.readers.hierarchy.folding import fold
from app.readers.hierarchy.leftovers import fold_afterthoughts, fold_distant_parts, fold_skipped_subtotals
from app.readers.hierarchy.lines import Lines, find_lines
from app.readers.hierarchy.margins import Margins, find_margins
from app.readers.hierarchy.nested_labels import enclosing_labels
from app.readers.hierarchy.reading import Reading
from app.readers.hierarchy.row_labels import read_cues, unit_column
from app.readers.hierarchy.rows import Rows, rows_of
from app.readers.hierarchy.sums import NOISE
from app.readers.hierarchy.tree import NO_PARENT, Breakdown, Tree
from app.readers.layout.blocks import Outline
from app.readers.layout.region import Indices, Mask
from app.readers.parsed import Observations, distinct_names, with_own_columns


@dataclass(frozen=True)
class _Found:
    hierarchy: Hierarchy
    labels: pl.Series
    counted: Sequence[Breakdown]
    """The breakdowns, but for those of shares and changes."""
    is_ungrouped: dict[str, Mask]
    """For each column of groups, the rows that belong to none of them."""
    enclosing: Sequence[pl.Series]

    def spread_over(self, lines: Lines) -> "_Found":
        return _Found(
            lines.spread(self.hierarchy),
            self.labels.gather(lines.entry),
            self.counted,
            {name: rows[lines.entry] for name, rows in self.is_ungrouped.items()},
            [column.gather(lines.entry) for column in self.enclosing],
        )


def _derived_rows(sections: Sequence[pl.Series], height: int) -> Mask:
    """Shares and changes that are printed below the counts."""
    is_derived = np.any(
        [np.zeros(height, dtype=bool), *(as_mask(s.str.contains(vocabulary.DERIVED_LABEL)) for s in sections)], axis=0
    )
    return np.asarray(is_derived & ~is_derived.all())


def _copy_to_derived(hierarchy: Hierarchy, cues: Cues, is_derived: Mask) -> None:
    """Changes add up to nothing, but their rows hang together as the counts with the same labels do."""
    originals: dict[tuple[str, ...], Indices] = {}
    groups = np.split(np.arange(len(is_derived)), np.flatnonzero(np.diff(cues.section)) + 1)
    for rows in sorted(groups, key=lambda rows: bool(is_derived[rows[0]])):
        original = originals.setdefault(tuple(cues.labels.gather(rows)), rows)
        if is_derived[rows[0]] and not is_derived[original[0]]:
            parents = hierarchy.parent[original]
            hierarchy.parent[rows] = np.where(np.isin(parents, original), parents + rows[0] - original[0], NO_PARENT)
            hierarchy.is_total[rows] = hierarchy.is_total[original]


def _outside_their_group(column: pl.Series, breakdowns: Sequence[Breakdown], cues: Cues) -> Mask:
    """A total of several groups stands in the last of them, but does not belong to it; nor does what follows."""
    group, is_outside = column.to_list(), np.zeros(len(column), dtype=bool)
    for found in (found for found in breakdowns if found.is_complete):
        of_parts = {group[part] for part in found.parts}
        if len(of_parts) > 1 and group[found.total] in of_parts:
            borrowed = np.flatnonzero(cues.section == cues.section[found.total])
            is_closing = found.parts[-1] < found.total
            for row in borrowed[borrowed >= found.total] if is_closing else [found.total]:
                group[row], is_outside[row] = None, True
    return is_outside


def _with_sections(frame: pl.DataFrame, labels: Sequence[pl.Series], seen: Observations) -> pl.DataFrame:
    if names := distinct_names([SECTION] * len(labels), frame.columns):
        seen.add(detail("sections-became-column", *names))
    return frame.with_columns(column.alias(name) for column, name in zip(labels, names, strict=True))


def _own_columns(hierarchy: Hierarchy, labels: pl.Series) -> pl.DataFrame:
    """Levels only where there is more to tell than a single total of all rows."""
    own = pl.DataFrame({IS_TOTAL: hierarchy.is_total})
    is_top = hierarchy.parent == NO_PARENT
    is_sole_total = hierarchy.is_total.sum() == 1 and (is_top == hierarchy.is_total).all()
    if is_top.all() or is_sole_total:
        return own
    parents = labels.gather(pl.Series(hierarchy.parent).replace(NO_PARENT, None)).str.replace_all(r"\s+", " ")
    return own.with_columns(pl.Series(ROW_LEVEL, hierarchy.level, pl.Int64), parents.alias(ROW_PARENT))


def _state_sums(
    frame: pl.DataFrame, hierarchy: Hierarchy, names: Sequence[str], breakdowns: Sequence[Breakdown], seen: Observations
) -> None:
    """Record for each column of numbers whether its total rows are sums, where the arithmetic shows it."""
    is_total = hierarchy.is_total
    has_grand_total = is_total[0] or is_total[-1]
    fits = [found.fit for found in breakdowns if found.is_complete and len(found.parts) > 1]
    summed = {name for at, name in enumerate(names) if 2 * sum(fit.agrees[at] for fit in fits) > len(fits)}
    for column in (column for column in frame if column.dtype.is_numeric()):
        values = column.to_numpy()
        parts, totals = (values[rows & ~np.isnan(values)] for rows in (~is_total, is_total))
        if np.count_nonzero(parts) < 2 or not totals.any():
            continue
        if column.name in summed or np.isclose([*totals, totals.sum()], parts.sum(), rtol=NOISE / 5).any():
            seen.state(column.name, sums_to_totals=True)
        # A sum is never less than its largest part.
        elif has_grand_total and parts.min() >= 0 and totals.max() < parts.max():
            seen.state(column.name, sums_to_totals=False)


def _hierarchy(tree: Tree, margins: Margins, is_derived: Mask) -> Hierarchy:
    cues = tree.cues
    is_labelled = (cues.strength == Cue.CERTAIN) & ~margins.is_settled & ~tree.stands_alone
    hierarchy = count_once(tree.breakdowns, cues.is_decreed | margins.repeats | is_labelled)
    hierarchy.is_total |= cues.is_second_line & np.roll(hierarchy.is_total, 1)
    if is_derived.any():
        _copy_to_derived(hierarchy, cues, is_derived)
    return hierarchy


def _read(rows: Rows, seen: Observations) -> _Found:
    amounts, sections, height = rows.amounts, rows.sections, len(rows.numbers)
    units = unit_column(rows.columns, rows.outline)
    columns = [column for column in rows.columns if column is not units]
    cues = read_cues(columns, rows.groups, rows.outline, height)
    is_derived = _derived_rows(sections, height)

    margins = find_margins(sections, columns, amounts, cues, is_derived)
    seen.add(*margins.remarks)
    tree = fold(amounts, cues, cues.is_second_line, margins.is_settled)
    # Rows that repeat others across a column meet many sums, and only one of two readings may leave them out.
    if not margins.repeats.any():
        fold_skipped_subtotals(tree)
        fold_distant_parts(tree, is_derived)
    fold_afterthoughts(tree, is_derived)
    hierarchy = _hierarchy(tree, margins, is_derived)

    if are_accidents(hierarchy.is_total, tree.breakdowns, cues):
        for row in map(int, np.flatnonzero(hierarchy.is_total & (cues.strength == Cue.CERTAIN))[:1]):
            label = listed([cues.labels[row] or ""])
            seen.add(warning("total-does-not-add-up", row=int(rows.numbers[row]), label=label))
        return _Found(count_once([], np.zeros(height, dtype=bool)), cues.labels, [], {}, [])

    counted = [found for found in tree.breakdowns if not is_derived[found.total]]
    seen.add(*doubts_about(Reading(rows, cues, columns, units, counted, hierarchy, is_derived)))
    if not hierarchy.is_total.any():
        return _Found(hierarchy, cues.labels, counted, {}, [])
    is_ungrouped = {column.name: _outside_their_group(column, tree.breakdowns, cues) for column in rows.groups}
    return _Found(
        hierarchy, cues.labels, counted, is_ungrouped, enclosing_labels(hierarchy, cues, [*columns, *sections])
    )


def _read_by_lines(rows: Rows, seen: Observations) -> _Found:
    if not (lines := find_lines(rows)):
        return _read(rows, seen)
    seen.add(*lines.remarks)
    return _read_by_lines(lines.of_names(rows), seen).spread_over(lines)


def with_totals(cells: pl.DataFrame, frame: pl.DataFrame, outline: Outline, seen: Observations) -> pl.DataFrame:
    """`frame` is `cells` typed. It gets `is_total` if it has totals, and levels if it has several."""
    if not (rows := rows_of(cells, frame, outline)):
        return frame
    found = _read_by_lines(rows, seen)
    if not found.hierarchy.is_total.any():
        return frame
    _state_sums(frame, found.hierarchy, rows.names, found.counted, seen)
    frame = frame.with_columns(frame[name].set(pl.Series(own), None) for name, own in found.is_ungrouped.items())
    frame = _with_sections(frame, found.enclosing, seen)
    return with_own_columns(frame, _own_columns(found.hierarchy, found.labels), seen)
