"""Sums that an author left under a few columns, in a last row that says nothing else."""

import math
from dataclasses import replace

from app.core.remarks import note
from app.readers.parsed import Parsed

# Among fewer rows, one value is the sum of the others by chance.
_FEWEST_ROWS = 10


def without_stray_sums(parsed: Parsed) -> Parsed:
    """It is no row of the table, not even a total row: most columns have nothing in it."""
    frame = parsed.frame
    if frame.height <= _FEWEST_ROWS:
        return parsed
    above = frame.head(-1)
    filled = {name: value for name, value in frame.row(-1, named=True).items() if value is not None}
    are_sums = all(
        above[name].dtype.is_numeric() and value and math.isclose(value, above[name].sum())
        for name, value in filled.items()
    )
    if not filled or 2 * len(filled) > frame.width or not are_sums:
        return parsed
    parsed.seen.add(note("stray-sums", *filled))
    return replace(parsed, frame=above)
