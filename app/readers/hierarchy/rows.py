"""A table as the search for totals takes it."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np
import polars as pl

from app.berlin.keys import is_named_as_key
from app.core.columns import Role
from app.readers import vocabulary
from app.readers.hierarchy.cues import as_mask
from app.readers.hierarchy.row_labels import label_columns
from app.readers.hierarchy.sums import Amounts
from app.readers.layout.blocks import Outline
from app.readers.layout.region import Indices
from app.readers.meaning.roles import role_of, time_unit_of

_FEWEST_MEASURES, _MOST_MEASURES, _CELLS_COMPARED = 8, 60, 60_000


@dataclass(frozen=True)
class Rows:
    names: Sequence[str]
    """Of the columns of `amounts`."""
    amounts: Amounts
    columns: Sequence[pl.Series]
    """The labels."""
    groups: pl.DataFrame
    """The outline's sections and parents."""
    outline: Outline
    numbers: Indices
    """What a remark calls each row."""

    @property
    def sections(self) -> list[pl.Series]:
        return [self.groups[name] for name in self.outline.sections]


def _measures(frame: pl.DataFrame, outline: Outline) -> list[pl.Series]:
    """As many as a table of this length can afford to compare."""
    most = min(_MOST_MEASURES, max(_FEWEST_MEASURES, _CELLS_COMPARED // frame.height))
    numeric = [column for column in frame if column.dtype.is_numeric() and not is_named_as_key(column.name)]
    figures = [column for column in numeric if column.name.removesuffix(" (number)") not in outline.labels] or numeric
    measures = (
        column for column in figures[: 2 * most] if role_of(column) is Role.MEASURE and not time_unit_of(column)
    )
    found = list(islice(measures, most))
    # A number that every row has, such as that of its office, would make any row look like a copy of the next.
    return [column for column in found if column.has_nulls() or column.min() != column.max()] or found


def _amounts(cells: pl.DataFrame, measures: Sequence[pl.Series]) -> Amounts:
    """An empty cell or a dash is nothing; any other mark hides a number."""
    values = pl.DataFrame(measures).cast(pl.Float64).fill_null(0).to_numpy(writable=True, order="c")
    for at, column in enumerate(measures):
        written = cells.get_column(column.name.removesuffix(" (number)"), default=column)
        if column.has_nulls() and written.dtype == pl.String:
            values[as_mask(column.is_null() & ~written.is_in(sorted(vocabulary.NIL_MARKS))), at] = np.nan
    return Amounts(values)


def rows_of(cells: pl.DataFrame, frame: pl.DataFrame, outline: Outline) -> Rows | None:
    """`frame` is `cells` typed. None if it has nothing to add up."""
    measures = _measures(frame, outline) if frame.height > 2 else []
    if not measures:
        return None
    return Rows(
        [column.name for column in measures],
        _amounts(cells, measures),
        label_columns(cells, frame, outline, measures),
        cells.select(*outline.sections, *outline.parents),
        outline,
        np.arange(1, frame.height + 1),
    )
