"""The dates that a table has, and their rhythm. None of it depends on a query."""

from dataclasses import dataclass
from datetime import date

import polars as pl

from app.core.columns import Column, TimeUnit
from app.sql.audit.inspection import Source
from app.sql.audit.row_months import numbers_in, years_in

DAYS = (TimeUnit.DAY, TimeUnit.MOMENT)
# The longest usual pause between two dates: the rarest hundredth are holes, and no rhythm.
_USUAL_GAPS = 0.99
# A series with more holes than this is no daily one, but a list of days on which something happened.
_DAILY_SHARE = 0.9
_FEWEST_DAYS = 14


@dataclass(frozen=True)
class TableDays:
    first: date
    last: date
    usual_gap: int
    """In days, between one date and the next."""
    months: pl.Series
    """The first day of each month that has a row."""
    are_all_firsts: bool
    """As in a monthly series, where the first day stands for all."""
    is_daily_series: bool
    """It has the same rows for every day. In a list of cases, a day without a row had no case."""

    @property
    def has_every_month(self) -> bool:
        return len(self.months) == 12 * (self.last.year - self.first.year) + self.last.month - self.first.month + 1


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


def _is_daily(days: pl.Series, rows_a_day: pl.Series) -> bool:
    if len(days) < max(_FEWEST_DAYS, _DAILY_SHARE * ((days[-1] - days[0]).days + 1)):
        return False
    return bool((rows_a_day == rows_a_day.mode()[0]).sum() >= _DAILY_SHARE * len(rows_a_day))


def table_days(source: Source, column: Column) -> TableDays | None:
    """To be asked through `Source.fact`. None if the column dates no row."""
    found = days_of(source, column)
    if not found or not found[1].count():
        return None
    days, rows_a_day = found[1].drop_nulls().alias("day").value_counts().sort("day").get_columns()
    return TableDays(
        first=days[0],
        last=days[-1],
        usual_gap=int(days.diff().drop_nulls().dt.total_days().quantile(_USUAL_GAPS, "lower") or 1),
        months=days.dt.truncate("1mo").unique(),
        are_all_firsts=bool((days.dt.day() == 1).all()),
        is_daily_series=_is_daily(days, rows_a_day),
    )
