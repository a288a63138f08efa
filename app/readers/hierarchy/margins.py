"""Totals across a column whose values recur: the block "insgesamt" after "männlich" and "weiblich".

Their parts do not stand next to them. Summed by that column's values, the table is a small one in which they do.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from app.core.messages import listed
from app.core.remarks import Remark, warning
from app.readers import vocabulary
from app.readers.hierarchy.counting import count_once
from app.readers.hierarchy.cues import Cue, Cues, as_mask, strength_of
from app.readers.hierarchy.folding import fold
from app.readers.hierarchy.sums import CONVINCING, Amounts, Relation
from app.readers.hierarchy.tree import Breakdown, Tree
from app.readers.layout.region import Indices, Mask

_MOST_VALUES = 200
# The others may be rates.
_MOST_COLUMNS = 0.6
_FAR_OFF = 0.2
_MOST_ROWS_WITHOUT_A_WORD = 5_000


@dataclass(frozen=True)
class Margins:
    repeats: Mask
    """Rows that the rows with other values in this column count already."""
    is_settled: Mask
    """Rows whose label in this column needs no further search for its parts."""
    remarks: tuple[Remark, ...] = ()


def _summed(amounts: Amounts, places: np.ndarray, count: int) -> Amounts:
    sums = np.column_stack([np.bincount(places, column, count + 1)[:count] for column in amounts.values.T])
    summed = Amounts(sums.astype(np.float64), rows_per_value=len(places) / count)
    summed.step, summed.rounded_to = amounts.step, amounts.rounded_to
    return summed


def _have_one_total(summed: Amounts, cues: Cues, rows: Indices) -> bool:
    """Then it does not matter that a block leaves out the rows in which it has nothing."""
    is_total = cues.strength[rows] >= Cue.WORDED
    if is_total.sum() != 1 or len(rows) < 3:
        return False
    fit = summed.fit(int(rows[is_total][0]), rows[~is_total])
    return fit.evidence >= CONVINCING and fit.agrees.sum() > fit.contradictions


def _smaller_values(tree: Tree, found: Sequence[Breakdown], is_crossed: Mask, are_blocks: bool) -> Breakdown | None:
    """Beside "insgesamt", what does not help to make it up is some of it: "Ausländer" after "Männer" and "Frauen"."""
    wholes = np.flatnonzero(is_crossed & (tree.cues.strength == Cue.CERTAIN))
    if len(wholes) != 1:
        return None
    whole, values = int(wholes[0]), tree.amounts.values
    is_placed = np.isin(np.arange(len(values)), [whole, *(part for own in found for part in own.parts)])
    is_placed |= ~tree.is_open & (tree.parent != whole)
    is_smaller = (values < values[whole]).mean(axis=1) > _MOST_COLUMNS
    parts = np.flatnonzero(is_crossed & ~is_placed)
    if not len(parts) or not is_smaller[parts].all():
        return None
    fit = tree.amounts.fit(whole, parts)
    is_made_up = any(own.total == whole and own.is_complete for own in found)
    # Parts that nearly make up the whole are its parts, of which a few are missing.
    are_far_off = whole < parts[0] and (np.abs(fit.sums - values[whole]) > _FAR_OFF * values[whole]).all()
    return Breakdown(whole, parts, fit, is_complete=False) if are_blocks or is_made_up or are_far_off else None


def _margins_of(
    column: pl.Series, amounts: Amounts, section: Indices, is_worded: bool, are_blocks: bool
) -> Margins | None:
    if len(column) > _MOST_ROWS_WITHOUT_A_WORD and not is_worded:
        return None
    values = column.drop_nulls().unique(maintain_order=True)
    if not 2 <= len(values) <= min(_MOST_VALUES, len(column) / 2):
        return None
    places = (
        column.replace_strict(values, range(len(values)), default=len(values), return_dtype=pl.Int64)
        .fill_null(len(values))
        .to_numpy()
    )
    counts = np.bincount(places, minlength=len(values) + 1)[:-1]
    is_derived = as_mask(values.str.contains(vocabulary.DERIVED_LABEL))
    # A total across the others comes as often as each of them.
    is_crossed = (counts > 1) & (np.abs(counts - np.median(counts)) <= 0.25 * np.median(counts)) & ~is_derived
    nothing = np.zeros(len(values), dtype=bool)
    cues, summed = Cues.of_labels(values, strength_of(values)), _summed(amounts, places, len(values))
    if _have_one_total(summed, cues, np.flatnonzero(~is_derived)) and counts[cues.strength.argmax()] > 1:
        is_crossed = ~is_derived
    if is_crossed.sum() < max(2, 0.5 * len(values)):
        return None
    has_words = (cues.strength >= Cue.WORDED).any() or cues.is_some_of.any()
    if not has_words and not summed.may_hold_a_sum(np.flatnonzero(is_crossed)):
        return None
    tree = fold(summed, cues, is_left_out=~is_crossed, is_settled=nothing)
    found = [
        breakdown
        for breakdown in tree.breakdowns
        if not breakdown.is_complete or breakdown.fit.relation in (Relation.SUM, Relation.MEAN)
        if cues.strength[breakdown.total] >= Cue.WORDED or (counts[breakdown.parts] == counts[breakdown.total]).all()
    ]
    remarks = []
    smaller = _smaller_values(tree, found, is_crossed, are_blocks)
    # The total of one section says nothing of the rows in another.
    if smaller and (
        are_blocks or np.isin(section[np.isin(places, smaller.parts)], section[places == smaller.total]).any()
    ):
        found.append(smaller)
        parts, whole = listed(values.gather(smaller.parts), 3), listed([values[smaller.total]])
        is_one_sex = len(smaller.parts) == 1 and re.search(vocabulary.SEX_LABEL, values[int(smaller.parts[0])])
        if not is_one_sex:
            remarks.append(warning("parts-guessed", parts=parts, wholes=whole))
    if not found:
        return None
    is_settled = np.isin(places, [breakdown.total for breakdown in found])
    return Margins(np.append(count_once(found, nothing).is_total, False)[places], is_settled, tuple(remarks))


def _blocks_of_some(section: pl.Series) -> Margins:
    """Under a heading such as "darunter weiblich"."""
    is_some_of = as_mask(section.str.contains(rf"{vocabulary.SOME_OF_LABEL}|\bnachrichtlich\b"))
    is_some_of &= not is_some_of[0]
    return Margins(is_some_of, np.zeros(len(section), dtype=bool))


def margins_across(column: pl.Series, amounts: Amounts) -> Margins | None:
    return _margins_of(column, amounts, np.zeros(len(column), dtype=np.intp), is_worded=True, are_blocks=True)


def find_margins(
    sections: Sequence[pl.Series], columns: Sequence[pl.Series], amounts: Amounts, cues: Cues, is_derived: Mask
) -> Margins:
    # Summed by their values, labels lose the indents that tell more of them.
    columns = [column for column in columns if column.name != cues.labels.name or not cues.indented.any()]
    if is_derived.any():
        columns = [column.set(pl.Series(is_derived), None) for column in columns]
    is_worded = bool((cues.strength >= Cue.WORDED).any())
    of_columns = [
        *map(_blocks_of_some, sections),
        *(_margins_of(section, amounts, cues.section, is_worded, are_blocks=True) for section in sections),
        *(_margins_of(column, amounts, cues.section, is_worded, are_blocks=False) for column in columns),
    ]
    found, nothing = list(filter(None, of_columns)), np.zeros(len(cues.strength), dtype=bool)
    return Margins(
        np.logical_or.reduce([nothing, *(margins.repeats for margins in found)]),
        np.logical_or.reduce([nothing, *(margins.is_settled for margins in found)]),
        tuple(remark for margins in found for remark in margins.remarks),
    )
