"""Whether the rows of a group are one subject at different times."""

import polars as pl

from app.core.columns import Column, TimeUnit
from app.sql.audit.inspection import Call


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
