"""Checks for tables whose rows measure different things, so that no sum over all of them means anything."""

import re
from collections.abc import Iterable, Iterator

import numpy as np

from app.core.messages import listed
from app.core.remarks import Remark, note, warning
from app.core.table import ROW_PARENT
from app.readers import vocabulary
from app.readers.hierarchy.cues import as_mask
from app.readers.hierarchy.reading import Reading

_MOST_ROWS_OF_A_PROFILE = 200
_MOST_KINDS_OF_LINES = 4


def _name_other_measures(labels: Iterable[str | None]) -> bool:
    found = (re.search(vocabulary.MEASURED_THING, label or "") for label in labels)
    return len({own[0].lower() for own in found if own}) > 1


def sections_of_other_measures(reading: Reading) -> Iterator[Remark]:
    """ "Gäste" above "Übernachtungen", with no total of the two."""
    is_counted = ~reading.hierarchy.is_total & ~reading.is_derived
    for section in reading.rows.sections:
        labels = section.filter(is_counted).unique(maintain_order=True)
        complete = (found for found in reading.breakdowns if found.is_complete)
        if _name_other_measures(labels) and all(section.gather(own.parts).n_unique() == 1 for own in complete):
            yield warning("rows-differ-in-unit", labels=listed(labels.drop_nulls(), 3), by=section.name)


def lines_of_shares(reading: Reading) -> Iterator[Remark]:
    """Each place has a line of counts and one of percentages, which only a letter may tell apart."""
    values = np.nan_to_num(reading.amounts.values[:_MOST_ROWS_OF_A_PROFILE])
    for column in (column.head(len(values)) for column in reading.label_columns[1:]):
        kinds = column.drop_nulls().unique(maintain_order=True)
        if not 1 < len(kinds) <= min(_MOST_KINDS_OF_LINES, len(column) / 3) or (reading.amounts.step == 1).all():
            continue
        cells = [values[as_mask(column == kind)][:, reading.amounts.step < 1] for kind in kinds]
        are_counts = [bool((own % 1 == 0).all() and own.max() > 100) for own in cells]
        are_shares = [bool((own % 1 != 0).mean() > 0.5 and np.abs(own).max() <= 100) for own in cells]
        if any(are_counts) and any(are_shares):
            yield warning("rows-differ-in-unit", labels=listed(kinds.filter(are_shares), 3), by=column.name)
            return


def several_wholes(reading: Reading) -> Iterator[Remark]:
    """Voters and votes, or income and spending: nothing shows that the one adds to the other."""
    is_whole = np.zeros(len(reading.is_derived), dtype=bool)
    is_whole[[found.total for found in reading.breakdowns if found.is_complete]] = True
    wholes = np.flatnonzero(is_whole & reading.is_top)
    if len(wholes) > 1 and len(set(reading.cues.section[wholes])) == 1:
        remark = warning if _name_other_measures(reading.cues.labels.gather(wholes)) else note
        yield remark("no-grand-total", labels=reading.labels(wholes), by=ROW_PARENT)


def rows_of_other_kinds(reading: Reading) -> Iterator[Remark]:
    """Shares or areas among counts, in a table whose rows are the measures."""
    labels, is_plain = reading.cues.labels, ~reading.hierarchy.is_total
    if reading.units is not None and len(units := reading.units.filter(is_plain).drop_nulls().unique().sort()) > 1:
        yield warning("units-in-column", units=listed(units, 4), by=reading.units.name)
    elif len(labels) <= _MOST_ROWS_OF_A_PROFILE:
        has_own_unit = as_mask(
            labels.str.contains(f"{vocabulary.LABEL_WITH_UNIT}|{vocabulary.DERIVED_LABEL}|{vocabulary.BALANCE_LABEL}")
            & ~labels.str.contains(vocabulary.RANGE_LABEL)
        )
        is_other = (has_own_unit & (not has_own_unit.all())) | reading.cues.is_second_line
        if (is_other := is_other & is_plain & reading.is_top).any():
            yield warning("rows-differ-in-unit", labels=reading.labels(np.flatnonzero(is_other)), by=labels.name)
