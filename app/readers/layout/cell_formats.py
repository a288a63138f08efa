"""What the formats of a sheet's cells mean for the columns of a table."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from app.core.remarks import note, warning
from app.readers.grid import Format, FormattedCell, Grid
from app.readers.layout.region import Indices
from app.readers.parsed import Observations

_Found = dict[int, float]
"""The number in each cell of a format, by its row in the table."""


def _exact(number: float) -> str:
    """With decimals that cannot be taken for a group of thousands."""
    return f"{number:.9f}"


def _with_percentages(column: pl.Series, found: _Found, seen: Observations) -> pl.Series:
    """A percent cell holds 0.25 and shows 25 %. Beside a typed "12,5 %" it has to be 25."""
    others = column.clone().scatter(list(found), None).drop_nulls()
    if others.str.contains(r"[0-9] ?%$").any():
        return column.scatter(list(found), [f"{_exact(100 * number)} %" for number in found.values()])
    example = next((number for number in found.values() if number), 0)
    held, shown = f"{example:.4g}", f"{100 * example:.4g}"
    if (others.str.replace(",", ".").cast(pl.Float64, strict=False).abs() > 1).any():
        seen.add(warning("percent-cells-among-numbers", column.name, held=held, shown=shown))
    else:
        seen.add(note("percent-cells-are-fractions", column.name))
    return column


def _with_durations(column: pl.Series, found: _Found, seen: Observations) -> pl.Series:
    """What no time of day can hold becomes hours, which add up."""
    if all(0 <= days < 1 for days in found.values()):
        return column
    is_time_of_day = all(0 <= days <= 1 for days in found.values())
    if is_time_of_day and not any(word in column.name.lower() for word in ("dauer", "stunden", "duration")):
        return column
    clock = column.str.extract_groups(r"^(-?)([0-9]+):([0-5][0-9])(?::([0-5][0-9]))?$").struct.rename_fields(
        list("nhms")
    )
    hours, minutes, seconds = (clock.struct[part].cast(pl.Float64) for part in "hms")
    total = (hours + minutes / 60 + seconds.fill_null(0) / 3_600) * (1 - 2 * (clock.struct["n"] == "-").cast(pl.Int8))
    seen.add(note("durations-in-hours", column.name))
    seen.state(column.name, unit="h")
    return pl.Series(column.name, [text if n is None else _exact(n) for text, n in zip(column, total, strict=True)])


def _with_format(column: pl.Series, format: Format, found: _Found, seen: Observations) -> pl.Series:
    match format:
        case Format.PERCENT:
            return _with_percentages(column, found, seen)
        case Format.CLOCK:
            return _with_durations(column, found, seen)
        case Format.SCALED:
            seen.add(warning("shown-in-thousands", column.name))
            return column
        case Format.NO_RESULT:
            seen.add(warning("formulas-without-results", column.name, cells=len(found)))
            return column.scatter(list(found), None)


def _in_rows(cells: Sequence[FormattedCell], numbers: Indices) -> dict[Format, _Found]:
    found: dict[Format, _Found] = {}
    for cell, row in zip(cells, np.searchsorted(numbers, [cell.row for cell in cells]).tolist(), strict=True):
        if row < len(numbers) and numbers[row] == cell.row:
            found.setdefault(cell.format, {})[row] = cell.number
    return found


def with_cell_formats(
    cells: pl.DataFrame, grid: Grid, positions: dict[str, int], numbers: Indices, seen: Observations
) -> pl.DataFrame:
    """`positions` and `numbers` say where in the grid the table's columns and rows are."""
    for name, position in positions.items():
        for format, found in _in_rows(grid.formatted.get(position, []), numbers).items():
            cells = cells.with_columns(_with_format(cells[name].clone(), format, found, seen))
    return cells
