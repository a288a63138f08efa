"""Where the same labels recur under several rows, the rows above them name their groups."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from app.readers.hierarchy.counting import Hierarchy
from app.readers.hierarchy.cues import MOST_OUTLINED_ROWS, Cue, Cues, as_mask
from app.readers.hierarchy.tree import NO_PARENT

_MOST_LEVELS = 3


def _row_names(columns: Sequence[pl.Series]) -> pl.Series:
    return pl.DataFrame([column.alias(str(at)) for at, column in enumerate(columns)]).to_struct()


def enclosing_labels(hierarchy: Hierarchy, cues: Cues, columns: Sequence[pl.Series]) -> list[pl.Series]:
    """The innermost first, and as many as it takes to tell the rows apart. `columns` are the labels so far."""
    found: list[pl.Series] = []
    parent, level = hierarchy.parent, hierarchy.level
    if len(parent) > MOST_OUTLINED_ROWS or cues.is_decreed.any() or not columns:
        return found
    group = np.arange(len(parent))
    is_leaf = ~np.isin(group, parent)
    while len(found) < _MOST_LEVELS:
        names, above = _row_names([*columns, *found]), parent[group]
        is_headed = (above != NO_PARENT) & (above < group)
        recurs = as_mask(names.is_duplicated()) & is_leaf & is_headed
        heads = np.unique(above[recurs])
        if 2 * recurs.sum() < is_leaf.sum() or len(heads) < 2 or (cues.strength[heads] == Cue.CERTAIN).all():
            break
        is_member = is_headed & np.isin(level[above], level[heads[cues.strength[heads] < Cue.CERTAIN]])
        group = np.where((is_member | np.isin(above, heads)) & (is_leaf | bool(found)), above, group)
        labels = cues.labels.gather(group).str.replace_all(r"\s+", " ")
        if _row_names([*columns, *found, labels]).n_unique() == names.n_unique():
            break
        found.append(labels)
    return found
