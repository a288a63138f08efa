"""A printed table often repeats its rows as shares or rates of change, in the same columns as the counts.

Wrong: SELECT sum("2023") FROM cars WHERE section = 'Veränderung in %'. Right: that block's total row.
"""

from collections.abc import Iterator
from itertools import islice

import polars as pl

from app.core.columns import AddsUp, Column, Role
from app.core.remarks import Remark, warning
from app.core.table import IS_TOTAL
from app.readers.meaning.additivity import statistic_named
from app.readers.meaning.units import unit_in_header
from app.sql.audit.inspection import Call, Inspection
from app.sql.audit.named_measures import naming_columns
from app.sql.audit.series import is_a_mean_of_years

# Shares that are rounded to whole percents miss 100 by a little.
_ROUNDING = 2


def _makes_a_whole(call: Call, column: Column, divider: Column, label: str) -> bool:
    """Then any of its rows add up. If one of them is an unmarked total, they make 200."""
    block = call.source.frame.filter(pl.col(divider.name) == label)
    values = (block.filter(~pl.col(IS_TOTAL)) if IS_TOTAL in block else block)[column.name]
    return abs(float(values.filter(values != 100).sum()) - 100) <= _ROUNDING


def _checked(call: Call, column: Column, divider: Column) -> Iterator[Remark]:
    cells = call.cells(column.name, divider.name).drop_nulls().unique(["group", "row"])
    # A group with several blocks is the matter of another rule.
    groups = cells.group_by("group").agg(label=pl.first("1"), blocks=pl.n_unique("1"), count=pl.len())
    blocks = groups.filter(pl.col("blocks") == 1, pl.col("count") > 1).group_by("label").agg(pl.max("count"))
    for label, count in sorted(blocks.rows()):
        is_a_rate = statistic_named(label, unit_in_header(label))
        if (
            is_a_rate
            and not is_a_mean_of_years(call, column)
            and not (call.function == "sum" and _makes_a_whole(call, column, divider, label))
        ):
            yield call.said(warning("block-of-rates", column.name, label=label, function=call.function, count=count))
            return


def check(query: Inspection) -> Iterator[Remark]:
    for call in query.aggregates("sum", "avg"):
        column = call.column
        if column and column.role is Role.MEASURE and column.adds_up is not AddsUp.NEVER and call.is_plain:
            yield from islice((r for by in naming_columns(call.source) for r in _checked(call, column, by)), 1)
