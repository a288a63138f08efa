"""Makes one column of a label that the layout has spread over several."""

import numpy as np
import polars as pl

from app.readers import vocabulary
from app.readers.layout.region import Indices
from app.readers.parsed import Observations

_SAMPLE = 50
_BETWEEN_BOUNDS = r"^(?:[-–]|bis|(?:bis )?unter|b\. ?u\.|und (?:mehr|älter|darüber)|u\. ?(?:m\.|mehr|älter))$"


def _is_unnamed(name: str) -> bool:
    return name.startswith("column_")


def _merged_into_first(cells: pl.DataFrame, names: list[str], label: pl.Expr, seen: Observations) -> pl.DataFrame:
    for other in names[1:]:
        seen.add_former_name(names[0], other)
    return cells.with_columns(label.alias(names[0])).drop(names[1:])


def with_ranges_joined(cells: pl.DataFrame, labels: list[str], seen: Observations) -> pl.DataFrame:
    """ "15 | - | 45" has its bounds in cells of their own, to line them up."""
    for names in (labels[at : at + 3] for at in range(len(labels) - 2)):
        between = cells[names[1]].head(_SAMPLE).drop_nulls()
        is_one_name = all(_is_unnamed(name) or name.startswith(names[0]) for name in names[1:])
        if is_one_name and len(between) > 2 and 2 * between.str.contains(_BETWEEN_BOUNDS).sum() > len(between):
            joined = pl.concat_str(names, separator=" ", ignore_nulls=True).replace("", None)
            return _merged_into_first(cells, names, joined, seen)
    return cells


def _steps(cells: pl.DataFrame, worded: list[str]) -> list[str]:
    """Columns of which each row fills only one. "darunter" may stand before a label."""

    def has_label(name: str) -> pl.Expr:
        return ~pl.col(name).str.contains(vocabulary.BARE_LEAD_IN).fill_null(True)

    for start, first in enumerate(worded):
        steps = [first]
        for name in worded[start + 1 :]:
            if not _is_unnamed(name):
                break
            if cells.select((pl.sum_horizontal(map(has_label, [*steps, name])) > 1).any()).item():
                break
            steps.append(name)
        if len(steps) > 1:
            return steps
    return []


def with_steps_joined(cells: pl.DataFrame, worded: list[str], seen: Observations) -> tuple[pl.DataFrame, Indices]:
    """For a label that steps to the right in place of being indented. Also gives each row's number of steps."""
    if not (steps := _steps(cells, worded)):
        return cells, np.zeros(cells.height, dtype=np.intp)
    depth = pl.max_horizontal(pl.col(name).is_not_null() * at for at, name in enumerate(steps))
    joined = pl.concat_str(steps, separator=" ", ignore_nulls=True).replace("", None)
    return _merged_into_first(cells, steps, joined, seen), cells.select(depth).to_series().to_numpy().astype(np.intp)
