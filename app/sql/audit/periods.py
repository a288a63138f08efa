"""The weeks, months or years by which a sum or count goes, as the dates of its rows show them."""

from dataclasses import dataclass
from datetime import date, timedelta
from functools import cached_property

import polars as pl
from sqlglot import exp

from app.core.columns import AddsUp, Column, Role, TimeUnit
from app.core.dates import said_date
from app.core.messages import Text
from app.sql.audit.hops import picks_of
from app.sql.audit.inspection import Call, Source
from app.sql.audit.row_months import numbers_in, years_in

UNITS = {"1w": "week", "1mo": "month", "1q": "quarter", "1y": "year"}
_MONTHS_IN = {"1mo": 1, "1q": 3, "1y": 12}
DAYS = (TimeUnit.DAY, TimeUnit.MOMENT)
# The longest usual pause between two dates: the rarest hundredth are holes, and no rhythm.
_USUAL_GAPS = 0.99
# A series with more holes than this is no daily one, but a list of days on which something happened.
_DAILY_SHARE = 0.9
_FEWEST_DAYS = 14
_ROWS_OF_A_KIND = 10


def usual_gap(days: pl.Series) -> int:
    """Between distinct dates in order."""
    return int(days.diff().drop_nulls().dt.total_days().quantile(_USUAL_GAPS, "lower") or 1)


@dataclass(frozen=True)
class Periods:
    column: Column
    """The one that dates the rows."""
    unit: str
    dated: pl.DataFrame
    """Each `row` that counts, with its `day` and the first day of its `period`."""
    days: pl.Series
    """All the dates that the table has, in order."""

    @cached_property
    def usual_gap(self) -> int:
        return usual_gap(self.days)

    def start_of(self, day: date) -> date:
        if self.unit == "1w":
            return day - timedelta(day.weekday())
        return date(day.year, day.month - (day.month - 1) % _MONTHS_IN[self.unit], 1)

    def start_of_next(self, day: date) -> date:
        longest_days = 7 if self.unit == "1w" else 31 * _MONTHS_IN[self.unit]
        return self.start_of(self.start_of(day) + timedelta(longest_days))

    def name(self, day: date) -> Text:
        week = day.isocalendar()
        names = {
            "1w": f"{week.year}-W{week.week:02}",
            "1mo": f"{day:%Y-%m}",
            "1q": f"{day.year}-Q{(day.month + 2) // 3}",
        }
        return said_date(names.get(self.unit, day.year))


def _first(source: Source, *units: TimeUnit) -> Column | None:
    return next((column for column in source.info.columns if column.time_unit in units), None)


def days_of(source: Source, column: Column) -> tuple[Column, pl.Series] | None:
    """The date of each row. For a column of years or months, the table must have the rest of the date elsewhere."""
    cells = source.frame[column.name]
    if column.time_unit in DAYS:
        return column, cells.cast(pl.Date)
    if column.time_unit is TimeUnit.YEAR_MONTH:
        return column, (cells.cast(pl.String).str.replace("-", "") + "01").str.to_date("%Y%m%d", strict=False)
    if column.time_unit not in (TimeUnit.YEAR, TimeUnit.MONTH):
        return None
    year, month = _first(source, TimeUnit.YEAR), _first(source, TimeUnit.MONTH)
    if year and month and not month.is_stacking:
        written = pl.format("{}-{}-1", years_in(source.frame[year.name]), numbers_in(source.frame[month.name]))
        if (days := pl.select(written.str.to_date("%Y-%m-%d", strict=False)).to_series()).count():
            return year, days
    finer = _first(source, *DAYS, TimeUnit.YEAR_MONTH)
    return days_of(source, finer) if finer else None


def time_columns(call: Call, expressions: list[exp.Expr]) -> list[Column]:
    origins = (origin for expression in expressions for origin in call.query.lineage.origins(expression))
    return [o.column for o in origins if o.table == call.origin.table and o.column and o.column.time_unit]


def _picking_tests(call: Call) -> list[exp.Expr]:
    """As in WHERE year(day) = 2026. With any other condition on time, the range was chosen with care."""
    on_time = [test for test in (*call.filters, *picks_of(call.node)) if time_columns(call, [test])]
    picks = all(
        isinstance(test, exp.EQ | exp.Like) or (isinstance(test, exp.In) and test.expressions) for test in on_time
    )
    return on_time if picks else []


def takes_the_year(node: exp.Expr) -> bool:
    return isinstance(node, exp.Year) or (isinstance(node, exp.Extract) and node.name.lower() == "year")


def _names_a_year(call: Call, expression: exp.Expr) -> bool:
    found = call.query.lineage.definition(expression.unalias())
    if isinstance(found, exp.Column):
        return all(column.time_unit is TimeUnit.YEAR for column in time_columns(call, [found]))
    return takes_the_year(found)


def _goes_by_years(call: Call) -> bool:
    """Then the first three months of a year are that year, and no quarter."""
    keys = [key for key in call.keys if time_columns(call, [key])]
    return all(_names_a_year(call, one) for one in [*keys, *(test.this for test in _picking_tests(call))])


def dated_rows(call: Call) -> tuple[Column, pl.Series, pl.DataFrame] | None:
    """The dating column, the table's dates, and `call.rows` with each one's `day`; None if time plays no part."""
    columns = time_columns(call, list(call.keys)) or time_columns(call, _picking_tests(call))
    if not columns or not (found := days_of(call.source, columns[0])):
        return None
    column, days = found
    dated = call.rows.with_columns(day=days.gather(call.rows["row"])).drop_nulls()
    return (column, days.drop_nulls().unique().sort(), dated) if dated.height else None


def periods_of(call: Call) -> Periods | None:
    return call.query.once(("periods", id(call)), lambda: _periods_of(call))


def _periods_of(call: Call) -> Periods | None:
    if not (found := dated_rows(call)):
        return None
    column, days, dated = found
    spans = dated.group_by("group").agg(first=pl.col("day").min(), last=pl.col("day").max())
    if (spans["first"] == spans["last"]).all():
        return None
    # A few days at the start of a month are that month, unless the query goes by weeks.
    is_by_weeks = (spans["first"].dt.weekday() == 1).mean() > 0.5 and spans["first"].n_unique() > 2  # type: ignore[operator]
    units = list(UNITS)
    for unit in units[-1:] if _goes_by_years(call) else units if is_by_weeks else units[1:]:
        if (spans["first"].dt.truncate(unit) == spans["last"].dt.truncate(unit)).all():
            return Periods(column, unit, dated.with_columns(period=pl.col("day").dt.truncate(unit)), days)
    return None


def is_daily_series(call: Call, periods: Periods) -> bool:
    """It has the same rows for every day. In a list of cases, a day without a row had no case."""
    days = periods.days
    if len(days) < max(_FEWEST_DAYS, _DAILY_SHARE * ((days[-1] - days[0]).days + 1)):
        return False
    rows_a_day = call.source.frame[periods.column.name].cast(pl.Date).drop_nulls().unique_counts()
    return bool((rows_a_day == rows_a_day.mode()[0]).sum() >= _DAILY_SHARE * len(rows_a_day))


def _counts_kinds(call: Call) -> bool:
    """There are no more districts in a year than in a month, though there are more case numbers."""
    if not call.column or not isinstance(call.node.this, exp.Distinct):
        return False
    cells = call.source.frame[call.column.name]
    return cells.n_unique() * _ROWS_OF_A_KIND <= len(cells)


def grows_with_time(call: Call) -> bool:
    """A sum or count that is the larger, the longer its period is."""
    is_flow = call.column is None or call.column.adds_up not in (AddsUp.STOCK, AddsUp.NEVER)
    counts_days = call.column is not None and call.column.role is Role.TIME
    is_bounded = call.function == "count" and (counts_days or _counts_kinds(call))
    return call.hop.enters_plainly and is_flow and not is_bounded and not call.is_part_of_a_quotient
