"""Rates, shares, means, medians and indices of unequal rows neither add up nor average to that of their whole.

Wrong: SELECT avg(rate) FROM areas. Right: SELECT 1000 * sum(cases) / sum(residents) FROM areas.
"""

from collections.abc import Iterator

import polars as pl
from sqlglot import exp

from app.core.columns import AddsUp, Column, Role, Statistic
from app.core.messages import Message, listed, say
from app.core.remarks import Fix, Remark, note, warning
from app.core.table import IS_TOTAL
from app.sql.audit import fixes
from app.sql.audit.inspection import Call, Inspection
from app.sql.audit.series import is_a_mean_of_years
from app.sql.audit.shares import are_parts_of_a_whole
from app.sql.audit.total_rows import has_totals
from app.sql.engine import quoted
from app.tables.kinship import tables_of_its_kind

_SAME_WEIGHT = 1.02
# Beside a measure of spread, a mean describes how the rows are distributed.
_SPREADS = (exp.Stddev, exp.StddevPop, exp.StddevSamp, exp.Variance, exp.VariancePop)


def _are_single_cases(call: Call, column: Column) -> bool:
    """The mean rent per m² of some flats, or of a station's hourly readings, is a sound mean."""
    source = call.source
    if column.ratio or column.statistic in (Statistic.MEAN, Statistic.MEDIAN) or IS_TOTAL in source.frame:
        return False
    if source.info.has_geometry:
        return source.frame["area_m2"].count() == 0 and column.statistic is not Statistic.SHARE
    areas = [source.frame[other.name] for other in source.info.columns if other.area]
    times = [source.frame[other.name].n_unique() for other in source.info.columns if other.role is Role.TIME]
    has_a_row_for_each_area = any(2 * keys.n_unique() * max(times, default=1) > len(keys) for keys in areas)
    return column.statistic is Statistic.RATE and "/" in column.unit and not has_a_row_for_each_area


def _weigh_the_same(call: Call, column: Column) -> bool:
    if not column.ratio:
        return False
    spread = call.cells(column.ratio.denominator).group_by("group").agg(pl.col("0").max() / pl.col("0").min())
    return bool((spread["0"] <= _SAME_WEIGHT).all())


def _from_its_counts(call: Call, column: Column) -> Fix | None:
    ratio = column.ratio
    if not ratio or call.inner_hops or call.hop.window:
        return None
    factor = f"{ratio.factor} * " if ratio.factor > 1 else ""
    return fixes.with_expression(
        call.query,
        call.hop,
        call.node,
        lambda name: f"({factor}sum({name(ratio.numerator)}) / sum({name(ratio.denominator)}))",
    )


def _way_on(call: Call, column: Column) -> tuple[Message, Fix | None]:
    source = call.source
    if column.ratio:
        advice = say("divide-the-sums", numerator=column.ratio.numerator, denominator=column.ratio.denominator)
        return advice, _from_its_counts(call, column)
    totals = source.frame.filter(IS_TOTAL)[column.name].count() if has_totals(source) else 0
    if totals >= call.rows["group"].n_unique():
        labels = [other.name for other in source.info.columns if not other.type.is_numeric and not other.is_helper][:2]
        names = ", ".join(map(quoted, [*labels, column.name]))
        return say("total-rows-have-it"), Fix(f"SELECT {names} FROM {source.name} WHERE {IS_TOTAL}")
    if kin := tables_of_its_kind(source.info):
        return say("another-table-may-have-it", tables=listed(kin, 3)), None
    return say("medians-do-not-combine") if column.statistic is Statistic.MEDIAN else say("weight-by-size"), None


def check(query: Inspection) -> Iterator[Remark]:
    for call in query.aggregates("sum", "avg", "median"):
        column = call.column
        if not column or column.adds_up is not AddsUp.NEVER:
            continue
        if not call.is_plain:
            if column.statistic is Statistic.MEDIAN and call.is_part_of_a_quotient:
                yield call.said(note("medians-weighted", column.name))
            continue
        if call.function == "sum":
            if are_parts_of_a_whole(call.source, column):
                continue
        elif call.hop.select.find(*_SPREADS) or _are_single_cases(call, column) or _weigh_the_same(call, column):
            continue
        rows = call.cells(column.name).drop_nulls().group_by("group").agg(pl.col("row").n_unique())["row"]
        if (rows > 1).any() and not is_a_mean_of_years(call, column):
            advice, fix = _way_on(call, column)
            what = say("statistic", statistic=column.statistic or "other")
            remark = warning(
                "rate-aggregated",
                column.name,
                what=what,
                function=call.function,
                count=int(rows.to_numpy().max()),
                advice=advice,
            )
            yield call.said(remark, fix)
