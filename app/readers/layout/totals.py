"""Finds the rows that add up other rows, by their labels, their keys and their arithmetic."""

import re

import numpy as np
import polars as pl
import polars.selectors
from numpy.typing import NDArray

from app.berlin.budget import ALL_SUBACCOUNTS, is_subaccount_column
from app.berlin.districts import DISTRICT_NAMES
from app.berlin.keys import is_named_as_key
from app.berlin.lor import lor_edition
from app.core.messages import listed
from app.core.remarks import note, warning
from app.core.spelling import squash
from app.core.table import IS_TOTAL
from app.readers import vocabulary
from app.readers.parsed import Observations

Mask = NDArray[np.bool_]

_LABEL_COLUMNS = 6
_LONGEST_LABEL = 150
_MEASURES = 12
_MOST_SUSPECTS = 300
_LONGEST_RUN = 2_000
_MOST_ROWS_PER_AREA = 200
# Evidence, in powers of ten: that suffices for the sum of everything, and that is asked on top of a run.
_ONE_CHANCE, _NO_LABEL, _ANY_END = 2, 2.5, 1


def _mask(condition: pl.Series) -> Mask:
    return np.array(condition.fill_null(False).to_numpy(), dtype=bool)


def _parent_keys(column: pl.Series) -> Mask | None:
    """Rows of a Bezirk or Prognoseraum among the rows of their own parts: 01, or 010000, beside 011001."""
    keys = column.filter(column.str.contains(r"^(?:[0-9]{2}){1,4}$")).unique()
    if not lor_edition(keys.filter(keys.str.len_bytes() > 4)):
        return None
    # A table of sums has every area equally often. In a list of cases, a key ending in 00 means "not known exactly".
    counts = column.drop_nulls().unique_counts()
    usual = counts.mode().min()
    if (counts == usual).sum() < 0.8 * len(counts) or not (counts <= _MOST_ROWS_PER_AREA).any():
        return None
    stems = {key: key[:2] + key[2:].removesuffix("00").removesuffix("00").removesuffix("00") for key in keys}
    ancestors = {stem[:length] for stem in stems.values() if stem[:2] <= "12" for length in range(2, len(stem), 2)}
    return _mask(column.is_in([key for key, stem in stems.items() if stem in ancestors]))


class _Labels:
    """What the text of a table says: which rows are totals for certain, and which are to be checked by adding up."""

    def __init__(self, cells: pl.DataFrame, frame: pl.DataFrame) -> None:
        self.certain: Mask = np.zeros(frame.height, dtype=bool)
        self.suspect: Mask = np.zeros(frame.height, dtype=bool)
        self.worded: Mask = np.zeros(frame.height, dtype=bool)
        texts = [column for column in frame if column.dtype == pl.String][:_LABEL_COLUMNS]
        self._is_a_list = sum(column.head(200).n_unique() > 100 for column in texts) > 2
        for name in dict.fromkeys([*cells.columns[:2], *(column.name for column in texts)]):
            if cells[name].dtype == pl.String:
                self._read(frame[name] if frame[name].dtype == pl.String else cells[name])

    def _read(self, column: pl.Series) -> None:
        distinct = column.drop_nulls().unique()
        hinted = distinct.filter(
            distinct.str.contains_any(vocabulary.TOTAL_HINTS, ascii_case_insensitive=True)
        ).to_list()

        def rows(pattern: str) -> Mask:
            found = [label for label in hinted if len(label) < _LONGEST_LABEL and re.search(pattern, label)]
            return _mask(column.is_in(found)) if found else np.zeros(len(column), dtype=bool)

        labelled = rows(vocabulary.TOTAL_LABEL)
        # In the middle of a long list, "Total" is more likely a petrol station.
        if labelled.mean() <= 0.6 and (not self._is_a_list or labelled[[0, -1]].any()):
            self.certain |= labelled
        if is_subaccount_column(column.name):
            self.certain |= _mask(column == ALL_SUBACCOUNTS)
        if is_named_as_key(column.name) and (parents := _parent_keys(column)) is not None:
            self.certain |= parents
        worded, berlin = rows(vocabulary.MAYBE_TOTAL_LABEL), rows(vocabulary.BERLIN_LABEL)
        has_districts = len(distinct) < 1_000 and (distinct == "Spandau").any()
        names = [name for name in distinct if squash(name) in DISTRICT_NAMES] if has_districts else []
        districts = _mask(column.is_in(names)) if len(names) >= 10 else np.zeros_like(berlin)
        # Berlin as often as each district is their total, even in a table of rates that do not add up.
        if districts.any() and berlin.sum() * len(names) == districts.sum():
            self.certain |= berlin
        for hint in (worded, berlin, districts, _mask(column.is_null())):
            if hint.sum() <= min(_MOST_SUSPECTS, 0.4 * len(hint)):
                self.suspect |= hint
                self.worded |= hint if hint is worded or hint is berlin else False


def _evidence(target: NDArray[np.float64]) -> NDArray[np.float64]:
    """For each amount, in powers of ten, how unlikely a sum is to meet it by chance. Round or repeated ones say
    less."""
    digits = [float(f"{abs(amount):.2f}".replace(".", "").strip("0") or 1) for amount in target]
    return np.where(
        [abs(amount) >= 5 and amount not in target[:at] for at, amount in enumerate(target)], np.log10(digits), 0
    )


def _adds_up(amounts: NDArray[np.float64], row: int, totals: Mask, stops: Mask, needed: float) -> bool:
    """Whether a row is the sum of all others, or of a run right above or below it, with the evidence `needed`."""
    target, evidence = amounts[row], _evidence(amounts[row])
    others = ~totals
    others[row] = False
    above, below = np.flatnonzero(others[:row])[::-1], row + np.flatnonzero(others[row:])

    def agreement(sums: NDArray[np.float64], addends: NDArray[np.int64]) -> NDArray[np.float64]:
        return np.asarray((np.isclose(sums, target, rtol=1e-9, atol=0.011) & (addends > 1)) @ evidence)

    for everything in (amounts[others], amounts[others & ~stops]):
        if agreement(everything.sum(axis=0), (everything != 0).sum(axis=0)) > min(needed, _ONE_CHANCE):
            return True
    for run, step in ((above[:_LONGEST_RUN], -1), (below[:_LONGEST_RUN], 1)):
        found = agreement(amounts[run].cumsum(axis=0), (amounts[run] != 0).cumsum(axis=0))
        at_a_stop = np.pad(stops | totals, 1, constant_values=True)[run + 1 + step]
        # A run that may end anywhere has more chances.
        if (found > needed + np.where(at_a_stop, 0, _ANY_END)).any():
            return True
    return False


def total_rows(cells: pl.DataFrame, frame: pl.DataFrame, seen: Observations) -> pl.Series | None:
    """A mark for each row of `frame`, which is `cells` typed; None if the table has no totals."""
    measures = [column for column in frame if column.dtype.is_numeric() and not is_named_as_key(column.name)]
    if frame.height < 3 or not measures:
        return None
    labels = _Labels(cells, frame)
    totals = labels.certain
    amounts = pl.DataFrame(measures[:_MEASURES]).fill_null(0).cast(pl.Float64).to_numpy()
    # Each suspect costs a pass over the table.
    suspects = np.flatnonzero(labels.suspect & ~totals)[-max(3, min(_MOST_SUSPECTS, 1_000_000 // frame.height)) :]
    for row in suspects:
        needed = np.log10(len(suspects)) + (0 if labels.worded[row] else _NO_LABEL)
        totals[row] = _adds_up(amounts, row, totals, labels.suspect, needed)
    for row in (0, frame.height - 1):
        if not totals[row] and frame.height > 4:
            totals[row] = _is_grand_total(amounts, row, totals)
    if (doubtful := labels.worded & ~totals)[[0, -1]].any():
        row = frame.height - 1 if doubtful[-1] else 0
        label = [cell for cell in cells.row(row) if isinstance(cell, str)][:2]
        seen.add(note("total-does-not-add-up", row=row + 1, label=listed(label)))
    stub = cells[:, 0]
    if stub.dtype == pl.String and (parts := int(stub.str.contains(r"^[- ]*[Dd](?:avon|arunter|ar\.)").sum())):
        seen.add(warning("rows-repeat-parts", count=parts))
    return pl.Series("is_total", totals) if totals.any() else None


def _is_grand_total(amounts: NDArray[np.float64], row: int, totals: Mask) -> bool:
    others = amounts[~totals].sum(axis=0) - amounts[row]
    several = (amounts[~totals] != 0).sum(axis=0) > 3
    return int((np.isclose(others, amounts[row], rtol=1e-9) & (np.abs(others) >= 50) & several).sum()) >= 2


def state_sums(frame: pl.DataFrame, seen: Observations) -> None:
    """Record for each column of numbers whether its total rows are sums, where the arithmetic shows it."""
    is_total = frame[IS_TOTAL]
    has_grand_total = is_total[0] or is_total[-1]
    for column in frame.select(polars.selectors.numeric()):
        parts, totals = (column.filter(rows).drop_nulls().to_numpy() for rows in (~is_total, is_total))
        if np.count_nonzero(parts) < 2 or not totals.any():
            continue
        if np.isclose(totals, parts.sum(), rtol=1e-3).any() or np.isclose(totals.sum(), parts.sum(), rtol=1e-3):
            seen.state(column.name, sums_to_totals=True)
        # A sum is never less than its largest part.
        elif has_grand_total and parts.min() >= 0 and totals.max() < parts.max():
            seen.state(column.name, sums_to_totals=False)
