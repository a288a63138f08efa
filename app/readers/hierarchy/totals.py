"""Marks the rows that repeat what others count: reads the cues, folds the rows into a tree, and checks the result."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from app.berlin.keys import is_named_as_key
from app.core.columns import Role
from app.core.table import IS_TOTAL, ROW_LEVEL, ROW_PARENT
from app.readers import vocabulary
from app.readers.hierarchy import cues as cue_readers
from app.readers.hierarchy.checks import Checks, state_sums
from app.readers.hierarchy.counting import NO_PARENT, Hierarchy, count_once
from app.readers.hierarchy.cues import MOST_OUTLINED_ROWS, Cue, Cues, as_mask
from app.readers.hierarchy.margins import find_margins
from app.readers.hierarchy.periods import shorter_periods
from app.readers.hierarchy.sums import Amounts
from app.readers.hierarchy.tree import Breakdown, Tree
from app.readers.layout.blocks import Outline
from app.readers.layout.region import Indices, Mask
from app.readers.meaning.roles import role_of, time_unit_of
from app.readers.parsed import Observations, with_own_columns

_LABEL_COLUMNS = 6
_FEWEST_MEASURES, _MOST_MEASURES, _CELLS_COMPARED = 8, 60, 60_000


def _measures(frame: pl.DataFrame, outline: Outline) -> list[pl.Series]:
    """As many as a table of this length can afford to compare."""
    most = min(_MOST_MEASURES, max(_FEWEST_MEASURES, _CELLS_COMPARED // frame.height))
    numeric = [column for column in frame if column.dtype.is_numeric() and not is_named_as_key(column.name)]
    figures = [column for column in numeric if column.name.removesuffix(" (number)") not in outline.labels] or numeric
    return [column for column in figures[: 2 * most] if role_of(column) is Role.MEASURE and not time_unit_of(column)][
        :most
    ]


def _amounts(cells: pl.DataFrame, measures: Sequence[pl.Series]) -> Amounts:
    """An empty cell or a dash is nothing; any other mark hides a number."""
    values = pl.DataFrame(measures).cast(pl.Float64).fill_null(0).to_numpy(writable=True, order="c")
    for at, column in enumerate(measures):
        written = cells.get_column(column.name.removesuffix(" (number)"), default=column)
        if column.has_nulls() and written.dtype == pl.String:
            values[as_mask(column.is_null() & ~written.is_in(sorted(vocabulary.NIL_MARKS))), at] = np.nan
    return Amounts(values)


def _label_columns(
    cells: pl.DataFrame, frame: pl.DataFrame, outline: Outline, measures: Sequence[pl.Series]
) -> list[pl.Series]:
    """As text. A column of years has lost its "Insgesamt" in `frame`."""
    texts = [column.name for column in frame if column.dtype == pl.String and column.name not in outline.sections]
    measured = {column.name.removesuffix(" (number)") for column in measures}
    names = [
        name
        for name in dict.fromkeys([*cells.columns[:2], *texts[:_LABEL_COLUMNS]])
        if name not in measured or name == cells.columns[0]
    ]
    return [
        frame[name] if frame[name].dtype == pl.String else cells[name]
        for name in sorted(names, key=cells.columns.index)
        if cells[name].dtype == pl.String and name not in outline.sections
    ]


def _row_labels(columns: Sequence[pl.Series], outline: Outline, height: int) -> pl.Series:
    """How a person would name each row: by its last label that has words, or else by any."""
    leading = [column for column in columns if column.name in outline.labels] or columns[:2]
    worded = [column for column in leading if column.head(50).str.contains(r"\p{L}{3}").any()]
    if not leading:
        return pl.Series([None] * height, dtype=pl.String)
    return pl.select(pl.coalesce(*reversed(worded), *leading)).to_series()


def _read_cues(columns: Sequence[pl.Series], groups: pl.DataFrame, outline: Outline, height: int) -> Cues:
    nothing = np.zeros(height, dtype=np.intp)
    labels = _row_labels(columns, outline, height)
    strength = np.max([nothing, *map(cue_readers.strength_of, columns)], axis=0)
    is_decreed = np.any(
        [nothing > 0, *(rows for rows in map(cue_readers.decreed_totals, columns) if rows is not None)], axis=0
    )
    section = groups.to_struct().rle_id().to_numpy().astype(np.intp) if groups.width else nothing
    if height > MOST_OUTLINED_ROWS:
        return Cues(
            labels,
            strength,
            section,
            is_decreed,
            as_mask(labels.str.contains(vocabulary.SOME_OF_LABEL)),
            nothing,
            nothing,
        )
    indents = nothing if outline.indents is None else outline.indents[:height]
    some_of, indented = cue_readers.read_parts(labels, indents, outline.lead_ins, strength, section)
    coded = np.max([nothing, *map(cue_readers.rows_under_codes, columns[:2])], axis=0)
    periods = shorter_periods([*(groups[name] for name in outline.sections), *columns])
    return Cues(labels, strength, section, is_decreed, some_of, indented, coded, periods)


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


def _without_borrowed_groups(
    frame: pl.DataFrame, names: Sequence[str], breakdowns: Sequence[Breakdown], cues: Cues
) -> pl.DataFrame:
    """A total of several groups stands in the last of them, but does not belong to it."""
    spanning = [found for found in breakdowns if found.is_complete and len(set(cues.section[found.parts])) > 1]
    for name in names if spanning else ():
        group = frame[name].to_list()
        for found in spanning:
            of_parts = {group[part] for part in found.parts}
            if len(of_parts) > 1 and group[found.total] in of_parts:
                group[found.total] = None
        frame = frame.with_columns(pl.Series(name, group, frame.schema[name]))
    return frame


def _own_columns(hierarchy: Hierarchy, labels: pl.Series) -> pl.DataFrame:
    """Levels only where there is more to tell than a single total of all rows."""
    own = pl.DataFrame({IS_TOTAL: hierarchy.is_total})
    if (
        hierarchy.is_total.sum() == 1
        and len(set(hierarchy.parent[~hierarchy.is_total])) == 1
        and hierarchy.parent[hierarchy.is_total] == NO_PARENT
    ):
        return own
    if (hierarchy.parent == NO_PARENT).all():
        return own
    parents = labels.gather(pl.Series(hierarchy.parent).replace(NO_PARENT, None)).str.replace_all(r"\s+", " ")
    return own.with_columns(pl.Series(ROW_LEVEL, hierarchy.level, pl.Int64), parents.alias(ROW_PARENT))


def with_totals(cells: pl.DataFrame, frame: pl.DataFrame, outline: Outline, seen: Observations) -> pl.DataFrame:
    """`frame` is `cells` typed. It gets `is_total` if it has totals, and levels if it has several."""
    measures = _measures(frame, outline) if frame.height > 2 else []
    if not measures:
        return frame
    amounts, columns = _amounts(cells, measures), _label_columns(cells, frame, outline, measures)
    sections = [cells[name] for name in outline.sections]
    cues = _read_cues(columns, cells.select(*outline.sections, *outline.parents), outline, frame.height)

    is_known_total, is_settled = cues.is_decreed.copy(), np.zeros(frame.height, dtype=bool)
    for column in (*sections, *columns):
        if margins := find_margins(column, amounts, is_worded=bool((cues.strength >= Cue.WORDED).any())):
            is_known_total |= margins.repeats
            is_settled |= margins.is_settled
    tree = Tree(amounts, cues, is_left_out=np.zeros(frame.height, dtype=bool))
    tree.grow(is_settled)
    is_known_total |= (cues.strength == Cue.CERTAIN) & ~is_settled & ~tree.stands_alone
    hierarchy = count_once(tree.breakdowns, is_known_total)

    is_derived = _derived_rows(sections, frame.height)
    if is_derived.any():
        _copy_to_derived(hierarchy, cues, is_derived)
    names = [column.name for column in measures]
    counted = [found for found in tree.breakdowns if not is_derived[found.total]]
    Checks(names, amounts, cues, counted, hierarchy, is_derived).run(seen)
    if not hierarchy.is_total.any():
        return frame
    state_sums(frame, hierarchy, names, counted, seen)
    frame = _without_borrowed_groups(frame, [*outline.sections, *outline.parents], tree.breakdowns, cues)
    return with_own_columns(frame, _own_columns(hierarchy, cues.labels), seen)
