"""Whether shares are of one whole, and so add up."""

import polars as pl

from app.core.columns import Column, Role, Statistic
from app.core.table import IS_TOTAL
from app.sql.audit.inspection import Source

_BLOCK_COLUMNS = 8
_WHOLES = (1, 100, 1_000)
# Shares that are rounded to whole percents miss 100 by a little.
_ROUNDING = 0.02


def are_parts_of_a_whole(source: Source, column: Column) -> bool:
    """The column, or each block of it, sums to 100, or to 1 or 1,000."""
    frame = source.frame.filter(~pl.col(IS_TOTAL)) if IS_TOTAL in source.frame else source.frame
    if column.statistic is not Statistic.SHARE:
        return False
    blocks = [other.name for other in source.info.columns if other.role in (Role.CATEGORY, Role.TIME) or other.area]
    groupings: list[list[str]] = [[], *([name] for name in blocks[:_BLOCK_COLUMNS]), blocks[:2]]
    for keys in groupings:
        sums = frame.group_by(keys or pl.lit(0)).agg(pl.col(column.name).sum().alias("#sum"))["#sum"]
        if any(((sums - whole).abs() <= _ROUNDING * whole).all() for whole in _WHOLES):
            return True
    return False
