"""Dates and times written as text. The order of day, month and year is decided over the whole column."""

from dataclasses import dataclass
from datetime import MAXYEAR, date, timedelta

import polars as pl

from app.core.remarks import Remark, note, warning
from app.readers.vocabulary import MONTHS

_CLOCK = (
    r"(?<hour>[0-9]{1,2}):(?<minute>[0-9]{2})(?::(?<second>[0-9]{2}(?:[.,][0-9]+)?))?(?: Uhr| ?(?<half>[AaPp][Mm]))?"
)
_STAMP = (
    r"^(?<a>[0-9]{1,4})(?<joint>[-/.]) ?(?<b>[0-9]{1,2})[-/.] ?(?<c>[0-9]{1,4})"
    rf"(?:(?:,? +|T){_CLOCK})? ?(?<zone>Z|UTC|[-+][0-9]{{2}}(?::?[0-9]{{2}})?)?$"
)
_EXCEL_EPOCH = date(1899, 12, 30)
_EXCEL_DAY_ZERO = r"^(?:1899-12-3[01]|1904-01-01) "
_PLAUSIBLE_SERIALS = (18_000, 73_000)  # 1949 to 2099


@dataclass(frozen=True)
class Moments:
    values: pl.Series
    remarks: tuple[Remark, ...] = ()
    """They name no column yet."""


def _numbered_months(texts: pl.Series) -> pl.Series:
    if not texts.str.contains(r"^(?:[0-9]{1,2}\.?[ -])?[A-Za-zä]{3}").any():
        return texts
    texts = texts.str.replace(r"^([A-Za-z]+)\.? ([0-9]{1,2}), ", "$2 $1 ")
    parts = texts.str.extract_groups(r"^([0-9]{1,2})\.?[ -]([A-Za-zä]+)\.?[ -](.+)$").struct.unnest()
    month = pl.nth(1).str.to_lowercase().replace_strict(MONTHS, default=None).cast(pl.String)
    return parts.select(pl.concat_str(pl.nth(0), month, pl.nth(2), separator=".").fill_null(texts)).to_series()


def _since_midnight() -> pl.Expr:
    hour, half = pl.col("hour").cast(pl.Int64), pl.col("half").str.to_lowercase()
    hour = pl.when(half.is_null()).then(hour).otherwise(hour % 12 + (half == "pm") * 12)
    minute, second = (
        pl.col("minute").cast(pl.Int64),
        pl.col("second").str.replace(",", ".").cast(pl.Float64).fill_null(0),
    )
    seconds = hour * 3600 + minute * 60 + second
    return pl.when((minute < 60) & (second < 61) & (seconds <= 86_400)).then((seconds * 1e6).round().cast(pl.Int64))


def _days(parts: pl.DataFrame, order: str) -> pl.Series:
    year, month, day = (pl.col("abc"[order.index(letter)]) for letter in "ymd")
    number = year.cast(pl.Int32)
    century = pl.when(number > date.today().year % 100 + 10).then(1900).otherwise(2000)
    full = pl.when(year.str.len_bytes() == 4).then(number).when(year.str.len_bytes() == 2).then(number + century)
    text = pl.concat_str(full, month, day, separator="-")
    return parts.select(text.str.to_date("%Y-%m-%d", strict=False)).to_series()


def _choose_days(texts: pl.Series, parts: pl.DataFrame, years: tuple[int, ...]) -> Moments | None:
    year_first = parts["a"].str.len_bytes() == 4
    iso = _days(parts, "ymd")
    if year_first.all():
        return Moments(iso)
    orders = ["dmy"]
    if (parts["joint"] != ".").any():
        orders.append("mdy")
    if (parts["c"].str.len_bytes() == 2).all():
        orders.append("ymd")
    readings = [iso.zip_with(year_first, _days(parts, order)) for order in orders]
    possible = [days for days in readings if not days.has_nulls()]
    if not possible:
        return None
    fitting = [days for days in possible if days.dt.year().is_in(list(years)).all()]
    taken = (fitting or possible)[0]
    rival = next((days for days in possible if not days.equals(taken)), None)
    if rival is None:
        return Moments(taken)
    at = (rival != taken).arg_true()[0]
    example, read, other = texts[at], str(taken[at]), str(rival[at])
    if len(fitting) == 1:
        return Moments(taken, (note("dates-settled-by-year", example=example, read=read, other=other),))
    return Moments(taken, (warning("value-ambiguous", example=example, read=read, other=other),))


def _in_berlin_time(moments: pl.Series, zones: pl.Series) -> pl.Series:
    digits = zones.str.replace_all(r"[^0-9]", "").str.pad_end(4, "0").cast(pl.Int64)
    minutes = (digits // 100 * 60 + digits % 100) * (1 - 2 * zones.str.starts_with("-").cast(pl.Int64))
    utc = (moments - (minutes * 60_000_000).cast(pl.Duration("us"))).dt.replace_time_zone("UTC")
    return utc.dt.convert_time_zone("Europe/Berlin").dt.replace_time_zone(None).fill_null(moments)


def _read_times(texts: pl.Series) -> Moments | None:
    parts = texts.str.replace(_EXCEL_DAY_ZERO, "").str.extract_groups(f"^{_CLOCK}$").struct.unnest()
    elapsed = parts.select(_since_midnight()).to_series()
    # Timetables count past 24:00, which no time of day can hold.
    if elapsed.has_nulls() or (elapsed >= 86_400_000_000).any():
        return None
    return Moments((elapsed * 1000).cast(pl.Time))


def read_moments(texts: pl.Series, years: tuple[int, ...]) -> Moments | None:
    """Read distinct texts as dates, timestamps or times; None unless every one of them is."""
    if texts.str.contains(rf"{_EXCEL_DAY_ZERO}|^[0-9]{{1,2}}:").all() and texts.to_list() != ["1904-01-01 00:00:00"]:
        return _read_times(texts)
    parts = _numbered_months(texts).str.extract_groups(_STAMP).struct.unnest()
    # "1.2.10" is a version or a section; dates with a short year are written with two digits throughout.
    if parts["a"].has_nulls() or texts.str.contains(r"^(?:[0-9]\.[0-9]{1,2}|[0-9]{2}\.[0-9])\.[0-9]{2}$").any():
        return None
    days = _choose_days(texts, parts, years)
    if days is None or days.values.has_nulls() or (days.values.dt.year() < 1000).any():
        return None
    elapsed = parts.select(_since_midnight()).to_series()
    if elapsed.null_count() > parts["hour"].null_count():
        return None
    if not (elapsed > 0).any():
        return days
    moments = days.values.cast(pl.Datetime("us")) + elapsed.fill_null(0).cast(pl.Duration("us"))
    remarks = days.remarks
    if parts["zone"].count():
        moments, remarks = _in_berlin_time(moments, parts["zone"]), (*remarks, note("in-berlin-time"))
    return Moments(moments, remarks) if (moments.dt.year() <= MAXYEAR).all() else None


def dates_from_numbers(numbers: pl.Series) -> Moments | None:
    """For a column that is named as a date: 20240131, or Excel's count of days."""
    if numbers.is_between(19_000_101, 21_001_231).all():
        days = numbers.cast(pl.String).str.to_date("%Y%m%d", strict=False)
        return Moments(days) if days.null_count() == numbers.null_count() else None
    if not numbers.is_between(*_PLAUSIBLE_SERIALS).all():
        return None
    since_1970 = numbers - (date(1970, 1, 1) - _EXCEL_EPOCH) // timedelta(days=1)
    if numbers.dtype.is_integer():
        values = since_1970.cast(pl.Date)
    else:
        values = ((since_1970 * 86_400).round().cast(pl.Int64) * 1_000_000).cast(pl.Datetime("us"))
    example, read = (str(column.drop_nulls()[0]) for column in (numbers, values))
    return Moments(values, (note("excel-day-numbers", example=example, read=read),))
