"""A year that lacks months, quarters or files which the others have looks like a fall.

Wrong: SELECT year, sum(n) FROM monthly_files GROUP BY 1, with only January of 2024. Right: the same months of each.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import polars as pl

from app.core.columns import Column, Role, TimeUnit
from app.core.messages import listed, say
from app.core.remarks import Fix, Remark, warning
from app.sql.audit import fixes
from app.sql.audit.hops import conditions_of, picks_of
from app.sql.audit.inspection import Call, Inspection, Source
from app.sql.audit.periods import grows_with_time, periods_of, time_columns
from app.sql.audit.row_months import WHOLE_YEAR, named_months, part_of_year, years_in
from app.sql.audit.table_days import DAYS, days_of

# Of the other years' figures. A season that starts a little later changes less.
_TELLING_SHARE = 0.05
# In a list of cases, a month in which fewer are to be expected may well have had none.
_FEWEST_CASES = 10
_MOST_VALUES_IN_A_FIX = 24


@dataclass(frozen=True)
class _Calendar:
    rows: pl.DataFrame
    """The `year` of each row of the table, and its `first` and `last` month."""
    by: Column | None
    """The column that gives the months, if one does."""
    is_of_days: bool = False


def _calendar(source: Source, time: Column) -> _Calendar | None:
    def of(years: pl.Series, first: pl.Series, last: pl.Series) -> pl.DataFrame:
        return pl.DataFrame({"year": years, "first": first, "last": last}).cast(pl.Int64)

    if time.time_unit is TimeUnit.YEAR_PART:
        cells = source.frame[time.name]
        return _Calendar(of(years_in(cells), *named_months(cells)), time)
    if found := days_of(source, time):
        column, days = found
        month = next((c for c in source.info.columns if c.time_unit is TimeUnit.MONTH), None)
        is_of_days = column.time_unit in DAYS
        by = month if column.time_unit is TimeUnit.YEAR else column
        # A day of birth does not tell when a row was counted.
        if not time.is_stacking or (years_in(source.frame[time.name]) == days.dt.year()).all():
            return _Calendar(of(days.dt.year(), days.dt.month(), days.dt.month()), by, is_of_days)
    if time.time_unit is not TimeUnit.YEAR:
        return None
    years = years_in(source.frame[time.name])
    if part := part_of_year(source):
        return _Calendar(of(years, *part[1:]), part[0])
    for label in (c for c in source.info.columns if c.is_stacking and not c.type.is_numeric):
        first, last = named_months(source.frame[label.name])
        if (last - first < 11).any():
            return _Calendar(of(years, first, last), label)
    if partial := dict(source.info.partial_years):
        ends = ({year: end(months) for year, months in partial.items()} for end in (min, max))
        first, last = (years.replace_strict(own, default=month) for own, month in zip(ends, (1, 12), strict=True))
        return _Calendar(of(years, first, last), None)
    return None


def _months_held(calendar: _Calendar) -> dict[int, set[int]]:
    held: dict[int, set[int]] = {}
    for year, first, last in calendar.rows.unique().drop_nulls().rows():
        held.setdefault(year, set()).update(month for month in WHOLE_YEAR if first <= month <= last)
    return held


def _uneven(source: Source, time: Column) -> tuple[_Calendar, dict[int, set[int]]] | None:
    """None if all years have the same months, which spares looking at the query's rows."""
    held = _months_held(calendar) if (calendar := _calendar(source, time)) else {}
    return (calendar, held) if calendar and len({frozenset(months) for months in held.values()}) > 1 else None


def _counted(calls: list[Call], calendar: _Calendar) -> pl.DataFrame:
    """The rows that count, with their `group`, their months and the `amount` that each adds."""
    rows = pl.concat(
        call.rows.select("row", group=pl.col("group").cast(pl.UInt64).hash(at)) for at, call in enumerate(calls)
    )
    column = calls[0].column if calls[0].function == "sum" else None
    is_amount = column and column.role is Role.MEASURE and column.type.is_numeric
    amount = calls[0].source.frame[column.name].gather(rows["row"]).abs() if column and is_amount else pl.lit(1)
    return rows.hstack(calendar.rows[rows["row"]]).with_columns(amount=amount).drop_nulls()


def _goes_by_years(call: Call, calendar: _Calendar, rows: pl.DataFrame) -> bool:
    groups = rows.group_by("group").agg(years=pl.n_unique("year"), months=pl.max("last") - pl.min("first") + 1)
    shows_the_parts = any(found and found[1] == calendar.by for found in map(call.query.plain_origin, call.keys))
    # Groups of up to half a year are months, quarters or seasons.
    is_long = (groups["months"] > 6).any() or (calendar.by is None)
    return bool((groups["years"] == 1).all() and is_long and not shows_the_parts)


def _is_short(year: int, months: set[int], calendar: _Calendar, rows: pl.DataFrame) -> bool:
    others = rows.filter(pl.col("year") != year)
    count, whole = others["year"].n_unique(), float(others["amount"].sum())
    spans = others.group_by("first", "last").agg(pl.sum("amount"), pl.len()).rows()
    lacking = [(len(set(range(a, b + 1)) - months) / (b - a + 1), amount, n) for a, b, amount, n in spans if b >= a]
    lost = sum(share * amount for share, amount, _ in lacking)
    if not whole or lost < _TELLING_SHARE * whole:
        return False
    if calendar.is_of_days:
        return bool(sum(share * n for share, _, n in lacking) >= _FEWEST_CASES * count)
    # Beside whole years, a file that is named for one month may be a list as of that month, and then is as large.
    may_be_a_stock = len(months) == 1 and (others["last"] - others["first"] == 11).all()
    return not may_be_a_stock or float(rows.filter(year=year)["amount"].sum()) < whole / count / 2


def _same_months(call: Call, calendar: _Calendar, rows: pl.DataFrame, months: set[int]) -> Fix | None:
    by = calendar.by
    if not by or not months:
        return None
    inside = calendar.rows.select(pl.col("first", "last").is_in(months)).select(pl.all_horizontal("*")).to_series()
    if not set(rows["year"]) <= set(calendar.rows["year"].filter(inside)):
        return None
    values = sorted(months) if calendar.is_of_days else call.source.frame[by.name].filter(inside).unique().sort()
    if len(values) > _MOST_VALUES_IN_A_FIX:
        return None
    wanted = ", ".join(str(value) if isinstance(value, int) else fixes.text(value) for value in values)
    test = "month({}) IN ({})" if calendar.is_of_days else "{} IN ({})"
    return fixes.with_condition(call.query, call.origin.hops[-1], lambda name: test.format(name(by.name), wanted))


def _told_elsewhere(call: Call, held: dict[int, set[int]]) -> set[int]:
    """Where rows have dates, other rules tell of the first and last year, and of the holes in a daily series."""
    if not (periods := periods_of(call)):
        return set()
    table = periods.table
    is_daily = call.function == "sum" and table.usual_gap == 1 and table.is_daily_series
    edges = {day.year for day, month in ((table.first, 1), (table.last, 12)) if day.month != month}
    return set(held) if is_daily else edges


def _is_settled(call: Call, time: Column) -> bool:
    """The dates that other rules have found spare the usual query a second look at its rows."""
    if not (periods := periods_of(call)):
        return bool(time_columns(call, list(call.keys))) and time.time_unit not in (TimeUnit.YEAR, TimeUnit.YEAR_PART)
    return periods.unit != "1y" or periods.table.has_every_month


def _checked(calls: list[Call], time: Column) -> Iterator[Remark]:
    call = calls[0]
    if not (found := call.query.once(("months", call.origin.table, time.name), lambda: _uneven(call.source, time))):
        return
    calendar, held = found
    rows = _counted(calls, calendar)
    if rows["year"].n_unique() < 2 or not _goes_by_years(call, calendar, rows):
        return
    years = sorted(rows["year"].unique())
    short = [year for year in years if _is_short(year, held[year], calendar, rows)]
    if short := [year for year in short if year not in _told_elsewhere(call, held)]:
        told = listed((say("year-has-months", year=str(year), count=len(held[year])) for year in short), 4)
        fix = _same_months(call, calendar, rows, set.intersection(*(held[year] for year in years)))
        yield call.said(warning("months-missing", years=told), fix if len(calls) == 1 else None)


def check(query: Inspection) -> Iterator[Remark]:
    # Years may also be compared side by side, each in an aggregate of its own.
    alike: dict[object, list[Call]] = {}
    for call in filter(grows_with_time, query.aggregates("sum", "count")):
        if not any(hop.aggregate for hop in call.inner_hops):
            alike.setdefault((call.origin.table, call.function, call.column and call.column.name), []).append(call)
    for calls in alike.values():
        call = calls[0]
        steering = [*call.keys, *picks_of(call.node), *(conditions_of(call.hop.select) if calls[1:] else ())]
        for time in time_columns(call, steering)[:1]:
            if not _is_settled(call, time):
                yield from _checked([one for one in calls if one.keys == call.keys], time)
