"""The weeks, months or years by which a sum or count goes, as the dates of its rows show them."""

from dataclasses import dataclass
from datetime import date, timedelta

import polars as pl
from sqlglot import exp

from app.core.columns import AddsUp, Column, Role, TimeUnit
from app.core.dates import said_date
from app.core.messages import Text
from app.sql.audit.hops import picks_of
from app.sql.audit.inspection import Call, Inspection
from app.sql.audit.table_days import DAYS, TableDays, days_of, table_days

UNITS = {"1w": "week", "1mo": "month", "1q": "quarter", "1y": "year"}
_MONTHS_IN = {"1mo": 1, "1q": 3, "1y": 12}
_ROWS_OF_A_KIND = 10


def _start_of(day: date, unit: str) -> date:
    if unit == "1w":
        return day - timedelta(day.weekday())
    return date(day.year, day.month - (day.month - 1) % _MONTHS_IN[unit], 1)


@dataclass(frozen=True)
class Periods:
    column: Column
    """The one that dates the rows."""
    unit: str
    dated: pl.DataFrame
    """Each `day` that counts in each `group`, with its number of `rows` and the first day of its `period`."""
    table: TableDays

    @property
    def starts_late(self) -> bool:
        """Whether the table's first period counts, and lacks its first days."""
        start = self.start_of(self.table.first)
        return (self.table.first - start).days >= self.table.usual_gap and start in self.dated["period"]

    def start_of(self, day: date) -> date:
        return _start_of(day, self.unit)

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


def is_a_day(query: Inspection, key: exp.Expr) -> bool:
    key = query.lineage.definition(key.unalias())
    is_cut_to_a_day = isinstance(key, exp.Cast | exp.Date | exp.TsOrDsToDate) or key.text("unit").lower() == "day"
    found = query.plain_origin(key.this if is_cut_to_a_day else key)
    return bool(found and found[1].time_unit in DAYS)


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


def dated_rows(call: Call) -> tuple[Column, TableDays, pl.DataFrame] | None:
    """The dating column, the table's dates, and how many `rows` each `group` has of each `day`.

    None if time plays no part.
    """
    columns = time_columns(call, list(call.keys)) or time_columns(call, _picking_tests(call))
    if not columns or not call.source.fact(table_days, columns[0]):
        return None
    # The aggregates of one SELECT mostly have the same rows.
    return call.query.once(("dated", id(call.rows), columns[0]), lambda: _dated(call, columns[0]))


def _dated(call: Call, time: Column) -> tuple[Column, TableDays, pl.DataFrame] | None:
    if not (found := days_of(call.source, time)) or not (table := call.source.fact(table_days, time)):
        return None
    column, days = found
    rows = pl.DataFrame({"group": call.rows["group"], "day": days.gather(call.rows["row"])})
    dated = rows.drop_nulls().group_by("group", "day").len("rows")
    return (column, table, dated) if dated.height else None


def periods_of(call: Call) -> Periods | None:
    return call.query.once(("periods", id(call)), lambda: _periods_of(call))


def _periods_of(call: Call) -> Periods | None:
    if not (found := dated_rows(call)):
        return None
    column, table, dated = found
    spans = dated.group_by("group").agg(first=pl.col("day").min(), last=pl.col("day").max())
    firsts, lasts = spans["first"], spans["last"]
    if firsts.equals(lasts):
        return None
    # A few days at the start of a month are that month, unless the query goes by weeks.
    is_by_weeks = firsts.n_unique() > 2 and (firsts.dt.weekday() == 1).sum() > len(firsts) / 2
    units, distinct_spans = list(UNITS), set(zip(firsts, lasts, strict=True))
    for unit in units[-1:] if _goes_by_years(call) else units if is_by_weeks else units[1:]:
        if all(_start_of(first, unit) == _start_of(last, unit) for first, last in distinct_spans):
            return Periods(column, unit, dated.with_columns(period=pl.col("day").dt.truncate(unit)), table)
    return None


def years_of_range(call: Call) -> Periods | None:
    """For one figure over a range of days, which `periods_of` takes to be chosen with care."""
    columns = [] if time_columns(call, list(call.keys)) else time_columns(call, call.filters)
    if not columns or not (found := _dated(call, columns[0])):
        return None
    column, table, dated = found
    return Periods(column, "1y", dated.with_columns(period=pl.col("day").dt.truncate("1y")), table)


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
