"""Which columns name a table's rows, and the cues that they give."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from app.readers import vocabulary
from app.readers.hierarchy import cues as cue_readers
from app.readers.hierarchy.cues import MOST_OUTLINED_ROWS, Cue, Cues, as_mask, sample_of
from app.readers.hierarchy.periods import shorter_periods
from app.readers.hierarchy.ranges import narrower_ranges
from app.readers.layout.blocks import Outline
from app.readers.layout.region import Indices, Mask

_LABEL_COLUMNS = 6
_SAMPLE = 50
_FEWEST_PAIRS_OF_LINES = 4


def label_columns(
    cells: pl.DataFrame, frame: pl.DataFrame, outline: Outline, measures: Sequence[pl.Series]
) -> list[pl.Series]:
    """As text. A column of years has lost its "Insgesamt" in `frame`."""
    texts = [column.name for column in frame if column.dtype == pl.String and column.name not in outline.sections]
    measured = {column.name.removesuffix(" (number)") for column in measures} - {cells.columns[0]}
    names = {*cells.columns[:2], *texts[:_LABEL_COLUMNS]} - measured - set(outline.sections)
    return [
        frame[name] if frame[name].dtype == pl.String else cells[name]
        for name in cells.columns
        if name in names and cells[name].dtype == pl.String
    ]


def unit_column(columns: Sequence[pl.Series], outline: Outline) -> pl.Series | None:
    """ "Anzahl", "1 000 EUR" and "%" beside the labels. A lone "m" is as likely to mean male."""
    for column in (column for column in columns[1:] if column.name in outline.labels):
        sample = column.head(_SAMPLE).drop_nulls()
        is_unit = sample.str.contains(vocabulary.UNIT_LABEL) & ~sample.str.contains(r"^(?:\w|\d+|\(.*\))$")
        if 2 * is_unit.sum() > len(sample):
            return column
    return None


def _names_of_rows(columns: Sequence[pl.Series], outline: Outline, height: int) -> pl.Series:
    """How a person would name each row: by its last label that has words, or else by any."""
    leading = [column for column in columns if column.name in outline.labels] or columns[:2]
    worded = [column for column in leading if column.head(_SAMPLE).str.contains(r"\p{L}{3}").any()]
    if not leading:
        return pl.Series([None] * height, dtype=pl.String)
    return pl.select(pl.coalesce(*reversed(worded), *leading)).to_series()


def _second_lines(labels: pl.Series) -> Mask:
    """Each place has a second row with the same label, such as "Sitze" or "in %"."""
    first, second = labels[::2], labels[1::2]
    are_pairs = len(first) == len(second) >= _FEWEST_PAIRS_OF_LINES and second.n_unique() == 1
    return np.asarray((np.arange(len(labels)) % 2 == 1) & (are_pairs and first.n_unique() == len(first)))


def _women_only(column: pl.Series) -> Mask:
    """ "weiblich" under each row, with no "männlich" anywhere, is a "darunter"."""
    if not sample_of(column).str.contains(vocabulary.FEMALE_LABEL).any():
        return np.zeros(len(column), dtype=bool)
    is_female = as_mask(column.str.contains(vocabulary.FEMALE_LABEL))
    if is_female.sum() < max(2, len(column) / 4) or is_female[0] or (is_female[1:] & is_female[:-1]).any():
        return np.zeros(len(column), dtype=bool)
    others = column.filter(~is_female & (cue_readers.strength_of(column) < Cue.WORDED)).drop_nulls()
    has_siblings = (
        column.has_nulls() or others.is_duplicated().any() or others.str.contains(vocabulary.MALE_LABEL).any()
    )
    return np.asarray(is_female & (not has_siblings))


def _lone_totals(is_total: Mask, outer: Sequence[pl.Series]) -> Mask:
    """Among groups that end in a total, one that has nothing but its total counts itself."""
    if not outer or is_total.sum() <= 2 or outer[-1].has_nulls():
        return np.zeros(len(is_total), dtype=bool)
    is_lone = is_total & as_mask(pl.DataFrame(outer).to_struct().is_unique())
    is_habit = is_lone.sum() == is_total.sum()
    # The first or last may be the total of all groups.
    is_lone[[0, -1]] = False
    return np.asarray(is_lone & (not is_habit))


def _strength(columns: Sequence[pl.Series], height: int) -> Indices:
    strengths = list(map(cue_readers.strength_of, columns))
    for at, own in enumerate(strengths):
        own[_lone_totals(own == Cue.CERTAIN, columns[:at])] = Cue.NONE
    return np.asarray(np.max([np.zeros(height, dtype=np.intp), *strengths], axis=0))


def read_cues(columns: Sequence[pl.Series], groups: pl.DataFrame, outline: Outline, height: int) -> Cues:
    nothing = np.zeros(height, dtype=np.intp)
    labels = _names_of_rows(columns, outline, height)
    decreed = (rows for rows in map(cue_readers.decreed_totals, columns) if rows is not None)
    cues = Cues.of_labels(labels, _strength(columns, height))
    cues.is_decreed = np.asarray(np.any([nothing > 0, *decreed], axis=0))
    cues.subaccounts = {row: rows for column in columns for row, rows in cue_readers.subaccounts_under(column).items()}
    if groups.width:
        cues.section = groups.to_struct().rle_id().to_numpy().astype(np.intp)
    if height <= MOST_OUTLINED_ROWS:
        indents = nothing if outline.indents is None else outline.indents[:height]
        cues.is_some_of, cues.indented = cue_readers.read_parts(
            labels, indents, outline.lead_ins, cues.strength, cues.section
        )
        cues.indented = np.max([cues.indented, *map(cue_readers.rows_under_diagnoses, columns[:2])], axis=0)
        areas = (cue_readers.rows_under_lor_keys(column, cues.is_decreed) for column in columns)
        cues.coded = np.max([nothing, *map(cue_readers.rows_under_codes, columns[:2]), *areas], axis=0)
        cues.shorter_periods = shorter_periods([*(groups[name] for name in outline.sections), *columns])
        cues.narrower_ranges = narrower_ranges(labels, cues.section)
        cues.is_some_of |= np.any([nothing > 0, *map(_women_only, columns)], axis=0)
        cues.first_column, cues.indents = columns[0] if columns else labels, indents
        cues.is_second_line = _second_lines(labels) & ~cues.is_some_of & (indents <= np.roll(indents, 1))
        cues.is_balance = as_mask(labels.str.contains(vocabulary.BALANCE_LABEL))
    return cues
