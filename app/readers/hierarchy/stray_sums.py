"""Sums that an author left under a few columns, in a last row that says nothing else."""

import math

import polars as pl

# Among fewer rows, one value is the sum of the others by chance.
_FEWEST_ROWS = 10


def columns_with_stray_sums(frame: pl.DataFrame) -> list[str]:
    """If there are any, the last row is no row of the table, not even a total: most columns have nothing in it."""
    if frame.height <= _FEWEST_ROWS:
        return []
    above = frame.head(-1)
    filled = {name: value for name, value in frame.row(-1, named=True).items() if value is not None}
    are_sums = all(
        above[name].dtype.is_numeric() and value and math.isclose(value, above[name].sum())
        for name, value in filled.items()
    )
    numeric_columns = sum(dtype.is_numeric() for dtype in frame.dtypes)
    return list(filled) if are_sums and 2 * len(filled) <= numeric_columns else []
