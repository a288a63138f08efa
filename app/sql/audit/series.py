"""Whether rows are the same subjects at different times."""

import polars as pl

from app.core.columns import Column, Role, TimeUnit
from app.sql.audit.inspection import Call, Source

_IDENTIFYING_COLUMNS = 6
# In a series, next to every row is the only one of its subject and date, and most subjects come again.
_UNIQUE_SHARE, _RECURRING_SHARE = 0.9, 0.75


def dates_a_series(source: Source, time: Column) -> bool:
    """Not so the year in which each of a list of facilities was opened."""
    frame = source.frame
    if frame[time.name].n_unique() < 2:
        return False
    if time.is_stacking:
        return True
    subjects = [
        column.name
        for column in source.info.columns
        if column.role in (Role.KEY, Role.CATEGORY) and not column.is_helper and not column.is_stacking
        # A running number is new in every row, whatever the row is about.
        if not (column.type.is_numeric and frame[column.name].n_unique() == frame.height)
    ][:_IDENTIFYING_COLUMNS]
    times = [column.name for column in source.info.columns if column.time_unit]
    if frame.select(*subjects, *times).n_unique() < _UNIQUE_SHARE * frame.height:
        return False
    return not subjects or frame.select(subjects).n_unique() <= _RECURRING_SHARE * frame.height


def is_a_mean_of_years(call: Call, column: Column) -> bool:
    """One row for each year. The years of one subject weigh much the same, and their mean is what is meant."""
    columns = call.source.info.columns
    year = next((one for one in columns if one.time_unit is TimeUnit.YEAR), None)
    if call.function == "sum" or not year or column.ratio or call.has_joins:
        return False
    subjects = [one.name for one in columns if not one.type.is_numeric and not one.is_helper and one != year]
    cells = call.cells(column.name, year.name, *subjects).filter(pl.col("0").is_not_null())
    is_one_subject = [pl.col(str(at)).n_unique() == 1 for at in range(2, 2 + len(subjects))]
    groups = cells.group_by("group").agg(fits=pl.all_horizontal(pl.n_unique("1") == pl.len(), *is_one_subject))
    return bool(groups["fits"].all())
