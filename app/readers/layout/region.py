"""The filled rows and columns of a grid, or of a part of it, with the kind of each cell."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from enum import IntEnum
from functools import cached_property

import numpy as np
import polars as pl
from numpy.typing import NDArray

from app.readers import vocabulary
from app.readers.grid import Grid

Mask = NDArray[np.bool_]
Indices = NDArray[np.intp]

_VALUE = (
    rf"^(?:{vocabulary.LOOKS_LIKE_NUMBER}|\([0-9][0-9., ]*\)|{vocabulary.LOOKS_LIKE_DATE}"
    rf"|(?i:{'|'.join(vocabulary.BOOLEANS)}))$"
)
_YEAR = rf"^{vocabulary.YEAR}{vocabulary.NOTE_MARK}?$"
_ROWS_THAT_SHOW_COLUMNS = 2_000
_CELLS_AT_ONCE = 1_000_000


class Kind(IntEnum):
    EMPTY = 0
    WORD = 1
    PLACEHOLDER = 2
    YEAR = 3
    """A value, though it may as well be a label."""
    VALUE = 4


@dataclass(frozen=True)
class Row:
    number: int
    """In the file."""
    cells: Sequence[str | None]
    kinds: Sequence[int]
    is_after_gap: bool
    reach: dict[int, int]
    """For each cell that is merged sideways, the last column that it covers."""
    bottom: int
    """The number of the last row that its cells cover."""

    @cached_property
    def filled(self) -> list[int]:
        return [at for at, kind in enumerate(self.kinds) if kind]

    @cached_property
    def values(self) -> dict[int, str]:
        return {at: self.cells[at] or "" for at in self.filled if self.kinds[at] >= Kind.YEAR}

    @cached_property
    def words(self) -> dict[int, str]:
        return {at: self.cells[at] or "" for at in self.filled if self.kinds[at] == Kind.WORD}

    @property
    def first(self) -> str:
        return self.cells[self.filled[0]] or ""

    @property
    def text(self) -> str:
        shown = (cell for cell in self.cells if cell and not re.search(vocabulary.LINK_TO_CONTENTS, cell))
        return " ".join(" ".join(dict.fromkeys(shown)).split())


@dataclass(frozen=True)
class Region:
    """Rows and columns are counted from 0 within the region, unless they are called a number or a position."""

    grid: Grid
    numbers: Indices
    positions: list[int]
    kinds: NDArray[np.int8]
    is_after_gap: Mask
    _rows: dict[int, Row] = field(default_factory=dict)

    @property
    def height(self) -> int:
        return len(self.numbers)

    @property
    def width(self) -> int:
        return len(self.positions)

    @cached_property
    def fill(self) -> Indices:
        return np.asarray(np.count_nonzero(self.kinds, axis=1))

    @cached_property
    def has_values(self) -> Mask:
        return np.asarray((self.kinds >= Kind.YEAR).any(axis=1))

    @cached_property
    def has_amounts(self) -> Mask:
        """Rows with a value that is no year."""
        return np.asarray((self.kinds == Kind.VALUE).any(axis=1))

    @cached_property
    def is_set_off(self) -> Mask:
        """Rows below an empty one, or below a line of text such as a title."""
        return np.asarray(self.is_after_gap | np.append(False, self.fill[:-1] == 1))

    @cached_property
    def _cells(self) -> pl.DataFrame:
        return self.grid.cells.select(map(str, self.positions))

    def cells(self, rows: Indices) -> pl.DataFrame:
        wanted = self.numbers[rows] - 1
        is_unbroken = len(wanted) and wanted[-1] - wanted[0] + 1 == len(wanted)
        return self._cells.slice(int(wanted[0]), len(wanted)) if is_unbroken else self._cells[wanted]

    def row(self, index: int) -> Row:
        if index not in self._rows:
            number, kinds = int(self.numbers[index]), self.kinds[index].tolist()
            merges = {
                at: merge
                for at, position in enumerate(self.positions if self.grid.merges else ())
                if kinds[at] and (merge := self.grid.merges.get((number, position)))
            }
            ends = {at: int(np.searchsorted(self.positions, merge.right, "right")) - 1 for at, merge in merges.items()}
            self._rows[index] = Row(
                number,
                self._cells.row(number - 1),
                kinds,
                bool(self.is_after_gap[index]),
                {at: end for at, end in ends.items() if merges[at].right > merges[at].left},
                max((merge.bottom for merge in merges.values()), default=number),
            )
        return self._rows[index]

    def rows(self, start: int, stop: int) -> list[Row]:
        return [self.row(index) for index in range(start, min(stop, self.height))]

    def indent(self, index: int, at: int) -> int:
        return self.grid.indents.get((int(self.numbers[index]), self.positions[at]), 0)

    def first_run(self, start: int) -> NDArray[np.int8]:
        """The kinds of the rows with values from `start` on, until words that are set off may head another table."""
        rows = slice(start, start + _ROWS_THAT_SHOW_COLUMNS)
        is_data = self.has_values[rows] & (self.fill[rows] >= min(2, self.width))
        is_break = self.is_set_off[rows] & (self.fill[rows] > 1) & ~self.has_values[rows] & (is_data.cumsum() > 0)
        return np.asarray(self.kinds[rows][is_data & (is_break.cumsum() == 0)])

    def value_columns(self, start: int) -> list[int]:
        run = self.first_run(start)
        values, words, marks = (
            (test).sum(axis=0) for test in (run >= Kind.YEAR, run == Kind.WORD, run == Kind.PLACEHOLDER)
        )
        return [int(at) for at in np.flatnonzero((values + marks > 0) & (values >= words))]

    def with_rows(self, rows: Indices) -> "Region":
        kinds = self.kinds[rows]
        used = np.flatnonzero(kinds.any(axis=0))
        positions = [self.positions[at] for at in used]
        return Region(self.grid, self.numbers[rows], positions, kinds[:, used], self.is_after_gap[rows])

    def with_columns(self, columns: slice) -> "Region":
        narrow = replace(self, positions=self.positions[columns], kinds=self.kinds[:, columns])
        return _without_empty(narrow)


def _without_empty(region: Region) -> Region:
    filled = region.with_rows(np.flatnonzero(region.kinds.any(axis=1)))
    steps = np.diff(filled.numbers, prepend=filled.numbers[:1])
    # Some programs write an empty line after every line.
    line_spacing = 2 if len(steps) > 2 and steps[1:].min() == 2 else 1
    return replace(filled, is_after_gap=steps > line_spacing)


def _kinds(cells: pl.DataFrame) -> NDArray[np.int8]:
    """Many columns go as one, since each use of a pattern compiles it."""
    cell = pl.first()
    kind = (
        pl.when(cell.str.contains(_VALUE))
        .then(pl.when(cell.str.contains(_YEAR)).then(int(Kind.YEAR)).otherwise(int(Kind.VALUE)))
        .when(cell.is_in(sorted(vocabulary.PLACEHOLDERS)))
        .then(int(Kind.PLACEHOLDER))
        .otherwise(cell.is_not_null().cast(pl.Int8))
        .cast(pl.Int8)
    )
    slices = cells.iter_slices(1 + _CELLS_AT_ONCE // cells.width)
    stacked = (pl.concat([column.alias("") for column in rows], rechunk=True).to_frame() for rows in slices)
    # The lazy engine shares out a long column among the threads.
    kinds = (rows.lazy().select(kind).collect().to_series() for rows in stacked)
    return np.concatenate([found.to_numpy().reshape(cells.width, -1).T for found in kinds])


def whole(grid: Grid) -> Region | None:
    """None if the grid is empty."""
    cells = grid.cells.select(column.name for column in grid.cells if column.count())
    if not cells.width:
        return None
    positions = list(map(int, cells.columns))
    no_gaps = np.zeros(cells.height, dtype=bool)
    return _without_empty(Region(grid, np.arange(1, cells.height + 1), positions, _kinds(cells), no_gaps))
